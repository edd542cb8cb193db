//! Carries out the game's own writes, at the start of a tick.

use sinew_ability::{EffectSpec, GameplayEvent, Removal};
use sinew_core::{Key, PawnId, Vec3, math};
use sinew_input::Aim;
use sinew_movement::{Features, MoveMode};

use crate::pawn::MAX_CONFIGS;
use crate::replication::lag_history::LagHistory;
use crate::salts;
use crate::tick::runner::TickRunner;
use crate::world::controller::ControllerId;
use crate::world::event::WorldEvent;
use crate::world::host_command::HostCommand;

use crate::systems::{spawning, world_commands};

/// Applies the commands in order, and reports each that could not be carried out.
pub(crate) fn apply_all(tick: &mut TickRunner<'_>, commands: &[HostCommand]) {
    if commands.is_empty() {
        return;
    }

    // A command can start an ability, whose steps read the view.
    tick.view.update(tick.content, tick.world);

    let key = tick.world.seed.at(salts::HOST_COMMANDS, tick.world.tick);
    for (command, index) in commands.iter().zip(0..) {
        if apply_host_command(tick, command, key.child(index.into())).is_none() {
            tick.emit(None, WorldEvent::HostCommandIgnored { index });
        }
    }
}

/// Returns `None` if the command names something that is not there, or holds a number that cannot be used.
fn apply_host_command(tick: &mut TickRunner<'_>, command: &HostCommand, key: Key) -> Option<()> {
    let content = tick.content;
    match *command {
        // Pawns and their players.
        HostCommand::Spawn { pawn, ref spawn } => spawning::spawn(tick, pawn, spawn, key)?,
        HostCommand::Despawn { pawn } => spawning::despawn(tick, pawn, key)?,
        HostCommand::Possess { pawn, controller } => possess(tick, pawn, controller)?,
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
            if let Some(source) = source.and_then(|source| tick.world.pawn(source)) {
                spec = spec.from_source(&content.abilities, &source.actor);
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
            tick.world.pawn(pawn)?.actor.value(attribute)?;
            tick.change_actor(pawn, key, |actor| actor.set_base(attribute, value))?;
        }
        HostCommand::AddTag { pawn, tag } => {
            tick.change_actor(pawn, key, |actor| actor.add_tag(tag))?;
        }
        HostCommand::RemoveTag { pawn, tag } => {
            tick.change_actor(pawn, key, |actor| actor.remove_tag(tag))?;
        }

        // Movement.
        HostCommand::Teleport { pawn, to, yaw } => teleport(tick, pawn, to, yaw)?,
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

        // The world.
        HostCommand::SetProp { prop, on } => world_commands::set_prop(tick, prop, on)?,
        HostCommand::RunProp { prop, running } => {
            require(content.props().get(prop)?.route.is_some())?;
            let state = tick.world.props.iter_mut().find(|state| state.prop == prop)?;
            state.running = running;
        }
        HostCommand::SetFlag { cell, flag, value } => {
            content.cells.get(cell)?;
            world_commands::write_flag(tick, cell, flag, value);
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
    tick.world.release(controller);

    let pawn = &mut tick.world.pawns[index];
    pawn.controller = controller;
    pawn.turned_at = tick.world.tick;
    pawn.forget_presses();
    Some(())
}

fn teleport(tick: &mut TickRunner<'_>, id: PawnId, to: Vec3, yaw: Option<f32>) -> Option<()> {
    require(math::in_world(to))?;
    let index = tick.world.index_of(id)?;
    let (pawn, context, out) = tick.borrow_pawn(index);

    let old_mode = pawn.mover.mode;
    pawn.mover.teleport(to);
    pawn.report_mode_change(context.content, old_mode, out);

    if let Some(yaw) = yaw {
        pawn.aim = Aim::new(yaw, 0.0);
        pawn.turned_at = context.view.tick;
    }
    out.emit(id, WorldEvent::Teleported);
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
