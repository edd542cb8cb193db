//! How a step asks for a change that it cannot make itself.

use sinew_ability::{Flow, StepContext};

use crate::tick::output::Requests;
use crate::world::command::WorldCommand;

/// Adds to the pawn's requests. An actor that is in no world has none, and then nothing happens.
pub(super) fn request(step: &mut StepContext<'_, '_>, add: impl FnOnce(&mut Requests)) {
    if let Some(requests) = step.part_mut::<Requests>() {
        add(requests);
    }
}

/// Queues a command for the world to carry out later in this tick.
pub(super) fn send_command(step: &mut StepContext<'_, '_>, command: WorldCommand) {
    request(step, |requests| requests.commands.push(command));
}

/// Goes on to the next step if `succeeded`, or else cancels the ability.
pub(super) fn done_or_cancel(succeeded: bool) -> Flow {
    if succeeded { Flow::Done } else { Flow::Cancel }
}
