//! What the plugin keeps of the colliders.

use std::collections::BTreeSet;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::sim::{Holder, HolderId};

use super::{Collider, ColliderSurface};

/// All that a node's shapes are made from, but for its transform.
#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    /// The entity that has the [`Collider`].
    pub root: Entity,
    pub collider: Collider,
    pub surface: Option<ColliderSurface>,
    #[cfg(feature = "mesh")]
    pub mesh: Option<AssetId<Mesh>>,
}

/// One of the content's colliders.
pub(crate) struct Node {
    pub entity: Entity,
    pub source: Source,
    /// The entity's transform to the world when the shapes were made.
    pub built: Affine3A,
    /// Whether the entity has been despawned, or is no collider any more.
    pub is_gone: bool,
}

impl Node {
    /// The turn and the shift from where the node was built to `now`. There is none if it has been scaled or mirrored too.
    pub(crate) fn move_to(&self, now: Affine3A) -> Option<Affine3A> {
        const TOLERANCE: f32 = 1e-3;
        if now == self.built {
            return Some(Affine3A::IDENTITY);
        }

        let change = now * self.built.inverse();
        let axes = change.matrix3;
        let is_rigid = (axes * axes.transpose())
            .abs_diff_eq(bevy::math::Mat3A::IDENTITY, TOLERANCE)
            && axes.determinant() > 0.0;
        is_rigid.then_some(change)
    }
}

#[derive(Default)]
pub(crate) struct Nodes {
    /// The nodes, in the order of the content's colliders.
    pub all: Vec<Node>,
    /// The index of each node, by its entity.
    pub indices: EntityHashMap<u32>,
    /// The nodes' entities and their ancestors, whose transforms move them.
    pub watched: EntityHashSet,
    /// The nodes that may differ from the world's.
    pub changed: BTreeSet<u32>,
    /// Whether those are to be put in their places at once, since the world has not seen them move there.
    pub must_catch_up: bool,
    /// The nodes whose entities the world has moved.
    pub displaced: BTreeSet<u32>,
    /// Whether entities have come or gone since the nodes were listed.
    pub must_list: bool,
    /// Whether the shapes must be made again.
    pub must_build: bool,
    /// Whether the world waits for a scene or a mesh.
    pub loading: bool,
}

impl Nodes {
    /// Has the next tick bring the world's colliders to where every entity is.
    pub(crate) fn catch_up(&mut self) {
        self.changed.extend(0..self.all.len() as u32);
        self.must_catch_up = true;
    }

    /// The entity of the collider with this id.
    pub(crate) fn entity(&self, id: HolderId) -> Option<Entity> {
        let index = id.0.checked_sub(Holder::collider(0)?.id().0)?;
        self.all.get(index as usize).filter(|node| !node.is_gone).map(|node| node.entity)
    }
}
