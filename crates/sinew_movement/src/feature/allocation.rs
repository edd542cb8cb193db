//! What one feature has of a mover, and of its list's modes and input bits.

use serde::{Deserialize, Serialize};
use sinew_core::data::StateBytes;

use crate::MoveMode;
use crate::feature::Mode;

/// One feature's part of a mover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FeatureSlot {
    pub state: StateBytes,
    /// Which of the feature's own modes the pawn is in. Unlike the mode's number, this outlasts a change of the list.
    pub mode: Option<u8>,
}

/// The mode numbers and input bits that one feature of a list has been given.
#[derive(Clone, Copy, Default)]
pub(crate) struct FeatureAllocation {
    pub name: &'static str,
    pub modes: &'static [Mode],
    pub index: u8,
    pub first_mode: u8,
    pub first_bit: u8,
    pub bits: u8,
}

impl FeatureAllocation {
    /// Which of the feature's own modes `mode` is, if it is one.
    pub(crate) fn own(&self, mode: MoveMode) -> Option<u8> {
        let MoveMode::Custom(number) = mode else { return None };
        number.checked_sub(self.first_mode).filter(|index| usize::from(*index) < self.modes.len())
    }
}
