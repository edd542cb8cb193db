//! Which other pawns block a player who is behind.
//!
//! A client cannot know where a moving pawn has got to. So it is blocked only by those that it shows standing still,
//! and by those that the server last had it touching. The server blocks the player by every pawn where that is now, and
//! also by each that the player sees standing still, although it has left since. Two who do not touch on the server
//! therefore cause each other no correction.

use sinew_core::Time;
use sinew_core::collision::{Capsule, Contact};
use sinew_movement::CrowdMember;

use crate::WorldView;
use crate::replication::lag_history::Rewind;
use crate::world::pawn_view::find_view;

/// A pawn stands still once it has not moved for this long. A shorter stop could fall between two snapshots.
pub const STANDING_TIME: Time = Time::from_millis(150);

/// A pawn that is only seen does not block a player who is already this many metres inside it.
const LET_THROUGH_DEPTH: f32 = 0.05;
/// A pawn that its platform has carried this many metres since it was seen does not stand still.
pub(super) const LEAST_CARRY: f32 = 0.02;
/// A player's move in one tick can meet the pawns within this many metres.
const MOVE_RANGE: f32 = 2.0;

/// Whether a pawn that may no longer be where it is seen blocks the player.
pub(super) fn is_outside(own: &CrowdMember, seen: &CrowdMember) -> bool {
    own.gap_to(seen) > -LET_THROUGH_DEPTH
}

impl WorldView {
    /// Whether the player sees a pawn standing still at a place that it has since left.
    fn is_left_behind(&self, rewind: &Rewind, own: &CrowdMember, seen: &CrowdMember) -> bool {
        let feet = seen.capsule.feet;
        let Some(view) = find_view(&rewind.before.views, seen.id).filter(|_| seen.id != own.id)
        else {
            return false;
        };

        let stays =
            || self.next_view(rewind, seen.id).is_some_and(|next| next.capsule.feet == feet);
        let stood_still =
            || view.still_ticks >= rewind.standing_ticks && (rewind.is_before_history || stays());
        let is_carried = || {
            view.ride.carry(feet, self.platform_moves.iter().copied()).distance(feet) >= LEAST_CARRY
        };
        let is_still_there =
            || self.pawn(seen.id).is_some_and(|now| now.capsule.feet == feet && !now.dead);

        stood_still() && !is_still_there() && !is_carried() && is_outside(own, seen)
    }

    /// Whether any such pawn is near enough to block the player's move on this tick.
    pub(crate) fn sees_any_left_behind(&self, own: &CrowdMember) -> bool {
        let Some(rewind) = &self.rewind else { return false };

        let mut any = false;
        rewind.before.crowd.within(own.capsule.bounds(MOVE_RANGE), |seen| {
            any |= self.is_left_behind(rewind, own, seen)
        });
        any
    }

    /// Calls `found` for each such pawn within `reach` of `capsule`.
    pub(crate) fn contacts_left_behind(
        &self,
        own: &CrowdMember,
        capsule: &Capsule,
        reach: f32,
        found: &mut dyn FnMut(Contact),
    ) {
        if let Some(rewind) = &self.rewind {
            rewind.before.crowd.contacts_among(
                own,
                capsule,
                reach,
                |seen| self.is_left_behind(rewind, own, seen),
                found,
            );
        }
    }
}
