//! A scripted player whose machine is some ticks ahead of the world that is judged.

use std::collections::VecDeque;

use sinew_input::Command;
use sinew_sim::Simulation;

use crate::script::{Routed, take_due};
use crate::scripted_player::ScriptedPlayer;
use crate::{LogEntry, Scenario};

pub(crate) struct RemotePlayer<'a, 's> {
    /// The player's index among the scenario's.
    index: usize,
    scripted: ScriptedPlayer,
    /// The lines of the script that the player has not reached.
    script: &'a [Routed<'s>],
    /// The player's state and their actions on each tick that the judged world has not run.
    ahead: VecDeque<(u32, ScriptedPlayer, Vec<LogEntry>)>,
}

impl<'a, 's> RemotePlayer<'a, 's> {
    pub(crate) fn all(players: &[ScriptedPlayer], script: &'a [Routed<'s>]) -> Vec<Self> {
        let remote = |(index, scripted)| Self { index, scripted, script, ahead: VecDeque::new() };
        players.iter().cloned().enumerate().map(remote).collect()
    }

    /// The player's command for `tick`, while their machine shows `seen`.
    pub(crate) fn command(&mut self, scenario: &Scenario, tick: u32, seen: &Simulation) -> Command {
        let due = take_due(&mut self.script, tick);
        for (line, _) in due.iter().filter(|(_, players)| players.contains(&self.index)) {
            self.scripted.perform(line);
        }

        let mut actions = Vec::new();
        self.scripted.answer(scenario, seen);
        let command = self.scripted.command(
            &scenario.pack.content,
            seen.world(),
            &scenario.names,
            &mut actions,
        );
        for action in &mut actions {
            action.tick = tick;
        }

        self.ahead.push_back((tick, self.scripted.clone(), actions));
        command
    }

    /// Makes `scripted` the player as they were on `tick`, and adds what they did up to then to `actions`.
    pub(crate) fn catch_up(
        &mut self,
        tick: u32,
        scripted: &mut ScriptedPlayer,
        actions: &mut Vec<LogEntry>,
    ) {
        while let Some((_, then, did)) = self.ahead.pop_front_if(|(ahead, ..)| *ahead <= tick) {
            *scripted = then;
            actions.extend(did);
        }
    }
}
