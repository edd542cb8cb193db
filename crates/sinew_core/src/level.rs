//! What a level is made of besides its shapes: surfaces and volumes.

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Loader;
use crate::{Table, Tag, math};

crate::define_id!(
    /// Names a [`Surface`].
    SurfaceId, "$id:surface", "surfaces"
);

/// What a shape is made of, as `[surfaces.NAME]` defines it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Surface {
    /// Multiplies acceleration and braking on it; 1 by default, and about 0.1 for ice.
    pub grip: f32,
    /// Multiplies walking speed on it; 1 by default.
    pub speed: f32,
    /// Whether a pawn that can climb walls can climb this.
    pub climbable: bool,
    /// A tag that a pawn has while it stands on this.
    pub tag: Option<Tag>,
    /// What 10 cm of it takes from a shot. With none, it stops every shot.
    pub resistance: Option<f32>,
    /// Whether it is hard cover.
    pub hard: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self { grip: 1.0, speed: 1.0, climbable: false, tag: None, resistance: None, hard: false }
    }
}

impl Surface {
    /// Reads and checks `[surfaces]`.
    #[doc(hidden)]
    pub fn read_all(loader: &mut Loader<'_>) -> Table<SurfaceId, Self> {
        let surfaces = loader.read_all::<SurfaceId, Self>();
        loader.check_all(&surfaces, |loader, _, surface, node| {
            loader.require_within(node, "grip", surface.grip, 0.0..=100.0);
            loader.require_within(node, "speed", surface.speed, 0.0..=100.0);
            loader.require_within(
                node,
                "resistance",
                surface.resistance.unwrap_or(0.0),
                0.0..=1000.0,
            );
        });
        surfaces
    }
}

/// What fills a [`Volume`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Filling {
    /// Nothing; only its tag counts.
    #[default]
    Air,
    /// Water, up to its top.
    Water,
    /// A ladder, climbed by a pawn that faces the volume's own −Z.
    Ladder,
    /// Weightlessness.
    ZeroG,
    /// Gravity along this direction.
    Gravity(#[schemars(with = "[f32; 3]")] Vec3),
    /// Gravity toward its centre, as on a small planet.
    Planet,
}

/// A box that pawns can enter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Volume {
    /// Its centre.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// Its width, height and depth.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about the vertical, to the left.
    #[serde(default)]
    pub yaw: f32,
    /// What fills it.
    #[serde(default)]
    pub is: Filling,
    /// The velocity of its water.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub current: Vec3,
    /// A tag that a pawn has while its middle is inside.
    pub tag: Option<Tag>,
}

impl Volume {
    /// A box that is not turned.
    pub fn new(is: Filling, at: Vec3, size: Vec3) -> Self {
        Self { at, size, is, ..Self::default() }
    }

    /// From its own frame to the world's.
    pub fn rotation(&self) -> Quat {
        math::rotation(self.yaw, 0.0)
    }

    /// `point` in its own frame, from its centre.
    pub fn local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.at;
        if self.yaw == 0.0 { offset } else { self.rotation().conjugate() * offset }
    }

    /// Whether `point` is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.local(point).abs().cmple(self.size / 2.0).all()
    }

    /// The height of its top.
    pub fn top(&self) -> f32 {
        self.at.y + self.size.y / 2.0
    }
}
