//! Abilities: when they may start, and what they cost.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{CellId, MotionId, Tag, TagQuery};

use crate::ids::AbilityId;
use crate::step::Step;
use crate::{AttributeId, Magnitude};

/// What starts an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activation {
    /// A press of the ability's input tag starts it. Steps and the game can always start it.
    #[default]
    Press,
    /// The ability starts again and again while its input tag is held.
    Held,
    /// The ability starts when it is granted, and when its pawn comes back to life.
    Spawn,
    /// A gameplay event that matches this tag starts the ability.
    Event(Tag),
    /// The ability starts when its pawn gains this tag.
    Tag(Tag),
}

/// The machines that an ability runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NetPolicy {
    /// The ability runs at once on the owner's machine, and on the server.
    #[default]
    Predicted,
    /// The ability runs only on the server. A predicting client does not start it.
    ServerOnly,
    /// The ability is cosmetic, and for the owner alone. It may only wait, find and play cues.
    Local,
}

/// The wait between uses of an ability.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("time"))]
pub(crate) struct CooldownDef {
    /// Seconds for one charge to come back.
    #[serde(alias = "$value")]
    pub time: Magnitude,
    /// How many uses can be stored; 1 by default.
    pub charges: Option<u8>,
    /// Tags that the pawn has while no charge is left. Abilities with a tag in common share the wait.
    #[serde(default)]
    pub tags: Vec<Tag>,
}

/// One ability of a set.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("ability"))]
pub(crate) struct SetEntry {
    /// The ability to grant.
    #[serde(alias = "$value")]
    pub ability: AbilityId,
    /// The level that the ability is granted at; 1 by default.
    pub level: Option<f32>,
}

/// An ability, as `[abilities.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AbilityDef {
    /// The input tag that starts the ability.
    pub input: Option<Tag>,
    /// A motion that must come before the press.
    pub motion: Option<MotionId>,
    /// What starts the ability.
    pub activation: Activation,
    /// The only cell in which the ability can run. By default it runs in any.
    pub cell: Option<CellId>,
    /// The machines that the ability runs on.
    pub net: NetPolicy,
    /// The amount that committing takes from each attribute.
    pub(crate) cost: BTreeMap<AttributeId, Magnitude>,
    /// The cooldown that committing starts.
    pub(crate) cooldown: Option<CooldownDef>,
    /// Tags that describe the ability, for other abilities' `blocks` and `cancels`.
    pub tags: Vec<Tag>,
    /// The ability starts only if the pawn's tags pass this query.
    pub(crate) requires: Option<TagQuery>,
    /// The ability does not start while the pawn has one of these tags.
    pub(crate) blocked_by: Vec<Tag>,
    /// The ability does not start, and is cancelled, while the pawn has one of these tags.
    pub(crate) cancelled_by: Vec<Tag>,
    /// Tags that the pawn has while the ability runs.
    pub(crate) owns: Vec<Tag>,
    /// While the ability runs, abilities with one of these tags do not start.
    pub(crate) blocks: Vec<Tag>,
    /// When the ability starts, it cancels abilities with one of these tags.
    pub(crate) cancels: Vec<Tag>,
    /// Only one ability of a group runs at a time.
    pub(crate) group: Option<Tag>,
    /// Whether another ability of the group cancels this one. Otherwise the other is refused.
    pub(crate) replaceable: bool,
    /// Whether starting the ability while it runs restarts it.
    pub(crate) retrigger: bool,
    /// Whether the ability works on a dead pawn.
    pub(crate) while_dead: bool,
    /// The steps that the ability runs, in order. If none is `commit`, it commits as it starts.
    pub(crate) steps: Vec<Step>,
}
