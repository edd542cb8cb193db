//! Sorting rows into boxes.

use super::axes::{BOX, POINT, ProjectedRow};

/// The children of a node, and the rows of a leaf.
pub(super) const LANES: usize = 16;
/// Where an empty lane is. Its square is finite, and more than any real cost.
const NOWHERE: f32 = 1e17;

/// One number for each child, on one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes(pub [f32; LANES]);

#[derive(Clone)]
pub(super) struct Node {
    /// Each axis's middles, and then its half widths.
    pub boxes: [[Lanes; 2]; BOX],
    /// The tags that any row under each child has, and those that all have.
    pub tags: [[u64; 2]; LANES],
    pub children: [u32; LANES],
    pub count: usize,
    pub over_leaves: bool,
}

#[derive(Clone)]
pub(super) struct Leaf {
    pub points: [Lanes; POINT],
    /// An empty lane has the number of no row.
    pub rows: [u32; LANES],
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    /// The root is the last.
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    /// How far the furthest row is from the mean.
    pub radius: f32,
}

type Item = (u32, ProjectedRow);

/// Arranges items so that each run of `each` is compact, by halving along the axis on which they are most spread.
fn arrange(items: &mut [Item], each: usize) {
    if items.len() <= each {
        return;
    }

    let sample = items.iter().step_by(items.len().div_ceil(1024));
    let spread = |axis: usize| {
        let values = sample.clone().map(|item| item.1.point[axis]);
        let mean = values.clone().sum::<f32>() / values.len() as f32;
        values.map(|value| (value - mean) * (value - mean)).sum::<f32>()
    };

    let widest = (0..BOX - 1)
        .map(|axis| (spread(axis), axis))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0, |(_, axis)| axis);

    let half = items.len().div_ceil(each) / 2 * each;
    items.select_nth_unstable_by(half, |a, b| a.1.point[widest].total_cmp(&b.1.point[widest]));
    let (low, high) = items.split_at_mut(half);
    arrange(low, each);
    arrange(high, each);
}

impl Tree {
    pub(super) fn new(rows: Vec<ProjectedRow>, tags: &[u64]) -> Self {
        let mut tree = Self {
            radius: rows.iter().map(|row| row.length).fold(0.0, f32::max),
            ..Self::default()
        };

        let mut each = LANES;
        while each * LANES < rows.len() {
            each *= LANES;
        }

        tree.node(&mut (0..).zip(rows).collect::<Vec<_>>(), each, tags);
        tree
    }

    fn leaf(&mut self, items: &[Item]) -> u32 {
        let axis = |axis: usize| {
            Lanes(std::array::from_fn(|lane| {
                items.get(lane).map_or(NOWHERE, |item| item.1.point[axis])
            }))
        };

        let rows = std::array::from_fn(|lane| items.get(lane).map_or(u32::MAX, |item| item.0));
        self.leaves.push(Leaf { points: std::array::from_fn(axis), rows });
        self.leaves.len() as u32 - 1
    }

    fn node(&mut self, items: &mut [Item], each: usize, tags: &[u64]) -> u32 {
        arrange(items, each);
        let mut node = Node {
            boxes: [[Lanes([NOWHERE; LANES]), Lanes([0.0; LANES])]; BOX],
            tags: [[0, u64::MAX]; LANES],
            children: [0; LANES],
            count: items.len().div_ceil(each),
            over_leaves: each == LANES,
        };

        for (lane, items) in items.chunks_mut(each).enumerate() {
            let mut ends = [[f32::MAX, f32::MIN]; BOX];
            for (row, turned) in &*items {
                for (ends, value) in ends.iter_mut().zip(turned.in_box()) {
                    *ends = [ends[0].min(value), ends[1].max(value)];
                }

                let [any, all] = node.tags[lane];
                let row_tags = tags[*row as usize];
                node.tags[lane] = [any | row_tags, all & row_tags];
            }

            for ([middles, halves], [low, high]) in node.boxes.iter_mut().zip(ends) {
                middles.0[lane] = low.midpoint(high);
                halves.0[lane] = (high - low) / 2.0;
            }

            node.children[lane] = if node.over_leaves {
                self.leaf(items)
            } else {
                self.node(items, each / LANES, tags)
            };
        }

        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }
}
