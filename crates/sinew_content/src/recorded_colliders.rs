//! A game's own colliders, as a replay keeps them.

use serde::{Deserialize, Serialize};
use sinew_core::Vec3;
use sinew_core::level::{SurfaceId, Volume};
use sinew_sim::{BoxDef, HullDef, MeshDef, Shapes};

/// A box's centre, size, yaw and pitch.
type Cuboid = (Vec3, Vec3, f32, f32, Option<SurfaceId>);
type Hull = (Vec<Vec3>, Option<SurfaceId>);
type Mesh = (Vec<Vec3>, Vec<[u32; 3]>, Option<SurfaceId>);

/// The shapes of one collider. A height field is kept as its mesh.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordedCollider {
    boxes: Vec<Cuboid>,
    ramps: Vec<Cuboid>,
    hulls: Vec<Hull>,
    meshes: Vec<Mesh>,
    volumes: Vec<RecordedVolume>,
}

/// A [`Volume`], whose own serialised form leaves its cost out.
#[derive(Clone, Serialize, Deserialize)]
struct RecordedVolume {
    at: Vec3,
    size: Vec3,
    yaw: f32,
    kind: sinew_core::level::VolumeKind,
    current: Vec3,
    tag: Option<sinew_core::Tag>,
    cost: Option<f32>,
}

impl RecordedCollider {
    pub(crate) fn of(shapes: &Shapes) -> Self {
        let cuboid = |solid: &BoxDef| (solid.at, solid.size, solid.yaw, solid.pitch, solid.surface);
        let volume = |&Volume { at, size, yaw, is, current, tag, cost, .. }: &Volume| {
            RecordedVolume { at, size, yaw, kind: is, current, tag, cost }
        };

        Self {
            boxes: shapes.boxes.iter().map(cuboid).collect(),
            ramps: shapes.ramps.iter().map(cuboid).collect(),
            hulls: shapes.hulls.iter().map(|hull| (hull.points.clone(), hull.surface)).collect(),
            meshes: shapes
                .open_meshes()
                .map(|mesh| (mesh.vertices, mesh.triangles, mesh.surface))
                .collect(),
            volumes: shapes.volumes.iter().map(volume).collect(),
        }
    }

    pub(crate) fn shapes(&self) -> Shapes {
        let cuboid = |&(at, size, yaw, pitch, surface): &Cuboid| {
            let mut solid = BoxDef::new(at, size).turned(yaw, pitch);
            solid.surface = surface;
            solid
        };

        let mut shapes = Shapes::default();
        shapes.boxes.extend(self.boxes.iter().map(cuboid));
        shapes.ramps.extend(self.ramps.iter().map(cuboid));
        for (points, surface) in &self.hulls {
            let mut hull = HullDef::new(points.clone());
            hull.surface = *surface;
            shapes.hulls.push(hull);
        }
        for (vertices, triangles, surface) in &self.meshes {
            let mut mesh = MeshDef::new(vertices.clone(), triangles.clone());
            mesh.surface = *surface;
            shapes.meshes.push(mesh);
        }
        for &RecordedVolume { at, size, yaw, kind, current, tag, cost } in &self.volumes {
            let mut volume = Volume::new(kind, at, size);
            volume.yaw = yaw;
            volume.current = current;
            volume.tag = tag;
            volume.cost = cost;
            shapes.volumes.push(volume);
        }
        shapes
    }
}
