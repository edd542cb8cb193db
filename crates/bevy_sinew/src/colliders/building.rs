//! Finding the nodes among the entities, and making them the content's colliders.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use sinew::collision::Shapes;
use sinew::core::level::VolumeKind;
use sinew::core::{Names, StateHash};
use sinew::sim::Holder;

use super::nodes::{Node, Nodes, Source};
use super::{Collider, ColliderSurface, shapes};
use crate::Sinew;
use crate::names::lookup;

pub(crate) fn on_remove(_: On<Remove, (Collider, ColliderSurface)>, mut sinew: ResMut<Sinew>) {
    sinew.colliders.must_list = true;
}

/// Notes a node, or one of its ancestors, that has been despawned, or has lost its parent or its mesh.
pub(crate) fn on_detach<C: Component>(removed: On<Remove, C>, mut sinew: ResMut<Sinew>) {
    if sinew.colliders.watched.contains(&removed.entity) {
        sinew.colliders.must_list = true;
    }
}

type ColliderChanged = (With<Collider>, Or<(Changed<Collider>, Changed<ColliderSurface>)>);

/// The entities that make up the level.
#[derive(SystemParam)]
pub(crate) struct LevelEntities<'w, 's> {
    colliders: Query<'w, 's, (Entity, &'static Collider, Option<&'static ColliderSurface>)>,
    altered: Query<'w, 's, (), ColliderChanged>,
    moved: Query<'w, 's, Entity, Changed<Transform>>,
    adopted: Query<'w, 's, Entity, Changed<ChildOf>>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    places: TransformHelper<'w, 's>,
    #[cfg(feature = "mesh")]
    meshes: super::meshes::Meshes<'w, 's>,
}

/// The nodes that there are now.
#[derive(Default)]
struct Listed {
    /// Those of one root are together.
    sources: Vec<(Entity, Source)>,
    /// Whether some collider is left out, since it is still loading.
    is_partial: bool,
}

impl LevelEntities<'_, '_> {
    fn place_of(&self, entity: Entity) -> GlobalTransform {
        self.places.compute_global_transform(entity).unwrap_or_default()
    }

    /// Notes what has changed since the last call. With `can_move` false, a node that has moved is built again.
    fn note_changes(&mut self, nodes: &mut Nodes, can_move: bool) {
        #[cfg(feature = "mesh")]
        self.meshes.note_changes(nodes);
        nodes.must_list |= !self.altered.is_empty();
        if nodes.all.is_empty() {
            return;
        }
        nodes.must_list |= self.adopted.iter().any(|entity| nodes.watched.contains(&entity));

        let moved =
            self.moved.iter().chain(&self.adopted).filter(|entity| nodes.watched.contains(entity));
        for entity in
            moved.flat_map(|top| [top].into_iter().chain(self.children.iter_descendants(top)))
        {
            let Some(&index) = nodes.indices.get(&entity) else { continue };
            let node = &nodes.all[index as usize];
            let now = self.place_of(entity).affine();

            let is_move =
                can_move && Holder::collider(index).is_some() && node.move_to(now).is_some();
            nodes.must_build |= now != node.built && !is_move;
            nodes.changed.insert(index);
        }
    }

    fn list(&self) -> Listed {
        let mut listed = Listed::default();
        for (root, &collider, surface) in &self.colliders {
            let source = Source {
                root,
                collider,
                surface: surface.cloned(),
                #[cfg(feature = "mesh")]
                mesh: None,
            };

            #[cfg(feature = "mesh")]
            if matches!(collider, Collider::Mesh | Collider::ConvexHull) {
                let meshes = self.meshes.under(root);
                listed.is_partial |= meshes.is_none();
                let node = |(entity, mesh)| (entity, Source { mesh: Some(mesh), ..source.clone() });
                listed.sources.extend(meshes.into_iter().flatten().map(node));
                continue;
            }
            listed.sources.push((root, source));
        }
        listed
    }

    /// The shapes of one node in the world.
    fn shapes_of(&self, node: &Node, names: &Names) -> Shapes {
        let place = GlobalTransform::from(node.built);
        let mut shapes = match node.source.collider {
            Collider::Cuboid(size) => shapes::cuboid(&place, size),
            #[cfg(feature = "mesh")]
            collider @ (Collider::Mesh | Collider::ConvexHull) => {
                let made = self.meshes.shapes_of(
                    node.source.mesh.unwrap_or_default(),
                    collider == Collider::ConvexHull,
                    &place,
                );
                made.unwrap_or_else(|why| {
                    error!("{} is no collider: {why}", node.entity);
                    Default::default()
                })
            }
            Collider::Water(size) => shapes::volume(VolumeKind::Water, &place, size),
            Collider::Ladder(size) => shapes::volume(VolumeKind::Ladder, &place, size),
            Collider::ZeroG(size) => shapes::volume(VolumeKind::ZeroG, &place, size),
        };

        match node.source.surface.as_ref().map(|surface| lookup(names, &surface.0)).transpose() {
            Ok(surface) => shapes::set_surface(&mut shapes, surface),
            Err(why) => error!("the collider {} has no surface: {why}", node.source.root),
        }
        shapes
    }

