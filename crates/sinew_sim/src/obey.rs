//! Carrying out host commands.

use sinew_ability::{EffectSpec, GameplayEvent, Removal};
use sinew_core::{CellId, Key, PawnId, Time, math};
use sinew_input::Aim;
use sinew_movement::{Features, MoveMode, Mover};

use crate::past::Past;
use crate::pawn::MAX_CONFIGS;
use crate::pawn_host::Turn;
use crate::tick::Ticking;
use crate::{Event, HostCommand, Pawn, Spawn, StepOutput, WorldEvent};

/// The most pawns in a world.
const MAX_PAWNS: usize = 1 << 20;

impl Ticking<'_> {
    pub(crate) fn pawn(&mut self, id: PawnId) -> Option<&mut Pawn> {
        self.world.index_of(id).map(|index| &mut self.world.pawns[index])
    }

    fn with<T>(
        &mut self,
        id: PawnId,
        change: impl FnOnce(&mut Pawn, Turn<'_>, &mut StepOutput) -> T,
    ) -> Option<T> {
        let index = self.world.index_of(id)?;
        Some(change(
            &mut self.world.pawns[index],
            Turn::new(self.content, self.around, self.role),
            self.out,
        ))
    }

    fn act<T>(
        &mut self,
        id: PawnId,
        key: Key,
        change: impl FnOnce(&mut sinew_ability::Acting<'_>) -> T,
    ) -> Option<()> {
        self.with(id, |pawn, turn, out| pawn.act(turn, key, out, |acting, _| drop(change(acting))))
    }

    /// `None` if the command names something that is not there, or holds a number that cannot be used.
    pub(crate) fn obey(&mut self, command: &HostCommand, key: Key) -> Option<()> {
        let content = self.content;
        let tick = self.world.tick;
        let is_cell = |cell: Option<CellId>| {
            cell.is_none_or(|cell| content.cells.get(cell).is_some()).then_some(())
        };

        match *command {
            HostCommand::Spawn { pawn, ref spawn } => {
                is_cell(spawn.cell).and_then(|()| self.spawn(pawn, spawn, key))?
            }
            HostCommand::Despawn { pawn } => {
                self.retire(pawn, key)?;
                self.world.pawns.retain(|other| other.id() != pawn);
                self.out.events.push(Event::world(pawn, WorldEvent::Despawned));
            }
            HostCommand::Possess { pawn, controller } => {
                self.world.index_of(pawn)?;
                self.world.release(controller);

                let pawn = self.pawn(pawn)?;
                pawn.controller = controller;
                pawn.turned_at = tick;
                pawn.forget_presses();
            }
            HostCommand::ForgetPresses { pawn } => self.pawn(pawn)?.forget_presses(),
            HostCommand::CompensateLag { limit } => self.around.past = Past::up_to(limit),
            HostCommand::Teleport { pawn, to, yaw } => {
                self.move_by(pawn, |mover, _| math::in_world(to).then(|| mover.teleport(to)))?;
                let moved = self.pawn(pawn)?;
                if let Some(yaw) = yaw {
                    moved.aim = Aim::new(yaw, 0.0);
                    moved.turned_at = tick;
                }
                self.out.events.push(Event::world(pawn, WorldEvent::Teleported));
            }
            HostCommand::ApplyEffect { pawn, effect, source, level, ref set, handle } => {
                content.abilities.effects().get(effect)?;
                let mut spec =
                    EffectSpec::new(effect, handle.unwrap_or(key)).at_level(level.unwrap_or(1.0));
                if let Some(source) = source.and_then(|source| self.world.pawn(source)) {
                    spec = spec.from_source(&content.abilities, &source.actor);
                }

                spec.source = source;
                self.act(pawn, key, |acting| {
                    acting
                        .apply(set.iter().fold(spec, |spec, (tag, value)| spec.with(*tag, *value)))
                })?;
            }
            HostCommand::RemoveEffect { pawn, handle, stacks } => {
                self.act(pawn, key, |acting| acting.remove(Removal::Handle(handle), stacks))?
            }
            HostCommand::RemoveEffects { pawn, tag } => {
                self.act(pawn, key, |acting| acting.remove(Removal::Tag(tag), None))?
            }
            HostCommand::Grant { pawn, ability, level, handle } => {
                self.act(pawn, key, |acting| acting.grant(ability, level.unwrap_or(1.0), handle))?
            }
            HostCommand::GrantSet { pawn, set, handle } => {
                self.act(pawn, key, |acting| acting.grant_set(set, handle))?
            }
            HostCommand::Revoke { pawn, handle } => {
                self.act(pawn, key, |acting| acting.revoke(handle))?
            }
            HostCommand::Activate { pawn, ability, ref source_tags } => {
                self.act(pawn, key, |acting| acting.activate(ability, source_tags))?
            }
            HostCommand::Cancel { pawn, ability } => {
                self.act(pawn, key, |acting| acting.cancel(ability))?
            }
            HostCommand::SendEvent { pawn, event, source, magnitude } => {
                self.act(pawn, key, |acting| {
                    acting.send(GameplayEvent::new(event, source, magnitude))
                })?;
            }
            HostCommand::SetAttribute { pawn, attribute, value } => {
                self.pawn(pawn)?.actor.value(attribute).filter(|_| value.is_finite())?;
                self.act(pawn, key, |acting| acting.set_base(attribute, value))?;
            }
            HostCommand::AddTag { pawn, tag } => {
                self.act(pawn, key, |acting| acting.add_tag(tag))?
            }
            HostCommand::RemoveTag { pawn, tag } => {
                self.act(pawn, key, |acting| acting.remove_tag(tag))?
            }
            HostCommand::Mount { pawn, cell } => {
                is_cell(cell).and_then(|()| self.mount(pawn, cell, key))?
            }
            HostCommand::SetMode { pawn, mode } => {
                self.with(pawn, |pawn, _, out| pawn.set_mode(mode, out))?
            }
            HostCommand::Face { pawn, facing } => self.pawn(pawn)?.facing = facing,
            HostCommand::AddInputConfig { pawn, config, handle } => {
                self.pawn(pawn)
                    .filter(|pawn| pawn.configs.iter().len() < MAX_CONFIGS)?
                    .configs
                    .add_as(config, handle);
            }
            HostCommand::RemoveInputConfig { pawn, handle } => {
                self.pawn(pawn)?.configs.remove(handle);
            }
            HostCommand::SetProp { prop, on } => {
                let state = self.world.props.iter_mut().find(|state| state.prop == prop)?;
                state.back_in = state.back_in.filter(|_| !on);
                if std::mem::replace(&mut state.on, on) != on {
                    self.out.events.push(Event::world(None, WorldEvent::PropChanged { prop, on }));
                }
            }
            HostCommand::SetFlag { cell, flag, value } => {
                is_cell(Some(cell)).map(|()| self.write_flag(cell, flag, value))?
            }
            HostCommand::SetUnixTime(time) => self.world.unix_time = time,
            HostCommand::Impulse { pawn, velocity } => {
                self.pawn(pawn).filter(|_| velocity.is_finite())?.mover.impulse(velocity)
            }
            HostCommand::SetGravity { pawn, down } => {
                self.pawn(pawn)?.mover.gravity =
                    down.map_or(Some(None), |down| down.try_normalize().map(Some))?;
            }
            HostCommand::SetMovement { pawn, custom } => self.move_by(pawn, |mover, first| {
                custom
                    .is_none_or(|mode| mode < first)
                    .then(|| mover.mode = custom.map_or(MoveMode::Falling, MoveMode::Custom))
            })?,
            HostCommand::Place { pawn, at } => {
                self.pawn(pawn).filter(|_| math::in_world(at))?.mover.position = at
            }
            HostCommand::GiveWeapon { pawn, weapon } => {
                content.weapons().get(weapon)?;
                self.pawn(pawn)?.take_weapon(content, weapon);
            }
            HostCommand::RunProp { prop, running } => {
                content.scenery.props.get(prop)?.route.as_ref()?;
                self.world.props.iter_mut().find(|state| state.prop == prop)?.running = running;
            }
        }

        Some(())
    }

    /// Changes a mover, which is given its pawn's first feature mode, and tells of any change of mode.
    fn move_by(
        &mut self,
        id: PawnId,
        change: impl FnOnce(&mut Mover, u8) -> Option<()>,
    ) -> Option<()> {
        self.with(id, |pawn, turn, out| {
            let was = pawn.mover.mode;
            change(
                &mut pawn.mover,
                turn.content.pawns[pawn.pawn_type].first_mode.unwrap_or(Features::FIRST_MODE),
            )?;

            let changed =
                WorldEvent::MovementChanged { movement: pawn.movement_mode(turn.content) };
            out.events.extend((was != pawn.mover.mode).then(|| Event::world(id, changed)));
            Some(())
        })?
    }

    fn mount(&mut self, id: PawnId, cell: Option<CellId>, key: Key) -> Option<()> {
        self.with(id, |pawn, turn, out| pawn.mount(turn, key, cell, out))?;
        // Carries out what the cell's passive abilities asked for.
        self.act(id, key.child(u64::MAX), |_| {})
    }

    fn spawn(&mut self, id: PawnId, spawn: &Spawn, key: Key) -> Option<()> {
        let fresh =
            (self.world.next_pawn..u32::MAX).contains(&id.0) && self.world.pawns.len() < MAX_PAWNS;
        self.content.pawns.get(spawn.pawn_type).filter(|_| fresh && math::in_world(spawn.at))?;
        self.world.insert(Pawn::new(self.content, id, spawn, self.world.tick));
        self.out.events.push(Event::world(id, WorldEvent::Spawned { pawn_type: spawn.pawn_type }));
        self.equip(id, spawn, key)
    }

    /// Makes each pawn that has been dead for long enough anew, with its id, its side, its cell and its player.
    pub(crate) fn respawn(&mut self) {
        let content = self.content;
        let tick = self.world.tick;
        for at in 0..self.around.pawns.len() {
            if !self.around.pawns[at].dead {
                continue;
            }

            // A client's world has only its own pawn.
            let Some(at) = self.world.index_of(self.around.pawns[at].id) else { continue };
            let pawn = &self.world.pawns[at];

            if pawn.dead_for == Time::ZERO
                || content.pawns[pawn.pawn_type].respawn.is_none_or(|wait| pawn.dead_for < wait)
            {
                continue;
            }

            let id = pawn.id();
            let mut spawn = Spawn::new(pawn.pawn_type, pawn.home).in_team(pawn.team);
            spawn.yaw = pawn.aim.yaw();
            spawn.squad = pawn.squad;
            spawn.controller = pawn.controller;
            spawn.cell = pawn.actor.cell();

            let key = self.world.seed.at(id, tick).child(7 << 40);
            self.retire(id, key);
            self.world.pawns[at] = Pawn::new(content, id, &spawn, tick);
            self.out.events.push(Event::world(id, WorldEvent::Respawned));
            self.equip(id, &spawn, key.child(0));
        }
    }

    /// Ends all that a pawn is doing, so that nothing of it is left behind.
    fn retire(&mut self, id: PawnId, key: Key) -> Option<()> {
        self.with(id, |pawn, turn, _| {
            let features = pawn.features(turn.content);
            let def = pawn.movement(turn.content);
            features.end(&mut pawn.mover, def, &turn.around.scene(turn.content))
        })?;
        self.act(id, key, |acting| acting.retire())
    }

    /// Gives a new pawn the tags, cell and effects of its sort.
    fn equip(&mut self, id: PawnId, spawn: &Spawn, key: Key) -> Option<()> {
        let def = &self.content.pawns[spawn.pawn_type];
        self.act(id, key, |acting| def.tags.iter().for_each(|&tag| acting.add_tag(tag)))?;
        self.mount(id, spawn.cell.or(def.cell), key)?;

        let rules = &self.content.abilities;
        self.act(id, key.child(1 << 40), |acting| {
            for (&effect, index) in def.effects.iter().zip(2 << 40..) {
                let _ = acting.apply(
                    EffectSpec::new(effect, key.child(index)).from_source(rules, acting.actor()),
                );
            }
        })
    }
}
