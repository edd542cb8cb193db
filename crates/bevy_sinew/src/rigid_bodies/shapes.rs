//! Avian's colliders from Sinew's shapes.

use avian3d::prelude::Collider;
use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::collision::{BoxDef, MeshDef, Shapes};
use sinew::core::math;

use crate::ToBevy;

/// One part of a compound collider.
type Part = (Vec3, Quat, Collider);

fn points_of(points: &[sinew::core::Vec3], frame: Affine3A) -> Vec<Vec3> {
    points.iter().map(|point| frame.transform_point3(point.to_bevy())).collect()
}

fn hull(points: &[sinew::core::Vec3], frame: Affine3A) -> Option<Part> {
    Some((Vec3::ZERO, Quat::IDENTITY, Collider::convex_hull(points_of(points, frame))?))
}

fn cuboid(solid: &BoxDef, frame: Affine3A) -> Option<Part> {
    if frame.matrix3 != bevy::math::Mat3A::IDENTITY {
        return hull(&solid.corners(), frame);
    }

    let size = solid.size;
    let rotation = math::rotation(solid.yaw, solid.pitch).to_bevy();
    Some((
        frame.transform_point3(solid.at.to_bevy()),
        rotation,
        Collider::cuboid(size.x, size.y, size.z),
    ))
}

fn convex_parts(shapes: &Shapes, frame: Affine3A) -> impl Iterator<Item = Part> {
    let boxes = shapes.boxes.iter().filter_map(move |solid| cuboid(solid, frame));
    let ramps = shapes.ramps.iter().filter_map(move |ramp| hull(&ramp.ramp().points, frame));
    boxes
        .chain(ramps)
        .chain(shapes.hulls.iter().filter_map(move |solid| hull(&solid.points, frame)))
}

fn compound(parts: Vec<Part>) -> Option<Collider> {
    (!parts.is_empty()).then(|| Collider::compound(parts))
}

/// One collider for a dynamic body, with its shapes taken into `frame`. A mesh has no inside, so its hull stands in for it.
pub(super) fn of_dynamic(shapes: &Shapes, frame: Affine3A) -> Option<Collider> {
    let meshes = shapes.open_meshes().filter_map(|mesh| hull(&mesh.vertices, frame));
    compound(convex_parts(shapes, frame).chain(meshes).collect())
}

/// The colliders for a body that is not dynamic: one of its convex shapes, and one for each mesh.
pub(super) fn of_fixed(shapes: &Shapes, frame: Affine3A) -> Vec<Collider> {
    let triangles = |mesh: MeshDef| {
        Collider::try_trimesh(points_of(&mesh.vertices, frame), mesh.triangles).ok()
    };
    let convex = compound(convex_parts(shapes, frame).collect());
    convex.into_iter().chain(shapes.open_meshes().filter_map(triangles)).collect()
}

/// Spawns a body that has these colliders.
pub(super) fn spawn(
    commands: &mut Commands,
    body: impl Bundle,
    colliders: Vec<Collider>,
) -> Entity {
    let entity = commands.spawn(body).id();
    for collider in colliders {
        commands.spawn((collider, Transform::IDENTITY, ChildOf(entity)));
    }
    entity
}
