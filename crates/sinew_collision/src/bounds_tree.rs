//! Boxes that come, move and go, in a tree that finds those near a place.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;
use parry3d::query::Ray;
use sinew_core::Vec3;

/// How far a box can move before its place in the tree is worked out again, in metres.
const SLACK: f32 = 0.25;

/// Numbered boxes. A query may also give boxes that it only comes near, and its order depends on the tree's past.
/// So a caller that must be deterministic tests each box itself, and sorts them.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct BoundsTree(Bvh);

impl BoundsTree {
    /// Adds or moves the box with this number. Numbers should be small, since they index a list.
    pub fn set(&mut self, number: u32, [least, most]: [Vec3; 2]) {
        let bounds = Aabb::new(least, most);
        if self.0.is_empty() {
            self.make_room(bounds);
        }

        let is_covered = self.0.leaf_node(number).is_some_and(|leaf| leaf.contains_aabb(&bounds));
        if !is_covered {
            self.0.remove(number);
            self.0.insert(Aabb::new(least - SLACK, most + SLACK), number);
        }
    }

    /// Has the empty tree allocate its list of free nodes, so that the first box to move does not. It takes three boxes.
    fn make_room(&mut self, bounds: Aabb) {
        for number in 0..3 {
            self.0.insert(bounds, number);
        }
        for number in 0..3 {
            self.0.remove(number);
        }
    }

    /// Removes the box with this number, if there is one.
    pub fn remove(&mut self, number: u32) {
        self.0.remove(number);
    }

    /// Whether the tree has no boxes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Calls `found` with the number of each box that touches `bounds`.
    pub fn within(&self, [least, most]: [Vec3; 2], found: impl FnMut(u32)) {
        self.0.intersect_aabb(&Aabb::new(least, most)).for_each(found);
    }

    /// Calls `found` with the number of each box that a ray meets within `range` metres.
    pub fn along(&self, origin: Vec3, direction: Vec3, range: f32, found: impl FnMut(u32)) {
        let ray = Ray::new(origin, direction);
        self.0.leaves(|node| node.cast_ray(&ray, range) <= range).for_each(found);
    }
}
