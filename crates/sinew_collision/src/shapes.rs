//! Shapes as a level gives them.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::level::{SurfaceId, Volume};
use sinew_core::{StateHash, Vec3, math};

/// A box, or the box that a ramp fills half of.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BoxDef {
    /// The box's centre.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The box's width, height and depth, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about the vertical, to the left.
    #[serde(default)]
    pub yaw: f32,
    /// Degrees by which the box's −Z end is raised.
    #[serde(default)]
    pub pitch: f32,
    /// What the box is made of.
    pub surface: Option<SurfaceId>,
}

impl BoxDef {
    /// The number of triangles in a box's surface.
    #[doc(hidden)]
    pub const TRIANGLES: usize = 12;

    /// A box that is not turned.
    pub fn new(at: Vec3, size: Vec3) -> Self {
        Self { at, size, ..Self::default() }
    }

    /// This box, pitched and then yawed about its centre.
    pub fn turned(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// The box's own x, y and z in the world. Quarter turns are exact.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let x = math::direction(self.yaw - 90.0, 0.0);
        let z = -math::direction(self.yaw, self.pitch);
        [x, z.cross(x), z]
    }

    /// The box's corners. Bits 0, 1 and 2 of a corner's index say whether it is on the +x, +y and +z side.
    pub fn corners(&self) -> [Vec3; 8] {
        let axes = self.axes();
        std::array::from_fn(|bits| {
            let side =
                |axis: usize| axes[axis] * self.size[axis] * ((bits >> axis & 1) as f32 - 0.5);
            self.at + (side(0) + side(1) + side(2))
        })
    }

    /// The triangles of any box, as indices of its [corners](BoxDef::corners).
    pub(crate) fn triangles() -> impl Iterator<Item = [u32; 3]> {
        let faces =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    }

    /// The box's surface as triangles.
    pub fn mesh(&self) -> MeshDef {
        let triangles = Self::triangles().collect();
        MeshDef { vertices: self.corners().into(), triangles, surface: self.surface }
    }

    /// The ramp that rises from the bottom of the box's +Z end to the top of its −Z end.
    pub fn ramp(&self) -> HullDef {
        HullDef { points: self.corners()[..6].into(), surface: self.surface }
    }
}

/// The smallest convex solid around some points.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HullDef {
    /// From 4 to 1,024 points in the world, not all in one plane.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
    /// What the hull is made of.
    pub surface: Option<SurfaceId>,
}

impl HullDef {
    /// The most points.
    pub const MAX_POINTS: usize = 1024;

    /// The hull of `points`.
    pub fn new(points: Vec<Vec3>) -> Self {
        Self { points, surface: None }
    }

    /// The hull's surface as triangles that face out, or `None` if the points enclose nothing.
    pub fn mesh(&self) -> Option<MeshDef> {
        let usable = (4..=Self::MAX_POINTS).contains(&self.points.len())
            && self.points.iter().all(|point| math::in_world(*point));
        let origin = *self.points.first().filter(|_| usable)?;
        let local: Vec<_> = self.points.iter().map(|point| *point - origin).collect();

        // The points must not lie in one plane, since parry expects a volume.
        let farthest = |measure: &dyn Fn(Vec3) -> f32| {
            local.iter().copied().max_by(|a, b| measure(*a).total_cmp(&measure(*b)))
        };
        let along = farthest(&Vec3::length_squared)?.try_normalize()?;
        let normal =
            farthest(&|point| point.cross(along).length_squared())?.cross(along).try_normalize()?;
        farthest(&|point| point.dot(normal).abs())
            .filter(|point| point.dot(normal).abs() >= 1e-3)?;

        let (vertices, triangles) = parry3d::transformation::try_convex_hull(&local).ok()?;
        let vertices = vertices.into_iter().map(|vertex| vertex + origin).collect();
        Some(MeshDef { vertices, triangles, surface: self.surface })
    }
}

/// Triangles, each solid from both sides. Those with no area are left out.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MeshDef {
    /// Points in the world.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub vertices: Vec<Vec3>,
    /// Three indices of `vertices` for each triangle, counted from 0.
    pub triangles: Vec<[u32; 3]>,
    /// What the mesh is made of.
    pub surface: Option<SurfaceId>,
}

impl MeshDef {
    /// A mesh with no surface.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, surface: None }
    }

    /// The corners of each triangle. One that names a missing vertex is left out.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let vertex = |index: u32| self.vertices.get(index as usize).copied();
        self.triangles
            .iter()
            .filter_map(move |&[a, b, c]| Some([vertex(a)?, vertex(b)?, vertex(c)?]))
    }
}

