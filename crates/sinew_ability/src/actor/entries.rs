//! The entries of an actor's lists.

use serde::{Deserialize, Serialize};
use sinew_core::data::StateBytes;
use sinew_core::{Key, PawnId, Time};

use crate::{AbilityId, AttributeId, EffectId, MagnitudeInput};

/// One attribute of one pawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub attribute: AttributeId,
    /// False while the attribute belongs to a cell that the pawn has left. Its values wait for the pawn's return.
    pub mounted: bool,
    pub base: f32,
    pub current: f32,
}

/// What a fall of an attribute's maximum has done to it, which a rise undoes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clipped {
    pub attribute: AttributeId,
    /// Under `clamp`, the amount that was cut off. Under `keep_missing`, the amount that could not be taken, as a
    /// negative number. Under `proportional`, the share of the maximum that the value had.
    pub amount: f32,
}

/// A lasting effect on a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// The effect's definition.
    pub effect: EffectId,
    /// The handle that removes the effect. A stacking effect keeps the handle of its first stack.
    pub handle: Key,
    /// The pawn that applied the effect last.
    pub source: Option<PawnId>,
    /// The level that the effect's curves are read at.
    pub level: f32,
    /// The number of stacks.
    pub stacks: u16,
    /// Whether the effect does nothing for now, because the pawn's tags fail its `active_if`.
    pub inhibited: bool,
    /// When the effect ends, on the pawn's clock.
    pub expires: Time,
    pub(crate) next_period: Time,
    /// The ability whose end removes the effect. A save must state it, so that the effect goes with a lost ability.
    #[serde(deserialize_with = "Option::deserialize")]
    pub(crate) owner: Option<AbilityId>,
}

impl ActiveEffect {
    /// When the effect's next period or its expiry comes.
    #[inline]
    pub(crate) fn due(&self) -> Time {
        self.next_period.min(self.expires)
    }
}

/// A value that a lasting effect captured when it was applied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Capture {
    pub handle: Key,
    pub input: MagnitudeInput,
    pub value: f32,
}

/// One grant of an ability. A pawn keeps the ability until its last grant is gone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub ability: AbilityId,
    pub level: f32,
    pub handle: Key,
    /// Whether `handle` is that of an effect, so that the grant comes and goes with it.
    pub from_effect: bool,
}

/// An ability with charges spent. It outlives the grant, so leaving a cell does not reset it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cooldown {
    /// The ability that is cooling down.
    pub ability: AbilityId,
    /// How many charges are spent.
    pub spent: u8,
    /// When the next charge is back, on the pawn's clock.
    pub ready: Time,
    /// How long one charge takes to come back.
    pub each: Time,
}

/// An ability that is running.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub ability: AbilityId,
    pub key: Key,
    /// How many keys have been derived from `key`.
    pub derived: u32,
    pub level: f32,
    pub started: Time,
    pub instigator: Option<PawnId>,
    /// The magnitude of the latest gameplay event that the ability received.
    pub event: f32,
    /// A hash of the ability's steps, so that a save can tell whether its frames still fit.
    pub body: u32,
}

/// A step that is under way.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub ability: AbilityId,
    pub node: u16,
    /// A sequence's or branch's current child, a loop's count, or for a wait, whether it is over.
    pub mark: u32,
    /// When a wait ends, a pass of a loop or a window began, or a Rust step last ran.
    pub time: Time,
    pub key: Key,
    pub state: StateBytes,
}

sinew_core::clone_in_place!(Frame { ability, node, mark, time, key, state });
