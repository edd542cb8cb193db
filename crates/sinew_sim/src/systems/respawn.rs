//! Starting dead pawns again.

use sinew_core::Time;

use crate::{HostCommand, System, SystemContext};

/// Respawns each pawn that has been dead for the `respawn` time of its type.
pub(super) struct Respawn;

impl System for Respawn {
    fn run(&self, tick: &mut SystemContext<'_>) {
        // The view is searched because it is much smaller in memory than the pawns.
        let dead = tick.view.pawns().iter().filter(|seen| seen.is_dead());

        for pawn in dead.filter_map(|seen| tick.world.pawn(seen.id())) {
            let wait = tick.content.pawns()[pawn.pawn_type()].respawn;
            let has_waited =
                pawn.dead_for() > Time::ZERO && wait.is_some_and(|wait| pawn.dead_for() >= wait);
            if has_waited && pawn.actor().is_dead() {
                tick.commands.host(HostCommand::Respawn { pawn: pawn.id() });
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}
