//! The built-in ability steps, by subject. They use only the public calls that a game's own steps have.

mod cells;
mod flags;
mod force;
mod levels;
mod movement;
mod objects;
mod pawns;
mod place;
mod squad;
mod weapons;

use sinew_ability::{AbilityExtensions, Flow, StepContext, StepFailure};
use sinew_core::PawnId;

use crate::{Holder, HostCommand, WorldStep};

/// Registers every built-in step.
pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    cells::add_built_in(extensions);
    flags::add_built_in(extensions);
    movement::add_built_in(extensions);
    weapons::add_built_in(extensions);
    squad::add_built_in(extensions);
    pawns::add_built_in(extensions);
    objects::add_built_in(extensions);
    levels::add_built_in(extensions);
}

/// What a step that may fail gives. [`StepContext::attempt`] turns it into a [`Flow`].
type StepResult = Result<Flow, StepFailure>;

/// The id of the step's holder, which must be a pawn.
fn own_pawn(step: &StepContext<'_, '_>) -> Result<PawnId, StepFailure> {
    let Holder::Pawn(id) = Holder::of(step.actor().id()) else { return Err(StepFailure::NotAPawn) };
    Ok(id)
}

/// Gives the world one command, and goes on to the next step.
fn give(step: &mut StepContext<'_, '_>, command: HostCommand) -> StepResult {
    step.commands()?.host(command);
    Ok(Flow::Done)
}

/// Refuses a distance or a speed that is out of range.
fn check_size(value: f32) -> Result<(), String> {
    if value.abs() <= 1000.0 {
        Ok(())
    } else {
        Err("a distance or a speed here is at most 1,000".into())
    }
}
