//! Levels.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::AbilitySetId;
use sinew_collision::Shapes;
use sinew_core::cover::CoverGraphId;
use sinew_core::data::{Loader, Value};
use sinew_core::math;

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
    /// The level's fixed geometry, floor included, with what `gltf` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf` or `.glb` file of more shapes, named from this file's folder.
    pub gltf: Option<String>,
    /// The level's cover.
    pub cover: Option<CoverGraphId>,
    /// The objects that the level starts with.
    pub objects: Vec<ObjectSpawn>,
    /// Where pawns are put when a match moves to this level, and where players start in it. By default `[net]` says where players start.
    pub starts: Vec<Start>,
}

impl LevelDef {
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
        loader.require(
            self.objects.len() <= 65_536,
            node.at("objects"),
            "a level has at most 65,536 objects",
        );
    }
}