/// Ground given as a grid of heights.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HeightFieldDef {
    /// The point that the first height of the first row stands on.
    #[schemars(with = "[f32; 3]")]
    pub corner: Vec3,
    /// The distance between neighbouring heights, in metres.
    pub spacing: f32,
    /// Rows of equal length. A row runs along +X, and the next is further along +Z.
    pub heights: Vec<Vec<f32>>,
    /// What the ground is made of.
    pub surface: Option<SurfaceId>,
}

impl HeightFieldDef {
    /// A height field with no surface.
    pub fn new(corner: Vec3, spacing: f32, heights: Vec<Vec<f32>>) -> Self {
        Self { corner, spacing, heights, surface: None }
    }

    /// Two triangles for each square of the grid.
    pub fn mesh(&self) -> MeshDef {
        let columns = self.heights.iter().map(Vec::len).min().unwrap_or(0);
        let vertices = self.heights.iter().enumerate().flat_map(|(z, row)| {
            let place =
                move |(x, &y)| Vec3::new(x as f32 * self.spacing, y, z as f32 * self.spacing);
            row[..columns].iter().enumerate().map(move |height| self.corner + place(height))
        });

        let width = columns as u32;
        let rows = self.heights.len() as u32;
        let squares = (1..rows).flat_map(|z| (1..width).map(move |x| (z - 1) * width + x - 1));
        let triangles =
            squares.flat_map(|a| [[a, a + width, a + 1], [a + 1, a + width, a + width + 1]]);

        MeshDef {
            vertices: vertices.collect(),
            triangles: triangles.collect(),
            surface: self.surface,
        }
    }
}

/// The shapes of a level or a prop.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Shapes {
    /// Solid boxes.
    pub boxes: Vec<BoxDef>,
    /// Wedges, each half of a box. One rises toward its own −Z.
    pub ramps: Vec<BoxDef>,
    /// Convex solids.
    pub hulls: Vec<HullDef>,
    /// Triangle meshes.
    pub meshes: Vec<MeshDef>,
    /// Grids of heights.
    pub height_fields: Vec<HeightFieldDef>,
    /// Water, ladders and other places that pawns enter.
    pub volumes: Vec<Volume>,
}

impl Shapes {
    /// Adds all of `other`.
    #[doc(hidden)]
    pub fn append(&mut self, other: Self) {
        self.boxes.extend(other.boxes);
        self.ramps.extend(other.ramps);
        self.hulls.extend(other.hulls);
        self.meshes.extend(other.meshes);
        self.height_fields.extend(other.height_fields);
        self.volumes.extend(other.volumes);
    }

    /// A hash of all that a query can see.
    #[doc(hidden)]
    pub fn hash(&self) -> StateHash {
        let solid = |solid: &BoxDef| (solid.at, solid.size, solid.yaw, solid.pitch, solid.surface);
        let [boxes, ramps] =
            [&self.boxes, &self.ramps].map(|all| all.iter().map(solid).collect::<Vec<_>>());
        let hulls: Vec<_> = self.hulls.iter().map(|hull| (&hull.points, hull.surface)).collect();
        let meshes: Vec<_> =
            self.open_meshes().map(|mesh| (mesh.vertices, mesh.triangles, mesh.surface)).collect();
        StateHash::of(&(boxes, ramps, hulls, meshes, &self.volumes))
    }

    /// Each box, ramp and hull as triangles, to draw.
    pub fn convex_meshes(&self) -> impl Iterator<Item = MeshDef> {
        self.boxes.iter().map(BoxDef::mesh).chain(self.hull_meshes())
    }

    /// Each mesh and height field as triangles, to draw.
    pub fn open_meshes(&self) -> impl Iterator<Item = MeshDef> {
        self.meshes.iter().cloned().chain(self.height_fields.iter().map(HeightFieldDef::mesh))
    }

    pub(crate) fn hull_meshes(&self) -> impl Iterator<Item = MeshDef> {
        let ramps = self.ramps.iter().filter_map(|ramp| ramp.ramp().mesh());
        ramps.chain(self.hulls.iter().filter_map(HullDef::mesh))
    }
}

impl FromIterator<BoxDef> for Shapes {
    fn from_iter<I: IntoIterator<Item = BoxDef>>(boxes: I) -> Self {
        Self { boxes: boxes.into_iter().collect(), ..Self::default() }
    }
}
