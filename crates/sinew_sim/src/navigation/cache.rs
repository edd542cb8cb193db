//! The meshes that have been baked for one content.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError, RwLock};

use sinew_core::CellId;
use sinew_core::{Id, Key, Vec3};
use sinew_nav::{BakeError, BakedTiles, Baker};

use super::agent;
use super::pieces::{self, Baked};
use crate::{Content, PawnDefId, WorldView};

/// The meshes of this many layouts are kept, so that a rollback across the move of a door bakes nothing.
const KEPT_LAYOUTS: usize = 16;

/// All that a mesh depends on, besides the content.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct MeshKey {
    /// A hash of the level, its parts and the objects that change a mesh.
    layout: Key,
    pawn_type: PawnDefId,
    cell: Option<CellId>,
    /// The pawn's team, if any object blocks only some teams.
    team: Option<u8>,
}

impl MeshKey {
    pub(super) fn new(
        view: &WorldView,
        pawn_type: PawnDefId,
        cell: Option<CellId>,
        team: u8,
    ) -> Self {
        let obstacles = view.objects.obstacles;
        let of_objects = Key::seed(obstacles.shared).child(obstacles.by_team);
        let of_level = of_objects.child(view.level.map_or(u64::MAX, |level| level.index() as u64));
        let layout = view.parts.iter().fold(of_level, |key, part| key.child(part.index() as u64));

        Self { layout, pawn_type, cell, team: (obstacles.by_team != 0).then_some(team) }
    }
}

struct Entry {
    key: MeshKey,
    /// The hash of the agent. Pawn types that move alike share their meshes.
    agent: u64,
    baked: Result<Baked, BakeError>,
}

/// Meshes by all that they depend on. So what is kept changes no result, and only saves time.
#[derive(Default)]
pub(crate) struct MeshCache {
    /// The oldest first.
    entries: RwLock<Vec<Entry>>,
    /// A baker for each agent, by its hash. Whoever holds this lock is the only one to bake.
    bakers: Mutex<BTreeMap<u64, Baker>>,
    pub baked_ahead: BakedTiles,
}

impl MeshCache {
    pub(crate) fn starting_with(baked_ahead: BakedTiles) -> Self {
        Self { baked_ahead, ..Self::default() }
    }

    pub(super) fn get(
        &self,
        content: &Content,
        view: &WorldView,
        key: MeshKey,
    ) -> Result<Baked, BakeError> {
        self.find(|entry| entry.key == key).unwrap_or_else(|| self.bake(content, view, key))
    }

    fn find(&self, is_wanted: impl Fn(&Entry) -> bool) -> Option<Result<Baked, BakeError>> {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        entries.iter().rfind(|entry| is_wanted(entry)).map(|entry| entry.baked.clone())
    }

    fn bake(&self, content: &Content, view: &WorldView, key: MeshKey) -> Result<Baked, BakeError> {
        let mut bakers = self.bakers.lock().unwrap_or_else(PoisonError::into_inner);
        let agent = agent::of(content, key.pawn_type, key.cell);
        let hash = agent.hash().0;

        let shared = self.find(|entry| {
            (entry.agent, entry.key.layout, entry.key.team) == (hash, key.layout, key.team)
        });
        let baked = shared.unwrap_or_else(|| {
            if agent.def.plane_lock.is_some()
                || agent.def.gravity_direction.normalize_or_zero() != Vec3::NEG_Y
            {
                return Ok(Baked::default());
            }

            let baker = bakers.entry(hash).or_insert_with(|| agent::baker(content, agent));
            baker.add_tiles(&self.baked_ahead);
            pieces::bake(content, view, key.team, baker)
        });

        self.keep(Entry { key, agent: hash, baked: baked.clone() });
        baked
    }

    /// Adds an entry, and drops those of the oldest layout if there are too many.
    fn keep(&self, entry: Entry) {
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        entries.push(entry);

        let mut layouts: Vec<Key> = Vec::new();
        for entry in entries.iter().rev() {
            if layouts.len() < KEPT_LAYOUTS && !layouts.contains(&entry.key.layout) {
                layouts.push(entry.key.layout);
            }
        }
        entries.retain(|entry| layouts.contains(&entry.key.layout));
    }
}
