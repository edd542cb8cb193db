//! The components that make an entity a part of the level.

use std::borrow::Cow;

use bevy::prelude::*;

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
