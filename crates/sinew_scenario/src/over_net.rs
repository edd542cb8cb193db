//! Running a scenario with each player as a client.
//!
//! The world stands still after tick 0 while the clients join and set their clocks. So ticks have the numbers, and
//! the random draws, that they have with no network. Expectations are judged on the server.

use std::collections::VecDeque;

use sinew_core::Time;
use sinew_input::Command;
use sinew_net::{
    Client, ClientId, ClientStatus, LinkConditions, Network, Peer, Server, ServerOptions,
};
use sinew_sim::Simulation;

use crate::outcome::NetOutcome;
use crate::runner::Runner;
use crate::script::{Routed, take_due};
use crate::scripted_player::ScriptedPlayer;
use crate::{LogEntry, Outcome, Scenario};

/// How long the clients have to join and set their clocks.
const COUNTDOWN: Time = Time::from_millis(6000);
/// How many corrections are described.
const DESCRIBED: usize = 3;

/// A scripted player on a client, which is some ticks ahead of the server.
struct RemotePlayer<'a, 's> {
    scripted: ScriptedPlayer,
    /// The lines of the script that the client has not reached.
    script: &'a [Routed<'s>],
    /// The player's state and their actions on each tick that the server has not run.
    ahead: VecDeque<(u32, ScriptedPlayer, Vec<LogEntry>)>,
}

impl RemotePlayer<'_, '_> {
    fn command(&mut self, scenario: &Scenario, place: usize, peer: &Peer) -> Command {
        let world = peer.simulation.world();
        let mut actions = Vec::new();
        if peer.client.is_counting_down() {
            return Command::default();
        }

        let due = take_due(&mut self.script, world.tick().0);
        for (line, _) in due.iter().filter(|(_, players)| players.contains(&place)) {
            self.scripted.perform(line);
        }

        self.scripted.answer(scenario, &peer.simulation);
        let command =
            self.scripted.command(&scenario.pack.content, world, &scenario.names, &mut actions);
        self.ahead.push_back((world.tick().0, self.scripted.clone(), actions));
        command
    }
}

impl Scenario {
    /// Runs the scenario from tick 1 on, with each player on a client.
    pub(crate) fn run_over(
        &self,
        conditions: LinkConditions,
        simulation: Simulation,
        mut scripted_players: Vec<ScriptedPlayer>,
        mut script: &[Routed<'_>],
        mut runner: Runner<'_>,
    ) -> Outcome {
        let mut network = self.network(conditions, simulation);
        let rate = self.pack.content.tick_rate();
        let remote = |scripted: &ScriptedPlayer| RemotePlayer {
            scripted: scripted.clone(),
            script,
            ahead: VecDeque::new(),
        };
        let remotes = std::cell::RefCell::new(
            scripted_players.iter().map(remote).collect::<Vec<RemotePlayer>>(),
        );

        let command = |place: usize, peer: &Peer| {
            let mut remotes = remotes.borrow_mut();
            remotes
                .get_mut(place)
                .map_or_else(Command::default, |remote| remote.command(self, place, peer))
        };

        let bytes = |network: &Network| -> Vec<_> {
            network
                .peers
                .iter()
                .map(|peer| peer.client.stats())
                .map(|stats| [stats.bytes_up, stats.bytes_down])
                .collect()
        };

        for _ in 0..rate.ticks(COUNTDOWN) {
            network.tick(command);
        }

        let before = bytes(&network);

        let mut corrections = Vec::new();
        let mut collect = |network: &mut Network| {
            for (peer, player) in network.peers.iter_mut().zip(&self.players) {
                while let Some(correction) = peer.client.poll_correction() {
                    if correction.tick.0 <= self.ticks {
                        corrections.push((player.0, correction));
                    }
                }
            }
        };

        for tick in 1..self.ticks {
            for (line, _) in take_due(&mut script, tick) {
                runner.perform(&line.what, &mut network.simulation);
            }

            network.tick_with(command, |simulation| {
                let mut actions = Vec::new();
                for (remote, scripted) in remotes.borrow_mut().iter_mut().zip(&mut scripted_players)
                {
                    while let Some((_, then, did)) =
                        remote.ahead.pop_front_if(|(ahead, ..)| *ahead <= tick)
                    {
                        *scripted = then;
                        actions.extend(did);
                    }
                }

                runner.step(simulation, &scripted_players, actions);
            });
            collect(&mut network);
        }

        let mut outcome = runner.finish(network.simulation.world().clone());
        let after = bytes(&network);

        // The network runs on for a second, so that the clients hear of the last tick.
        for _ in 0..rate.hertz() {
            network.tick(command);
        }
        collect(&mut network);

        let seconds = f64::from((self.ticks - 1).max(1)) / f64::from(rate.hertz());
        let [up, down] = [0, 1].map(|way| {
            let most =
                before.iter().zip(&after).map(|(before, after)| after[way] - before[way]).max();
            most.unwrap_or(0) as f64 / seconds
        });

        let described = corrections.iter().take(DESCRIBED).filter_map(|(player, correction)| {
            let field = correction.difference(&self.pack.content)?;
            let tick = correction.tick;
            let path = field.path;
            let ours = field.expected;
            let theirs = field.actual;
            Some(format!(
                "by tick {tick}, player {player} had `{path}` as {ours}, and the server as {theirs}"
            ))
        });

        let moving = corrections.iter().filter(|(_, correction)| correction.is_move());
        let moves: Vec<_> = moving.map(|(_, correction)| correction.distance).collect();

        outcome.net = Some(NetOutcome {
            conditions,
            corrections: corrections.len(),
            described: described.collect(),
            bytes_up_per_second: up,
            bytes_down_per_second: down,
            fault: self.fault(&network, corrections.len(), moves.len()),
            moves,
        });
        outcome
    }

    /// A network with a client for each player. A scenario with no player gets a spectator.
    fn network(&self, conditions: LinkConditions, simulation: Simulation) -> Network {
        let content = &self.pack.content;
        let mut options = ServerOptions::of(&self.pack.content);
        options.player = None;
        options.countdown = COUNTDOWN;

        let server = Server::new(content.clone(), options);
        let mut network = Network::new(server, simulation, conditions, self.seed);

        for (&player, id) in self.players.iter().zip(0..) {
            network.server.reserve(ClientId(id), player);
            network.join(Client::new(content.clone(), player));
        }

        if self.players.is_empty() && content.net().spectators > 0 {
            network.join(Client::spectator(content.clone()));
        }
        network
    }

    /// Why the run fails over the network: a client that is not in the match, or too many corrections.
    fn fault(&self, network: &Network, corrections: usize, moves: usize) -> Option<String> {
        let absent = network.peers.iter().find_map(|peer| match peer.client.status() {
            ClientStatus::Joined => None,
            ClientStatus::Ended(reason) => Some(format!("a client's connection ended: {reason}")),
            _ => Some("a client never joined".into()),
        });

        let excess = |key: &str, limit: Option<usize>, count: usize| {
            limit
                .filter(|&most| count > most)
                .map(|most| format!("`{key}` is {most}, and there were {count}"))
        };
        absent.or(excess("max_corrections", self.max_corrections, corrections)).or(excess(
            "max_moves",
            self.max_moves,
            moves,
        ))
    }
}
