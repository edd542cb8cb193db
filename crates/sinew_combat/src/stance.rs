//! Stances, cover, and the parts of a body that they show.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::collision::Capsule;
use sinew_core::{CellId, Vec3, math};

/// A pawn's stance in a fight, which sets its accuracy, recoil and profile.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Posture {
    /// The pawn stands.
    #[default]
    Standing,
    /// The pawn crouches.
    Crouching,
    /// The pawn lies flat.
    Prone,
    /// The pawn floats, in the feature `zero_g`.
    ZeroG,
    /// The pawn rides, in the feature `mount`.
    Horseback,
}

/// The factors of one stance.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StanceDef {
    /// The number that spread is divided by.
    pub accuracy: f32,
    /// The factor on recoil.
    pub recoil: f32,
    /// The share of the pawn's standing outline that can be hit.
    pub profile: f32,
    /// The factor on the mover's speeds, which already differ by stance.
    pub speed: f32,
    /// The only cells that have the stance; all by default. Elsewhere a pawn counts as standing.
    #[serde(default)]
    pub cells: Vec<CellId>,
}

const fn numbers(accuracy: f32, recoil: f32, profile: f32) -> StanceDef {
    StanceDef { accuracy, recoil, profile, speed: 1.0, cells: Vec::new() }
}

/// The default of each stance, in the order of [`Posture`].
pub(crate) static DEFAULTS: [StanceDef; 5] = [
    numbers(1.0, 1.0, 1.0),
    numbers(1.25, 0.8, 0.65),
    numbers(1.6, 0.55, 0.32),
    numbers(0.8, 1.5, 1.0),
    numbers(0.7, 1.2, 1.4),
];

impl StanceDef {
    /// The capsule that shots hit: `body`, narrowed if the stance's profile is less than its height alone makes it.
    pub fn target(&self, body: Capsule, standing_height: f32) -> Capsule {
        Capsule {
            radius: body.radius * math::at_most(self.profile * standing_height / body.height, 1.0),
            ..body
        }
    }
}

/// How much of a pawn its cover hides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CoverExposure {
    /// The pawn is not in cover.
    #[default]
    Open,
    /// The pawn is tucked in behind low cover.
    Low,
    /// The pawn is tucked in behind high cover.
    High,
    /// The pawn leans out to its left.
    PeekLeft,
    /// The pawn leans out to its right.
    PeekRight,
    /// The pawn looks over its cover.
    PeekOver,
    /// The pawn is moving from one piece of cover to another.
    Moving,
}

impl CoverExposure {
    /// Whether the pawn is tucked in, so that it shows no head and cannot fire.
    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Low | Self::High)
    }
}

/// A hit zone: the part of a body that a shot hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Zone {
    /// The head, unless cover hides it.
    Head,
    /// The trunk and the arms. Swings and blasts always hit this.
    Body,
    /// The legs.
    Legs,
}

impl Zone {
    /// The part of a body at `point`. A prone pawn has its head toward `facing`.
    pub fn at(
        point: Vec3,
        body: &Capsule,
        facing: Vec3,
        posture: Posture,
        cover: CoverExposure,
    ) -> Self {
        let offset = point - body.feet;
        let (along, legs, head) = match posture {
            Posture::Prone => (offset.dot(facing) / body.radius, -0.5, 0.7),
            Posture::Crouching => (offset.dot(body.up) / body.height, 0.3, 0.7),
            Posture::Horseback => (offset.dot(body.up) / body.height, 0.55, 0.87),
            _ => (offset.dot(body.up) / body.height, 0.45, 0.85),
        };

        match along {
            _ if along >= head && !cover.is_hidden() => Self::Head,
            _ if along < legs => Self::Legs,
            _ => Self::Body,
        }
    }
}
