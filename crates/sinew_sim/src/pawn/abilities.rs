//! Changing a pawn's actor, and carrying out what its ability steps ask of the pawn.

use sinew_ability::ActorMut;
use sinew_core::Key;
use sinew_core::Time;
use sinew_input::Aim;
use sinew_input::{InputBuffer, InputConfigs, MotionHistory};

use crate::commands::queue::WorldCommand;
use crate::pawn::Pawn;
use crate::pawn::previous_actions::PreviousActions;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::tick::step_host::{HolderBody, HolderParts};
use crate::{HostCommand, WorldEvent, salts};

/// The input state of a pawn whose actor is being changed.
pub(crate) struct InputState<'a> {
    pub configs: &'a InputConfigs,
    pub previous: &'a PreviousActions,
    pub motions: &'a mut MotionHistory,
    pub buffer: &'a mut InputBuffer,
}

impl Pawn {
    /// Recomputes attributes that depend on a live source attribute.
    pub(crate) fn recompute_attributes(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
    ) {
        if !self.actor.is_idle() {
            self.change_actor(context, key, out, |_, _| {});
        }
    }

    /// Changes the actor, and then carries out what its steps asked of the pawn.
    pub(crate) fn change_actor(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut ActorMut<'_>, InputState<'_>),
    ) {
        let first_command = out.commands.queue.len();
        self.change_actor_once(context, key, out, change);

        if out.commands.queue.len() > first_command {
            self.carry_out_own_commands(context, key, first_command, out);
        }
    }

    /// Takes the commands that the pawn has given itself out of the queue, from `first` on, and carries them out.
    /// They write only this pawn, so they need not wait for the others.
    pub(crate) fn carry_out_own_commands(
        &mut self,
        context: TickContext<'_>,
        mut key: Key,
        first: usize,
        out: &mut StepOutput,
    ) {
        let id = self.id();
        let mut new_mode = None;

        // A cell's passive ability may mount another cell, so mounts are limited like any chain.
        for mounts in 0.. {
            let mut new_cell = None;
            let mut index = first;
            while let Some(command) = out.commands.queue.get(index) {
                match *command {
                    WorldCommand::Host(HostCommand::Mount { pawn, cell }) if pawn == id => {
                        new_cell = Some(cell)
                    }
                    WorldCommand::Host(HostCommand::SetMode { pawn, mode }) if pawn == id => {
                        new_mode = Some(mode)
                    }
                    WorldCommand::Turn { holder, aim } if holder == id => {
                        self.turn_itself(context, aim)
                    }
                    WorldCommand::RefuseShot { pawn, reason } if pawn == id => {
                        out.emit(id, WorldEvent::WeaponRefused { reason });
                    }
                    _ => {
                        index += 1;
                        continue;
                    }
                }
                out.commands.queue.remove(index);
            }

            let may_mount = mounts < context.content.abilities.capacities().chain_depth;
            let Some(cell) = new_cell.filter(|_| may_mount) else { break };
            key = key.child(salts::CELL_MOUNT);
            self.mount(
                context,
                key,
                cell.filter(|&cell| context.content.cells.get(cell).is_some()),
                out,
            );
        }

        if let Some(mode) = new_mode {
            self.set_mode(mode, out);
        }
    }

    /// Turns the pawn as one of its own steps asks. A player who is behind keeps their command's aim if that is near,
    /// since their machine has worked out the same turn. They also keep it until they have seen a teleport, which may be
    /// the target's.
    fn turn_itself(&mut self, context: TickContext<'_>, aim: Aim) {
        /// The cosine of 3°.
        const NEAR: f32 = 0.998_63;

        let is_near = self.aim.direction().dot(aim.direction()) > NEAR;
        let keeps_own =
            context.view_delay > Time::ZERO && (is_near || context.view.has_unseen_teleport());
        self.turn(if keeps_own { self.aim } else { aim }, context.view.tick);
    }

    /// Changes the actor, and leaves its steps' commands in the queue.
    pub(super) fn change_actor_once(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut ActorMut<'_>, InputState<'_>),
    ) {
        let allegiance = self.allegiance();
        let body = HolderBody::Pawn {
            aim: self.aim,
            def: self.movement(context.content),
            mover: &mut self.mover,
            loadout: &mut self.loadout,
            squad_orders: &mut self.squad_orders,
            inventory: &mut self.inventory,
        };
        let input = InputState {
            configs: &self.configs,
            previous: &self.previous,
            motions: &mut self.motions,
            buffer: &mut self.buffer,
        };

        let parts = HolderParts { allegiance, body, states: &mut self.states, dt: self.dt };
        parts.change_actor(&mut self.actor, context, key, out, |actor| change(actor, input));
    }
}
