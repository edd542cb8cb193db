//! The order of a tick.

use sinew_ability::{Actor, Intent};
use sinew_core::{CellId, PawnId, Tag, Time};
use sinew_input::Command;

use crate::pawn_host::Turn;
use crate::read_ahead::reading_ahead;
use crate::{
    Content, Event, HostCommand, Inputs, Pawn, Role, StepOutput, Surroundings, World, WorldEvent,
};

/// One pawn's step as the world ran it, for a check that the pawn alone does the same.
#[non_exhaustive]
pub struct PawnStep<'a> {
    /// The pawn, after host commands.
    pub before: &'a Pawn,
    /// Its command.
    pub command: Option<&'a Command>,
    /// What it could see.
    pub surroundings: &'a Surroundings,
    /// The pawn, before anything that others did to it.
    pub after: &'a Pawn,
    /// What it reported.
    pub events: &'a [Event],
    /// What it did to others.
    pub intents: &'a [Intent],
}

pub(crate) type Probe<'p> = Option<&'p mut dyn FnMut(PawnStep<'_>)>;

/// One tick in progress. Nothing in `around` or `out` carries over from the last.
pub(crate) struct Ticking<'a> {
    pub content: &'a Content,
    pub world: &'a mut World,
    pub around: &'a mut Surroundings,
    pub out: &'a mut StepOutput,
    pub role: Role,
    pub crew: Option<&'a mut crate::crew::Crew>,
}

impl Ticking<'_> {
    pub(crate) fn run(mut self, inputs: &Inputs, probe: Probe<'_>) {
        self.out.events.clear();
        self.out.sightings.clear();
        std::mem::swap(&mut self.around.past, &mut self.world.past);
        self.obey_host(&inputs.host);
        self.around.look_at(self.content, self.world);
        self.step_pawns(inputs, probe);
        self.settle();
        std::mem::swap(&mut self.around.past, &mut self.world.past);
        self.world.past.remember(&self.around.pawns, self.content.tick_rate());
    }

    /// All that follows the pawns' own steps.
    pub(crate) fn settle(&mut self) {
        self.resolve_intents();
        self.resolve_strikes();
        self.do_deeds();
        self.spring_triggers();
        self.respawn();
        self.resolve_intents();
        self.follow_sources();
        self.do_deeds();
        self.write_requested_flags();
        for pawn in self.world.pawns.iter_mut() {
            pawn.finish_tick(self.content);
        }

        for (prop, &clock) in self.world.props.iter_mut().zip(&self.around.clocks) {
            prop.clock = clock;
        }

        self.world.tick = self.world.tick.next();
    }

    fn obey_host(&mut self, commands: &[HostCommand]) {
        if !commands.is_empty() {
            self.around.look_at(self.content, self.world);
        }

        let key = self.world.seed.at(PawnId(u32::MAX), self.world.tick);
        for (command, index) in commands.iter().zip(0..) {
            if self.obey(command, key.child(index.into())).is_none() {
                self.out.events.push(Event::world(None, WorldEvent::HostCommandIgnored { index }));
            }
        }
    }

    fn step_pawns(&mut self, inputs: &Inputs, mut probe: Probe<'_>) {
        // Threads share one view, and each player who is behind has their own.
        let shared = probe.is_none() && self.around.past.limit == Time::ZERO;
        if let Some(crew) = self.crew.as_mut().filter(|_| shared) {
            return crew.step(&mut self.world.pawns, self.content, inputs, self.around, self.out);
        }

        for pawn in reading_ahead(&mut self.world.pawns) {
            let command = pawn.controller.and_then(|controller| inputs.command(controller));
            let delay = command.map_or(Time::ZERO, |command| command.view_delay);
            self.around.rewind_for(self.content, pawn.id(), delay);

            let before = probe
                .is_some()
                .then(|| (pawn.clone(), self.out.events.len(), self.out.intents().len()));

            pawn.step(self.content, command, self.around, Role::Authority, self.out);
            if let Some((probe, (before, events, intents))) = probe.as_mut().zip(before) {
                let events = &self.out.events[events..];
                let intents = &self.out.intents()[intents..];
                probe(PawnStep {
                    before: &before,
                    command,
                    surroundings: self.around,
                    after: pawn,
                    events,
                    intents,
                });
            }
        }

        self.around.rewind = None;
    }

    /// Delivers what pawns did to each other, in pawn order, and then what that caused.
    fn resolve_intents(&mut self) {
        let turn = Turn::new(self.content, self.around, self.role);
        let world = &mut *self.world;
        let out = &mut *self.out;
        let mut outbox = std::mem::take(&mut out.outbox);

        outbox.deliver(|intent, outbox| {
            if let Some(index) = world.index_of(intent.target()) {
                std::mem::swap(&mut out.outbox, outbox);
                world.pawns[index].act(turn, intent.key(), out, |acting, _| acting.receive(intent));
                std::mem::swap(&mut out.outbox, outbox);
            }
        });
        out.outbox = outbox;
    }

    fn follow_sources(&mut self) {
        if !self.content.abilities.has_live_sources() {
            return;
        }

        let turn = Turn::new(self.content, self.around, self.role);
        for index in 0..self.world.pawns.len() {
            Actor::follow_sources(
                &mut self.world.pawns,
                index,
                |pawn| &mut pawn.actor,
                &self.content.abilities,
            );

            let pawn = &mut self.world.pawns[index];
            pawn.catch_up(
                turn,
                self.around.seed.at(pawn.id(), self.around.tick).child(4 << 40),
                self.out,
            );
        }

        self.resolve_intents();
    }

    fn write_requested_flags(&mut self) {
        for index in 0..self.out.requests.flags.len() {
            let (cell, tag, value) = self.out.requests.flags[index];
            self.write_flag(cell, tag, value);
        }
        self.out.requests.flags.clear();
    }

    pub(crate) fn write_flag(&mut self, cell: CellId, tag: Tag, value: Option<i32>) {
        if self.world.flags.write(cell, tag, value, self.world.unix_time) {
            self.out.events.push(Event::world(None, WorldEvent::FlagChanged { cell, tag, value }));
        }
    }
}
