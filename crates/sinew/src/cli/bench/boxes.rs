//! The peer of `sinew bench search`: the field's usual search, which skips runs of 64 and of 16 frames by their
//! bounding boxes. It has the same vector instructions as Sinew's own, and gives up on a sum once that is too large.

use sinew_anim::Index;

const RUNS: [usize; 2] = [64, 16];

type Eight = [f32; 8];

pub(super) struct Boxes {
    /// The groups of eight in a row.
    groups: usize,
    rows: Vec<Eight>,
    /// For long runs and for short ones, each group's least and most.
    boxes: [Vec<[Eight; 2]>; 2],
    instructions: pulp::Arch,
}

fn in_eights(row: &[f32]) -> impl Iterator<Item = Eight> {
    row.chunks(8).map(|part| std::array::from_fn(|at| part.get(at).copied().unwrap_or(0.0)))
}

/// The sum of the squares of some gaps, or something over `limit`. It looks after each half of a row.
#[inline(always)]
fn total<T>(values: &[T], query: &[Eight], limit: f32, gap: impl Fn(&T, usize, f32) -> f32) -> f32 {
    let mut sums = [0.0f32; 8];
    let mut sum = 0.0;
    for (values, query) in values.chunks(4).zip(query.chunks(4)) {
        for (values, query) in values.iter().zip(query) {
            for at in 0..8 {
                let gap = gap(values, at, query[at]);
                sums[at] += gap * gap;
            }
        }

        sum = ((sums[0] + sums[4]) + (sums[2] + sums[6]))
            + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
        if sum > limit {
            break;
        }
    }

    sum
}

impl Boxes {
    pub(super) fn new(index: &Index) -> Self {
        let groups = index.row(0).len().div_ceil(8);
        let rows: Vec<_> = (0..index.len()).flat_map(|row| in_eights(index.row(row))).collect();
        let around = |run: &[Eight], group: usize| {
            let column =
                |at: usize| run.iter().skip(group).step_by(groups).map(move |group| group[at]);
            [f32::min, f32::max]
                .map(|pick| std::array::from_fn(|at| column(at).reduce(pick).unwrap_or(0.0)))
        };

        let boxes = RUNS.map(|run| {
            rows.chunks(run * groups)
                .flat_map(|run| (0..groups).map(move |group| around(run, group)))
                .collect()
        });

        Self { groups, rows, boxes, instructions: pulp::Arch::new() }
    }

    pub(super) fn nearest(&self, query: &[f32]) -> usize {
        let mut padded = [[0.0; 8]; Index::MAX_WIDTH / 8];
        padded.as_flattened_mut()[..query.len()].copy_from_slice(query);
        self.instructions.dispatch(Scan(self, &padded[..self.groups]))
    }
}

struct Scan<'a>(&'a Boxes, &'a [Eight]);

impl pulp::WithSimd for Scan<'_> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> usize {
        let Self(Boxes { groups, rows, boxes: [long, short], .. }, query) = self;
        let mut best = (f32::INFINITY, 0);
        let outside = |[low, high]: &[Eight; 2], at: usize, value: f32| {
            let raised = if value > low[at] { value } else { low[at] };
            value - if raised < high[at] { raised } else { high[at] }
        };

        let shorts = short.chunks(groups * RUNS[0] / RUNS[1]);
        for (number, (long, short)) in long.chunks_exact(*groups).zip(shorts).enumerate() {
            if total(long, query, best.0, outside) >= best.0 {
                continue;
            }

            for (short, first) in
                short.chunks_exact(*groups).zip((number * RUNS[0]..).step_by(RUNS[1]))
            {
                if total(short, query, best.0, outside) >= best.0 {
                    continue;
                }

                for (values, row) in
                    rows[first * groups..].chunks_exact(*groups).zip(first..first + RUNS[1])
                {
                    let cost = total(values, query, best.0, |values, at, value| values[at] - value);
                    best = if cost < best.0 { (cost, row) } else { best };
                }
            }
        }

        best.1
    }
}
