//! Joining tiles and links into one mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_core::{StateHash, Vec3, math};

use super::locate::PolygonGrid;
use super::{Edge, NavMesh, PlacedLink, Polygon, PolygonId, PolygonPlace};
use crate::bake::grid::{TILE_CELLS, TileGrid, TileIndex};
use crate::bake::tile::{Tile, TilePolygon};
use crate::plane::bounds_of;
use crate::{Agent, Link};

/// Two floors count as one within this fraction of the least height that the agent passes under.
const SAME_FLOOR: f32 = 0.75;
/// How far the end of a link can be from the mesh, in metres.
const LINK_TOLERANCE: f32 = 0.3;

/// The tiles of a mesh, each with the id of its first polygon.
struct Seams<'a> {
    grid: TileGrid,
    floor_gap: f32,
    tiles: BTreeMap<TileIndex, (&'a Tile, PolygonId)>,
}

impl Seams<'_> {
    /// The next tile, and the axis that the seam runs along, if an edge is on its tile's side.
    fn seam_of(&self, tile: TileIndex, from: Vec3, to: Vec3) -> Option<(TileIndex, usize)> {
        let least = self.grid.corner(tile, [0; 2]);
        let most = self.grid.corner(tile, [TILE_CELLS.into(); 2]);
        let sides = [
            (0, least.x, [-1, 0]),
            (0, most.x, [1, 0]),
            (2, least.z, [0, -1]),
            (2, most.z, [0, 1]),
        ];

        let (axis, _, step) =
            sides.into_iter().find(|&(axis, at, _)| from[axis] == at && to[axis] == at)?;
        Some(([tile[0] + step[0], tile[1] + step[1]], 2 - axis))
    }

    /// The parts of an edge that polygons of the next tile share, in order along it.
    fn shared_parts(&self, tile: TileIndex, own: &TilePolygon, from: Vec3, to: Vec3) -> Vec<Edge> {
        let mut parts = Vec::new();
        let Some((next, along)) = self.seam_of(tile, from, to) else { return parts };
        let Some(&(next, first)) = self.tiles.get(&next) else { return parts };

        let across = 2 - along;
        let sign = (to[along] - from[along]).signum();
        let later = |a: Vec3, b: Vec3| (a[along] - b[along]) * sign > 0.0;

        for (other, id) in next.polygons.iter().zip(first..) {
            // The other polygon's edge runs the opposite way.
            for (end, start, _) in other.edges().filter(|(end, start, _)| {
                end[across] == from[across] && start[across] == from[across]
            }) {
                let start = if later(start, from) { start } else { from };
                let end = if later(to, end) { end } else { to };
                let middle = start.midpoint(end);

                if later(end, start)
                    && (own.height_at(middle) - other.height_at(middle)).abs() < self.floor_gap
                {
                    parts.push(Edge { from: start, to: end, across: Some(id) });
                }
            }
        }

        parts.sort_by(|a, b| (a.from[along] * sign).total_cmp(&(b.from[along] * sign)));
        parts
    }

    /// Adds a polygon's edges. One on a seam is split where the polygons of the next tile begin and end.
    fn add_edges(&self, tile: TileIndex, polygon: &TilePolygon, edges: &mut Vec<Edge>) {
        let is_apart = |a: Vec3, b: Vec3| a.x != b.x || a.z != b.z;

        for (mut from, to, across) in polygon.edges() {
            if let Some(across) = across {
                edges.push(Edge {
                    from,
                    to,
                    across: Some(self.tiles[&tile].1 + u32::from(across)),
                });
                continue;
            }

            for part in self.shared_parts(tile, polygon, from, to) {
                if is_apart(from, part.from) {
                    edges.push(Edge { from, to: part.from, across: None });
                }
                edges.push(part);
                from = part.to;
            }

            if is_apart(from, to) {
                edges.push(Edge { from, to, across: None });
            }
        }
    }
}

impl NavMesh {
    /// Joins tiles into a mesh that has no links yet.
    pub(crate) fn of_tiles(
        agent: &Agent,
        grid: TileGrid,
        tiles: Vec<(TileIndex, Arc<Tile>)>,
    ) -> Self {
        let floor_gap = agent.least_height() * SAME_FLOOR;
        let mut seams = Seams { grid, floor_gap, tiles: BTreeMap::new() };
        let mut tile_polygons = BTreeMap::new();
        let mut count = 0;
        for (index, tile) in &tiles {
            seams.tiles.insert(*index, (tile, count));
            tile_polygons.insert(*index, count..count + tile.polygons.len() as PolygonId);
            count += tile.polygons.len() as PolygonId;
        }

        let mut polygons = Vec::new();
        let mut places = Vec::new();
        let mut edges = Vec::new();
        for (slot, (index, tile)) in tiles.iter().enumerate() {
            for (own, polygon) in tile.polygons.iter().enumerate() {
                let first_edge = edges.len() as u32;
                seams.add_edges(*index, polygon, &mut edges);
                polygons.push(Polygon {
                    edges: first_edge..edges.len() as u32,
                    links: 0..0,
                    area: polygon.area,
                    island: 0,
                });

                let corners = polygon.corners.iter().map(|corner| corner.0);
                let bounds = bounds_of(corners.chain(polygon.relief.iter().flatten().copied()));
                places.push(PolygonPlace { bounds, source: (slot, own) });
            }
        }

        Self {
            hash: StateHash::default(),
            least_cost: polygons.iter().map(|polygon| polygon.area.cost).fold(1.0, math::at_most),
            grid: PolygonGrid::new(&places, grid.tile_size()),
            tiles: tiles.into_iter().map(|(_, tile)| tile).collect(),
            links: Vec::new(),
            island_exits: Vec::new(),
            radius: agent.def.radius,
            height: agent.def.height,
            floor_gap,
            polygons,
            edges,
            places,
            tile_polygons,
        }
    }

    /// Adds the links, and works out which islands lead to which.
    pub(crate) fn finish(&mut self, links: Vec<Link>, hash: StateHash) {
        let place = |link: Link| {
            let from = self.locate(link.start(), LINK_TOLERANCE)?.polygon;
            let to = self.locate(link.end(), LINK_TOLERANCE)?.polygon;
            Some((from, PlacedLink { link, to }))
        };
        let mut placed: Vec<_> = links.into_iter().filter_map(place).collect();
        placed.sort_by_key(|(from, _)| *from);

        self.hash = hash;
        self.number_islands();

        for ((from, link), index) in placed.into_iter().zip(0..) {
            let to_island = self.polygon(link.to).island;
            let polygon = &mut self.polygons[from as usize];
            polygon.links =
                if polygon.links.is_empty() { index } else { polygon.links.start }..index + 1;

            let exits = &mut self.island_exits[polygon.island as usize];
            if !exits.contains(&to_island) {
                exits.push(to_island);
            }
            self.links.push(link);
        }
    }

    fn number_islands(&mut self) {
        let mut is_numbered = vec![false; self.polygons.len()];
        let mut waiting = Vec::new();

        for first in 0..self.polygons.len() as PolygonId {
            if is_numbered[first as usize] {
                continue;
            }

            waiting.push(first);
            while let Some(id) = waiting.pop() {
                if !std::mem::replace(&mut is_numbered[id as usize], true) {
                    self.polygons[id as usize].island = self.island_exits.len() as u32;
                    waiting.extend(self.edges_of(id).iter().filter_map(|edge| edge.across));
                }
            }
            self.island_exits.push(Vec::new());
        }
    }
}
