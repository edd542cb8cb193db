//! The order of a tick.
//!
//! A tick has two halves. First each pawn steps alone: it reads the [`WorldView`](crate::WorldView), writes only
//! itself, and leaves what it does to others in a [`StepOutput`](crate::StepOutput). That half can run on threads,
//! or on a client for one pawn. Then the systems apply that output to the world, one after another.

pub(crate) mod context;
pub(crate) mod output;
mod read_ahead;
pub(crate) mod runner;
pub(crate) mod step_pawns;
pub(crate) mod workers;

use crate::tick::runner::TickRunner;
use crate::tick::step_pawns::StepObserver;
use crate::tick::workers::Workers;
use crate::world::inputs::Inputs;

use crate::systems::{hits, host_commands, intents, spawning, triggers, world_commands};

/// Simulates one tick of the whole world.
pub(crate) fn run(
    tick: &mut TickRunner<'_>,
    inputs: &Inputs,
    workers: Option<&mut Workers>,
    observer: StepObserver<'_>,
) {
    tick.out.events.clear();
    tick.out.target_traces.clear();

    host_commands::apply_all(tick, &inputs.host);
    tick.view.update(tick.content, tick.world);
    step_pawns::run(tick, inputs, workers, observer);
    run_systems(tick);

    tick.world.lag_history.record(&tick.view.pawns, tick.content.tick_rate());
}

/// The second half of a tick: all that follows the pawns' own steps. A client runs it on its one pawn.
///
/// An intent is an effect or a gameplay event that one pawn sends another. Any phase that changes a pawn can start
/// an ability, and that can send more. Intents are not part of the world, so none may be left when the tick ends.
/// They are therefore resolved after each group of phases that can make them, and so are world commands.
pub(crate) fn run_systems(tick: &mut TickRunner<'_>) {
    // Intents from the pawns' steps land before hits, so a shield cast on this tick stops a shot fired on it.
    intents::resolve(tick);

    hits::resolve(tick);
    world_commands::apply_all(tick);
    triggers::update(tick);
    spawning::respawn_dead_pawns(tick);
    // Intents from the abilities that hits, triggers and spawns have started.
    intents::resolve(tick);

    if tick.content.abilities.has_live_sources() {
        intents::refresh_live_sources(tick);
        // Intents from the abilities that watch the recomputed attributes.
        intents::resolve(tick);
    }

    world_commands::apply_all(tick);
    world_commands::write_requested_flags(tick);
    advance_clocks(tick);
}

fn advance_clocks(tick: &mut TickRunner<'_>) {
    for pawn in tick.world.pawns.iter_mut() {
        pawn.finish_tick(tick.content);
    }
    for (prop, &clock) in tick.world.props.iter_mut().zip(&tick.view.prop_end_clocks) {
        prop.clock = clock;
    }
    tick.world.tick = tick.world.tick.next();
}
