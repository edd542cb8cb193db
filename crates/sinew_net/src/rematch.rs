//! Starting a match, and the next one, in the same way on a server and between peers.

use sinew_sim::{HostCommand, LevelId, Simulation};

/// Queues the pawns that `[net]` starts a match in `level` with.
pub fn spawn_extras(simulation: &mut Simulation, level: Option<LevelId>) {
    let content = simulation.content().clone();
    if content.net().level.is_none_or(|named| Some(named) == level) {
        for &spawn in &content.net().extras {
            simulation.spawn(spawn);
        }
    }
}

/// Whether a match has ended, and its intermission too.
pub fn is_due(simulation: &Simulation) -> bool {
    let content = simulation.content();
    let world = simulation.world();
    let intermission = content.match_rules().map(|rules| rules.intermission).unwrap_or_default();

    world.result().is_some_and(|result| {
        world.tick().0.saturating_sub(result.tick.0) > content.tick_rate().ticks(intermission)
    })
}

/// Queues the start of the next match.
pub fn start(simulation: &mut Simulation, level: Option<LevelId>) {
    simulation.host(HostCommand::RestartMatch { level });
    spawn_extras(simulation, level);
}
