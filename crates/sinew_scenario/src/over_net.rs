//! Running a scenario with each player as a client.
//!
//! The world stands still after tick 0 while the clients join and set their clocks. So ticks have the numbers, and
//! the random draws, that they have with no network. Expectations are judged on the server.

use sinew_core::Time;
use sinew_input::Command;
use sinew_net::{
    Client, ClientId, ClientStatus, LinkConditions, Network, Peer, Server, ServerOptions,
};
use sinew_sim::{ControllerId, Simulation};

use crate::outcome::NetOutcome;
use crate::remote_player::RemotePlayer;
use crate::runner::Runner;
use crate::script::{Routed, take_due};
use crate::scripted_player::ScriptedPlayer;
use crate::{Outcome, Scenario};

/// How long the clients have to join and set their clocks.
const COUNTDOWN: Time = Time::from_millis(6000);
/// How many corrections are described.
const DESCRIBED: usize = 3;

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
        let remotes = std::cell::RefCell::new(RemotePlayer::all(&scripted_players, script));

        let command =
            |_, peer: &Peer, player: Option<ControllerId>| match player
                .and_then(|player| self.players.binary_search(&player).ok())
            {
                Some(index) if !peer.client.is_counting_down() => remotes.borrow_mut()[index]
                    .command(self, peer.simulation.world().tick().0, &peer.simulation),
                _ => Command::default(),
            };
        let step = |simulation: &mut Simulation| _ = simulation.step();

        let bytes = |network: &Network| -> Vec<_> {
            network.peers.iter().map(|peer| bytes_of(&peer.client)).collect()
        };

        for _ in 0..rate.ticks(COUNTDOWN) {
            network.tick_each(command, step);
        }

        let before = bytes(&network);

        let mut corrections = Vec::new();
        let mut collect = |network: &mut Network| {
            for peer in &mut network.peers {
                while let Some(correction) = peer.client.poll_correction() {
                    if correction.tick.0 <= self.ticks {
                        corrections.extend(correction.player.map(|player| (player.0, correction)));
                    }
                }
            }
        };

        for tick in 1..self.ticks {
            for (line, _) in take_due(&mut script, tick) {
                runner.perform(&line.what, &mut network.simulation);
            }

            network.tick_each(command, |simulation| {
                let mut actions = Vec::new();
                for (remote, scripted) in remotes.borrow_mut().iter_mut().zip(&mut scripted_players)
                {
                    remote.catch_up(tick, scripted, &mut actions);
                }

                runner.step(simulation, &scripted_players, actions);
            });
            collect(&mut network);
        }

        let mut outcome = runner.finish(network.simulation.world().clone());
        let after = bytes(&network);

        // The network runs on for a second, so that the clients hear of the last tick.
        for _ in 0..rate.hertz() {
            network.tick_each(command, step);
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

    /// A network with a client for each player, or one for them all. A scenario with no player gets a spectator.
    fn network(&self, conditions: LinkConditions, simulation: Simulation) -> Network {
        let content = &self.pack.content;
        let mut options = ServerOptions::of(&self.pack.content);
        options.player = None;
        options.countdown = COUNTDOWN;

        let server = Server::new(content.clone(), options);
        let mut network = Network::new(server, simulation, conditions, self.seed);

        let per_client = if self.split_screen { self.players.len().max(1) } else { 1 };
        for (players, id) in self.players.chunks(per_client).zip(0..) {
            let mut client = Client::new(content.clone(), players[0]);
            for &guest in &players[1..] {
                client.add_player(guest);
            }

            network.server.reserve_each(ClientId(id), players);
            network.join(client);
        }

        if self.players.is_empty() && content.net().spectators > 0 {
            network.join(Client::spectator(content.clone()));
        }
        network
    }

    /// Why the run fails over the network: a client that is not in the match, or too many corrections.
    fn fault(&self, network: &Network, corrections: usize, moves: usize) -> Option<String> {
        let mut clients = network.peers.iter().flat_map(|peer| sessions_of(&peer.client));
        let absent = clients.find_map(|client| match client.status() {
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

/// A client, and each of its further players.
fn sessions_of(client: &Client) -> impl Iterator<Item = &Client> {
    [client].into_iter().chain(client.players().skip(1).map(|(_, guest)| guest))
}

/// The bytes that a client has sent and received, for all of its players.
fn bytes_of(client: &Client) -> [u64; 2] {
    let stats = sessions_of(client).map(Client::stats);
    stats.fold([0; 2], |[up, down], stats| [up + stats.bytes_up, down + stats.bytes_down])
}