    /// Makes a node of each source, with its shapes. Once the world has started, one that has only moved is built where it
    /// first was, which is where a client that joins has it.
    fn build(
        &self,
        sources: Vec<(Entity, Source)>,
        sinew: &Sinew,
        has_started: bool,
    ) -> Vec<(Node, Shapes)> {
        let old = &sinew.colliders;
        let node_of = |(entity, source): (Entity, Source)| {
            let now = self.place_of(entity).affine();
            let index = old
                .indices
                .get(&entity)
                .filter(|index| has_started && Holder::collider(**index).is_some());
            let known = index
                .map(|index| &old.all[*index as usize])
                .filter(|node| node.move_to(now).is_some());

            let node = Node {
                entity,
                source,
                built: known.map_or(now, |node| node.built),
                is_gone: false,
            };
            let shapes = self.shapes_of(&node, sinew.names());
            (node, shapes)
        };
        sources.into_iter().map(node_of).collect()
    }

    fn watch(&self, nodes: &mut Nodes) {
        nodes.watched.clear();
        for node in nodes.all.iter().filter(|node| !node.is_gone) {
            for entity in [node.entity].into_iter().chain(self.parents.iter_ancestors(node.entity))
            {
                if !nodes.watched.insert(entity) {
                    break;
                }
            }
        }
    }
}

/// Compares the nodes with those that there are now. One that has gone is turned off, or with `can_remove` false is left out of a new build.
fn compare(nodes: &mut Nodes, listed: &Listed, can_remove: bool) {
    let is_known = |(entity, source): &(Entity, Source)| {
        nodes.indices.get(entity).is_some_and(|index| nodes.all[*index as usize].source == *source)
    };
    nodes.must_build |= !listed.sources.iter().all(is_known);

    let present: EntityHashSet = listed.sources.iter().map(|(entity, _)| *entity).collect();
    for (node, index) in nodes.all.iter_mut().zip(0..) {
        let is_gone = !present.contains(&node.entity);
        if std::mem::replace(&mut node.is_gone, is_gone) != is_gone {
            nodes.changed.insert(index);
            nodes.must_build |= !can_remove || Holder::collider(index).is_none();
        }
    }
}

/// A hash of the shapes of each root. Entities come in another order on another machine, so it does not depend on that.
fn hash_of(built: &[(Node, Shapes)]) -> Option<StateHash> {
    let hash_of_root = |nodes: &[(Node, Shapes)]| {
        let mut all = Shapes::default();
        for (_, shapes) in nodes {
            all.append(shapes.clone());
        }
        all.hash()
    };

    let mut hashes: Vec<_> =
        built.chunk_by(|a, b| a.0.source.root == b.0.source.root).map(hash_of_root).collect();
    hashes.sort_by_key(|hash| hash.0);
    (!hashes.is_empty()).then(|| StateHash::of(&hashes))
}

/// Makes the nodes the content's colliders.
fn install(sinew: &mut Sinew, mut built: Vec<(Node, Shapes)>) {
    let hash = hash_of(&built);
    built.sort_by_cached_key(|(_, shapes)| shapes.hash().0);
    let (all, shapes): (Vec<_>, _) = built.into_iter().unzip();

    let nodes = &mut sinew.colliders;
    nodes.indices = all.iter().map(|node| node.entity).zip(0..).collect();
    nodes.all = all;
    nodes.must_build = false;
    nodes.displaced.clear();
    nodes.changed.clear();
    nodes.catch_up();

    if sinew.content().hashed_parts().get("colliders") != hash.as_ref() {
        let bare = &sinew.pack.content;
        let content =
            hash.map_or_else(|| bare.clone(), |hash| Arc::new(bare.with_colliders(shapes, hash)));
        sinew.reset_timeline();
        sinew.simulation.set_content(content);
    }
}

/// Notes which colliders have changed, and builds them all again if a host command cannot make the change.
pub(crate) fn gather(mut level: LevelEntities, mut sinew: ResMut<Sinew>) {
    let world = sinew.simulation.world();
    let has_started = world.tick().0 > 0;
    let has_pawns = !world.pawns().is_empty();

    let nodes = &mut sinew.colliders;
    level.note_changes(nodes, has_started);
    if !nodes.must_list && !nodes.must_build {
        return;
    }

    let listed = level.list();
    compare(nodes, &listed, has_started);
    nodes.must_list = listed.is_partial;
    nodes.loading = listed.is_partial && (!has_started || !has_pawns || listed.sources.is_empty());

    // What has loaded is built at once only if the world goes on meanwhile.
    if nodes.must_build && !nodes.loading {
        let built = level.build(listed.sources, &sinew, has_started);
        install(&mut sinew, built);
    }
    level.watch(&mut sinew.colliders);
}
