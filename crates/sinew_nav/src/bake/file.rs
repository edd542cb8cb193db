//! Tiles that were baked ahead, as a file.
//!
//! The file is the 8 bytes `SINEWNAV`, the format's version as 4 bytes, the XXH64 of the rest as 8 bytes, and the
//! tiles in postcard's format. Numbers are little-endian.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_core::StateHash;

use super::tile::Tile;
use crate::{Baker, Link};

const MAGIC: &[u8; 8] = b"SINEWNAV";
const VERSION: u32 = 1;

/// Part of each tile's hash. Raise it when a bake gives another result, so that older tiles are baked again.
pub(super) const BAKER_VERSION: u32 = 1;

/// Tiles and links that one [`Baker`] has made, for another to start with.
///
/// Each is filed under a hash of the agent and of the shapes in it. So a tile that is out of date is never used, and
/// after a change to a level the tiles that it did not touch still are.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BakedTiles {
    tiles: Vec<(u64, Arc<Tile>)>,
    links: Vec<(u64, Arc<Vec<Link>>)>,
}

impl BakedTiles {
    /// The largest file, in bytes.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// The number of tiles.
    pub fn count(&self) -> usize {
        self.tiles.len()
    }

    /// Adds the tiles of another bake, which may be of another level or agent.
    pub fn merge(&mut self, other: Self) {
        fn join<T>(own: &mut Vec<(u64, T)>, other: Vec<(u64, T)>) {
            own.extend(other);
            own.sort_by_key(|entry| entry.0);
            own.dedup_by_key(|entry| entry.0);
        }

        join(&mut self.tiles, other.tiles);
        join(&mut self.links, other.links);
    }

    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_stdvec(self).expect("tiles are plain data");
        [MAGIC, &VERSION.to_le_bytes()[..], &StateHash::of(&body).0.to_le_bytes(), &body].concat()
    }

    /// Reads what [`BakedTiles::to_bytes`] wrote.
    ///
    /// # Errors
    /// What is wrong with the bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        const DAMAGED: &str = "this navigation file is damaged or cut short";

        let rest = bytes.strip_prefix(MAGIC).ok_or("this is not a navigation file")?;
        let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(format!(
                "this navigation file has version {version}, and this Sinew reads version {VERSION}"
            ));
        }

        let (hash, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
        if u64::from_le_bytes(*hash) != StateHash::of(body).0 {
            return Err(DAMAGED.into());
        }

        postcard::from_bytes(body).ok().filter(Self::is_sound).ok_or(DAMAGED.into())
    }

    fn is_sound(&self) -> bool {
        self.tiles.iter().all(|(_, tile)| tile.is_sound())
            && self.links.iter().all(|(_, links)| links.iter().all(Link::is_sound))
    }
}

impl Baker {
    /// The tiles of the latest bake.
    pub fn baked_tiles(&self) -> BakedTiles {
        BakedTiles { tiles: self.tiles.latest(), links: self.links.latest() }
    }

    /// Takes tiles that were baked ahead, for the next bake to use.
    pub fn add_tiles(&mut self, baked: &BakedTiles) {
        self.tiles.extend(&baked.tiles);
        self.links.extend(&baked.links);
    }
}
