//! What an actor's lists hold.

use serde::{Deserialize, Serialize};
use sinew_core::data::StateBytes;
use sinew_core::{Key, PawnId, Time};

use crate::{AbilityId, AttributeId, EffectId, MagnitudeInput};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub attribute: AttributeId,
    /// False while it belongs to a cell that the pawn has left. Its values wait for the pawn's return.
    pub mounted: bool,
    pub base: f32,
    pub current: f32,
}

/// A lasting effect on a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// The effect.
    pub effect: EffectId,
    /// Removes it. A pile keeps the handle of its first stack.
    pub handle: Key,
    /// Who applied it last.
    pub source: Option<PawnId>,
    /// Its level.
    pub level: f32,
    /// How many copies count.
    pub stacks: u16,
    /// Whether its ongoing requirement fails.
    pub inhibited: bool,
    /// When it ends, on the pawn's clock.
    pub expires: Time,
    pub(crate) next_period: Time,
    /// The ability that removes it on ending. Required, so that a save drops the effect with the ability.
    #[serde(deserialize_with = "Option::deserialize")]
    pub(crate) owner: Option<AbilityId>,
}

/// A value that a lasting effect took when it was applied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Capture {
    pub handle: Key,
    pub input: MagnitudeInput,
    pub value: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub ability: AbilityId,
    pub level: f32,
    pub handle: Key,
    /// Whether `handle` is that of an effect, with which it comes and goes.
    pub from_effect: bool,
}

/// An ability with charges spent. It outlives the grant, so leaving a cell does not reset it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cooldown {
    /// The ability.
    pub ability: AbilityId,
    /// How many charges are spent.
    pub spent: u8,
    /// When the next one is back, on the pawn's clock.
    pub ready: Time,
    /// How long each takes.
    pub each: Time,
}

/// An ability that is running.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub ability: AbilityId,
    pub key: Key,
    /// How many keys it has derived.
    pub derived: u32,
    pub level: f32,
    pub started: Time,
    pub instigator: Option<PawnId>,
    pub event: f32,
    /// A hash of its steps, so that a save can tell whether its frames still fit.
    pub body: u32,
}

/// A step that is under way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
