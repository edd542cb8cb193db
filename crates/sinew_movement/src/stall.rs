//! Bringing a pawn to rest when a steady push only moves it to and fro, as in a notch or under an overhang.

use serde::{Deserialize, Serialize};
use sinew_core::collision::Body;
use sinew_core::{StateHash, Vec3};

use crate::{MoveContext, MoveMode};

/// A pawn is held once it has turned back this often.
const MAX_REVERSALS: u8 = 4;
/// A pawn that goes further than this fraction of its radius, on the level, is getting somewhere.
const PROGRESS: f32 = 0.5;
/// A wish is steady while it stays this near to what it was.
const STEADY: f32 = 0.05;

/// A steady push that the level hinders.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stall {
    /// The pawn's wish when the level first hindered it.
    wish: Vec3,
    /// Where the pawn was then.
    start: Vec3,
    /// The pawn's latest move that was not zero.
    last_step: Vec3,
    /// How often a move has gone against the one before.
    reversals: u8,
    /// While the pawn is held, a hash of what is around it. Any change sets it free.
    held_in: Option<StateHash>,
}

impl MoveContext<'_> {
    /// Whether the pawn is held at rest on this tick, in place of walking.
    #[inline]
    pub(crate) fn is_stalled(&mut self) -> bool {
        let Some(stall) = self.mover.stall.filter(|stall| stall.held_in.is_some()) else {
            return false;
        };
        if !self.pushes_steadily(&stall) || self.surroundings() != stall.held_in {
            self.mover.stall = None;
        }
        self.mover.stall.is_some()
    }

    /// Counts the reversals of a pawn that has just moved from `from`, and holds it after too many.
    #[inline]
    pub(crate) fn watch_for_stall(&mut self, from: Vec3) {
        if self.mover.stall.is_none() && !self.was_blocked {
            return;
        }

        let step = self.mover.position - from;
        let fresh = Stall {
            wish: self.mover.wish,
            start: from,
            last_step: step,
            reversals: 0,
            held_in: None,
        };
        let is_resting = self.mover.stall.is_none() && step == Vec3::ZERO;
        let mut stall = self.mover.stall.unwrap_or(fresh);
        let progress = self.mover.level(self.mover.position - stall.start).length();
        if is_resting
            || progress > self.capsule().radius * PROGRESS
            || !self.pushes_steadily(&stall)
        {
            self.mover.stall = None;
            return;
        }

        if step != Vec3::ZERO {
            stall.reversals =
                stall.reversals.saturating_add(u8::from(step.dot(stall.last_step) < 0.0));
            stall.last_step = step;
        }
        if stall.reversals >= MAX_REVERSALS
            && stall.held_in.is_none()
            && self.mover.mode == MoveMode::Walking
        {
            stall.held_in = self.surroundings();
        }
        if stall.held_in.is_some() {
            self.mover.velocity = Vec3::ZERO;
        }
        self.mover.stall = Some(stall);
    }

    /// Whether the pawn goes on as it did when the stall began, and nothing else moves it.
    fn pushes_steadily(&self, stall: &Stall) -> bool {
        let mover = &*self.mover;
        let is_moved_otherwise = self.moved.jumped || mover.shoved || !mover.forces.is_empty();
        let has_left_ground = stall.held_in.is_some() && mover.mode != MoveMode::Walking;

        mover.wish != Vec3::ZERO
            && mover.wish.distance(stall.wish) <= STEADY
            && self.is_afoot()
            && !is_moved_otherwise
            && !has_left_ground
    }

    /// A hash of the pawn's shape and of the solids near it, or `None` if a pawn or something that moves is near.
    fn surroundings(&self) -> Option<StateHash> {
        let capsule = self.capsule();
        let mut is_still = self.carrier_velocity() == Vec3::ZERO;
        self.level.moving_bodies(&capsule, capsule.radius, &mut |_| is_still = false);

        let mut hash = StateHash::of(&(capsule, self.mover.sprinting));
        self.level.contacts(&capsule, capsule.radius * PROGRESS, &mut |contact| {
            is_still &= contact.velocity == Vec3::ZERO && !matches!(contact.body, Body::Pawn(_));
            hash = StateHash::of(&(hash, contact.distance));
        });
        is_still.then_some(hash)
    }
}
