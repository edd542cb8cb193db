//! Carries out the game's own writes, at the start of a tick.

use sinew_ability::{EffectSpec, GameplayEvent, Removal};
use sinew_core::{CellId, Key, PawnId, Tag, Time, Vec3, math};
use sinew_input::Aim;
use sinew_movement::{Features, MoveMode};

use super::seats;
use crate::Order;
use crate::commands::respawning::Respawn;
use crate::commands::{
    equipment, holders, interaction, items, levels, matches, objects, players, spawning, teams,
};
use crate::pawn::MAX_CONFIGS;
use crate::replication::lag_history::LagHistory;
use crate::tick::runner::TickRunner;
use crate::world::controller::ControllerId;
use crate::world::event::WorldEvent;
use crate::world::host_command::HostCommand;
use crate::{Holder, HolderId, Pawn, Spawn, salts};

/// Applies the commands in order, and reports each that could not be carried out.
pub(crate) fn apply_all(tick: &mut TickRunner<'_>, commands: &[HostCommand]) {
    let key = tick.world.seed.at(salts::HOST_COMMANDS, tick.world.tick);
    let mut new_pawns: Vec<(PawnId, &Spawn, Key)> = Vec::new();
    let mut holders_have_started = false;

    for (command, index) in commands.iter().zip(0..) {
        let key = key.child(index.into());
        let applied = match command {
            // Pawns that are spawned one after another are set up together, so that their first steps find each other.
            HostCommand::Spawn { pawn, spawn } => {
                spawning::add(tick, *pawn, spawn, key).map(|()| new_pawns.push((*pawn, spawn, key)))
            }
            HostCommand::ReservePawnIds { .. } => apply(tick, command, key),
            _ => {
                set_up(tick, &mut new_pawns);
                // The command may be for a holder that starts on this tick.
                if !std::mem::replace(&mut holders_have_started, true) {
                    holders::start_new(tick);
                }
                apply(tick, command, key)
            }
        };

        if applied.is_none() {
            tick.emit(None, WorldEvent::HostCommandIgnored { index });
        }
    }

    set_up(tick, &mut new_pawns);
}

fn set_up(tick: &mut TickRunner<'_>, new_pawns: &mut Vec<(PawnId, &Spawn, Key)>) {
    for (pawn, spawn, key) in new_pawns.drain(..) {
        spawning::set_up(tick, pawn, spawn.cell, key);
    }
}

