//! Making a mesh from the pieces of a level, a tile at a time.

pub(crate) mod file;
pub(crate) mod grid;
pub(crate) mod piece;
mod polygons;
pub(crate) mod store;
pub(crate) mod tile;
mod voxels;

use std::collections::BTreeMap;
use std::fmt;

use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{StateHash, Table, Vec3};

use self::grid::{TileGrid, TileIndex};
use self::piece::{Contents, Joined, Piece};
use self::store::Store;
use self::tile::Tile;
use self::voxels::TileSource;
use crate::links::find::LinkFinder;
use crate::links::trial::Trials;
use crate::plane::{bounds_of, touch};
use crate::{Agent, Lift, Link, NavMesh};

/// The most tiles along one side of a mesh. For a pawn of the default size, that is 2.4 km.
const MAX_TILES_ACROSS: f32 = 256.0;

/// Why a level has no mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BakeError {
    /// The level is wider or longer than a mesh can be.
    #[non_exhaustive]
    TooLarge {
        /// The level's longer side, in metres.
        span: f32,
        /// The most that the side can be for this agent, in metres.
        limit: f32,
    },
}

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::TooLarge { span, limit } = self;
        write!(
            f,
            "the level is {span:.0} m across, and this pawn's mesh covers at most {limit:.0} m"
        )
    }
}

impl std::error::Error for BakeError {}

/// Which pieces reach into each tile.
pub(crate) struct Layout<'a> {
    pieces: &'a [Piece<'a>],
    surfaces: &'a Table<SurfaceId, Surface>,
    pub grid: TileGrid,
    tiles: BTreeMap<TileIndex, TileLayout>,
}

#[derive(Default)]
struct TileLayout {
    /// Indices of the pieces, in order.
    pieces: Vec<usize>,
    /// A hash of the agent and of what those pieces have in the tile.
    hash: u64,
}

impl<'a> Layout<'a> {
    /// What the pieces have in a tile and its border.
    pub(crate) fn contents(&self, tile: TileIndex) -> Contents {
        let mut contents = Contents::default();
        for &index in self.tiles.get(&tile).iter().flat_map(|tile| &tile.pieces) {
            contents.gather(&self.pieces[index], self.grid.padded_bounds(tile));
        }

        contents
    }

    /// The pieces that reach into a box, as one collision.
    pub(crate) fn near(&self, bounds: [Vec3; 2]) -> Joined<'a> {
        let tiles = self.grid.tiles_touching(bounds).filter_map(|tile| self.tiles.get(&tile));
        let mut indices: Vec<_> = tiles.flat_map(|tile| &tile.pieces).collect();
        indices.sort_unstable();
        indices.dedup();

        let pieces = indices.into_iter().map(|&index| self.pieces[index]);
        let touching = pieces.filter(|piece| piece.bounds.is_some_and(|own| touch(own, bounds)));
        Joined { pieces: touching.collect(), surfaces: self.surfaces }
    }

    /// A hash of all that a tile's links depend on, which is itself and the tiles around it.
    fn neighbourhood_hash(&self, tile: TileIndex) -> u64 {
        let hashes: Vec<_> = grid::around(tile)
            .map(|other| self.tiles.get(&other).map(|other| other.hash))
            .collect();
        StateHash::of(&hashes).0
    }
}

/// Bakes the meshes of one agent. It keeps the tiles of its latest bakes, so a door costs only the tiles that it
/// touches, and nothing when it moves back. A mesh is the same whatever was baked before it.
pub struct Baker {
    agent: Agent,
    surfaces: Table<SurfaceId, Surface>,
    /// For each piece, the tiles that it reaches, with the hash of what it has in each.
    footprints: Store<Vec<(TileIndex, u64)>>,
    tiles: Store<Tile>,
    /// The links that start in each tile.
    links: Store<Vec<Link>>,
    trials: Trials,
}

impl Baker {
    /// A baker for a level whose shapes have no surfaces.
    pub fn new(agent: Agent) -> Self {
        Self {
            agent,
            surfaces: Table::default(),
            footprints: Store::default(),
            tiles: Store::default(),
            links: Store::default(),
            trials: Trials::default(),
        }
    }

    /// Gives the baker the table that the shapes' surface ids refer to.
    pub fn with_surfaces(self, surfaces: Table<SurfaceId, Surface>) -> Self {
        Self { surfaces, ..Self::new(self.agent) }
    }

