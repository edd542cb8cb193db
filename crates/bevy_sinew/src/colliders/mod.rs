//! A level made of entities.
//!
//! Each box, and each mesh under a [`Collider`], is one node. The nodes' shapes are content, as they were first found. A move or a
//! despawn after that is a host command, so it is recorded, rolled back and sent to clients.

pub(crate) mod building;
#[cfg(feature = "mesh")]
mod meshes;
pub(crate) mod motion;
pub(crate) mod nodes;
mod shapes;

use std::borrow::Cow;

use bevy::prelude::*;

/// Makes an entity a part of the level, where its transform puts it.
///
/// Moving, turning or despawning it, or one of its meshes, changes that collision alone. Adding a collider, or changing one's shape, scale or
/// surface, builds them all again, which ends a recording, the history and each client's connection.
///
/// The world waits for a scene or a mesh that is still loading, unless its pawns have other colliders to stand on.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub enum Collider {
    /// A box of this width, height and depth.
    Cuboid(Vec3),
    /// The triangles of the entity's `Mesh3d`, and of those of its descendants, such as a glTF scene's.
    #[cfg(feature = "mesh")]
    Mesh,
    /// The convex hull of each of those meshes, which has at most 1,024 different vertices.
    #[cfg(feature = "mesh")]
    ConvexHull,
    /// A box of water of this size. Water, ladders and weightlessness turn only about the vertical.
    Water(Vec3),
    /// A ladder of this size, climbed by a pawn that faces the entity's forward.
    Ladder(Vec3),
    /// A box of weightlessness of this size.
    ZeroG(Vec3),
}

/// What a [`Collider`] is made of: a name from the pack's `[surfaces]`.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct ColliderSurface(pub Cow<'static, str>);

/// Marks a collider's entity, or one of its meshes, that the server or a replay has despawned. Hide or despawn it to suit.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColliderRemoved;
