//! Levels and their props.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::EffectId;
use sinew_collision::Shapes;
use sinew_combat::WeaponId;
use sinew_core::cover::CoverGraphId;
use sinew_core::{Tag, TagQuery, Time, Vec3};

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
    /// Its fixed geometry, floor included, with what `gltf` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf` or `.glb` file of more shapes, named from this file's folder.
    pub gltf: Option<String>,
    /// Its cover.
    pub cover: Option<CoverGraphId>,
}

/// A part of a level that can go on and off, or move, as `[props.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PropDef {
    /// The level that it is in.
    pub level: Option<LevelId>,
    /// What is there while it is on, where it starts, with what `gltf` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf` or `.glb` file of more shapes, named from this file's folder.
    pub gltf: Option<String>,
    /// Whether it starts off.
    pub off: bool,
    /// How it moves.
    pub route: Option<Route>,
    /// What it is, for the step `switch`.
    pub tags: Vec<Tag>,
    /// What happens to a pawn that enters one of its volumes.
    pub trigger: Option<TriggerDef>,
}

/// What a prop does to a living pawn whose middle enters one of its volumes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TriggerDef {
    /// Effects that it applies.
    pub effects: Vec<EffectId>,
    /// A gameplay event that it sends.
    pub event: Option<Tag>,
    /// A weapon that it gives.
    pub weapon: Option<WeaponId>,
    /// Whether it fills the pawn's weapons.
    pub restock: bool,
    /// Whether the prop then goes off.
    pub pickup: bool,
    /// How long a pickup takes to come back. By default it never does.
    pub respawn: Option<Time>,
    /// Only for pawns whose tags pass this.
    pub when: Option<TagQuery>,
}

/// One prop in a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PropState {
    pub prop: PropId,
    pub on: bool,
    /// Whether it follows its route.
    pub running: bool,
    /// How far along its route it is.
    pub clock: Time,
    /// Until a pickup that was taken comes back.
    pub back_in: Option<Time>,
}

/// Where a prop is: turned about the vertical through `pivot`, and then shifted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PropPose {
    /// A point of the prop where it was defined.
    pub pivot: Vec3,
    /// Degrees to the left.
    pub yaw: f32,
    /// From where it was defined.
    pub shift: Vec3,
}
