//! Carries out what ability steps have asked of the world.

use sinew_core::{CellId, Key, PawnId, Tag};

use crate::content::level::PropId;
use crate::salts;
use crate::tick::context::Role;
use crate::tick::runner::TickRunner;
use crate::world::command::WorldCommand;
use crate::world::event::WorldEvent;

use crate::systems::spawning;

/// With this many pawns, abilities add no more, so those that spawn each other cannot fill the memory.
const MAX_PAWNS_FOR_SPAWN_STEP: usize = 16_384;

/// Applies the waiting commands in pawn order. Those that they cause are applied after them, up to a limit.
pub(crate) fn apply_all(tick: &mut TickRunner<'_>) {
    let key = tick.world.seed.at(salts::WORLD_COMMANDS, tick.world.tick);
    let limit = tick.out.requests.commands.len() * 4 + 64;

    for index in 0..limit {
        let Some(&command) = tick.out.requests.commands.get(index) else { break };
        apply(tick, command, key.child(index as u64));
    }
    tick.out.requests.commands.clear();
}

/// Applies one command. One whose pawn or prop has gone does nothing.
fn apply(tick: &mut TickRunner<'_>, command: WorldCommand, key: Key) {
    match command {
        WorldCommand::Spawn(spawn) => {
            if tick.role == Role::Authority && tick.world.pawns.len() < MAX_PAWNS_FOR_SPAWN_STEP {
                spawning::spawn(tick, PawnId(tick.world.next_pawn), &spawn, key);
            }
        }
        WorldCommand::SetProp { prop, on } => {
            set_prop(tick, prop, on);
        }
        WorldCommand::Push { pawn, velocity } => {
            if let Some(pawn) = tick.pawn_mut(pawn) {
                pawn.mover.impulse(velocity - pawn.mover.velocity);
            }
        }
        WorldCommand::Order { unit, order, replace } => {
            let Some(pawn) = tick.pawn_mut(unit) else { return };
            if replace {
                pawn.bot_state.orders.clear();
            }
            if pawn.bot_state.orders.try_push(order).is_ok() {
                tick.emit(unit, WorldEvent::Ordered { order });
            }
        }
    }
}

/// Turns a prop on or off. Returns `None` if the level has no such prop.
pub(super) fn set_prop(tick: &mut TickRunner<'_>, prop: PropId, on: bool) -> Option<()> {
    let state = tick.world.props.iter_mut().find(|state| state.prop == prop)?;
    if on {
        state.back_in = None;
    }

    if state.on != on {
        state.on = on;
        tick.emit(None, WorldEvent::PropChanged { prop, on });
    }
    Some(())
}

/// Writes the narrative flags that steps have set or cleared on this tick.
pub(crate) fn write_requested_flags(tick: &mut TickRunner<'_>) {
    for index in 0..tick.out.requests.flags.len() {
        let (cell, tag, value) = tick.out.requests.flags[index];
        write_flag(tick, cell, tag, value);
    }
    tick.out.requests.flags.clear();
}

/// Sets a narrative flag, or with no value clears it.
pub(super) fn write_flag(tick: &mut TickRunner<'_>, cell: CellId, tag: Tag, value: Option<i32>) {
    if tick.world.flags.write(cell, tag, value, tick.world.unix_time) {
        tick.emit(None, WorldEvent::FlagChanged { cell, tag, value });
    }
}