    /// How many tiles this baker has had to bake. Those that it had kept, or was given, do not count.
    pub fn tiles_baked(&self) -> u64 {
        self.tiles.made
    }

    /// Makes the mesh of these pieces, with links that ride these lifts.
    ///
    /// # Errors
    /// If the pieces are too far apart.
    pub fn bake(&mut self, pieces: &[Piece<'_>], lifts: &[Lift<'_>]) -> Result<NavMesh, BakeError> {
        let grid = TileGrid::of(&self.agent);
        check_size(pieces, grid)?;

        self.footprints.begin_bake();
        self.tiles.begin_bake();
        self.links.begin_bake();
        self.trials.begin_bake();

        let layout = Layout { pieces, surfaces: &self.surfaces, grid, tiles: BTreeMap::new() };
        let layout = lay_out(layout, &self.agent, &mut self.footprints);

        let tiles = layout.tiles.iter().map(|(&index, tile)| {
            (index, self.tiles.get_or_make(tile.hash, || bake_tile(&self.agent, &layout, index)))
        });
        let mut mesh = NavMesh::of_tiles(&self.agent, grid, tiles.collect());

        let mut finder = LinkFinder {
            agent: &self.agent,
            layout: &layout,
            mesh: &mesh,
            trials: &mut self.trials,
        };
        let mut links = Vec::new();
        for &index in layout.tiles.keys() {
            let of_tile = self
                .links
                .get_or_make(layout.neighbourhood_hash(index), || finder.links_from(index));
            links.extend(of_tile.iter().cloned());
        }
        for lift in lifts {
            links.extend(finder.rides_on(lift));
        }

        let tile_hashes: Vec<_> = layout.tiles.values().map(|tile| tile.hash).collect();
        let hash = StateHash::of(&(tile_hashes, &links));
        mesh.finish(links, hash);
        Ok(mesh)
    }
}

fn check_size(pieces: &[Piece<'_>], grid: TileGrid) -> Result<(), BakeError> {
    let [least, most] = bounds_of(pieces.iter().filter_map(|piece| piece.bounds).flatten());
    let span = (most - least).with_y(0.0).max_element();
    let limit = MAX_TILES_ACROSS * grid.tile_size();

    if span > limit { Err(BakeError::TooLarge { span, limit }) } else { Ok(()) }
}

/// Lists the pieces in each tile, and works out each tile's hash.
fn lay_out<'a>(
    mut layout: Layout<'a>,
    agent: &Agent,
    footprints: &mut Store<Vec<(TileIndex, u64)>>,
) -> Layout<'a> {
    let grid = layout.grid;
    let surfaces: Vec<_> = layout
        .surfaces
        .iter()
        .map(|(_, surface)| (surface.grip, surface.speed, surface.climbable, surface.cost))
        .collect();
    let settings = StateHash::of(&(file::BAKER_VERSION, agent.hash(), surfaces)).0;

    for (index, piece) in layout.pieces.iter().enumerate() {
        let key = StateHash::of(&(piece.key, piece.bounds)).0;

        for &(tile, hash) in footprints.get_or_make(key, || footprint(piece, grid)).iter() {
            let first =
                || TileLayout { pieces: Vec::new(), hash: StateHash::of(&(settings, tile)).0 };
            let tile = layout.tiles.entry(tile).or_insert_with(first);
            tile.pieces.push(index);
            tile.hash = StateHash::of(&(tile.hash, hash)).0;
        }
    }

    layout
}

/// The tiles that a piece reaches, with the hash of what it has in each.
fn footprint(piece: &Piece<'_>, grid: TileGrid) -> Vec<(TileIndex, u64)> {
    let hash_in = |tile| {
        let mut contents = Contents::default();
        contents.gather(piece, grid.padded_bounds(tile));
        Some((tile, contents.hash()?))
    };

    piece
        .bounds
        .into_iter()
        .flat_map(|bounds| grid.tiles_touching(bounds))
        .filter_map(hash_in)
        .collect()
}

fn bake_tile(agent: &Agent, layout: &Layout<'_>, index: TileIndex) -> Tile {
    let pieces = layout.tiles[&index].pieces.iter().map(|&piece| layout.pieces[piece]);
    let level = Joined { pieces: pieces.collect(), surfaces: layout.surfaces };
    let contents = layout.contents(index);

    TileSource { agent, grid: layout.grid, index, contents: &contents, surfaces: layout.surfaces }
        .bake(&level)
}
