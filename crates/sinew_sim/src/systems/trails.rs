//! Keeping where pawns have been.

use crate::{System, SystemContext, Trail};

/// Adds to the trail of each pawn whose type has one.
pub(super) struct Trails;

impl System for Trails {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let content = tick.content;
        let rate = content.tick_rate();
        let is_due = Trail::is_due(rate, tick.world.tick().next());
        if !is_due || content.pawns().iter().all(|(_, def)| def.trail.is_none()) {
            return;
        }

        for pawn in tick.world.pawns() {
            if let Some(length) = content.pawns()[pawn.pawn_type()].trail {
                let mut trail: Trail = tick.world.state(content, pawn.id());
                trail.add(rate, length, pawn.position());
                tick.commands.set_state(pawn.id(), &trail);
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}
