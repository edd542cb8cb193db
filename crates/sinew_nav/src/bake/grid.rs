//! The squares that a level is baked in. They are counted from the world's origin, so no piece moves another's.

use sinew_core::Vec3;

use crate::Agent;

/// The cells along one side of a tile.
pub(crate) const TILE_CELLS: u16 = 96;

/// A tile's column along X, and its row along Z.
pub(crate) type TileIndex = [i32; 2];

/// The sizes of one agent's cells and tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileGrid {
    /// In metres.
    pub cell_size: f32,
    /// The cells that are taken off the walkable ground beside each wall and drop.
    pub erosion: u16,
}

impl TileGrid {
    pub(crate) fn of(agent: &Agent) -> Self {
        let cell_size = agent.cell_size();
        // A wall fills the cells that it touches, which keeps a pawn half a cell further off on average.
        let erosion = (agent.def.radius / cell_size - 0.51).ceil() as u16;
        Self { cell_size, erosion: erosion.max(1) }
    }

    /// The side of a tile, in metres.
    pub(crate) fn tile_size(self) -> f32 {
        f32::from(TILE_CELLS) * self.cell_size
    }

    /// The cells around a tile that are baked with it, so that its edges agree with those of the next.
    pub(crate) fn border(self) -> u16 {
        2 * self.erosion + 3
    }

    /// The point at a corner of a tile's cell, at height 0. Two tiles give the same bits for a corner that they share.
    pub(crate) fn corner(self, tile: TileIndex, cell: [i32; 2]) -> Vec3 {
        let along =
            |axis: usize| (tile[axis] * i32::from(TILE_CELLS) + cell[axis]) as f32 * self.cell_size;
        Vec3::new(along(0), 0.0, along(1))
    }

    /// The corners of a tile with its border, at height 0.
    pub(crate) fn padded_bounds(self, tile: TileIndex) -> [Vec3; 2] {
        let border = i32::from(self.border());
        [-border, i32::from(TILE_CELLS) + border].map(|cell| self.corner(tile, [cell; 2]))
    }

    pub(crate) fn tile_at(self, point: Vec3) -> TileIndex {
        [point.x, point.z].map(|along| (along / self.tile_size()).floor() as i32)
    }

    /// The tiles that a box reaches, with their borders.
    pub(crate) fn tiles_touching(
        self,
        [least, most]: [Vec3; 2],
    ) -> impl Iterator<Item = TileIndex> {
        let border = f32::from(self.border()) * self.cell_size;
        let first = self.tile_at(least - border);
        let last = self.tile_at(most + border);
        (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |z| [x, z]))
    }
}

/// A tile and the eight around it.
pub(crate) fn around([x, z]: TileIndex) -> impl Iterator<Item = TileIndex> {
    (x - 1..=x + 1).flat_map(move |x| (z - 1..=z + 1).map(move |z| [x, z]))
}
