//! Abilities: when they may start, and what they cost.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{CellId, MotionId, Tag, TagQuery};

use crate::step::Step;
use crate::{AttributeId, Magnitude};

sinew_core::define_id!(
    /// Names an [`AbilityDef`].
    AbilityId, "$id:ability", "abilities"
);
sinew_core::define_id!(
    /// Names a list of abilities that are granted together.
    AbilitySetId, "$id:ability set", "ability_sets"
);

/// What starts an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activation {
    /// A press of its input tag, if it has one. Steps and the game can always start it.
    #[default]
    Press,
    /// Its input tag, again and again while that is held.
    Held,
    /// Being granted, or its pawn coming back to life.
    Spawn,
    /// A gameplay event that matches this tag.
    Event(Tag),
    /// Its pawn gaining this tag.
    Tag(Tag),
}

/// Where an ability runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NetPolicy {
    /// On the owner's machine at once, and on the server.
    #[default]
    Predicted,
    /// Only where the world is owned. A predicting client does not start it.
    ServerOnly,
    /// For the owner alone: it may only wait and play cues, and those are marked as local.
    Local,
}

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
    #[serde(alias = "$value")]
    pub ability: AbilityId,
    /// 1 by default.
    pub level: Option<f32>,
}

/// An ability, as `[abilities.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AbilityDef {
    /// The input tag that it answers to.
    pub input: Option<Tag>,
    /// A motion that must come before the press.
    pub motion: Option<MotionId>,
    /// What starts it.
    pub activation: Activation,
    /// The cell that it belongs to.
    pub cell: Option<CellId>,
    /// Where it runs.
    pub net: NetPolicy,
    /// What committing takes from each attribute.
    pub(crate) cost: BTreeMap<AttributeId, Magnitude>,
    /// The wait that committing starts.
    pub(crate) cooldown: Option<CooldownDef>,
    /// Tags that describe it, for `blocks` and `cancels`.
    pub tags: Vec<Tag>,
    /// It does not start unless the pawn's tags pass this.
    pub(crate) requires: Option<TagQuery>,
    /// It does not start while the pawn has one of these.
    pub(crate) blocked_by: Vec<Tag>,
    /// It does not start, and is cancelled, while the pawn has one of these.
    pub(crate) cancelled_by: Vec<Tag>,
    /// Tags that the pawn has while it runs.
    pub(crate) owns: Vec<Tag>,
    /// While it runs, abilities with one of these tags do not start.
    pub(crate) blocks: Vec<Tag>,
    /// When it starts, abilities with one of these tags are cancelled.
    pub(crate) cancels: Vec<Tag>,
    /// Only one ability of a group runs at a time.
    pub(crate) group: Option<Tag>,
    /// Whether another of its group cancels it, rather than waiting for it.
    pub(crate) replaceable: bool,
    /// Whether starting it while it runs starts it afresh.
    pub(crate) retrigger: bool,
    /// Whether it works on a dead pawn.
    pub(crate) while_dead: bool,
    /// Its body. If no step is `commit`, it commits as it starts.
    pub(crate) steps: Vec<Step>,
}
