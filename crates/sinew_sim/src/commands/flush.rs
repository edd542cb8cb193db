//! Carries out what steps and systems have asked of the world.

use sinew_core::{Key, PawnId, StateHash};

use super::bots;
use crate::attack::{Attack, landing};
use crate::commands::queue::WorldCommand;
use crate::commands::{budgets, holders, host, intents, items, matches, objects, spawning};
use crate::tick::runner::TickRunner;
use crate::{CommandRefusal, Holder, HostCommand, Role, WorldEvent, salts};

/// With this many pawns, steps and systems add no more, so those that spawn each other cannot fill the memory.
const MAX_PAWNS_FOR_COMMANDS: usize = 16_384;
/// A batch of commands may grow to this many times its length, with those that it causes.
const CAUSED_PER_COMMAND: usize = 16;
/// It may also grow by this many, whatever its length.
const CAUSED_IN_ANY_BATCH: usize = 1024;

/// Delivers the waiting intents and carries out the waiting commands, and then those that they cause.
///
/// Neither is part of the world, so none may be left. Intents go first, so that a shield cast on this tick stops a shot
/// fired on it. Returns whether there was anything to do.
pub(crate) fn flush(tick: &mut TickRunner<'_>) -> bool {
    let is_waiting = |tick: &TickRunner<'_>| {
        !tick.out.outbox.intents.is_empty() || !tick.out.commands.queue.is_empty()
    };
    if !is_waiting(tick) {
        return false;
    }

    for _ in 0..tick.content.abilities.capacities().chain_depth {
        intents::resolve(tick);
        apply_queue(tick);
        if !is_waiting(tick) {
            return true;
        }
    }

    tick.out.outbox.intents.clear();
    tick.refuse(CommandRefusal::ChainTooLong);
    true
}

/// Lands the hits, and then applies the other commands in order. Those that they cause follow them, up to a limit.
fn apply_queue(tick: &mut TickRunner<'_>) {
    let first_batch = tick.out.commands.queue.len();
    let limit = first_batch * CAUSED_PER_COMMAND + CAUSED_IN_ANY_BATCH;

    for index in 0..first_batch {
        landing::land_if_hit(tick, index);
    }

    let mut index = 0;
    while let Some(command) = tick.out.commands.queue.get_mut(index) {
        // A holder that has been spawned is always set up.
        let is_setup =
            matches!(command, WorldCommand::SetUpPawn { .. } | WorldCommand::SetUpObject(_));

        if index >= limit && !is_setup {
            *command = WorldCommand::Spent;
        } else if !matches!(command, WorldCommand::Hit { .. }) {
            let command = std::mem::replace(command, WorldCommand::Spent);
            apply(tick, command);
        } else if index >= first_batch {
            landing::land_if_hit(tick, index);
        }
        index += 1;
    }

    if index > limit {
        tick.refuse(CommandRefusal::ChainTooLong);
    }
    tick.out.commands.clear();
}

