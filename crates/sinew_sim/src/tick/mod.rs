//! The order of a tick.
//!
//! In the middle of a tick each pawn steps alone: it reads the [`WorldView`](crate::WorldView), writes only itself,
//! and leaves what it does to others in a [`StepOutput`](crate::StepOutput). That part can run on threads, or on a
//! client for one pawn. The other holders then step in the same way, their commands are carried out, and the systems
//! run one after another.

pub(crate) mod context;
pub(crate) mod output;
pub(crate) mod read_ahead;
pub(crate) mod runner;
pub(crate) mod step_host;
pub(crate) mod step_pawns;
pub(crate) mod workers;

use sinew_core::Time;

use self::runner::TickRunner;
use self::step_pawns::StepObserver;
use self::workers::Workers;
use crate::attack::late_hits;
use crate::commands::flush::flush;
use crate::commands::{holders, host, intents, items, players};
use crate::extend::system::SystemView;
use crate::replication::lag_history::PastTickPool;
use crate::world::holder::Setup;
use crate::world::view::Refresh;
use crate::{EventKind, Inputs, Role, SystemContext, TickPhase, WorldEvent, salts};

/// What a simulation keeps from tick to tick only to be fast.
pub(crate) struct Scratch {
    pub workers: Option<Workers>,
    pub past_ticks: PastTickPool,
    /// The objects that the view has to take on the next tick.
    pub refresh: Refresh,
}

/// Simulates one tick of the whole world.
pub(crate) fn run(
    tick: &mut TickRunner<'_>,
    inputs: &Inputs,
    scratch: &mut Scratch,
    observer: StepObserver<'_>,
) {
    tick.out.begin_tick();
    tick.view.follow(
        tick.content,
        tick.world,
        std::mem::replace(&mut scratch.refresh, Refresh::Awake),
    );
    tick.world.objects.let_idle_sleep();

    host::apply_all(tick, &inputs.host);
    holders::start_new(tick);
    let systems_have_written = run_phase(tick, TickPhase::Start);
    if systems_have_written || !inputs.host.is_empty() {
        players::settle_all(tick);
        tick.view.follow(tick.content, tick.world, Refresh::Awake);
    }

    let first_event = tick.out.events.len();
    step_pawns::run(tick, inputs, scratch.workers.as_mut(), observer);
    let past = scratch.past_ticks.copy(
        &tick.world.lag_history,
        &tick.view.pawns,
        &tick.world.pawns,
        tick.content.tick_rate(),
    );

    finish(tick, first_event);
    tick.world.lag_history.push(past, tick.content.tick_rate());
}

/// All that follows the pawns' own steps, whose events start at `first_event`. A client runs it on its own world.
pub(crate) fn finish(tick: &mut TickRunner<'_>, first_event: usize) {
    show_teleports(tick, first_event);
    players::settle_all(tick);
    holders::step_all(tick);
    late_hits::land_those_due(tick);
    flush(tick);

    for phase in [TickPhase::Motion, TickPhase::Overlaps, TickPhase::End] {
        run_phase(tick, phase);
    }

    if tick.content.abilities.has_live_sources() {
        intents::refresh_live_sources(tick);
    }
    items::settle_all(tick);
    players::settle_all(tick);
    flush(tick);
    run_reactions(tick);
    advance_clocks(tick);
}

/// Runs the systems of [`TickPhase::Reactions`] until they have seen every event, or the chain is too long.
fn run_reactions(tick: &mut TickRunner<'_>) {
    let mut first_unseen = 0;

    for _ in 0..tick.content.abilities.capacities().chain_depth {
        let unseen = first_unseen..tick.out.events.len();
        first_unseen = unseen.end;
        if unseen.is_empty() || !run_systems(tick, TickPhase::Reactions, Some(unseen)) {
            return;
        }

        players::settle_all(tick);
        flush(tick);
    }
}

/// Runs the systems of a phase, and carries out the commands of each. Returns whether there were any.
pub(crate) fn run_phase(tick: &mut TickRunner<'_>, phase: TickPhase) -> bool {
    run_systems(tick, phase, None)
}

/// As [`run_phase`]. The systems see only the tick's events at these indices, if any are given.
fn run_systems(
    tick: &mut TickRunner<'_>,
    phase: TickPhase,
    events: Option<std::ops::Range<usize>>,
) -> bool {
    let content = tick.content;
    let mut any_commands = false;

    for entry in content.extensions.systems.iter().filter(|entry| entry.phase == phase) {
        if tick.role == Role::Prediction && !entry.system.is_predicted() {
            continue;
        }

        let key = tick.key(salts::SYSTEMS, entry.salt);
        tick.out.commands.tick = tick.world.tick;
        tick.out.commands.view_delay = Time::ZERO;
        entry.system.run(&mut SystemContext {
            content,
            world: tick.world,
            view: SystemView(tick.view),
            commands: &mut tick.out.commands,
            events: &tick.out.events[events.clone().unwrap_or(0..tick.out.events.len())],
            key,
            role: tick.role,
        });

        tick.view.rewind = None;
        any_commands |= flush(tick);
    }

    any_commands
}

/// Shows each pawn that its own step has teleported at its new place, so that no trigger takes it to have travelled there.
fn show_teleports(tick: &mut TickRunner<'_>, first_event: usize) {
    if !tick.view.has_triggers() {
        return;
    }

    for index in first_event..tick.out.events.len() {
        let event = tick.out.events[index];
        if let (Some(pawn), EventKind::World(WorldEvent::Teleported)) = (event.pawn, event.kind) {
            tick.show_pawn(pawn);
        }
    }
}

/// The clock of an actor that is not a pawn's stands still while it rests, so that an idle holder never changes.
fn advance_clocks(tick: &mut TickRunner<'_>) {
    let dt = tick.content.tick_rate().tick_length();
    for pawn in tick.world.pawns.iter_mut() {
        pawn.finish_tick(tick.content);
    }

    for holder in tick.world.holders.iter_mut() {
        if holder.setup != Setup::Proxy && !holder.actor.is_resting() {
            holder.actor.pass_time(dt);
        }
    }

    for index in 0..tick.world.objects.awake().len() {
        let id = tick.world.objects.awake()[index];
        let Some(object) = tick.world.objects.get_mut(id) else { continue };

        object.clock = tick.view.objects.get(id).map_or(object.clock, |view| view.end_clock);
        object.life_left = object.life_left.map(|left| left - dt);
        if let Some(driven) = &mut object.driven {
            driven.finish_tick();
        }
        if let Some(actor) = object.actor.as_mut().filter(|actor| !actor.is_resting())
            && object.setup != Setup::Proxy
        {
            actor.pass_time(dt);
        }
    }

    tick.world.tick = tick.world.tick.next();
}
