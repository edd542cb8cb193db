//! Levels and their props.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::EffectId;
use sinew_collision::Shapes;
use sinew_combat::WeaponId;
use sinew_core::cover::CoverGraphId;
use sinew_core::{Tag, TagQuery, Time};

use crate::Route;

sinew_core::define_id!(
    /// Names a [`LevelDef`].
    LevelId, "$id:level", "levels"
);
sinew_core::define_id!(
    /// Names a [`PropDef`].
    PropId, "$id:prop", "props"
);

/// A level, as `[levels.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelDef {
    /// The level's fixed geometry, floor included, with what `gltf` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf` or `.glb` file of more shapes, named from this file's folder.
    pub gltf: Option<String>,
    /// The level's cover.
    pub cover: Option<CoverGraphId>,
}

/// A part of a level that can go on and off, or move, as `[props.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PropDef {
    /// The level that the prop is in.
    pub level: Option<LevelId>,
    /// What is there while the prop is on, where it starts, with what `gltf` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf` or `.glb` file of more shapes, named from this file's folder.
    pub gltf: Option<String>,
    /// Whether the prop starts off.
    pub off: bool,
    /// How the prop moves.
    pub route: Option<Route>,
    /// Tags by which the step `switch` finds the prop.
    pub tags: Vec<Tag>,
    /// What happens to a pawn that enters one of the prop's volumes.
    pub trigger: Option<TriggerDef>,
}

/// What a prop does to a living pawn whose middle enters one of the trigger's volumes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TriggerDef {
    /// Effects that the trigger applies.
    pub effects: Vec<EffectId>,
    /// A gameplay event that the trigger sends.
    pub event: Option<Tag>,
    /// A weapon that the trigger gives.
    pub weapon: Option<WeaponId>,
    /// Whether the trigger fills the pawn's weapons.
    pub restock: bool,
    /// Whether the prop then goes off.
    pub pickup: bool,
    /// How long a pickup takes to come back. By default it never does.
    pub respawn: Option<Time>,
    /// The trigger fires only for pawns whose tags pass this query.
    pub when: Option<TagQuery>,
}
