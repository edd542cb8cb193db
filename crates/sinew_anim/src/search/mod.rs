//! Exact nearest-neighbour search.
//!
//! Rows are turned to their principal axes, and sorted into a tree in which each node holds the boxes of 16 children
//! side by side, so that one pass of vector instructions bounds them all. The axes past the first few count as one:
//! the length of what is left. Boxes and leaves only rule rows out. Any row that they do not is measured as a plain
//! scan would measure it, so the answer is that scan's, bit for bit.

mod axes;
mod kernel;
mod tree;

use std::ops::Range;

use self::axes::Axes;
use self::tree::Tree;

/// Which rows may be found, by their tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// A row has all of these bits.
    pub with: u64,
    /// A row has none of these bits.
    pub without: u64,
}

impl Filter {
    /// A filter for rows that have all of `with` and none of `without`.
    pub fn new(with: u64, without: u64) -> Self {
        Self { with, without }
    }

    /// Whether a row with these tags passes.
    pub fn passes(self, tags: u64) -> bool {
        tags & self.with == self.with && tags & self.without == 0
    }
}

/// What to look for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query<'a> {
    /// As many numbers as a row has.
    pub features: &'a [f32],
    /// The rows that may be found.
    pub filter: Filter,
    /// Rows that may not be found.
    pub except: Range<usize>,
    /// Only a row that costs less than this is wanted. A low one makes the search quicker.
    pub under: f32,
}

impl<'a> Query<'a> {
    /// A query for the nearest of all rows.
    pub fn new(features: &'a [f32]) -> Self {
        Self { features, filter: Filter::default(), except: 0..0, under: f32::INFINITY }
    }
}

/// A row that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The row's index. Of rows that cost the same, it is the first.
    pub row: usize,
    /// The row's squared distance from the query.
    pub cost: f32,
}

/// Rows of features, arranged for search. It uses AVX-512, AVX2 or NEON if the processor has one.
///
/// ```
/// use sinew_anim::{Index, Query};
///
/// let index = Index::new(2, &[0.0, 0.0, 3.0, 4.0, 9.0, 9.0], &[0; 3])?;
/// let found = index.nearest(&Query::new(&[3.0, 3.0])).unwrap();
/// assert_eq!((found.row, found.cost), (1, 1.0));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone)]
pub struct Index {
    width: usize,
    /// Each row is filled out with zeros to a multiple of eight.
    rows: Vec<[f32; 8]>,
    tags: Vec<u64>,
    axes: Axes,
    tree: Tree,
    instructions: pulp::Arch,
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Index of {} rows of {}", self.tags.len(), self.width)
    }
}

impl Index {
    /// The most numbers in a row.
    pub const MAX_WIDTH: usize = 128;

    /// An index of rows of `width` numbers, one after another, with the tags of each.
    ///
    /// # Errors
    /// If the width is not from 1 to 128, the counts disagree, or a number is not finite and under 10⁹.
    pub fn new(width: usize, rows: &[f32], tags: &[u64]) -> Result<Self, String> {
        if !(1..=Self::MAX_WIDTH).contains(&width)
            || rows.len() != width * tags.len()
            || tags.len() > u32::MAX as usize / 2
        {
            return Err(format!(
                "{} numbers are not {} rows of {width}, from 1 to {}",
                rows.len(),
                tags.len(),
                Self::MAX_WIDTH
            ));
        } else if !rows.iter().all(|value| value.abs() < 1e9) {
            return Err("a feature is not finite".into());
        }

        let axes = Axes::new(width, rows);
        let padded = rows
            .chunks(width)
            .flat_map(|row| row.chunks(8))
            .map(|part| std::array::from_fn(|at| part.get(at).copied().unwrap_or(0.0)));

        let tree = Tree::new(rows.chunks(width).map(|row| axes.turn(row)).collect(), tags);
        Ok(Self {
            width,
            rows: padded.collect(),
            tags: tags.into(),
            axes,
            tree,
            instructions: pulp::Arch::new(),
        })
    }

    /// The same index, with only the instructions that every processor has.
    pub fn portable(self) -> Self {
        Self { instructions: pulp::Arch::Scalar, ..self }
    }

    /// How many rows the index has.
    pub fn len(&self) -> usize {
        self.tags.len()
    }

    /// Whether the index has no rows.
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    #[inline]
    fn padded(&self, row: usize) -> &[[f32; 8]] {
        &self.rows[row * self.width.div_ceil(8)..][..self.width.div_ceil(8)]
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.padded(row).as_flattened()[..self.width]
    }

    /// One row's tags.
    pub fn tags(&self, row: usize) -> u64 {
        self.tags[row]
    }

    /// The squared distance from a row to some features.
    pub fn cost(&self, row: usize, features: &[f32]) -> f32 {
        kernel::cost(self.padded(row), &kernel::pad(features))
    }

    /// The nearest row. There is none for features of another width, or that are not finite.
    pub fn nearest(&self, query: &Query<'_>) -> Option<Nearest> {
        let sound = query.features.len() == self.width
            && query.features.iter().all(|value| value.abs() < 1e9);
        (sound && !self.is_empty())
            .then(|| self.instructions.dispatch(kernel::Search { index: self, query }))
            .flatten()
    }

    /// The nearest row for each of many queries, on up to `threads` threads.
    pub fn nearest_each(&self, queries: &[Query<'_>], threads: usize) -> Vec<Option<Nearest>> {
        let mut found = vec![None; queries.len()];
        let each = queries.len().div_ceil(threads.max(1)).max(1);
        let search = |(queries, found): (&[Query<'_>], &mut [Option<Nearest>])| {
            for (query, found) in queries.iter().zip(found) {
                *found = self.nearest(query);
            }
        };

        std::thread::scope(|scope| {
            let mut batches = queries.chunks(each).zip(found.chunks_mut(each));
            let on_this_thread = batches.next();
            for batch in batches {
                scope.spawn(move || search(batch));
            }
            if let Some(batch) = on_this_thread {
                search(batch);
            }
        });
        found
    }
}
