//! Colliders from Bevy's meshes and scenes.

use bevy::asset::UntypedAssetId;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner};
use sinew::collision::{HullDef, MeshDef, Shapes};

use super::nodes::Nodes;
use crate::{Collider, ToSinew};

type Rearranged = Or<(Changed<Mesh3d>, Changed<ChildOf>, Changed<WorldAssetRoot>)>;

#[derive(SystemParam)]
pub(super) struct Meshes<'w, 's> {
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Option<Res<'w, AssetServer>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    changes: Option<MessageReader<'w, 's, AssetEvent<Mesh>>>,
    handles: Query<'w, 's, (Entity, &'static Mesh3d)>,
    scenes: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
    rearranged: Query<'w, 's, Entity, Rearranged>,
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

    /// Notes a mesh or a scene that has come under a collider, and a collider's mesh that has been edited.
    pub(super) fn note_changes(&mut self, nodes: &mut Nodes) {
        for change in self.changes.iter_mut().flat_map(MessageReader::read) {
            if let AssetEvent::Modified { id } = *change {
                nodes.must_build |= nodes.all.iter().any(|node| node.source.mesh == Some(id));
            }
        }
        nodes.must_list |= self.rearranged.iter().any(|entity| self.is_solid(entity));
    }

    fn has_failed(&self, id: impl Into<UntypedAssetId>) -> bool {
        self.server.as_ref().is_some_and(|server| server.load_state(id).is_failed())
    }

    /// Whether an entity's scene has still to be spawned under it.
    fn awaits_scene(&self, entity: Entity) -> bool {
        let Some(((root, instance), spawner)) =
            self.scenes.get(entity).ok().zip(self.spawner.as_ref())
        else {
            return false;
        };
        !instance.is_some_and(|instance| spawner.instance_is_ready(**instance))
            && !self.has_failed(root.id())
    }

    fn awaits_mesh(&self, mesh: AssetId<Mesh>) -> bool {
        let is_here = self.assets.as_ref().is_some_and(|assets| assets.contains(mesh));
        !is_here && self.server.as_ref().is_some_and(|server| server.load_state(mesh).is_loading())
    }

    /// The meshes of `root` and its descendants, each with its entity. Returns `None` while a mesh or a scene is loading.
    pub(super) fn under(&self, root: Entity) -> Option<Vec<(Entity, AssetId<Mesh>)>> {
        // A collider under another has the meshes that are under it.
        let mut entities = vec![root];
        let mut next = 0;
        while let Some(&entity) = entities.get(next) {
            let children = self.children.get(entity).into_iter().flatten();
            entities.extend(children.filter(|child| !self.colliders.contains(**child)));
            next += 1;
        }

        let meshes: Vec<_> =
            self.handles.iter_many(&entities).map(|(entity, mesh)| (entity, mesh.id())).collect();
        let is_loading = entities.iter().any(|&entity| self.awaits_scene(entity))
            || meshes.iter().any(|&(_, mesh)| self.awaits_mesh(mesh));
        (!is_loading).then_some(meshes)
    }

    /// A mesh's triangles in the world, or their hull.
    pub(super) fn shapes_of(
        &self,
        mesh: AssetId<Mesh>,
        is_convex: bool,
        place: &GlobalTransform,
    ) -> Result<Shapes, &'static str> {
        let local = self.assets.as_ref().and_then(|assets| corners(assets.get(mesh)?));
        let local = local.ok_or("it needs a mesh of triangles that stays in the main world")?;
        let mut points: Vec<_> =
            local.into_iter().map(|point| place.transform_point(point).to_sinew()).collect();
        let mut shapes = Shapes::default();

        if is_convex {
            points.sort_by_key(|point| point.to_array().map(f32::to_bits));
            points.dedup();
            let hull = Some(HullDef::new(points)).filter(|hull| hull.mesh().is_some());
            shapes.hulls.push(hull.ok_or("a hull needs 4 to 1,024 points, not all in one plane")?);
            return Ok(shapes);
        }

        // A mirrored entity's triangles are turned the right way out.
        let order = if place.affine().matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let triangles =
            (0..points.len() as u32 / 3).map(|at| order.map(|corner| 3 * at + corner)).collect();
        shapes.meshes.push(MeshDef::new(points, triangles));
        Ok(shapes)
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