/// Returns `None` if the command names something that is not there, or holds a number that cannot be used.
pub(super) fn apply(tick: &mut TickRunner<'_>, command: &HostCommand, key: Key) -> Option<()> {
    let content = tick.content;
    match *command {
        // Pawns and their players.
        HostCommand::Spawn { pawn, ref spawn } => {
            spawning::add(tick, pawn, spawn, key)?;
            spawning::set_up(tick, pawn, spawn.cell, key)?;
        }
        HostCommand::ReservePawnIds { count } => spawning::reserve_ids(tick, count)?,
        HostCommand::Despawn { pawn: id } => match Holder::of(id) {
            Holder::Pawn(_) => spawning::despawn(tick, id, key)?,
            Holder::Object(_) => objects::despawn(tick, id, key)?,
            Holder::Player(_) => players::remove(tick, id)?,
            Holder::Match | Holder::Team(_) => return None,
        },
        HostCommand::Respawn { pawn } => Respawn::default().apply(tick, pawn)?,
        HostCommand::RespawnAt { pawn, at, yaw } => {
            Respawn { at, yaw, ..Respawn::near_home() }.apply(tick, pawn)?
        }
        HostCommand::SetHome { pawn, at } => {
            tick.pawn_mut(pawn).filter(|_| math::in_world(at))?.home = at
        }
        HostCommand::ChoosePawnType { pawn, pawn_type } => {
            content.pawns.get(pawn_type)?;
            tick.pawn_mut(pawn)?.next_type = Some(pawn_type);
        }
        HostCommand::Possess { pawn, controller } => possess(tick, pawn, controller)?,
        HostCommand::AssignPlayer { pawn, to } => {
            require(tick.world.pawn(pawn)?.controller.is_none())?;
            players::assign(tick, pawn, to.map(|player| Holder::Player(player).id()))?;
        }
        HostCommand::Mount { pawn, cell } => {
            if let Some(cell) = cell {
                content.cells.get(cell)?;
            }
            let index = tick.world.index_of(pawn)?;
            spawning::mount(tick, index, cell, key);
        }
        HostCommand::SetMode { pawn, mode } => {
            let index = tick.world.index_of(pawn)?;
            tick.world.pawns[index].set_mode(mode, tick.out);
        }
        HostCommand::GiveWeapon { pawn, weapon } => {
            content.weapons().get(weapon)?;
            tick.pawn_mut(pawn)?.take_weapon(content, weapon);
        }

        // Bots.
        HostCommand::GoTo { pawn, to } => {
            content.pawns[tick.world.pawn(pawn)?.pawn_type].brain.as_ref()?;
            super::bots::give_order(tick, pawn, Order::GoTo(to), true)?;
        }
        HostCommand::FillSeats { seats, ref types } => seats::fill(tick, seats, types, key)?,

        // Input.
        HostCommand::ForgetPresses { pawn } => tick.pawn_mut(pawn)?.forget_presses(),
        HostCommand::Face { pawn, facing } => tick.pawn_mut(pawn)?.facing = facing,
        HostCommand::AddInputConfig { pawn, config, handle } => {
            let configs = &mut tick.pawn_mut(pawn)?.configs;
            require(configs.iter().len() < MAX_CONFIGS)?;
            configs.add_as(config, handle);
        }
        HostCommand::RemoveInputConfig { pawn, handle } => {
            tick.pawn_mut(pawn)?.configs.remove(handle);
        }

        // Effects, abilities, attributes and tags.
        HostCommand::ApplyEffect { pawn, effect, source, level, ref set, handle } => {
            content.abilities.effects().get(effect)?;

            let mut spec =
                EffectSpec::new(effect, handle.unwrap_or(key)).at_level(level.unwrap_or(1.0));
            if let Some(source) = source.and_then(|source| tick.world.actor(source)) {
                spec = spec.from_source(&content.abilities, source);
            }
            spec.source = source;
            for (&tag, &value) in set {
                spec = spec.with(tag, value);
            }

            tick.change_actor(pawn, key, |actor| actor.apply(spec))?;
        }
        HostCommand::RemoveEffect { pawn, handle, stacks } => {
            tick.change_actor(pawn, key, |actor| actor.remove(Removal::Handle(handle), stacks))?;
        }
        HostCommand::RemoveEffects { pawn, tag } => {
            tick.change_actor(pawn, key, |actor| actor.remove(Removal::Tag(tag), None))?;
        }
        HostCommand::Grant { pawn, ability, level, handle } => {
            let level = level.unwrap_or(1.0);
            tick.change_actor(pawn, key, |actor| actor.grant(ability, level, handle))?;
        }
        HostCommand::GrantSet { pawn, set, handle } => {
            tick.change_actor(pawn, key, |actor| actor.grant_set(set, handle))?;
        }
        HostCommand::Revoke { pawn, handle } => {
            tick.change_actor(pawn, key, |actor| actor.revoke(handle))?;
        }
        HostCommand::Activate { pawn, ability, ref source_tags } => {
            tick.change_actor(pawn, key, |actor| actor.activate(ability, source_tags))?;
        }
        HostCommand::Cancel { pawn, ability } => {
            tick.change_actor(pawn, key, |actor| actor.cancel(ability))?;
        }
        HostCommand::SendEvent { pawn, event, source, magnitude } => {
            let event = GameplayEvent::new(event, source, magnitude);
            tick.change_actor(pawn, key, |actor| actor.send(event))?;
        }
        HostCommand::SetAttribute { pawn, attribute, value } => {
            require(value.is_finite())?;
            let has = |id: &HolderId| {
                tick.world
                    .actor(*id)
                    .is_some_and(|actor| actor.attributes().any(|(own, _)| own == attribute))
            };
            let holder = [Some(pawn), tick.world.pawn(pawn).and_then(Pawn::player)]
                .into_iter()
                .flatten()
                .find(has)?;
            tick.change_actor(holder, key, |actor| actor.set_base(attribute, value))?;
        }
        HostCommand::AddTag { pawn, tag } => {
            tick.change_actor(pawn, key, |actor| actor.add_tag(tag))?;
        }
        HostCommand::RemoveTag { pawn, tag } => {
            tick.change_actor(pawn, key, |actor| actor.remove_tag(tag))?;
        }

        // Movement.
        HostCommand::Teleport { pawn: id, to, yaw } => match Holder::of(id) {
            Holder::Pawn(_) => teleport_pawn(tick, id, to, yaw)?,
            _ => objects::teleport(tick, id, to, yaw)?,
        },
        HostCommand::TeleportNear { pawn, to, yaw } => {
            let place = spawning::free_place(tick, pawn, to)?;
            teleport_pawn(tick, pawn, place, yaw)?;
        }
        HostCommand::SetMovement { pawn, custom } => set_movement(tick, pawn, custom)?,
        HostCommand::Place { pawn, at } => {
            require(math::in_world(at))?;
            tick.pawn_mut(pawn)?.mover.position = at;
        }
        HostCommand::Impulse { pawn, velocity } => {
            require(velocity.is_finite())?;
            tick.pawn_mut(pawn)?.mover.impulse(velocity);
        }
        HostCommand::SetGravity { pawn, down } => {
            let gravity = match down {
                Some(down) => Some(down.try_normalize()?),
                None => None,
            };
            tick.pawn_mut(pawn)?.mover.gravity = gravity;
        }

        // Objects.
        HostCommand::SpawnObject { object, ref spawn } => {
            objects::add(tick, object, spawn, Time::ZERO).ok()?;
            holders::set_up(tick, object);
        }
        HostCommand::SetProp { prop, on } => switch(tick, Holder::prop(prop).id(), on)?,
        HostCommand::SetObject { object, on } => {
            objects::lift_collider(tick, object);
            switch(tick, object, on)?
        }
        HostCommand::MoveObject { object, to, rotation, at_once } => {
            objects::drive(tick, object, to, rotation.unwrap_or_default(), at_once)?
        }
        HostCommand::RunProp { prop, running } => {
            objects::run(tick, Holder::prop(prop).id(), running)?
        }
        HostCommand::RunObject { object, running } => objects::run(tick, object, running)?,
        HostCommand::Attach { object, pawn, offset } => {
            objects::attach(tick, object, pawn, offset)?
        }

        // Items.
        HostCommand::GiveItem { pawn, item, count, seed } => {
            items::give(tick, pawn, item, count.unwrap_or(1), seed.unwrap_or(key))?
        }
        HostCommand::SpawnItem { item, count, at, seed } => {
            items::spawn(tick, item, count.unwrap_or(1), at, seed.unwrap_or(key))?
        }
        HostCommand::TakeItem { pawn, item, count } => {
            items::take(tick, pawn, item, count.unwrap_or(1))?
        }
        HostCommand::MoveItem { pawn, to, item, count, stack } => {
            let stack = items::find_stack(tick, pawn, item, stack)?;
            items::hand_over(tick, pawn, to, stack, count)?;
        }
        HostCommand::DropItem { pawn, item, count, stack } => {
            let stack = items::find_stack(tick, pawn, item, stack)?;
            items::drop_stack(tick, pawn, stack, count)?;
        }
        HostCommand::UseItem { pawn, item, stack } => {
            let stack = items::find_stack(tick, pawn, item, stack)?;
            items::use_one(tick, pawn, &stack, key)?;
        }
        HostCommand::CollectItems { pawn, object } => items::collect(tick, pawn, object, key)?,
        HostCommand::Equip { pawn, item, stack } => equipment::equip(tick, pawn, item, stack)?,
        HostCommand::Unequip { pawn, item, stack } => equipment::unequip(tick, pawn, item, stack)?,
        HostCommand::Interact { pawn, object } => interaction::apply(tick, pawn, object, key)?,

        // The match.
        HostCommand::SetTeam { pawn, team } => teams::set(tick, pawn, team)?,
        HostCommand::BalanceTeams {} => teams::balance(tick),
        HostCommand::ResetWorld {} => matches::reset_world(tick, key),
        HostCommand::EndMatch { winner } => matches::end(tick, winner)?,
        HostCommand::RestartMatch { level } => matches::restart(tick, level, key)?,
        HostCommand::RequestSave { slot } => tick.emit(None, WorldEvent::SaveRequested { slot }),

        // The world.
        HostCommand::SetState { holder, ref state } => holders::set_state(tick, holder, state)?,
        HostCommand::AddPart { level } => levels::add_part(tick, level)?,
        HostCommand::RemovePart { level } => levels::remove_part(tick, level, key)?,
        HostCommand::ChangeLevel { level } => levels::change(tick, level, key)?,
        HostCommand::SetFlag { cell, flag, value } => {
            content.cells.get(cell)?;
            write_flag(tick, cell, flag, value);
        }
        HostCommand::SetUnixTime(time) => tick.world.unix_time = time,
        HostCommand::CompensateLag { limit } => tick.world.lag_history = LagHistory::up_to(limit),
    }
    Some(())
}

