//! The polygons of one tile.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{Vec3, math};

use crate::Travel;
use crate::plane::height_in_triangle;

/// The most corners of a baked polygon.
pub(crate) const MAX_CORNERS: usize = 8;

/// How a part of the ground is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Area {
    /// What one metre counts as.
    pub cost: f32,
    /// The agent's speed here, in metres a second.
    pub speed: f32,
    /// Walking, crouching or swimming.
    pub travel: Travel,
}

/// A convex polygon. Its inside is left of each edge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TilePolygon {
    /// Each corner, with the polygon of this tile that is across the edge to the next corner.
    pub corners: ArrayVec<(Vec3, Option<u16>), MAX_CORNERS>,
    pub area: Area,
    /// Triangles that follow the ground's height. A level polygon has none.
    pub relief: Vec<[Vec3; 3]>,
}

impl TilePolygon {
    /// Each edge's ends, and the polygon of this tile that is across it.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3, Option<u16>)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&(from, across), &(to, _))| (from, to, across))
    }

    /// The ground's height at a point that is in the polygon, or on its edge.
    pub(crate) fn height_at(&self, point: Vec3) -> f32 {
        let mut best = (self.corners[0].0.y, f32::MIN);

        for (height, depth) in
            self.relief.iter().filter_map(|&triangle| height_in_triangle(triangle, point))
        {
            if depth >= 0.0 {
                return height;
            }
            if depth > best.1 {
                best = (height, depth);
            }
        }

        best.0
    }
}

/// The walkable ground of one tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tile {
    pub polygons: Vec<TilePolygon>,
}

impl Tile {
    /// Whether a tile that was read from a file is one that a mesh can be made of.
    pub(crate) fn is_sound(&self) -> bool {
        self.polygons.iter().all(|polygon| {
            let is_known = |across: u16| usize::from(across) < self.polygons.len();
            let near = |point: Vec3| math::in_world(point / 2.0);

            polygon.corners.len() >= 3
                && polygon
                    .corners
                    .iter()
                    .all(|&(corner, across)| near(corner) && across.is_none_or(is_known))
                && polygon.relief.iter().flatten().all(|&corner| near(corner))
                && (1e-3..=1e9).contains(&polygon.area.cost)
        })
    }
}
