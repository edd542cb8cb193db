//! Telling a new press from a button that was already down.

use serde::{Deserialize, Serialize};
use sinew_core::List;
use sinew_input::{ActionId, Command, PressOn};

/// The actions of a pawn's last command, each with whether it fired. A press is a change from these, so
/// a button that is down when its config or its pawn changes is not one.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PreviousActions {
    actions: List<(ActionId, bool)>,
    /// Whether the pawn has changed hands since, so that all of the next command counts as down already.
    unknown: bool,
}

sinew_core::clone_in_place!(PreviousActions { actions, unknown });

impl PreviousActions {
    /// Fetches the list into the cache.
    pub(crate) fn read_ahead(&self) {
        self.actions.read_ahead();
    }

    pub(crate) fn make_room(&mut self, actions: usize) {
        self.actions.make_room(actions.min(Command::MAX_ACTIONS));
    }

    /// Makes the next command hold no new press.
    pub(crate) fn forget(&mut self) {
        self.unknown = true;
    }

    /// Keeps this tick's actions to compare the next tick's with.
    pub(crate) fn remember(&mut self, command: Option<&Command>) {
        self.unknown = false;
        self.actions.clear();
        let samples = command.map_or(&[][..], Command::actions);
        self.actions.extend(samples.iter().map(|sample| (sample.action(), sample.is_triggered())));
    }

    /// Whether an action that is down now was not before.
    pub(crate) fn is_new_press(&self, action: ActionId, press_on: PressOn) -> bool {
        let was_down = |&(other, fired): &(ActionId, bool)| {
            other == action && (fired || press_on == PressOn::Started)
        };
        !self.unknown && !self.actions.iter().any(was_down)
    }
}
