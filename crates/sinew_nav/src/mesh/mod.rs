//! A baked mesh: polygons, the edges between them, and links.

mod assemble;
pub(crate) mod locate;
pub(crate) mod straight;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use sinew_core::{StateHash, Vec3};

use self::locate::PolygonGrid;
use crate::bake::grid::TileIndex;
use crate::bake::tile::{Area, Tile};
use crate::plane::side;
use crate::{Link, Travel};

/// A polygon's index in its mesh.
pub(crate) type PolygonId = u32;

/// One side of a polygon. The polygon is on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    /// The polygon on the other side, or `None` at a wall or a drop.
    pub across: Option<PolygonId>,
}

/// A convex polygon. Where it meets several of the next tile, it has an edge for each.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    /// Indices of the mesh's `edges`.
    pub edges: Range<u32>,
    /// Indices of the mesh's `links`: those that start here.
    pub links: Range<u32>,
    pub area: Area,
    /// The same for all polygons that can be reached from each other with no link.
    pub island: u32,
}

/// Where a polygon is, which only a search for a point needs.
#[derive(Clone, Debug)]
struct PolygonPlace {
    bounds: [Vec3; 2],
    /// The index of the polygon's tile in the mesh's `tiles`, and its own in that tile.
    source: (usize, usize),
}

/// A link, with the polygon that it ends on.
#[derive(Clone, Debug)]
pub(crate) struct PlacedLink {
    pub link: Link,
    pub to: PolygonId,
}

/// The ground that one agent can stand on, and the ways between its parts. A [`Baker`](crate::Baker) makes it.
#[derive(Clone)]
pub struct NavMesh {
    hash: StateHash,
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) links: Vec<PlacedLink>,
    /// For each island, those that a link leads to from it.
    pub(crate) island_exits: Vec<Vec<u32>>,
    /// The least that one metre counts as anywhere.
    pub(crate) least_cost: f32,
    /// The agent's radius, in metres.
    pub(crate) radius: f32,
    /// The agent's height, in metres.
    pub(crate) height: f32,
    /// Two floors at one place are at least this many metres apart.
    pub(crate) floor_gap: f32,
    places: Vec<PolygonPlace>,
    tiles: Vec<Arc<Tile>>,
    pub(crate) tile_polygons: BTreeMap<TileIndex, Range<PolygonId>>,
    grid: PolygonGrid,
}

/// One polygon of a mesh, to draw.
#[derive(Clone, Copy)]
pub struct PolygonView<'a> {
    mesh: &'a NavMesh,
    id: PolygonId,
}

impl PolygonView<'_> {
    /// Each edge's ends, and whether it is at a wall or a drop.
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3, bool)> {
        self.mesh.edges_of(self.id).iter().map(|edge| (edge.from, edge.to, edge.across.is_none()))
    }

    /// How the polygon is crossed: by walking, crouching or swimming.
    pub fn travel(&self) -> Travel {
        self.mesh.polygon(self.id).area.travel
    }

    /// What one metre of the polygon counts as.
    pub fn cost(&self) -> f32 {
        self.mesh.polygon(self.id).area.cost
    }
}

impl NavMesh {
    /// A hash of all that the mesh was made from, and of its links.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// Every polygon.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = PolygonView<'_>> {
        (0..self.polygons.len() as PolygonId).map(|id| PolygonView { mesh: self, id })
    }

    /// Every link.
    pub fn links(&self) -> impl ExactSizeIterator<Item = &Link> {
        self.links.iter().map(|placed| &placed.link)
    }

    #[inline]
    pub(crate) fn polygon(&self, id: PolygonId) -> &Polygon {
        &self.polygons[id as usize]
    }

    #[inline]
    pub(crate) fn edges_of(&self, id: PolygonId) -> &[Edge] {
        let edges = &self.polygon(id).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    /// Whether a point is over or under a polygon.
    pub(crate) fn covers(&self, id: PolygonId, point: Vec3) -> bool {
        self.edges_of(id).iter().all(|edge| side(edge.from, edge.to, point) >= -1e-5)
    }

    /// The ground's height at a point of a polygon.
    pub(crate) fn height_at(&self, id: PolygonId, point: Vec3) -> f32 {
        let place = &self.places[id as usize];
        let [least, most] = place.bounds;
        if least.y == most.y {
            return least.y;
        }

        let (tile, polygon) = place.source;
        sinew_core::math::between(
            self.tiles[tile].polygons[polygon].height_at(point),
            least.y,
            most.y,
        )
    }
}
