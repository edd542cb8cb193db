//! Comparing each confirmed world with the other peers', to find the first tick and field that differ.

use std::collections::VecDeque;

use sinew_core::StateHash;
use sinew_core::data::first_difference;
use sinew_sim::{Content, World};
use xxhash_rust::xxh64::xxh64;

use crate::DisconnectReason;

/// How many hashes go in one notice.
const BATCH: usize = 30;
/// The most worlds that are kept for a peer whose hashes have not come.
const MAX_WORLDS: usize = 600;

/// This peer's confirmed worlds, from the oldest that some other peer has not compared. They are counted from 0.
#[derive(Default)]
pub(super) struct OwnWorlds {
    /// The count of the first of `worlds`.
    first: u32,
    /// Each world's hash and bytes.
    worlds: VecDeque<(StateHash, Vec<u8>)>,
    /// The hashes that have not been sent.
    unsent: Vec<StateHash>,
}

impl OwnWorlds {
    /// Adds the next world. Returns a batch of hashes, if that fills one.
    pub(super) fn push(&mut self, world: &World) -> Option<Vec<StateHash>> {
        let mut bytes = Vec::with_capacity(self.worlds.back().map_or(0, |(_, bytes)| bytes.len()));
        world.write_bytes(&mut bytes);

        let hash = StateHash(xxh64(&bytes, 0));
        self.worlds.push_back((hash, bytes));
        self.unsent.push(hash);
        (self.unsent.len() == BATCH).then(|| std::mem::take(&mut self.unsent))
    }

    /// Drops the worlds before `count`, and any that there is no room for.
    pub(super) fn forget_before(&mut self, count: u32) {
        while self.worlds.len() > MAX_WORLDS || (self.first < count && !self.worlds.is_empty()) {
            self.worlds.pop_front();
            self.first += 1;
        }
    }

    pub(super) fn bytes(&self, count: u32) -> &[u8] {
        let world = count.checked_sub(self.first).and_then(|index| self.worlds.get(index as usize));
        world.map_or(&[], |(_, bytes)| bytes)
    }
}

/// One other peer's hashes.
#[derive(Default)]
pub(super) struct TheirHashes {
    /// How many worlds have been found equal, or have been too old to compare.
    pub compared: u32,
    /// The hashes of the worlds after those.
    pub waiting: VecDeque<StateHash>,
}

impl TheirHashes {
    /// Compares as many hashes as both sides have. Returns false if those of world `self.compared` differ.
    pub(super) fn agree_with(&mut self, own: &OwnWorlds) -> bool {
        while let Some(theirs) = self.waiting.front() {
            if let Some(index) = self.compared.checked_sub(own.first) {
                let Some((ours, _)) = own.worlds.get(index as usize) else { break };
                if ours != theirs {
                    return false;
                }
            }

            self.waiting.pop_front();
            self.compared += 1;
        }
        true
    }
}

/// Names the first field in which two worlds differ after a tick.
pub(super) fn explain(
    content: &Content,
    tick: u32,
    ours: &[u8],
    theirs: &[u8],
    other: &str,
) -> DisconnectReason {
    let [ours, theirs] = [ours, theirs].map(|bytes| World::from_bytes(content, bytes).ok());
    let field = ours
        .zip(theirs)
        .and_then(|(ours, theirs)| first_difference(&ours, &theirs, content.names()));

    let difference = match field {
        Some(field) => {
            format!("`{}` is {} here, and {} for {other}", field.path, field.expected, field.actual)
        }
        None => format!("{other} has another hash, and has sent no world to compare"),
    };
    DisconnectReason::Desync { tick, difference }
}
