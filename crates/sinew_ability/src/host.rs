//! What abilities ask of the world around their pawn.

use std::any::{Any, TypeId};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{PawnId, TagQuery, Vec3};

use crate::{MagnitudeInput, Recipient, StepFailure};

/// The region that a `find` searches. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// The pawn itself.
    #[serde(rename = "self")]
    #[schemars(with = "bool")]
    Own,
    /// A ray of this length along the aim, from the eyes. Walls and the first pawn stop it.
    Ray(f32),
    /// A sphere of this radius around the pawn's middle.
    Sphere(f32),
    /// A cone around the aim, from the eyes.
    Cone {
        /// The cone's length, in metres.
        range: f32,
        /// The angle from the aim to the cone's edge, in degrees.
        half_angle: f32,
    },
    /// A box of this width, height and length that starts at the pawn and runs the way that it faces.
    Box([f32; 3]),
    /// The whole world, with no regard to walls. The match, a team and a player can use it.
    #[schemars(with = "bool")]
    All,
    /// The pawns that are inside the object's trigger, in order of id.
    #[schemars(with = "bool")]
    Inside,
}

/// Which pawns a `find` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Teams {
    /// Every other pawn.
    #[default]
    Any,
    /// Other pawns of the searching pawn's team.
    Allies,
    /// Pawns of other teams.
    Enemies,
}

/// The kinds of holder that a `find` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Findable {
    /// Pawns alone.
    #[default]
    Pawns,
    /// Objects that are on, and have attributes, abilities or tags.
    Objects,
    /// Pawns and such objects.
    Both,
    /// The teams that the pack defines, in order of number.
    Teams,
    /// The players, in order of number.
    Players,
}

/// A search for targets.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TargetQuery {
    /// The region to search.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shape: Shape,
    /// Which teams to take; any by default.
    #[serde(default)]
    pub team: Teams,
    /// Only pawns whose tags pass this query are taken.
    pub tags: Option<TagQuery>,
    /// The most pawns to take, nearest first.
    pub limit: Option<u16>,
    /// Whether a sphere, cone or box takes pawns that the level hides.
    #[serde(default)]
    pub through_walls: bool,
    /// Whether to take pawns, objects or both; pawns by default.
    #[serde(default)]
    pub among: Findable,
    /// Only members of the team with this number are taken.
    pub of_team: Option<u8>,
    /// Whether dead pawns are taken. By default a ray passes through them, as a shot does, unless `tags` asks for the
    /// `empty_tag` of a fatal attribute. The other shapes take them.
    pub dead: Option<bool>,
}

impl From<Shape> for TargetQuery {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            team: Teams::Any,
            tags: None,
            limit: None,
            through_walls: false,
            among: Findable::Pawns,
            of_team: None,
            dead: None,
        }
    }
}

/// Something that a `find` hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Target {
    /// The pawn or the object, or `None` where a ray met the level.
    pub pawn: Option<PawnId>,
    /// The point that was hit, in the world.
    pub point: Vec3,
}

impl Target {
    /// Makes a hit on a pawn, or with `None` on the level.
    pub fn new(pawn: Option<PawnId>, point: Vec3) -> Self {
        Self { pawn, point }
    }
}

/// The world as one pawn's abilities see it. Every method has a default that suits no world at all.
pub trait Host {
    /// Calls `found` with what `query` hits, nearest first, until it returns false.
    fn find(&mut self, query: &TargetQuery, found: &mut dyn FnMut(Target) -> bool) {
        let _ = (query, found);
    }

    /// Says why the holder cannot search `shape`, if it cannot. The step `find` then fails.
    fn cannot_find(&self, shape: Shape) -> Option<StepFailure> {
        let _ = shape;
        None
    }

    /// The holder's player, team, match or owner, if it has one.
    fn related(&self, relation: Recipient) -> Option<PawnId> {
        let _ = relation;
        None
    }

    /// An attribute of another holder, or how many counts of a tag it has, for a step's formula. It is 0 by default.
    fn read(&self, holder: PawnId, input: MagnitudeInput) -> f32 {
        let _ = (holder, input);
        0.0
    }

    /// The pawn's feet, in the world.
    fn position(&self) -> Vec3 {
        Vec3::ZERO
    }

    /// Whether this is a client's prediction, in which server-only abilities do not start.
    fn is_predicting(&self) -> bool {
        false
    }

    /// A part of the pawn that steps written in Rust may change, by its type.
    fn part_mut(&mut self, part: TypeId) -> Option<&mut dyn Any> {
        let _ = part;
        None
    }

    /// A part of the world that steps written in Rust may read, by its type.
    fn part(&self, part: TypeId) -> Option<&dyn Any> {
        let _ = part;
        None
    }
}

/// A [`Host`] with no geometry and no other pawns.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoWorld;

impl Host for NoWorld {}
