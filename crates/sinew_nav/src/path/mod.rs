//! A way from one point to another.

mod funnel;
pub(crate) mod search;

use serde::{Deserialize, Serialize};
use sinew_core::Vec3;

/// How a pawn gets to a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Travel {
    /// The pawn walks.
    Walk,
    /// The pawn walks crouched, under a low ceiling.
    Crouch,
    /// The pawn swims at the surface.
    Swim,
    /// The pawn walks over a step or through a gap that is too fine for the mesh.
    Step,
    /// The pawn walks off an edge.
    Drop,
    /// The pawn jumps.
    Jump,
    /// The pawn vaults or hurdles an obstacle.
    Vault,
    /// The pawn pulls itself onto a ledge, or out of water.
    Mantle,
    /// The pawn goes up or down a ladder, or up a wall.
    Climb,
    /// The pawn waits for a platform, rides it and steps off.
    Lift,
}

impl Travel {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Crouch => "crouch",
            Self::Swim => "swim",
            Self::Step => "step",
            Self::Drop => "drop",
            Self::Jump => "jump",
            Self::Vault => "vault",
            Self::Mantle => "mantle",
            Self::Climb => "climb",
            Self::Lift => "lift",
        }
    }
}

/// What a pawn presses to cross one leg of a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Technique {
    /// It runs off an edge, however it has come to it.
    RunOff,
    /// It lines up, and pushes toward the end.
    Push,
    /// It runs, and presses jump this many metres from the start.
    JumpAt(f32),
    /// It backs off an edge, to catch a ladder.
    BackOff,
    /// It waits until a lift is this far from where it was defined, and gets on.
    Board { lift: u32, shift: Vec3 },
    /// It stays on a lift until that is this far from where it was defined.
    Ride { lift: u32, shift: Vec3 },
}

/// One point of a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where the pawn's feet are, in metres.
    pub at: Vec3,
    /// How the pawn gets here from the point before.
    pub travel: Travel,
    /// What the pawn presses, if this leg is part of a link.
    pub(crate) technique: Option<Technique>,
}

impl Waypoint {
    /// Whether the leg that ends here is part of a link.
    pub fn is_on_link(&self) -> bool {
        self.technique.is_some()
    }

    /// The end of a leg that stays on the mesh.
    pub(crate) fn on_mesh(at: Vec3, travel: Travel) -> Self {
        Self { at, travel, technique: None }
    }

    /// The end of a leg of a link.
    pub(crate) fn on_link(at: Vec3, travel: Travel, technique: Technique) -> Self {
        Self { at, travel, technique: Some(technique) }
    }
}

/// The answer of a [`PathSearch`](crate::PathSearch).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) points: Vec<Waypoint>,
    pub(crate) is_reached: bool,
    pub(crate) seconds: f32,
}

impl Path {
    /// The path's points, with its start first. There are none if the start is not near the mesh.
    pub fn points(&self) -> &[Waypoint] {
        &self.points
    }

    /// Whether the path ends at its goal. If not, it ends at the nearest place that can be reached.
    pub fn is_reached(&self) -> bool {
        self.is_reached
    }

    /// How long the path takes: each leg on the mesh at the speed of its kind, and each link as long as its trial took.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The path's length, in metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).fold(0.0, |length, leg| length + leg[0].at.distance(leg[1].at))
    }
}
