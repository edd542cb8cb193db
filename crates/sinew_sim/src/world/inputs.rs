//! What enters a tick: the players' commands, and the game's own writes.

use serde::{Deserialize, Serialize};
use sinew_core::List;
use sinew_input::Command;

use crate::world::controller::ControllerId;
use crate::world::host_command::HostCommand;

/// All that enters one tick.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub(crate) host: List<HostCommand>,
    /// The players' commands, in order of controller.
    pub(crate) commands: List<(ControllerId, Command)>,
}

sinew_core::clone_in_place!(Inputs { host, commands });

impl Inputs {
    /// Adds a host command. They are carried out in the order given.
    pub fn push(&mut self, command: HostCommand) {
        self.host.push(command);
    }

    /// Sets a controller's command.
    pub fn set(&mut self, controller: ControllerId, command: Command) {
        // Commands mostly come in order of controller.
        if self.commands.last().is_none_or(|last| last.0 < controller) {
            return self.commands.push((controller, command));
        }

        match self.commands.binary_search_by_key(&controller, |entry| entry.0) {
            Ok(at) => self.commands[at].1 = command,
            Err(at) => self.commands.insert(at, (controller, command)),
        }
    }

    /// A controller's command, if one has been set.
    pub fn command(&self, controller: ControllerId) -> Option<&Command> {
        let index = self.commands.binary_search_by_key(&controller, |entry| entry.0).ok()?;
        Some(&self.commands[index].1)
    }

    /// Removes every command, and keeps the memory.
    pub fn clear(&mut self) {
        self.host.clear();
        self.commands.clear();
    }
}
