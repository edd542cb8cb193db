//! Levels.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::AbilitySetId;
use sinew_collision::Shapes;
use sinew_core::cover::CoverGraphId;
use sinew_core::data::{Loader, Value};
use sinew_core::{Vec3, math};
use std::collections::BTreeMap;

use crate::{ObjectSpawn, Start};

sinew_core::define_id!(
    /// Names a [`LevelDef`].
    LevelId, "$id:level", "levels"
);

/// A level, as `[levels.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelDef {
    /// Another level, which fills in the keys that this one leaves out. Its props stay its own.
    pub family: Option<LevelId>,
    /// Abilities that the match has while it is in this level, such as the rules of one mode.
    pub match_ability_sets: Vec<AbilitySetId>,
    /// The level's fixed geometry, floor included, with what `model` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf`, `.glb` or `.fbx` file, named from this file's folder. It adds shapes, starts, objects, cover and routes.
    pub model: Option<String>,
    /// Another name for `model`.
    pub gltf: Option<String>,
    /// The level's cover.
    pub cover: Option<CoverGraphId>,
    /// The objects that the level starts with.
    pub objects: Vec<ObjectSpawn>,
    /// Where pawns are put when a match moves to this level, and where players start in it. By default `[net]` says where players start.
    pub starts: Vec<Start>,
    /// Routes for the task `patrol`, by name. Each is its points in order.
    #[schemars(with = "BTreeMap<String, Vec<[f32; 3]>>")]
    pub routes: BTreeMap<String, Vec<Vec3>>,
}

impl LevelDef {
    /// The most objects that a level starts with.
    #[doc(hidden)]
    pub const MAX_OBJECTS: usize = 65_536;
    /// The most points of a route.
    #[doc(hidden)]
    pub const MAX_ROUTE_POINTS: usize = 1024;

    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        const OUTSIDE: &str = "this must be within 16 km of the origin";
        self.shapes.check(loader, node);

        for (spawn, node) in self.objects.iter().zip(node.at("objects").items()) {
            let is_free = spawn.owner.is_none() && spawn.attach_to.is_none();
            loader.require(is_free, node, "a level's object has no `owner` and no `attach_to`");
            loader.require(spawn.is_in_world(), node, OUTSIDE);
        }
        for (start, node) in self.starts.iter().zip(node.at("starts").items()) {
            loader.require(math::in_world(start.at), node, OUTSIDE);
        }
        for (name, points) in &self.routes {
            let node = node.at("routes").at(name);
            loader.require(
                (1..=Self::MAX_ROUTE_POINTS).contains(&points.len()),
                node,
                "a route has from 1 to 1,024 points",
            );
            loader.require(points.iter().copied().all(math::in_world), node, OUTSIDE);
        }
        loader.require(
            self.objects.len() <= Self::MAX_OBJECTS,
            node.at("objects"),
            "a level has at most 65,536 objects",
        );
    }
}