/// Applies one command. Returns `None` if its holder has gone.
fn apply(tick: &mut TickRunner<'_>, command: WorldCommand) -> Option<()> {
    let content = tick.content;
    match command {
        WorldCommand::Host(command) => {
            if tick.role == Role::Authority || is_predicted(&command) {
                let key = key_of(tick, &command);
                host::apply(tick, &command, key)?;
            }
        }
        WorldCommand::ApplyEffect { target, spec } => {
            tick.change_actor(target, spec.key, |actor| actor.apply(spec))?
        }
        WorldCommand::SetState { holder, type_id, bytes } => {
            holders::set_encoded_state(tick, holder, type_id, bytes)?
        }

        WorldCommand::Remember { holder, name, target } => {
            holders::remember(tick, holder, name, target)?
        }

        // Pawns.
        WorldCommand::SpawnPawn { spawn, owner, finds_room } if tick.role == Role::Authority => {
            if tick.world.pawns.len() >= MAX_PAWNS_FOR_COMMANDS {
                tick.refuse(CommandRefusal::Capacity);
                return None;
            }
            if owner.is_some() {
                budgets::admit_summoned_pawn(tick)?;
            }

            let pawn = PawnId(tick.world.next_pawn);
            let key = tick.key(pawn, salts::SETUP);
            if spawning::add(tick, pawn, &spawn, key).is_none() {
                tick.refuse(CommandRefusal::OutsideWorld);
                return None;
            }

            tick.pawn_mut(pawn)?.owner = owner;
            if finds_room {
                spawning::move_to_free_place(tick, pawn);
            }
            tick.out.commands.queue.push(WorldCommand::SetUpPawn { pawn, cell: spawn.cell, key });
        }
        WorldCommand::SpawnPawn { .. } => {}
        WorldCommand::ReportDeath { pawn, death } => matches::report_death(tick, pawn, death),
        WorldCommand::ItemsSpent { holder, item, amount } => {
            items::report_loss(tick, holder, item, amount)
        }
        WorldCommand::SetUpPawn { pawn, cell, key } => spawning::set_up(tick, pawn, cell, key)?,
        WorldCommand::Push { pawn, velocity } => {
            let pawn = tick.pawn_mut(pawn).filter(|_| velocity.is_finite())?;
            pawn.mover.impulse(velocity - pawn.mover.velocity);
        }
        WorldCommand::Turn { holder, aim } => match Holder::of(holder) {
            Holder::Pawn(pawn) => {
                let now = tick.world.tick;
                tick.pawn_mut(pawn)?.turn(aim, now);
            }
            _ => tick.change_object(holder, |object| object.yaw = aim.yaw())?,
        },
        WorldCommand::Order { unit, order, replace } => {
            bots::give_order(tick, unit, order, replace)?
        }
        WorldCommand::AnswerPath { bot, answer } => bots::answer(tick, bot, answer)?,
        WorldCommand::Noise { source, at, range } => {
            tick.emit(source, WorldEvent::Noise { at, range })
        }
        WorldCommand::Restock(pawn) => tick.pawn_mut(pawn)?.loadout.restock(content.weapons()),
        WorldCommand::RefuseShot { pawn, reason } => {
            tick.emit(pawn, WorldEvent::WeaponRefused { reason })
        }

        // Objects.
        WorldCommand::SpawnObject { id, spawn, view_delay } => {
            budgets::admit_object(tick)?;
            let id = tick.world.free_object_id(id);
            match objects::add(tick, id, &spawn, view_delay) {
                Ok(()) => tick.out.commands.queue.push(WorldCommand::SetUpObject(id)),
                Err(reason) => tick.refuse(reason),
            }
        }
        WorldCommand::SetUpObject(id) => holders::set_up(tick, id),
        WorldCommand::MoveObject { object, at, yaw, flight } => {
            objects::move_to(tick, object, at, yaw, flight)?
        }
        WorldCommand::SetInside { object, pawn, inside } => {
            objects::set_inside(tick, object, pawn, inside)?
        }
        WorldCommand::SwitchOff { object, back_in } => {
            objects::switch(tick, object, false, back_in)?
        }

        // Attacks.
        WorldCommand::Launch { attacker, projectile, up, view_delay } => {
            objects::launch(tick, attacker, &projectile, up, view_delay);
        }
        WorldCommand::Fire { attacker, weapon, from, direction, key, view_delay } => {
            let spread = content.weapons().get(weapon)?.spread;
            let direction =
                direction.try_normalize().filter(|_| sinew_core::math::in_world(from))?;
            tick.rewound(attacker.source, view_delay, |context, out| {
                Attack::new(context, &attacker, from)
                    .fire(weapon, direction, spread, key, None, out);
            });
        }
        WorldCommand::Explode { attacker, weapon, at, key, view_delay } => {
            content.weapons().get(weapon).filter(|_| sinew_core::math::in_world(at))?;
            tick.rewound(attacker.source, view_delay, |context, out| {
                Attack::new(context, &attacker, at).explode(weapon, at, key, out);
            });
        }
        WorldCommand::Hit { .. } | WorldCommand::Spent => {}
    }

    Some(())
}

/// Whether a client carries out a command. It cannot know what the server will make of the others.
fn is_predicted(command: &HostCommand) -> bool {
    match command {
        HostCommand::Despawn { pawn } => matches!(Holder::of(*pawn), Holder::Object(_)),
        HostCommand::Spawn { .. }
        | HostCommand::ReservePawnIds { .. }
        | HostCommand::Possess { .. }
        | HostCommand::AssignPlayer { .. }
        | HostCommand::FillSeats { .. }
        | HostCommand::AddPart { .. }
        | HostCommand::RemovePart { .. }
        | HostCommand::ChangeLevel { .. }
        | HostCommand::BalanceTeams { .. }
        | HostCommand::ResetWorld { .. }
        | HostCommand::EndMatch { .. }
        | HostCommand::RestartMatch { .. }
        | HostCommand::RequestSave { .. }
        | HostCommand::CompensateLag { .. } => false,
        _ => true,
    }
}

/// A command's key derives from what it says, since its place in the queue is not the same on a client.
fn key_of(tick: &TickRunner<'_>, command: &HostCommand) -> Key {
    tick.key(salts::WORLD_COMMANDS, StateHash::of(command).0)
}
