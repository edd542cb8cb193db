//! Colliders from Bevy's meshes, and Bevy's meshes from a pack's shapes.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use sinew::collision::{HullDef, MeshDef, Shapes};
use sinew::core::level::SurfaceId;

use crate::{Collider, ToBevy, ToSinew};

/// The solid shapes of a level or a prop, as one flat-shaded mesh for each surface.
///
/// Texture coordinates are in metres, along the two axes that a face lies most nearly in.
pub fn meshes_of(shapes: &Shapes) -> Vec<(Option<SurfaceId>, Mesh)> {
    let mut by_surface = BTreeMap::<_, Vec<[Vec3; 3]>>::new();
    for mesh in shapes.convex_meshes().chain(shapes.open_meshes()) {
        by_surface
            .entry(mesh.surface)
            .or_default()
            .extend(mesh.corners().map(|corners| corners.map(ToBevy::to_bevy)));
    }

    let build = |triangles: Vec<[Vec3; 3]>| {
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut texture = Vec::new();

        for corners @ [a, b, c] in triangles {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            positions.extend([a, b, c]);
            normals.extend([normal; 3]);
            texture
                .extend(corners.map(|at| [at.zy(), at.xz(), at.xy()][normal.abs().max_position()]));
        }

        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, texture)
    };

    by_surface.into_iter().map(|(surface, triangles)| (surface, build(triangles))).collect()
}

type MeshChanged = (With<Mesh3d>, Or<(Changed<Mesh3d>, Changed<Transform>, Changed<ChildOf>)>);

#[derive(SystemParam)]
pub(crate) struct Meshes<'w, 's> {
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Option<Res<'w, AssetServer>>,
    changes: Option<MessageReader<'w, 's, AssetEvent<Mesh>>>,
    handles: Query<'w, 's, (Entity, &'static Mesh3d)>,
    rearranged: Query<'w, 's, Entity, MeshChanged>,
    colliders: Query<'w, 's, &'static Collider>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Meshes<'_, '_> {
    /// Whether `entity`, or one of its ancestors, is a collider that is made of meshes.
    fn is_solid(&self, entity: Entity) -> bool {
        let mut lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        lineage.any(|entity| {
            matches!(self.colliders.get(entity), Ok(Collider::Mesh | Collider::ConvexHull))
        })
    }

    /// Whether a mesh that is part of a collider has come, moved or been edited.
    pub(crate) fn have_changed(&mut self) -> bool {
        let changes = self.changes.iter_mut().flat_map(MessageReader::read);
        let edited: Vec<_> = changes
            .filter_map(
                |change| if let AssetEvent::Modified { id } = change { Some(*id) } else { None },
            )
            .collect();

        if self.rearranged.iter().any(|entity| self.is_solid(entity)) {
            return true;
        }
        !edited.is_empty()
            && self
                .handles
                .iter()
                .any(|(entity, mesh)| edited.contains(&mesh.id()) && self.is_solid(entity))
    }

    /// The meshes of `root` and its descendants in world space, or their hulls. Returns `None` while one is loading.
    pub(crate) fn shapes_of(
        &self,
        root: Entity,
        convex: bool,
        places: &TransformHelper,
    ) -> Option<Shapes> {
        let mut shapes = Shapes::default();
        for (entity, handle) in
            self.handles.iter_many([root].into_iter().chain(self.children.iter_descendants(root)))
        {
            let mesh = self.assets.as_ref().and_then(|assets| assets.get(handle));
            if mesh.is_none()
                && self
                    .server
                    .as_ref()
                    .is_some_and(|server| server.load_state(handle.id()).is_loading())
            {
                return None;
            }

            let Some(local) = mesh.and_then(corners) else {
                error!(
                    "{entity} is no collider: it needs a mesh of triangles that stays in the main world"
                );
                continue;
            };

            let place = places.compute_global_transform(entity).unwrap_or_default();
            let mut points: Vec<_> =
                local.into_iter().map(|point| place.transform_point(point).to_sinew()).collect();

            if convex {
                points.sort_by_key(|point| point.to_array().map(f32::to_bits));
                points.dedup();

                let hull = HullDef::new(points);
                if hull.mesh().is_some() {
                    shapes.hulls.push(hull);
                } else {
                    error!(
                        "{entity} is no collider: a hull needs 4 to 1,024 points, not all in one plane"
                    );
                }
            } else {
                let triangles = (0..points.len() as u32 / 3)
                    .map(|at| [3 * at, 3 * at + 1, 3 * at + 2])
                    .collect();
                shapes.meshes.push(MeshDef::new(points, triangles));
            }
        }

        Some(shapes)
    }
}

/// The corners of a mesh, three for each triangle. Returns `None` if it has no triangles in the main world.
fn corners(mesh: &Mesh) -> Option<Vec<Vec3>> {
    let points = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    match mesh.try_indices_option().ok()? {
        None if mesh.primitive_topology() == PrimitiveTopology::TriangleList => {
            Some(points.iter().map(|point| Vec3::from(*point)).collect())
        }
        _ => Some(mesh.triangles().ok()?.flat_map(|triangle| triangle.vertices).collect()),
    }
}
