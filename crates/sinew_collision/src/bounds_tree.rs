//! Boxes that come, move and go, in a tree that finds those near a place.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use sinew_core::Vec3;

/// How far a box that has moved can move again before its place in the tree is worked out, in metres.
const SLACK: f32 = 0.25;
/// Each box is kept this many metres larger, so that rounding never hides it from a query that it just meets.
const MARGIN: f32 = 0.02;
/// A tree of fewer boxes than this is never rebuilt.
const MIN_REBUILT: u32 = 64;

/// Numbered boxes. A query may also give boxes that it only comes near, and its order depends on the tree's past.
/// So a caller that must be deterministic tests each box itself, and sorts them.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct BoundsTree {
    tree: Bvh,
    /// The number of boxes when the tree was last rebuilt.
    rebuilt_at: u32,
}

impl BoundsTree {
    /// Adds or moves the box with this number. Numbers should be small, since they index a list.
    pub fn set(&mut self, number: u32, [least, most]: [Vec3; 2]) {
        let bounds = Aabb::new(least - MARGIN, most + MARGIN);
        if self.tree.is_empty() {
            self.make_room(bounds);
        }

        match self.tree.leaf_node(number) {
            Some(leaf) if leaf.contains_aabb(&bounds) => {}
            Some(_) => {
                self.tree.remove(number);
                self.tree.insert(Aabb::new(least - SLACK, most + SLACK), number);
            }
            None => {
                self.rebuild_if_grown();
                self.tree.insert(bounds, number);
            }
        }
    }

    /// A tree that is made box by box is slower to search, so it is rebuilt each time that it has grown by a quarter.
    fn rebuild_if_grown(&mut self) {
        let count = self.tree.leaf_count();
        if count >= MIN_REBUILT.max(self.rebuilt_at + self.rebuilt_at / 4) {
            *self = Self { tree: self.rebuilt(), rebuilt_at: count };
            self.reinsert_one();
        }
    }

    /// As [`BoundsTree::make_room`], for a tree that has just been rebuilt.
    fn reinsert_one(&mut self) -> Option<()> {
        let number = self.tree.leaves(|_| true).next()?;
        let bounds = self.tree.leaf_node(number)?.aabb();
        self.tree.remove(number);
        self.tree.insert(bounds, number);
        Some(())
    }

    fn rebuilt(&self) -> Bvh {
        let leaves = self
            .tree
            .leaves(|_| true)
            .filter_map(|number| Some((number as usize, self.tree.leaf_node(number)?.aabb())));
        Bvh::from_iter(BvhBuildStrategy::Binned, leaves)
    }

    /// Has the empty tree allocate its list of free nodes, so that the first box to move does not. It takes three boxes.
    fn make_room(&mut self, bounds: Aabb) {
        for number in 0..3 {
            self.tree.insert(bounds, number);
        }
        for number in 0..3 {
            self.tree.remove(number);
        }
    }

    /// Removes the box with this number, if there is one.
    pub fn remove(&mut self, number: u32) {
        self.tree.remove(number);
    }

    /// Whether the tree has no boxes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Calls `found` with the number of each box that touches `bounds`.
    pub fn within(&self, [least, most]: [Vec3; 2], found: impl FnMut(u32)) {
        self.tree.intersect_aabb(&Aabb::new(least, most)).for_each(found);
    }

    /// Calls `found` with the number of each box that a ray meets within `range` metres.
    pub fn along(&self, origin: Vec3, direction: Vec3, range: f32, found: impl FnMut(u32)) {
        let ray = Ray::new(origin, direction);
        self.tree.leaves(|node| node.cast_ray(&ray, range) <= range).for_each(found);
    }
}

#[cfg(test)]
mod tests {
    use sinew_core::Rng;

    use super::*;

    #[test]
    fn every_box_is_found_as_boxes_come_move_and_go() {
        let mut rng = Rng::new(1);
        let mut tree = BoundsTree::default();
        let mut places = [None; 600];

        for _ in 0..3000 {
            let number = rng.below(600);
            // Few places are used, so that many boxes are the same.
            let place = rng
                .chance(0.8)
                .then(|| Vec3::new(rng.below(9) as f32, 0.0, rng.below(9) as f32) * 3.0);
            places[number as usize] = place;
            match place {
                Some(at) => tree.set(number, [at - 0.5, at + 0.5]),
                None => tree.remove(number),
            }

            let probe = Vec3::new(rng.below(9) as f32, 0.0, 3.0) * 3.0;
            let mut found = Vec::new();
            tree.within([probe; 2], |number| found.push(number as usize));
            found.sort_unstable();
            assert_eq!(
                found,
                (0..600).filter(|&number| places[number] == Some(probe)).collect::<Vec<_>>()
            );
        }
    }
}
