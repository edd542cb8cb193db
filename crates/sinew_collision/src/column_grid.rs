//! A grid over a level's plan, which answers the small queries of walking pawns faster than the tree does.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;
use sinew_core::{Vec2, Vec3, math};

/// How far a query may reach from its middle on the plan, in metres. A column lists what comes this near to its square.
const REACH: f32 = 0.5;
/// The metres by which rounding may put a query's middle in the wrong square, at the edge of the world.
const ROUNDING: f32 = 0.01;
/// The shortest side of a square, in metres.
const MIN_SIDE: f32 = 1.0;
/// About the most squares, which bounds the grid's memory and the time to build it.
const MAX_SQUARES: usize = 1 << 16;
/// A column with more boxes than this is left to the tree, which also sorts them by height.
const MAX_IN_COLUMN: usize = 48;
/// A tree of fewer boxes than this needs no grid.
const MIN_BOXES: usize = 16;

/// A box as its least corner and the negative of its greatest, so that one comparison of lanes tests for an overlap.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Lanes([f32; 8]);

impl Lanes {
    fn new(first: Vec3, second: Vec3) -> Self {
        Self([first.x, first.y, first.z, 0.0, second.x, second.y, second.z, 0.0])
    }

    #[inline]
    fn is_at_most(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(true, |all, (own, other)| all & (own <= other))
    }
}

/// For each square of the plan, the boxes of a tree that stand over it or near it. They are in the tree's order, so a
/// query has the same answer from either.
#[derive(Default)]
pub(crate) struct ColumnGrid {
    /// The least corner of the plan.
    origin: Vec2,
    squares_a_metre: f32,
    width: u32,
    depth: u32,
    /// Each column's range of `numbers`, row by row. It is `None` for a column that has too many boxes.
    columns: Vec<Option<(u32, u8)>>,
    numbers: Vec<u32>,
    /// The boxes, by number.
    boxes: Vec<Lanes>,
}

fn on_plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

impl ColumnGrid {
    /// The grid of a tree that was built from `boxes`. It has about as many squares as there are boxes.
    pub(crate) fn new(tree: &Bvh, boxes: &[Aabb]) -> Self {
        if boxes.len() < MIN_BOXES {
            return Self::default();
        }

        let whole = tree.root_aabb();
        let size = on_plan(whole.maxs - whole.mins);
        let squares = boxes.len().min(MAX_SQUARES) as f32;
        let side = math::at_least((size.element_product() / squares).sqrt(), MIN_SIDE);
        let mut grid = Self {
            origin: on_plan(whole.mins),
            squares_a_metre: 1.0 / side,
            width: (size.x / side) as u32 + 1,
            depth: (size.y / side) as u32 + 1,
            columns: Vec::new(),
            numbers: Vec::new(),
            boxes: boxes.iter().map(|each| Lanes::new(each.mins, -each.maxs)).collect(),
        };

        let margin = Vec3::splat(REACH + ROUNDING);
        for z in 0..grid.depth {
            for x in 0..grid.width {
                let least = whole.mins + Vec3::new(x as f32, 0.0, z as f32) * side;
                let most = (least + side).with_y(whole.maxs.y);
                grid.add_column(tree.intersect_aabb(&Aabb::new(least - margin, most + margin)));
            }
        }
        grid.numbers.shrink_to_fit();
        grid
    }

    fn add_column(&mut self, numbers: impl Iterator<Item = u32>) {
        let start = self.numbers.len();
        self.numbers.extend(numbers.take(MAX_IN_COLUMN + 1));

        let count = self.numbers.len() - start;
        if count > MAX_IN_COLUMN {
            self.numbers.truncate(start);
            self.columns.push(None);
        } else {
            self.columns.push(Some((start as u32, count as u8)));
        }
    }

    /// The numbers of the boxes that touch a box, or `None` if the tree must be asked.
    #[inline]
    pub(crate) fn within(&self, [least, most]: [Vec3; 2]) -> Option<impl Iterator<Item = u32>> {
        let is_small = on_plan(most - least).cmple(Vec2::splat(2.0 * REACH)).all();
        let square = (on_plan(least.midpoint(most)) - self.origin) * self.squares_a_metre;
        let is_on_grid = (0.0..self.width as f32).contains(&square.x)
            && (0.0..self.depth as f32).contains(&square.y);
        if !(is_small && is_on_grid) {
            return None;
        }

        let (start, count) =
            self.columns[(square.y as u32 * self.width + square.x as u32) as usize]?;
        let numbers = &self.numbers[start as usize..][..count.into()];

        // Which boxes touch is hard to predict, so they are marked in a set of bits with no branch.
        let query = Lanes::new(most, -least);
        let mut touching = 0u64;
        for (place, &number) in numbers.iter().enumerate() {
            touching |= u64::from(self.boxes[number as usize].is_at_most(&query)) << place;
        }

        Some(std::iter::from_fn(move || {
            let number = *numbers.get(touching.trailing_zeros() as usize)?;
            touching &= touching - 1;
            Some(number)
        }))
    }
}

#[cfg(test)]
mod tests {
    use parry3d::partitioning::BvhBuildStrategy;
    use sinew_core::Rng;

    use super::*;

    #[test]
    fn the_grid_gives_what_the_tree_gives_in_the_same_order() {
        let mut rng = Rng::new(5);
        for centre in [Vec3::ZERO, Vec3::splat(15_900.0)] {
            let mut random_box = |spread: f32, largest: f32| {
                let middle =
                    centre + Vec3::from_array([(); 3].map(|()| rng.between(-spread, spread)));
                Aabb::from_half_extents(middle, Vec3::splat(rng.between(0.0, largest)))
            };

            // A heap in the middle fills some columns, and some queries are too wide or are off the grid.
            let mut boxes: Vec<_> = (0..600).map(|_| random_box(12.0, 1.5)).collect();
            boxes.extend((0..100).map(|_| random_box(1.0, 0.5)));
            let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
            let grid = ColumnGrid::new(&tree, &boxes);

            let mut answered = 0;
            for query in (0..5000).map(|_| random_box(14.0, 0.6)) {
                if let Some(found) = grid.within([query.mins, query.maxs]) {
                    assert!(found.eq(tree.intersect_aabb(&query)), "{query:?}");
                    answered += 1;
                }
            }
            assert!((2500..5000).contains(&answered), "{answered}");
        }
    }
}