/// With `?`, ignores the command unless `condition` holds.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn possess(tick: &mut TickRunner<'_>, id: PawnId, controller: Option<ControllerId>) -> Option<()> {
    let index = tick.world.index_of(id)?;
    players::assign(tick, id, controller.map(|controller| Holder::Player(controller).id()))?;

    let pawn = &mut tick.world.pawns[index];
    pawn.controller = controller;
    pawn.turned_at = tick.world.tick;
    pawn.forget_presses();
    Some(())
}

/// Turns an object on or off. A pickup that is turned off again still comes back when it was going to.
fn switch(tick: &mut TickRunner<'_>, id: HolderId, on: bool) -> Option<()> {
    let back_in = tick.world.object(id)?.back_in.filter(|_| !on);
    objects::switch(tick, id, on, back_in)
}

/// Sets a narrative flag, or with no value clears it.
fn write_flag(tick: &mut TickRunner<'_>, cell: CellId, tag: Tag, value: Option<i32>) {
    if tick.world.flags.write(cell, tag, value, tick.world.unix_time) {
        tick.emit(None, WorldEvent::FlagChanged { cell, tag, value });
    }
}

pub(super) fn teleport_pawn(
    tick: &mut TickRunner<'_>,
    id: PawnId,
    to: Vec3,
    yaw: Option<f32>,
) -> Option<()> {
    require(math::in_world(to))?;
    let index = tick.world.index_of(id)?;
    let (pawn, context, out) = tick.borrow_pawn(index);

    let old_mode = pawn.mover.mode;
    pawn.mover.teleport(to);
    pawn.teleport_age = pawn.age;
    pawn.report_mode_change(context.content, old_mode, out);

    if let Some(yaw) = yaw {
        pawn.turn(Aim::new(yaw, 0.0), context.view.tick);
    }
    out.emit(id, WorldEvent::Teleported);
    tick.show_pawn(id);
    Some(())
}

/// Only the modes below a pawn's `first_mode` are the game's to set.
fn set_movement(tick: &mut TickRunner<'_>, id: PawnId, custom: Option<u8>) -> Option<()> {
    let index = tick.world.index_of(id)?;
    let (pawn, context, out) = tick.borrow_pawn(index);
    let first_mode =
        context.content.pawns[pawn.pawn_type].first_mode.unwrap_or(Features::FIRST_MODE);
    require(custom.is_none_or(|mode| mode < first_mode))?;

    let old_mode = pawn.mover.mode;
    pawn.mover.mode = custom.map_or(MoveMode::Falling, MoveMode::Custom);
    pawn.report_mode_change(context.content, old_mode, out);
    Some(())
}
