//! Who has hurt a pawn lately.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_combat::WeaponId;
use sinew_core::{Tick, math};

use crate::HolderId;

/// The most sources that are kept for one pawn. The one that has hurt it least lately makes room.
const MAX_SOURCES: usize = 8;

/// What one source has done to a pawn.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Wound {
    /// The pawn or the object that did it.
    pub source: HolderId,
    /// The holder that gets the credit. It is kept, since the source may have gone by the time that the pawn dies.
    pub credit: HolderId,
    /// The weapon of the source's latest damage.
    pub weapon: Option<WeaponId>,
    /// The tick of that damage.
    pub tick: Tick,
    /// All that the source has taken from the pawn's fatal attributes.
    pub amount: f32,
}

/// A pawn's wounds, the latest last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Wounds(ArrayVec<Wound, MAX_SOURCES>);

impl Wounds {
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Wound> + Clone {
        self.0.iter()
    }

    /// Drops the wounds that are more than `ticks` older than `now`.
    pub(super) fn forget_older(&mut self, now: Tick, ticks: u32) {
        self.0.retain(|wound| now.0.wrapping_sub(wound.tick.0) <= ticks);
    }

    /// Adds to what a source has done. A hit and its damage come apart, so a weapon holds for the rest of its tick.
    pub(super) fn add(&mut self, mut wound: Wound) {
        if let Some(index) = self.0.iter().position(|known| known.source == wound.source) {
            let known = self.0.remove(index);
            wound.credit = known.credit;
            wound.weapon = wound.weapon.or(known.weapon.filter(|_| known.tick == wound.tick));
            wound.amount = math::at_most(wound.amount + known.amount, f32::MAX);
        } else if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push(wound);
    }

    /// All the damage that a holder has the credit for.
    pub(super) fn total_of(&self, credit: HolderId) -> f32 {
        self.0.iter().filter(|wound| wound.credit == credit).map(|wound| wound.amount).sum()
    }
}
