//! Finding the polygon at a point, or the nearest.

use std::ops::RangeInclusive;

use sinew_core::{Vec2, Vec3, math};

use super::{NavMesh, PolygonId, PolygonPlace};
use crate::plane::{bounds_of, flat, nearest_on_segment};

/// The squares of the grid along one side of a tile.
const SQUARES_IN_TILE: f32 = 4.0;
/// The most squares along one side of the grid.
const MAX_SQUARES_ACROSS: f32 = 512.0;
/// A point is on a polygon if it is within this many metres above or below it.
const ON_GROUND: f32 = 0.3;

/// A point of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub polygon: PolygonId,
    pub point: Vec3,
}

/// The polygons that reach into each square of a grid.
#[derive(Clone, Default)]
pub(super) struct PolygonGrid {
    origin: Vec2,
    /// The side of a square, in metres.
    square: f32,
    columns: usize,
    rows: usize,
    /// For each square and one more, where its polygons start in `polygons`.
    starts: Vec<u32>,
    polygons: Vec<PolygonId>,
}

impl PolygonGrid {
    pub(super) fn new(places: &[PolygonPlace], tile_size: f32) -> Self {
        let [least, most] = if places.is_empty() {
            [Vec3::ZERO; 2]
        } else {
            bounds_of(places.iter().flat_map(|place| place.bounds))
        };
        let size = flat(most - least);
        let square =
            math::at_least(tile_size / SQUARES_IN_TILE, size.max_element() / MAX_SQUARES_ACROSS);
        let [columns, rows] = (size / square).to_array().map(|squares| squares as usize + 1);
        let mut grid = Self { origin: flat(least), square, columns, rows, ..Self::default() };

        let mut entries = Vec::new();
        for (place, id) in places.iter().zip(0..) {
            entries.extend(grid.squares(place.bounds).map(|square| (square, id)));
        }
        entries.sort_unstable();

        grid.starts = vec![0; columns * rows + 1];
        for &(square, _) in &entries {
            grid.starts[square + 1] += 1;
        }
        for square in 0..columns * rows {
            grid.starts[square + 1] += grid.starts[square];
        }
        grid.polygons = entries.into_iter().map(|(_, id)| id).collect();
        grid
    }

    /// The column and the row of the square that is nearest to a point.
    #[inline]
    fn square_at(&self, point: Vec3) -> [usize; 2] {
        let squares = (flat(point) - self.origin) / self.square;
        [(squares.x as usize).min(self.columns - 1), (squares.y as usize).min(self.rows - 1)]
    }

    /// The indices of the squares that a box reaches.
    fn squares(&self, bounds: [Vec3; 2]) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = bounds.map(|corner| self.square_at(corner));
        let columns = self.columns;
        let row = move |row: usize| -> RangeInclusive<usize> {
            row * columns + first[0]..=row * columns + last[0]
        };
        (first[1]..=last[1]).flat_map(row)
    }

    #[inline]
    fn polygons_in(&self, square: usize) -> &[PolygonId] {
        &self.polygons[self.starts[square] as usize..self.starts[square + 1] as usize]
    }
}

impl NavMesh {
    /// The point of the mesh that is nearest to `point`, if any is within `reach` metres.
    pub fn nearest_point(&self, point: Vec3, reach: f32) -> Option<Vec3> {
        self.locate(point, reach).map(|spot| spot.point)
    }

    /// Of the floors that are straight above or below a point, the point on the nearest.
    pub fn floor_at(&self, point: Vec3) -> Option<Vec3> {
        let gap = |floor: &Vec3| (floor.y - point.y).abs();
        self.floors(point).map(|spot| spot.point).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Each floor that is straight above or below a point.
    pub(crate) fn floors(&self, point: Vec3) -> impl Iterator<Item = Spot> {
        let [column, row] = self.grid.square_at(point);
        let near = self.grid.polygons_in(row * self.grid.columns + column).iter().copied();
        let covers = move |&id: &PolygonId| {
            let [least, most] = self.places[id as usize].bounds;
            (least.x..=most.x).contains(&point.x)
                && (least.z..=most.z).contains(&point.z)
                && self.covers(id, point)
        };

        near.filter(covers).map(move |polygon| Spot {
            polygon,
            point: point.with_y(self.height_at(polygon, point)),
        })
    }

    /// The spot that is nearest to a point, if any is within `reach` metres.
    pub(crate) fn locate(&self, point: Vec3, reach: f32) -> Option<Spot> {
        let is_on = |spot: &Spot| (spot.point.y - point.y).abs() <= math::at_most(ON_GROUND, reach);
        self.floors(point).find(is_on).or_else(|| self.nearest_spot(point, reach, |_| true))
    }

    /// The spot that a goal stands for: the floor that it is a little above, as a pawn's middle is, or else the nearest.
    pub(crate) fn locate_goal(&self, goal: Vec3, reach: f32) -> Option<Spot> {
        let is_under = |spot: &Spot| (-ON_GROUND..=self.height).contains(&(goal.y - spot.point.y));
        let highest =
            self.floors(goal).filter(is_under).max_by(|a, b| a.point.y.total_cmp(&b.point.y));
        highest.or_else(|| self.nearest_spot(goal, reach, |_| true))
    }

    /// The nearest spot within `reach` metres, on the polygons that `accepts` takes. It searches ever wider boxes.
    pub(crate) fn nearest_spot(
        &self,
        point: Vec3,
        reach: f32,
        mut accepts: impl FnMut(PolygonId) -> bool,
    ) -> Option<Spot> {
        let grid = &self.grid;
        let mut best = None;
        let mut least = reach * reach;
        let mut range = math::at_most(2.0 * self.radius, reach);

        loop {
            let bounds = [point - range, point + range];
            for &id in grid.squares(bounds).flat_map(|square| grid.polygons_in(square)) {
                let [low, high] = self.places[id as usize].bounds;
                if point.distance_squared(point.max(low).min(high)) > least || !accepts(id) {
                    continue;
                }

                let nearest = self.nearest_on(id, point);
                let distance = point.distance_squared(nearest);
                if distance < least
                    || (distance == least && best.is_none_or(|best: Spot| id < best.polygon))
                {
                    least = distance;
                    best = Some(Spot { polygon: id, point: nearest });
                }
            }

            let has_all = bounds.map(|corner| grid.square_at(corner))
                == [[0, 0], [grid.columns - 1, grid.rows - 1]];
            if least <= range * range || has_all || !range.is_finite() || !point.is_finite() {
                return best;
            }
            range = math::at_most(range * 3.0, least.sqrt() * 1.001);
        }
    }

    /// The point of a polygon that is nearest to `point`, seen from above.
    fn nearest_on(&self, id: PolygonId, point: Vec3) -> Vec3 {
        let gap = |other: &Vec3| flat(*other - point).length_squared();
        let on_edges =
            self.edges_of(id).iter().map(|edge| nearest_on_segment(edge.from, edge.to, point));
        let nearest = if self.covers(id, point) {
            None
        } else {
            on_edges.min_by(|a, b| gap(a).total_cmp(&gap(b)))
        };

        let nearest = nearest.unwrap_or(point);
        nearest.with_y(self.height_at(id, nearest))
    }
}
