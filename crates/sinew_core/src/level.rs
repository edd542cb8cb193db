//! What a level is made of besides its shapes: surfaces and volumes.

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Loader;
pub use crate::deprecated::Filling;
use crate::{Table, Tag, math};

crate::define_id!(
    /// The id of a [`Surface`].
    SurfaceId, "$id:surface", "surfaces"
);

/// The costs that a surface or a volume can have in a bot's path.
#[doc(hidden)]
pub const PATH_COSTS: std::ops::RangeInclusive<f32> = 0.1..=1000.0;

/// What a shape is made of, as `[surfaces.NAME]` defines it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Surface {
    /// The factor on acceleration and braking; 1 by default, and about 0.1 for ice.
    pub grip: f32,
    /// The factor on walking speed; 1 by default.
    pub speed: f32,
    /// Whether a pawn that can climb walls can climb this surface.
    pub climbable: bool,
    /// A tag that a pawn has while it stands on this surface.
    pub tag: Option<Tag>,
    /// The share of a shot's damage that 10 cm of the material takes. With none, it stops every shot.
    pub resistance: Option<f32>,
    /// Whether the material is hard cover, which stops more shots.
    pub hard: bool,
    /// The thickness, in metres, that a shot takes each face of a mesh of this material to have. Such a mesh is hollow.
    pub sheet: Option<f32>,
    /// What a metre of this surface counts as in a bot's path, from 0.1 to 1,000; 1 over `speed` by default.
    pub cost: Option<f32>,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            grip: 1.0,
            speed: 1.0,
            climbable: false,
            tag: None,
            resistance: None,
            hard: false,
            sheet: None,
            cost: None,
        }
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
            loader.require_within(node, "cost", surface.cost.unwrap_or(1.0), PATH_COSTS);

            if let Some(sheet) = surface.sheet {
                loader.require_within(node, "sheet", sheet, 0.001..=1.0);
            }
        });
        surfaces
    }
}

/// What a [`Volume`] does to a pawn inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[schemars(rename = "Filling")]
pub enum VolumeKind {
    /// The volume changes no movement, and only its tag counts.
    #[default]
    Air,
    /// The volume is water, up to its top.
    Water,
    /// The volume is a ladder, climbed by a pawn that faces the volume's own −Z.
    Ladder,
    /// The volume has no gravity.
    ZeroG,
    /// Gravity in the volume pulls along this direction.
    Gravity(#[schemars(with = "[f32; 3]")] Vec3),
    /// Gravity in the volume pulls toward its centre, as on a small planet.
    Planet,
}

/// A box that pawns can enter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Volume {
    /// The volume's centre.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The volume's width, height and depth, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The volume's rotation about the vertical, in degrees to the left.
    #[serde(default)]
    pub yaw: f32,
    /// The kind of volume.
    #[serde(default)]
    pub is: VolumeKind,
    /// The velocity of the water, in m/s.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub current: Vec3,
    /// A tag that a pawn has while its middle is inside.
    pub tag: Option<Tag>,
    /// What a metre inside the volume counts as in a bot's path, from 0.1 to 1,000; 1 by default.
    // The hash of an imported level is of its serialised volumes, which never have a cost.
    #[serde(default, skip_serializing)]
    pub cost: Option<f32>,
}

impl Volume {
    /// Makes a volume that is not rotated.
    pub fn new(is: VolumeKind, at: Vec3, size: Vec3) -> Self {
        Self { at, size, is, ..Self::default() }
    }

    /// The rotation from the volume's own frame to the world's.
    pub fn rotation(&self) -> Quat {
        math::rotation(self.yaw, 0.0)
    }

    /// Converts a point of the world to the volume's own frame, whose origin is its centre.
    pub fn local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.at;
        if self.yaw == 0.0 { offset } else { self.rotation().conjugate() * offset }
    }

    /// Whether `point` is inside the volume.
    pub fn contains(&self, point: Vec3) -> bool {
        self.local(point).abs().cmple(self.size / 2.0).all()
    }

    /// The world height of the volume's top.
    pub fn top(&self) -> f32 {
        self.at.y + self.size.y / 2.0
    }
}
