//! A level made of entities.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use sinew::collision::{BoxDef, Geometry, HullDef, Shapes};
use sinew::core::level::{SurfaceId, Volume, VolumeKind};
use sinew::core::{StateHash, math};

use crate::collider::{Collider, ColliderSurface};
use crate::names::lookup;
use crate::simulation::ColliderStatus;
use crate::{Sinew, ToBevy, ToSinew};

pub(crate) fn on_remove(_: On<Remove, (Collider, ColliderSurface)>, mut sinew: ResMut<Sinew>) {
    sinew.colliders.stale = true;
}

type ColliderChanged = (
    With<Collider>,
    Or<(Changed<Collider>, Changed<ColliderSurface>, Changed<Transform>, Changed<GlobalTransform>)>,
);

/// The entities that make up the level.
#[derive(SystemParam)]
pub(crate) struct LevelEntities<'w, 's> {
    colliders: Query<'w, 's, (Entity, &'static Collider, Option<&'static ColliderSurface>)>,
    altered: Query<'w, 's, (), ColliderChanged>,
    places: TransformHelper<'w, 's>,
    #[cfg(feature = "mesh")]
    meshes: crate::meshes::Meshes<'w, 's>,
}

/// The box of `size` at `place`, turned only about the vertical.
fn upright_box(place: &GlobalTransform, size: Vec3) -> BoxDef {
    let (scale, rotation, at) = place.to_scale_rotation_translation();
    let yaw = math::yaw_of((rotation * Vec3::NEG_Z).to_sinew());
    BoxDef::new(at.to_sinew(), (size * scale).abs().to_sinew()).turned(yaw, 0.0)
}

/// Adds a cuboid to `shapes`: a box if it stands upright, and a hull if it is tilted.
fn add_cuboid(place: &GlobalTransform, size: Vec3, shapes: &mut Shapes) {
    const MIN_UPRIGHT_COSINE: f32 = 0.999_999;

    if (place.rotation() * Vec3::Y).y > MIN_UPRIGHT_COSINE {
        shapes.boxes.push(upright_box(place, size));
        return;
    }

    let corners = BoxDef::new(default(), size.to_sinew()).corners();
    let corners = corners.map(|corner| place.transform_point(corner.to_bevy()).to_sinew());
    shapes.hulls.push(HullDef::new(corners.into()));
}

fn volume(kind: VolumeKind, place: &GlobalTransform, size: Vec3) -> Volume {
    let solid = upright_box(place, size);
    let mut volume = Volume::new(kind, solid.at, solid.size);
    volume.yaw = solid.yaw;
    volume
}

fn set_surface(shapes: &mut Shapes, surface: Option<SurfaceId>) {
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

impl LevelEntities<'_, '_> {
    /// The shapes of one collider in world space, or `None` while one of its meshes is loading.
    fn shapes_of(&self, entity: Entity, collider: Collider) -> Option<Shapes> {
        let place = self.places.compute_global_transform(entity).unwrap_or_default();
        let mut shapes = Shapes::default();
        match collider {
            Collider::Cuboid(size) => add_cuboid(&place, size, &mut shapes),
            #[cfg(feature = "mesh")]
            Collider::Mesh | Collider::ConvexHull => {
                shapes =
                    self.meshes.shapes_of(entity, collider == Collider::ConvexHull, &self.places)?
            }
            Collider::Water(size) => shapes.volumes.push(volume(VolumeKind::Water, &place, size)),
            Collider::Ladder(size) => shapes.volumes.push(volume(VolumeKind::Ladder, &place, size)),
            Collider::ZeroG(size) => shapes.volumes.push(volume(VolumeKind::ZeroG, &place, size)),
        }

        Some(shapes)
    }
}

/// Builds the level's collision from all colliders, if any has changed.
pub(crate) fn gather(
    #[allow(unused_mut, reason = "only meshes need it")] mut level: LevelEntities,
    mut sinew: ResMut<Sinew>,
) {
    #[cfg(feature = "mesh")]
    if level.meshes.have_changed() {
        sinew.colliders.stale = true;
    }

    if !sinew.colliders.stale && level.altered.is_empty() {
        return;
    }

    let mut parts = Vec::new();
    let mut missing = false;
    for (entity, &collider, surface) in &level.colliders {
        let Some(mut shapes) = level.shapes_of(entity, collider) else {
            missing = true;
            continue;
        };

        let surface = match surface.map(|surface| lookup(sinew.names(), &surface.0)) {
            Some(Ok(surface)) => Some(surface),
            Some(Err(why)) => {
                error!("the collider {entity} has no surface: {why}");
                None
            }
            None => None,
        };
        set_surface(&mut shapes, surface);
        parts.push((shapes.hash(), shapes));
    }

    sinew.colliders = ColliderStatus {
        stale: missing,
        loading: missing && sinew.simulation.world().tick().0 == 0,
    };

    // Entities come in another order on another machine, so the parts are ordered by their hashes.
    parts.sort_by_key(|(hash, _)| hash.0);
    let hashes: Vec<_> = parts.iter().map(|(hash, _)| *hash).collect();
    let hash = (!hashes.is_empty()).then(|| StateHash::of(&hashes));
    if sinew.content().hashed_parts().get("colliders") == hash.as_ref() {
        return;
    }

    let mut all = Shapes::default();
    for (_, shapes) in parts {
        all.append(shapes);
    }
    let content = match hash {
        Some(hash) => {
            Arc::new(sinew.pack.content.with_collision(Arc::new(Geometry::new(&all)), hash))
        }
        None => sinew.pack.content.clone(),
    };

    sinew.reset_timeline();
    sinew.simulation.set_content(content);
}
