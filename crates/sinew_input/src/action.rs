//! Actions: what a player can ask for, apart from any key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Tag, Time, Vec2, Vec3};

use crate::{Firing, ModifierId, TriggerId};

sinew_core::define_id!(
    /// Names an [`ActionDef`].
    ActionId, "$id:action", "actions"
);

/// The shape of an action's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum ActionKind {
    /// 1 while down, else 0.
    #[default]
    #[serde(rename = "button")]
    Button,
    /// One axis.
    #[serde(rename = "1d", alias = "1D")]
    Axis1,
    /// Two axes.
    #[serde(rename = "2d", alias = "2D")]
    Axis2,
    /// Three axes.
    #[serde(rename = "3d", alias = "3D")]
    Axis3,
}

impl ActionKind {
    /// Drops the axes that this kind does not have.
    #[inline]
    pub(crate) fn fit(self, value: Vec3) -> Vec3 {
        match self {
            Self::Button | Self::Axis1 => Vec3::new(value.x, 0.0, 0.0),
            Self::Axis2 => value.with_z(0.0),
            Self::Axis3 => value,
        }
    }
}

/// How the values of several bindings become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combine {
    /// The largest magnitude wins, axis by axis.
    #[default]
    Largest,
    /// They add up.
    Sum,
}

/// What happens when two keys pull equally in opposite directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Opposite {
    /// They cancel.
    #[default]
    Neutral,
    /// The one pressed last wins.
    LastWins,
    /// The one pressed first wins.
    FirstWins,
}

/// An action, as `[actions.NAME]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionDef {
    /// The name that players see.
    pub name: String,
    /// The shape of its value.
    pub kind: ActionKind,
    /// The cells whose contexts may bind it. Empty means all.
    pub cells: Vec<CellId>,
    /// For an ability action, the input tag that configs must bind it to.
    pub tag: Option<Tag>,
    /// Applied in order to the combined value of its bindings.
    pub modifiers: Vec<ModifierId>,
    /// Decide when it fires, after those of its bindings.
    pub triggers: Vec<TriggerId>,
    /// The magnitude at which its triggers count an axis as down. Up again below 80% of this.
    pub actuation: f32,
    /// How its bindings combine.
    pub combine: Combine,
    /// How opposite keys resolve.
    pub opposite: Opposite,
    /// Whether its keys are hidden from contexts of lower priority.
    pub consume: bool,
    /// Whether one press turns it on and the next turns it off. A player can change this.
    pub toggle: bool,
}

impl Default for ActionDef {
    fn default() -> Self {
        Self {
            name: String::new(),
            kind: ActionKind::Button,
            cells: Vec::new(),
            tag: None,
            modifiers: Vec::new(),
            triggers: Vec::new(),
            actuation: crate::trigger::ACTUATION,
            combine: Combine::Largest,
            opposite: Opposite::Neutral,
            consume: true,
            toggle: false,
        }
    }
}

/// An action on the latest tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActionState {
    /// How far it has got.
    pub firing: Firing,
    /// How far it had got on the tick before.
    pub before: Firing,
    /// Its value. Unused axes are 0.
    pub value: Vec3,
    /// The time since it started; 0 on the tick that it starts.
    pub elapsed: Time,
    /// Whether it ended because its input was taken away: by a context, lost focus or an unplugged pad.
    pub interrupted: bool,
}

impl ActionState {
    /// Whether it fires on this tick.
    pub fn is_triggered(&self) -> bool {
        self.firing == Firing::Triggered
    }

    /// Whether it fires on this tick and did not on the one before.
    pub fn just_triggered(&self) -> bool {
        self.is_triggered() && self.before != Firing::Triggered
    }

    /// The first two axes of its value.
    pub fn axes(&self) -> Vec2 {
        self.value.truncate()
    }

    /// What the change from `before` to `firing` announces.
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
    /// It left rest.
    Started,
    /// Its triggers are under way.
    Ongoing,
    /// It fires.
    Triggered,
    /// It went to rest from firing.
    Completed,
    /// It went to rest from being under way.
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
    /// Its value.
    pub value: Vec3,
    /// The time since it started.
    pub elapsed: Time,
}
