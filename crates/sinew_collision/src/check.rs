//! Reports shapes that cannot be built.

use sinew_core::data::{Loader, Value};
use sinew_core::level::{PATH_COSTS, VolumeKind};
use sinew_core::{Vec3, math};

use crate::{BoxDef, HeightFieldDef, MeshDef, Shapes};

const OUTSIDE: &str = "this must lie within 16 km of the origin";

/// The speed limit of a current, in metres a second.
const MAX_CURRENT: f32 = 100.0;

fn check_box(solid: &BoxDef, loader: &mut Loader<'_>, node: &Value) {
    loader.require(solid.size.min_element() > 0.0, node.at("size"), "each side must be above 0");
    loader.require(solid.corners().into_iter().all(math::in_world), node, OUTSIDE);
}

fn check_mesh(mesh: &MeshDef, loader: &mut Loader<'_>, node: &Value) {
    loader.require(mesh.vertices.iter().copied().all(math::in_world), node, OUTSIDE);

    let count = mesh.vertices.len();
    for (triangle, node) in mesh.triangles.iter().zip(node.at("triangles").items()) {
        if let Some(index) = triangle.iter().find(|index| **index as usize >= count) {
            loader.error(
                node,
                format!("there is no vertex {index}: there are {count}, numbered from 0"),
            );
        }
    }
}

fn check_height_field(field: &HeightFieldDef, loader: &mut Loader<'_>, node: &Value) {
    let columns = field.heights.first().map_or(0, Vec::len);
    loader.require(field.spacing > 0.0, node.at("spacing"), "`spacing` must be above 0");

    let grid = field.heights.len() >= 2 && columns >= 2;
    loader.require(grid, node.at("heights"), "a height field needs 2 rows of 2 heights, or more");

    for (row, node) in field.heights.iter().zip(node.at("heights").items()) {
        if row.len() != columns {
            loader.error(
                node,
                format!("this row has {} heights, and the first has {columns}", row.len()),
            );
        }
    }

    loader.require(field.mesh().vertices.into_iter().all(math::in_world), node, OUTSIDE);
}

impl Shapes {
    /// Reports each shape that cannot be built. `node` is where they were written.
    #[doc(hidden)]
    pub fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let nodes = |key| node.get(key).map_or(&[][..], Value::items);

        for (solid, node) in self.boxes.iter().zip(nodes("boxes")) {
            check_box(solid, loader, node);
        }

        for (ramp, node) in self.ramps.iter().zip(nodes("ramps")) {
            let errors_before = loader.problems.errors();
            check_box(ramp, loader, node);

            let is_reported = loader.problems.errors() > errors_before;
            loader.require(
                is_reported || ramp.ramp().mesh().is_some(),
                node.at("size"),
                "this ramp is too thin to be a solid",
            );
        }

        for (hull, node) in self.hulls.iter().zip(nodes("hulls")) {
            let rule =
                "a hull needs 4 to 1,024 points, not all in one plane, within 16 km of the origin";
            loader.require(hull.mesh().is_some(), node, rule);
        }

        for (mesh, node) in self.meshes.iter().zip(nodes("meshes")) {
            check_mesh(mesh, loader, node);
        }
        for (field, node) in self.height_fields.iter().zip(nodes("height_fields")) {
            check_height_field(field, loader, node);
        }

        for (volume, node) in self.volumes.iter().zip(nodes("volumes")) {
            check_box(&BoxDef::new(volume.at, volume.size), loader, node);
            let aimless =
                matches!(volume.is, VolumeKind::Gravity(way) if way.try_normalize().is_none());
            loader.require(!aimless, node.at("is"), "gravity needs a direction");

            loader.require_within(node, "cost", volume.cost.unwrap_or(1.0), PATH_COSTS);

            let still = volume.current == Vec3::ZERO;
            loader.require(
                still || volume.is == VolumeKind::Water,
                node.at("current"),
                "only water has a current",
            );

            loader.require(
                volume.current.length() <= MAX_CURRENT,
                node.at("current"),
                "a current is at most 100 m/s",
            );
        }
    }
}
