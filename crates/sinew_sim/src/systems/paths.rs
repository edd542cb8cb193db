//! Finding the paths that bots have asked for, within the tick's budget.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use sinew_core::{PawnId, StateHash};
use sinew_nav::{Path, PathSearch};

use crate::{System, SystemContext};

/// The least that one request takes from the budget, for finding its ends and smoothing its path.
const LEAST_WORK: u32 = 8;

/// Answers the requests that have waited longest first. A search that the budget cuts short goes on in the next tick.
#[derive(Default)]
pub(super) struct Paths {
    scratch: Mutex<Scratch>,
}

/// Memory that is reused. No result depends on what it holds.
#[derive(Default)]
struct Scratch {
    search: PathSearch,
    /// The bots that wait, each after the ticks that it has waited.
    queue: Vec<(Reverse<u32>, PawnId)>,
}

impl System for Paths {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let mut scratch = self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let Scratch { search, queue } = &mut *scratch;

        let pawns = tick.world.pawns();
        queue.clear();
        queue.reserve(pawns.len());
        queue.extend(pawns.iter().filter_map(|pawn| {
            Some((Reverse(pawn.bot_state().navigator.request()?.age), pawn.id()))
        }));
        queue.sort_unstable();

        let mut budget = tick.content.navigation().budget;
        for pawn in queue.iter().filter_map(|&(_, id)| tick.world.pawn(id)) {
            let Some(request) = pawn.bot_state().navigator.request().filter(|_| budget > 0) else {
                break;
            };
            let Some(mesh) = tick.view.nav_mesh(tick.content, pawn) else {
                tick.commands.give_path(pawn.id(), &Path::default(), StateHash::default());
                continue;
            };

            let (work, path) = search.work_on(&mesh, &request, budget);
            match path {
                Some(path) => tick.commands.give_path(pawn.id(), path, mesh.hash()),
                None => tick.commands.note_path_work(pawn.id(), work),
            }
            budget = budget.saturating_sub(work.max(LEAST_WORK));
        }
    }
}
