//! Sorts of pawn, and the cells that they can be mounted in.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilitySetId, Actor, AttributeId, AttributeSetId, EffectId};
use sinew_combat::{FriendlyFire, WeaponId};
use sinew_core::data::Shorthand;
use sinew_core::{CellId, Tag, Time};
use sinew_input::{ConfigId, ContextId, ModeId};
use sinew_movement::{FeatureUse, MoverDef};

use crate::BrainDef;

sinew_core::define_id!(
    /// Names a [`PawnDef`].
    PawnDefId, "$id:pawn type", "pawns"
);

/// An attribute used as a multiplier.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("attribute"))]
pub(crate) struct ScaleBy {
    #[serde(alias = "$value")]
    attribute: AttributeId,
    /// The value that means no change; 1 by default.
    pub normal: Option<f32>,
}

impl ScaleBy {
    pub(crate) fn read(scale: Option<Self>, actor: &Actor) -> f32 {
        scale
            .and_then(|scale| Some(actor.value(scale.attribute)? / scale.normal.unwrap_or(1.0)))
            .unwrap_or(1.0)
    }
}

/// The gameplay events that a pawn's own movement sends it.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MovementEvents {
    /// When it jumps.
    pub jumped: Option<Tag>,
    /// When it lands. The magnitude is its speed.
    pub landed: Option<Tag>,
    /// When a prop pins it.
    pub crushed: Option<Tag>,
}

/// A sort of pawn, as `[pawns.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PawnDef {
    /// The attributes that it has in every cell.
    pub attribute_sets: Vec<AttributeSetId>,
    /// The abilities that it has in every cell.
    pub ability_sets: Vec<AbilitySetId>,
    /// The input configs that it has in every cell.
    pub input_configs: Vec<ConfigId>,
    /// Contexts that its player has, beyond those planned for its cell and mode.
    pub contexts: Vec<ContextId>,
    /// The cell that it starts in.
    pub cell: Option<CellId>,
    /// Tags that it starts with.
    pub tags: Vec<Tag>,
    /// Effects that it starts with.
    pub effects: Vec<EffectId>,
    /// How it moves.
    pub movement: MoverDef,
    /// Its movement features, in the order that they are asked.
    pub(crate) features: Vec<FeatureUse>,
    /// The first mode that its features are given; 10 by default. Lower ones are the game's.
    pub(crate) first_mode: Option<u8>,
    /// Tags that it has while it is in a mode, or `sprinting`, `crouching` or `prone`.
    pub movement_tags: BTreeMap<String, Tag>,
    /// Gameplay events that its movement sends it.
    pub movement_events: MovementEvents,
    /// While it has one of these tags it goes nowhere by itself, and lets go of ledges, ladders and cover.
    pub immobile_when: Vec<Tag>,
    /// While it has one of these tags it flies.
    pub fly_when: Vec<Tag>,
    /// An attribute that scales its speeds.
    pub(crate) speed_scale: Option<ScaleBy>,
    /// An attribute that scales its time, for slow motion and hit-stop.
    pub(crate) time_scale: Option<ScaleBy>,
    /// The weapons that it carries in every cell.
    pub weapons: Vec<WeaponId>,
    /// Whether it takes no side, so that bots leave it alone and friendly-fire policies protect it.
    pub civilian: bool,
    /// How it plays while no player possesses it.
    pub brain: Option<BrainDef>,
    /// It starts again where it began, this long after it dies. By default it stays dead.
    pub respawn: Option<Time>,
}

/// A rule set that a pawn is mounted in, as `[cells.NAME]` defines it. Contexts name their own cells.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CellDef {
    /// A tag that a pawn has while it is mounted here.
    pub tag: Option<Tag>,
    /// The mode that a pawn arrives in.
    pub mode: Option<ModeId>,
    /// The attributes that it brings.
    pub attribute_sets: Vec<AttributeSetId>,
    /// The abilities that it brings.
    pub ability_sets: Vec<AbilitySetId>,
    /// How a pawn moves while it is mounted here, in place of its own numbers.
    pub movement: Option<MoverDef>,
    /// The input configs that it brings.
    pub input_configs: Vec<ConfigId>,
    /// The weapons that it brings. A pawn draws the first as it arrives.
    pub weapons: Vec<WeaponId>,
    /// Its friendly-fire policy, in place of that under `[combat]`.
    pub friendly_fire: Option<FriendlyFire>,
    /// Whether heavy hits here draw blood: the reaction `ko_bleed`.
    pub bloody: bool,
}
