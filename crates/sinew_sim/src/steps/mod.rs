//! The built-in ability steps, by subject. They use only the public calls that a game's own steps have.

mod cells;
mod flags;
mod force;
mod functions;
mod interact;
mod item_choice;
mod items;
mod levels;
mod matches;
mod movement;
mod noise;
mod numbers;
mod objects;
mod pawns;
mod place;
mod respawns;
mod squad;
mod targets;
mod weapons;

use sinew_ability::{AbilityExtensions, Flow, Recipient, StepContext, StepFailure};
use sinew_core::PawnId;

use crate::{Holder, HolderId, HostCommand, WorldStep};

/// Registers every built-in step, and the functions of formulas.
pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    cells::add_built_in(extensions);
    flags::add_built_in(extensions);
    movement::add_built_in(extensions);
    weapons::add_built_in(extensions);
    squad::add_built_in(extensions);
    noise::add_built_in(extensions);
    pawns::add_built_in(extensions);
    objects::add_built_in(extensions);
    levels::add_built_in(extensions);
    targets::add_built_in(extensions);
    respawns::add_built_in(extensions);
    matches::add_built_in(extensions);
    interact::add_built_in(extensions);
    items::add_built_in(extensions);
    functions::add_built_in(extensions);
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

/// The pawn that a holder stands for: itself, or a player's pawn.
fn pawn_of(step: &StepContext<'_, '_>, holder: HolderId) -> Option<PawnId> {
    match Holder::of(holder) {
        Holder::Pawn(pawn) => Some(pawn),
        Holder::Player(_) => step
            .view()
            .ok()?
            .pawns()
            .iter()
            .find(|pawn| pawn.player() == Some(holder))
            .map(|pawn| pawn.id()),
        _ => None,
    }
}

/// The pawn that [`pawn_of`] gives, or the holder itself if it has none.
fn pawn_or_holder(step: &StepContext<'_, '_>, holder: HolderId) -> HolderId {
    pawn_of(step, holder).unwrap_or(holder)
}

/// Gives the world one command for each holder that `whom` stands for, and goes on to the next step.
fn command_each(
    step: &mut StepContext<'_, '_>,
    whom: Recipient,
    command: impl Fn(&mut StepContext<'_, '_>, HolderId) -> Result<HostCommand, StepFailure>,
) -> StepResult {
    for index in 0.. {
        let Some(holder) = step.recipient(whom, index) else { break };
        let command = command(step, holder)?;
        step.commands()?.host(command);
    }
    Ok(Flow::Done)
}

/// As [`command_each`], for holders that must be pawns, or players who have one.
fn command_each_pawn(
    step: &mut StepContext<'_, '_>,
    whom: Recipient,
    command: impl Fn(&mut StepContext<'_, '_>, PawnId) -> Result<HostCommand, StepFailure>,
) -> StepResult {
    command_each(step, whom, |step, holder| {
        let pawn = pawn_of(step, holder).ok_or(StepFailure::NotAPawn)?;
        command(step, pawn)
    })
}
