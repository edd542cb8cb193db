//! The cells that a pawn can be mounted in.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilitySetId, AttributeSetId};
use sinew_combat::{FriendlyFire, WeaponId};
use sinew_core::Tag;
use sinew_input::{ConfigId, ModeId};
use sinew_movement::MoverDef;

/// A rule set that a pawn is mounted in, as `[cells.NAME]` defines it. Contexts name their own cells.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CellDef {
    /// A tag that a pawn has while it is mounted here.
    pub tag: Option<Tag>,
    /// The mode that a pawn arrives in.
    pub mode: Option<ModeId>,
    /// The attributes that the cell brings.
    pub attribute_sets: Vec<AttributeSetId>,
    /// The abilities that the cell brings.
    pub ability_sets: Vec<AbilitySetId>,
    /// How a pawn moves while it is mounted here, in place of its own numbers.
    pub movement: Option<MoverDef>,
    /// The input configs that the cell brings.
    pub input_configs: Vec<ConfigId>,
    /// The weapons that the cell brings. A pawn draws the first as it arrives.
    pub weapons: Vec<WeaponId>,
    /// The cell's friendly-fire policy, in place of that under `[combat]`.
    pub friendly_fire: Option<FriendlyFire>,
    /// Whether heavy hits here draw blood: the reaction `ko_bleed`.
    pub bloody: bool,
}
