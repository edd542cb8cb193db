//! A level made of entities.

use std::borrow::Cow;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use sinew::collision::{BoxDef, Geometry, HullDef, Shapes};
use sinew::core::level::{SurfaceId, Volume, VolumeKind};
use sinew::core::{StateHash, math};

use crate::simulation::lookup;
use crate::{Sinew, ToSinew};

/// Makes an entity a fixed part of the level, where its transform puts it.
///
/// All colliders are built again when one is added, moved or removed, and that ends a recording and the history.
/// For what moves in play, use a prop. The world waits at tick 0 for meshes that are still loading.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub enum Collider {
    /// A box of this width, height and depth.
    Cuboid(Vec3),
    /// The triangles of the entity's `Mesh3d`, and of those of its descendants.
    #[cfg(feature = "mesh")]
    Mesh,
    /// The convex hull of each of those meshes, which has at most 1,024 different vertices.
    #[cfg(feature = "mesh")]
    ConvexHull,
    /// A box of water of this size. Like the next two, it turns only about the vertical.
    Water(Vec3),
    /// A ladder, climbed by a pawn that faces the entity's forward.
    Ladder(Vec3),
    /// Weightlessness.
    ZeroG(Vec3),
}

/// What a [`Collider`] is made of: a name from the pack's `[surfaces]`.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct ColliderSurface(pub Cow<'static, str>);

#[derive(Default)]
pub(crate) struct State {
    /// Whether they must be looked at again.
    pub stale: bool,
    /// Whether the first tick waits for a mesh.
    pub loading: bool,
}

pub(crate) fn on_remove(_: On<Remove, (Collider, ColliderSurface)>, mut sinew: ResMut<Sinew>) {
    sinew.colliders.stale = true;
}

type Altered = (
    With<Collider>,
    Or<(Changed<Collider>, Changed<ColliderSurface>, Changed<Transform>, Changed<GlobalTransform>)>,
);

#[derive(SystemParam)]
pub(crate) struct Scenery<'w, 's> {
    colliders: Query<'w, 's, (Entity, &'static Collider, Option<&'static ColliderSurface>)>,
    altered: Query<'w, 's, (), Altered>,
    places: TransformHelper<'w, 's>,
    #[cfg(feature = "mesh")]
    meshes: crate::meshes::Meshes<'w, 's>,
}

fn upright(place: &GlobalTransform, size: Vec3) -> (BoxDef, bool) {
    let (scale, rotation, at) = place.to_scale_rotation_translation();
    let yaw = math::yaw_of((rotation * Vec3::NEG_Z).to_sinew());
    (
        BoxDef::new(at.to_sinew(), (size * scale).abs().to_sinew()).turned(yaw, 0.0),
        (rotation * Vec3::Y).y > 0.999_999,
    )
}

fn cuboid(place: &GlobalTransform, size: Vec3, shapes: &mut Shapes) {
    match upright(place, size) {
        (solid, true) => shapes.boxes.push(solid),
        _ => {
            let corners = BoxDef::new(default(), size.to_sinew()).corners();
            shapes.hulls.push(HullDef::new(
                corners
                    .map(|corner| place.transform_point(corner.to_array().into()).to_sinew())
                    .into(),
            ));
        }
    }
}

fn volume(filling: VolumeKind, place: &GlobalTransform, size: Vec3) -> Volume {
    let (solid, _) = upright(place, size);
    let mut volume = Volume::new(filling, solid.at, solid.size);
    volume.yaw = solid.yaw;
    volume
}

fn paint(shapes: &mut Shapes, surface: Option<SurfaceId>) {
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

impl Scenery<'_, '_> {
    /// `None` while a mesh is loading.
    fn shapes_of(&self, entity: Entity, collider: Collider) -> Option<Shapes> {
        let place = self.places.compute_global_transform(entity).unwrap_or_default();
        let mut shapes = Shapes::default();
        match collider {
            Collider::Cuboid(size) => cuboid(&place, size, &mut shapes),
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

pub(crate) fn gather(
    #[allow(unused_mut, reason = "only meshes need it")] mut scenery: Scenery,
    mut sinew: ResMut<Sinew>,
) {
    #[cfg(feature = "mesh")]
    if scenery.meshes.have_changed() {
        sinew.colliders.stale = true;
    }

    if !sinew.colliders.stale && scenery.altered.is_empty() {
        return;
    }

    let mut parts = Vec::new();
    let mut missing = false;
    for (entity, &collider, surface) in &scenery.colliders {
        let Some(mut shapes) = scenery.shapes_of(entity, collider) else {
            missing = true;
            continue;
        };

        let surface = surface.map(|surface| lookup(sinew.names(), &surface.0)).transpose();
        paint(
            &mut shapes,
            surface.unwrap_or_else(|why| {
                (error!("the collider {entity} has no surface: {why}"), None).1
            }),
        );
        parts.push((shapes.hash(), shapes));
    }

    sinew.colliders =
        State { stale: missing, loading: missing && sinew.simulation.world().tick().0 == 0 };

    // Entities come in another order on another machine.
    parts.sort_by_key(|part| part.0.0);

    let hash = (!parts.is_empty())
        .then(|| StateHash::of(&parts.iter().map(|part| part.0).collect::<Vec<_>>()));
    if sinew.content().hashed_parts().get("colliders") == hash.as_ref() {
        return;
    }

    let mut all = Shapes::default();
    let pack = sinew.pack.content.clone();
    for part in parts {
        all.append(part.1);
    }

    sinew.forget_the_past();
    sinew.simulation.set_content(hash.map_or(pack.clone(), |hash| {
        Arc::new(pack.with_collision(Arc::new(Geometry::new(&all)), hash))
    }));
}
