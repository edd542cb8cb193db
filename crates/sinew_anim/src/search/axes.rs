//! The principal axes of some rows.

use super::Index;

/// The numbers in a leaf's point, and in a node's box. The last of each is the length of all later axes.
pub(super) const POINT: usize = 24;
pub(super) const BOX: usize = 16;
/// The most rows that the axes are fitted to. Any axes give the same answers.
const SAMPLE: usize = 20_000;

/// A row along the axes.
#[derive(Clone, Copy)]
pub(super) struct ProjectedRow {
    pub point: [f32; POINT],
    /// The length of what is past the axes of a box.
    pub past_box: f32,
    pub length: f32,
}

impl ProjectedRow {
    #[inline(always)]
    pub(super) fn in_box(&self) -> [f32; BOX] {
        std::array::from_fn(|axis| if axis == BOX - 1 { self.past_box } else { self.point[axis] })
    }
}

#[derive(Clone)]
pub(super) struct Axes {
    mean: Vec<f32>,
    /// For each feature, its share in each axis, in groups of eight.
    shares: Vec<[f32; 8]>,
}

/// Jacobi's method: the eigenvectors of a symmetric matrix as columns, which leaves the eigenvalues on its diagonal.
fn diagonalise(matrix: &mut [Vec<f64>]) -> Vec<Vec<f64>> {
    let size = matrix.len();
    let mut vectors: Vec<Vec<_>> =
        (0..size).map(|row| (0..size).map(|column| f64::from(row == column)).collect()).collect();

    for (p, q) in (0..8).flat_map(|_| (0..size).flat_map(|p| (p + 1..size).map(move |q| (p, q)))) {
        let (sin, cos) =
            (0.5 * (2.0 * matrix[p][q] / (matrix[q][q] - matrix[p][p])).atan()).sin_cos();
        if sin.abs() > 1e-9 {
            let rotate = |a: f64, b: f64| (cos * a - sin * b, sin * a + cos * b);
            for row in matrix.iter_mut().chain(&mut vectors) {
                (row[p], row[q]) = rotate(row[p], row[q]);
            }

            let (early, late) = matrix.split_at_mut(q);
            for (a, b) in early[p].iter_mut().zip(&mut late[0]) {
                (*a, *b) = rotate(*a, *b);
            }
        }
    }

    vectors
}

impl Axes {
    pub(super) fn new(width: usize, rows: &[f32]) -> Self {
        let sample = rows.chunks(width).step_by((rows.len() / width).div_ceil(SAMPLE).max(1));
        let count = sample.len().max(1) as f64;
        let mean: Vec<_> = (0..width)
            .map(|at| (sample.clone().map(|row| f64::from(row[at])).sum::<f64>() / count) as f32)
            .collect();

        let mut spread = vec![vec![0.0; width]; width];

        for row in sample {
            let off: Vec<_> =
                row.iter().zip(&mean).map(|(value, mean)| f64::from(value - mean)).collect();
            for (sums, a) in spread.iter_mut().zip(&off) {
                for (sum, b) in sums.iter_mut().zip(&off) {
                    *sum += a * b;
                }
            }
        }

        let vectors = diagonalise(&mut spread);
        let mut order = Vec::from_iter(0..width);
        order.sort_by(|a, b| spread[*b][*b].total_cmp(&spread[*a][*a]));

        let group = |shares: &[f64], axes: &[usize]| {
            std::array::from_fn(|at| axes.get(at).map_or(0.0, |axis| shares[*axis] as f32))
        };

        Self {
            mean,
            shares: order
                .chunks(8)
                .flat_map(|axes| vectors.iter().map(|shares| group(shares, axes)))
                .collect(),
        }
    }

    #[inline(always)]
    pub(super) fn turn(&self, row: &[f32]) -> ProjectedRow {
        let mut along = [[0.0; 8]; Index::MAX_WIDTH / 8];
        for (sums, shares) in along.iter_mut().zip(self.shares.chunks_exact(self.mean.len())) {
            let mut totals = [0.0; 8];
            for (shares, (value, mean)) in shares.iter().zip(row.iter().zip(&self.mean)) {
                totals = std::array::from_fn(|at| totals[at] + shares[at] * (value - mean));
            }
            *sums = totals;
        }

        let along = &along.as_flattened()[..self.mean.len().max(POINT)];
        let squares = |axes: &[f32]| axes.iter().map(|value| value * value).sum::<f32>();
        let past_point = squares(&along[POINT - 1..]);
        let past_box = past_point + squares(&along[BOX - 1..POINT - 1]);

        ProjectedRow {
            point: std::array::from_fn(|axis| {
                if axis == POINT - 1 { past_point.sqrt() } else { along[axis] }
            }),
            past_box: past_box.sqrt(),
            length: (past_box + squares(&along[..BOX - 1])).sqrt(),
        }
    }
}
