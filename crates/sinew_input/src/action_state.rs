//! An action on one tick, and the events that it gives.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{Time, Vec2, Vec3};

use crate::Firing;
use crate::ids::ActionId;

/// An action on the latest tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActionState {
    /// How far the action has got.
    pub firing: Firing,
    /// How far the action had got on the tick before.
    pub before: Firing,
    /// The action's value. Unused axes are 0.
    pub value: Vec3,
    /// The time since the action started; 0 on the tick that it starts.
    pub elapsed: Time,
    /// Whether the action ended because its input was taken away: by a context, lost focus or an unplugged pad.
    pub interrupted: bool,
}

impl ActionState {
    /// Whether the action fires on this tick.
    pub fn is_triggered(&self) -> bool {
        self.firing == Firing::Triggered
    }

    /// Whether the action fires on this tick and did not on the one before.
    pub fn just_triggered(&self) -> bool {
        self.is_triggered() && self.before != Firing::Triggered
    }

    /// The first two axes of the action's value.
    pub fn axes(&self) -> Vec2 {
        self.value.truncate()
    }

    /// The events that the change from `before` to `firing` gives.
    pub fn phases(&self) -> &'static [Phase] {
        match (self.before, self.firing) {
            (Firing::None, Firing::None) => &[],
            (Firing::None, Firing::Ongoing) => &[Phase::Started, Phase::Ongoing],
            (Firing::None, Firing::Triggered) => &[Phase::Started, Phase::Triggered],
            (_, Firing::Ongoing) => &[Phase::Ongoing],
            (_, Firing::Triggered) => &[Phase::Triggered],
            (Firing::Ongoing, Firing::None) => &[Phase::Cancelled],
            (Firing::Triggered, Firing::None) => &[Phase::Completed],
        }
    }
}

/// The events of an action, as in Unreal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// The action left rest.
    Started,
    /// The action's triggers are under way.
    Ongoing,
    /// The action fires.
    Triggered,
    /// The action went to rest from firing.
    Completed,
    /// The action went to rest from being under way.
    Cancelled,
}

/// One event of one action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionEvent {
    /// The action.
    pub action: ActionId,
    /// What happened.
    pub phase: Phase,
    /// The action's value.
    pub value: Vec3,
    /// The time since the action started.
    pub elapsed: Time,
}
