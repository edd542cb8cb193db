//! The shapes of the colliders that are boxes.

use bevy::prelude::*;
use sinew::collision::{BoxDef, HullDef, Shapes};
use sinew::core::level::{SurfaceId, Volume, VolumeKind};
use sinew::core::math;

use crate::{ToBevy, ToSinew};

/// The box of `size` at `place`, turned only about the vertical.
fn upright_box(place: &GlobalTransform, size: Vec3) -> BoxDef {
    let (scale, rotation, at) = place.to_scale_rotation_translation();
    let yaw = math::yaw_of((rotation * Vec3::NEG_Z).to_sinew());
    BoxDef::new(at.to_sinew(), (size * scale).abs().to_sinew()).turned(yaw, 0.0)
}

/// A box if the cuboid stands upright, and a hull if it is tilted.
pub(super) fn cuboid(place: &GlobalTransform, size: Vec3) -> Shapes {
    const MIN_UPRIGHT_COSINE: f32 = 0.999_999;

    if (place.rotation() * Vec3::Y).y > MIN_UPRIGHT_COSINE {
        return Shapes::from_iter([upright_box(place, size)]);
    }

    let corners = BoxDef::new(default(), size.to_sinew()).corners();
    let corners = corners.map(|corner| place.transform_point(corner.to_bevy()).to_sinew());
    let mut shapes = Shapes::default();
    shapes.hulls.push(HullDef::new(corners.into()));
    shapes
}

pub(super) fn volume(kind: VolumeKind, place: &GlobalTransform, size: Vec3) -> Shapes {
    let solid = upright_box(place, size);
    let mut volume = Volume::new(kind, solid.at, solid.size);
    volume.yaw = solid.yaw;

    let mut shapes = Shapes::default();
    shapes.volumes.push(volume);
    shapes
}

pub(super) fn set_surface(shapes: &mut Shapes, surface: Option<SurfaceId>) {
    for solid in shapes.boxes.iter_mut() {
        solid.surface = surface;
    }
    for hull in shapes.hulls.iter_mut() {
        hull.surface = surface;
    }
    for mesh in shapes.meshes.iter_mut() {
        mesh.surface = surface;
    }
}
