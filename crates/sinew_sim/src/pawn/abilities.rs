//! Changing a pawn's actor, and carrying out what its ability steps ask of the pawn.

use sinew_ability::{AbilityContext, ActorMut};
use sinew_core::Key;
use sinew_input::{InputBuffer, InputConfigs, MotionHistory};

use crate::pawn::Pawn;
use crate::pawn::ability_host::PawnHost;
use crate::pawn::previous_actions::PreviousActions;
use crate::salts;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::world::event::{Event, EventKind};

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
        mut key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut ActorMut<'_>, InputState<'_>),
    ) {
        self.change_actor_once(context, key, out, change);
        // A cell's passive ability may mount another cell, so mounts are limited like any chain.
        for _ in 0..context.content.abilities.capacities().chain_depth {
            let Some(cell) = out.requests.cell.take() else { break };
            key = key.child(salts::CELL_MOUNT);
            self.mount(context, key, Some(cell), out);
        }

        out.requests.cell = None;
        if let Some(mode) = out.requests.mode.take() {
            self.set_mode(Some(mode), out);
        }
    }

    /// Changes the actor, and leaves any request for a cell or a mode waiting in `out`.
    pub(super) fn change_actor_once(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut ActorMut<'_>, InputState<'_>),
    ) {
        let id = self.id();
        let def = self.movement(context.content);
        let mut host = PawnHost {
            id,
            team: self.team,
            aim: self.aim,
            mover: &mut self.mover,
            loadout: &mut self.loadout,
            squad_orders: &mut self.squad_orders,
            def,
            context,
            requests: &mut out.requests,
            found_targets: &mut out.found_targets,
            target_traces: &mut out.target_traces,
        };

        let input = InputState {
            configs: &self.configs,
            previous: &self.previous,
            motions: &mut self.motions,
            buffer: &mut self.buffer,
        };

        let rules = &context.content.abilities;
        let ability_context = AbilityContext::new(rules, &mut host, &mut out.outbox, key, self.dt);
        self.actor.act(ability_context, |actor| change(actor, input));

        for (pawn, event) in out.outbox.events.drain(..) {
            out.events.push(Event { pawn: Some(pawn), kind: EventKind::Ability(event) });
        }
        if let Some(event) = out.requests.event.take() {
            out.emit(id, event);
        }
        if let Some(aim) = out.requests.aim.take() {
            self.aim = aim;
            self.turned_at = context.view.tick;
        }
    }
}
