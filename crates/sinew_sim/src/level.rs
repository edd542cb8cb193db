//! Levels and their props.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_collision::Shapes;
use sinew_core::cover::CoverGraphId;
use sinew_core::{Time, Vec3};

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
