//! Walking the tree. It is compiled once for each set of vector instructions, so all of it must be inlined.

use pulp::{Simd, WithSimd};

use super::axes::{BOX, POINT};
use super::tree::{LANES, Lanes, Leaf, Node};
use super::{Index, Nearest, Query};

/// More than rounding can add to a distance along the axes, as a share of the lengths in it.
const ROUNDING: f32 = 2e-5;
/// A tree of 2³¹ rows has 7 levels of nodes.
const MAX_WAITING: usize = 7 * LANES;

type Padded = [[f32; 8]; Index::MAX_WIDTH / 8];

#[inline(always)]
pub(super) fn pad(features: &[f32]) -> Padded {
    let mut padded = Padded::default();
    let length = features.len().min(Index::MAX_WIDTH);
    padded.as_flattened_mut()[..length].copy_from_slice(&features[..length]);
    padded
}

/// The one definition of a cost. Its order of sums is fixed, so it has the same bits with any instructions.
#[inline(always)]
pub(super) fn cost(row: &[[f32; 8]], features: &Padded) -> f32 {
    let mut sums = [0.0; 8];
    for (row, features) in row.iter().zip(features) {
        for at in 0..8 {
            sums[at] += (row[at] - features[at]) * (row[at] - features[at]);
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

#[inline(always)]
fn vectors<S: Simd>(lanes: &Lanes) -> &[S::f32s] {
    bytemuck::cast_slice(&lanes.0)
}

/// The squared distance to each of a node's boxes.
#[inline(always)]
fn to_boxes<S: Simd>(simd: S, node: &Node, point: &[f32; BOX]) -> Lanes {
    let mut sums = [Lanes([0.0; LANES]); 2];
    let zero = simd.splat_f32s(0.0);
    for (axes, values) in node.boxes.as_chunks::<2>().0.iter().zip(point.as_chunks::<2>().0) {
        for (([middles, halves], value), sums) in axes.iter().zip(values).zip(&mut sums) {
            let sums: &mut [S::f32s] = bytemuck::cast_slice_mut(&mut sums.0);
            for ((sum, middle), half) in
                sums.iter_mut().zip(vectors::<S>(middles)).zip(vectors::<S>(halves))
            {
                let gap = simd.sub_f32s(
                    simd.abs_f32s(simd.sub_f32s(*middle, simd.splat_f32s(*value))),
                    *half,
                );

                let gap = simd.max_f32s(gap, zero);
                *sum = simd.mul_add_e_f32s(gap, gap, *sum);
            }
        }
    }

    Lanes(std::array::from_fn(|lane| sums[0].0[lane] + sums[1].0[lane]))
}

/// The squared distance to each of a leaf's points, unless part of the sum shows that all are past `limit`.
#[inline(always)]
fn to_points<S: Simd>(simd: S, leaf: &Leaf, point: &[f32; POINT], limit: f32) -> Option<Lanes> {
    let mut lanes = Lanes([0.0; LANES]);
    let sums: &mut [S::f32s] = bytemuck::cast_slice_mut(&mut lanes.0);
    for (axes, values) in leaf.points.as_chunks::<8>().0.iter().zip(point.as_chunks::<8>().0) {
        for (axis, value) in axes.iter().zip(values) {
            for (sum, coordinate) in sums.iter_mut().zip(vectors::<S>(axis)) {
                let gap = simd.sub_f32s(*coordinate, simd.splat_f32s(*value));
                *sum = simd.mul_add_e_f32s(gap, gap, *sum);
            }
        }

        let mut least = sums[0];
        for sum in &sums[1..] {
            least = simd.min_f32s(least, *sum);
        }
        if simd.reduce_min_f32s(least) > limit {
            return None;
        }
    }

    Some(lanes)
}

/// The lanes that are not past `limit`.
#[inline(always)]
fn within(lanes: &Lanes, limit: f32) -> impl Iterator<Item = usize> + use<> {
    let mut bits = 0u32;
    for lane in 0..LANES {
        bits |= u32::from(lanes.0[lane] <= limit) << lane;
    }

    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

pub(super) struct Search<'a> {
    pub index: &'a Index,
    pub query: &'a Query<'a>,
}

impl WithSimd for Search<'_> {
    type Output = Option<Nearest>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Option<Nearest> {
        let Self { index, query } = self;
        let tree = &index.tree;
        let filter = query.filter;
        let features = pad(query.features);
        let turned = index.axes.turn(query.features);
        let corner = turned.in_box();

        let slack = ROUNDING * (turned.length + tree.radius);
        let limit_of = |cost: f32| (cost.sqrt() + slack) * (cost.sqrt() + slack);
        let mut best = (query.under, 0);
        let mut limit = limit_of(query.under);
        let mut found = false;

        // Nodes, each with its least cost. The nearest child is taken first, which soon gives a tight limit.
        let mut waiting = [(0.0, 0); MAX_WAITING];
        let mut count = 1;

        waiting[0] = (0.0, tree.nodes.len() as u32 - 1);
        while count > 0 {
            count -= 1;
            if waiting[count].0 > limit {
                continue;
            }

            let node = &tree.nodes[waiting[count].1 as usize];
            let first = count;
            let bounds = to_boxes(simd, node, &corner);

            for lane in within(&bounds, limit) {
                let [any, all] = node.tags[lane];
                if lane < node.count
                    && any & filter.with == filter.with
                    && all & filter.without == 0
                {
                    waiting[count] = (bounds.0[lane], node.children[lane]);
                    count += 1;
                }
            }

            let Some(nearest) = (first..count).min_by_key(|at| waiting[*at].0.to_bits()) else {
                continue;
            };

            waiting.swap(nearest, count - 1);
            while node.over_leaves && count > first {
                count -= 1;
                let bound = waiting[count].0;
                let leaf = &tree.leaves[waiting[count].1 as usize];
                if bound > limit {
                    continue;
                }

                let Some(bounds) = to_points(simd, leaf, &turned.point, limit) else { continue };
                for lane in within(&bounds, limit) {
                    let row = leaf.rows[lane] as usize;
                    if bounds.0[lane] <= limit
                        && !query.except.contains(&row)
                        && index.tags.get(row).is_some_and(|tags| filter.passes(*tags))
                    {
                        let candidate = (cost(index.padded(row), &features), row);
                        if candidate < best {
                            best = candidate;
                            limit = limit_of(candidate.0);
                            found = true;
                        }
                    }
                }
            }
        }

        found.then_some(Nearest { row: best.1, cost: best.0 })
    }
}
