//! The middle of a tick: each pawn's own step.

use sinew_ability::Intent;
use sinew_core::Time;
use sinew_input::Command;

use crate::pawn::Pawn;
use crate::tick::context::Role;
use crate::tick::read_ahead::reading_ahead;
use crate::tick::runner::TickRunner;
use crate::tick::workers::Workers;
use crate::world::event::Event;
use crate::world::inputs::Inputs;
use crate::world::view::WorldView;

/// One pawn's step as the world ran it, for a check that the pawn alone does the same.
#[non_exhaustive]
pub struct PawnStep<'a> {
    /// The pawn, after host commands.
    pub before: &'a Pawn,
    /// The pawn's command.
    pub command: Option<&'a Command>,
    /// What the pawn could see.
    pub surroundings: &'a WorldView,
    /// The pawn, before anything that others did to it.
    pub after: &'a Pawn,
    /// The events that the step reported.
    pub events: &'a [Event],
    /// What the step did to other pawns.
    pub intents: &'a [Intent],
}

/// A function that is shown each pawn's step.
pub(crate) type StepObserver<'o> = Option<&'o mut dyn FnMut(PawnStep<'_>)>;

/// Steps every pawn, in order of id.
pub(super) fn run(
    tick: &mut TickRunner<'_>,
    inputs: &Inputs,
    workers: Option<&mut Workers>,
    mut observer: StepObserver<'_>,
) {
    let TickRunner { content, world, view, out, .. } = tick;

    if let Some(workers) = workers.filter(|_| observer.is_none()) {
        return workers.step(world, content, inputs, view, out);
    }

    for pawn in reading_ahead(&mut world.pawns) {
        let command = pawn.controller.and_then(|controller| inputs.command(controller));
        let delay = command.map_or(Time::ZERO, |command| command.view_delay);
        view.rewind_for(content, &world.lag_history, &world.objects, pawn.id(), delay);

        let Some(observer) = &mut observer else {
            pawn.step(content, command, view, Role::Authority, out);
            continue;
        };

        let before = pawn.clone();
        let first_event = out.events.len();
        let first_intent = out.intents().len();
        pawn.step(content, command, view, Role::Authority, out);
        observer(PawnStep {
            before: &before,
            command,
            surroundings: view,
            after: pawn,
            events: &out.events[first_event..],
            intents: &out.intents()[first_intent..],
        });
    }

    view.rewind = None;
}
