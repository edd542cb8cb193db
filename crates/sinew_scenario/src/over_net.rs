//! Running a scenario with each player as a client.
//!
//! The world stands still after tick 0 while the clients join and set their clocks. So ticks have the numbers, and
//! the random draws, that they have with no network. Expectations are judged on the server.

use std::collections::VecDeque;
use std::fmt;

use sinew_core::Time;
use sinew_input::Command;
use sinew_net::{
    Client, ClientId, ClientStatus, LinkConditions, Network, Peer, Server, ServerOptions,
};
use sinew_sim::Simulation;

use crate::run::{Referee, Routed, take_due};
use crate::script::{ScriptAction, Seat};
use crate::{LogEntry, Outcome, Scenario};

const COUNTDOWN: Time = Time::from_millis(6000);
/// How many corrections are described.
const DESCRIBED: usize = 3;

/// How a scenario went over a network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NetOutcome {
    /// The link.
    pub conditions: LinkConditions,
    /// How often a client's own pawn was not as it had predicted, over all clients.
    pub corrections: usize,
    /// The first of those: each one's tick, player and first field.
    pub described: Vec<String>,
    /// What the busiest client sent, with headers.
    pub bytes_up_per_second: f64,
    /// What the busiest client received, with headers.
    pub bytes_down_per_second: f64,
    /// A client that was not in the match, or more corrections than the scenario allows.
    pub fault: Option<String>,
}

impl fmt::Display for NetOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            conditions,
            corrections,
            bytes_up_per_second: up,
            bytes_down_per_second: down,
            ..
        } = self;

        let plural = if *corrections == 1 { "" } else { "s" };
        write!(
            f,
            "       over {conditions}: {corrections} correction{plural}, {up:.0} B/s up, {down:.0} B/s down"
        )?;

        self.described.iter().try_for_each(|line| write!(f, "\n         {line}"))?;
        self.fault.iter().try_for_each(|fault| write!(f, "\n\nerror: {fault}\n"))
    }
}

/// One player, who is ahead of the server.
struct Remote<'a, 's> {
    seat: Seat,
    script: &'a [Routed<'s>],
    /// Their seat and their actions on each tick that the server has not run.
    ahead: VecDeque<(u32, Seat, Vec<LogEntry>)>,
}

impl Remote<'_, '_> {
    fn command(&mut self, scenario: &Scenario, place: usize, peer: &Peer) -> Command {
        let world = peer.simulation.world();
        let mut actions = Vec::new();
        if peer.client.is_counting_down() {
            return Command::default();
        }

        let own =
            take_due(&mut self.script, world.tick().0).iter().filter(|(_, to)| to.contains(&place));
        for (line, _) in own {
            self.seat.perform(line);
        }

        let command =
            self.seat.command(&scenario.pack.content, world, &scenario.names, &mut actions);
        self.ahead.push_back((world.tick().0, self.seat.clone(), actions));
        command
    }
}

impl Scenario {
    pub(crate) fn run_over(
        &self,
        conditions: LinkConditions,
        simulation: Simulation,
        mut seats: Vec<Seat>,
        mut script: &[Routed<'_>],
        mut referee: Referee<'_>,
    ) -> Outcome {
        let mut network = self.network(conditions, simulation);
        let rate = self.pack.content.tick_rate();
        let remote = |seat: &Seat| Remote { seat: seat.clone(), script, ahead: VecDeque::new() };
        let remotes = std::cell::RefCell::new(seats.iter().map(remote).collect::<Vec<Remote>>());
        let command = |place: usize, peer: &Peer| {
            let mut remotes = remotes.borrow_mut();
            remotes
                .get_mut(place)
                .map_or_else(Command::default, |own| own.command(self, place, peer))
        };

        let bytes = |network: &Network| -> Vec<_> {
            network
                .peers
                .iter()
                .map(|peer| peer.client.stats())
                .map(|own| [own.bytes_up, own.bytes_down])
                .collect()
        };

        for _ in 0..rate.ticks(COUNTDOWN) {
            network.tick(command);
        }

        let before = bytes(&network);
        let mut corrections = Vec::new();
        let mut collect = |network: &mut Network| {
            for (peer, player) in network.peers.iter_mut().zip(&self.players) {
                let own = std::iter::from_fn(|| peer.client.poll_correction());
                corrections
                    .extend(own.filter(|own| own.tick.0 <= self.ticks).map(|own| (player.0, own)));
            }
        };

        for tick in 1..self.ticks {
            for (line, _) in take_due(&mut script, tick) {
                if let ScriptAction::Host(command) = &line.what {
                    network.simulation.host(command.clone());
                }
            }

            network.tick_with(command, |simulation| {
                let mut actions = Vec::new();
                for (remote, seat) in remotes.borrow_mut().iter_mut().zip(&mut seats) {
                    while let Some((_, then, did)) = remote.ahead.pop_front_if(|own| own.0 <= tick)
                    {
                        *seat = then;
                        actions.extend(did);
                    }
                }

                referee.step(simulation, &seats, actions);
            });
            collect(&mut network);
        }

        let mut outcome = referee.finish(network.simulation.world().clone());
        let after = bytes(&network);

        // Until the clients have heard of the last tick.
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

        outcome.net = Some(NetOutcome {
            conditions,
            corrections: corrections.len(),
            described: described.collect(),
            bytes_up_per_second: up,
            bytes_down_per_second: down,
            fault: self.fault(&network, corrections.len()),
        });
        outcome
    }

    /// With a client for each player; or with none, one that watches.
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

    fn fault(&self, network: &Network, corrections: usize) -> Option<String> {
        let absent = network.peers.iter().find_map(|peer| match peer.client.status() {
            ClientStatus::Joined => None,
            ClientStatus::Ended(reason) => Some(format!("a client's connection ended: {reason}")),
            _ => Some("a client never joined".into()),
        });

        let most = self.max_corrections.filter(|most| corrections > *most);
        absent
            .or(most
                .map(|most| format!("`max_corrections` is {most}, and there were {corrections}")))
    }
}
