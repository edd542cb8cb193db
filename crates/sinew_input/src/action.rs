//! Actions: what a player can ask for, apart from any key.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{CellId, Tag, Vec3};

use crate::{ModifierId, TriggerId};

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
    /// The shape of the action's value.
    pub kind: ActionKind,
    /// The cells whose contexts may bind the action. Empty means all.
    pub cells: Vec<CellId>,
    /// For an ability action, the input tag that configs must bind it to.
    pub tag: Option<Tag>,
    /// The modifiers that are applied, in order, to the combined value of the action's bindings.
    pub modifiers: Vec<ModifierId>,
    /// The triggers that decide when the action fires. They run after those of its bindings.
    pub triggers: Vec<TriggerId>,
    /// The magnitude at which the action's triggers count an axis as down. It is up again below 80% of this.
    pub actuation: f32,
    /// How the action's bindings combine.
    pub combine: Combine,
    /// What happens when opposite keys are held together.
    pub opposite: Opposite,
    /// Whether the action's keys are hidden from contexts of lower priority.
    pub consume: bool,
    /// Whether one press turns the action on and the next turns it off. A player can change this.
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
            actuation: crate::firing::ACTUATION,
            combine: Combine::Largest,
            opposite: Opposite::Neutral,
            consume: true,
            toggle: false,
        }
    }
}
