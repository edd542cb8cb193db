//! Running a scenario with each player as a peer.
//!
//! Each peer reads the script as many ticks ahead as its input is delayed, so a press runs on the tick that it names.
//! Expectations are judged on a world that is given only the confirmed commands, and each peer's must be equal to it.

use std::collections::VecDeque;

use sinew_core::{StateHash, Tick};
use sinew_input::Command;
use sinew_net::p2p::{PeerNetwork, SessionOptions, SimulatedPeer};
use sinew_net::{ClientStatus, LinkConditions};
use sinew_sim::{ControllerId, Inputs, Simulation};

use crate::outcome::PeerOutcome;
use crate::remote_player::RemotePlayer;
use crate::runner::Runner;

use crate::script::{Routed, ScriptAction, take_due};
use crate::scripted_player::ScriptedPlayer;
use crate::{Outcome, Scenario};

/// The peers of a run, and the ticks that they have confirmed and the judge has not run.
struct Peers<'a, 's> {
    scenario: &'s Scenario,
    network: PeerNetwork,
    players: Vec<RemotePlayer<'a, 's>>,
    /// For each peer, the inputs of each such tick and the hash of its world after it.
    confirmed: Vec<VecDeque<(Inputs, StateHash)>>,
}

impl Peers<'_, '_> {
    /// Runs the peers until each has confirmed another tick. Returns what each has, or why one has stopped.
    fn next_tick(&mut self) -> Result<Vec<(Inputs, StateHash)>, String> {
        while self.confirmed.iter().any(VecDeque::is_empty) {
            for (peer, number) in self.network.peers.iter().zip(1..) {
                if let ClientStatus::Ended(reason) = peer.session.status() {
                    return Err(format!("peer {number} stopped: {reason}"));
                }
            }

            self.network.tick_with(|number, peer| {
                let SimulatedPeer { session, simulation, .. } = peer;
                let command = match self.players.get_mut(number).zip(session.command_tick()) {
                    Some((player, tick)) => player.command(self.scenario, tick.0, simulation),
                    None => Command::default(),
                };

                session.step(simulation, command);
                let confirmed =
                    session.newly_confirmed().map(|tick| (tick.inputs.clone(), tick.world.hash()));
                self.confirmed[number].extend(confirmed);
            });
        }

        Ok(self.confirmed.iter_mut().filter_map(VecDeque::pop_front).collect())
    }
}

impl Scenario {
    /// Runs the scenario from tick 1 on, with each player on a peer.
    pub(crate) fn run_between_peers(
        &self,
        conditions: LinkConditions,
        mut simulation: Simulation,
        mut scripted_players: Vec<ScriptedPlayer>,
        mut script: &[Routed<'_>],
        mut runner: Runner<'_>,
    ) -> Outcome {
        let network = self.peer_network(conditions, &simulation, script);
        let mut peers = Peers {
            scenario: self,
            confirmed: vec![VecDeque::new(); network.peers.len()],
            network,
            players: RemotePlayer::all(&scripted_players, script),
        };

        let mut play_tick = |tick| {
            let confirmed = peers.next_tick()?;
            for (line, _) in take_due(&mut script, tick) {
                runner.perform(&line.what, &mut simulation);
            }

            let mut actions = Vec::new();
            for (remote, scripted) in peers.players.iter_mut().zip(&mut scripted_players) {
                remote.catch_up(tick, scripted, &mut actions);
                let controller = scripted.player.controller();
                if let Some(command) = confirmed[0].0.command(controller) {
                    simulation.command(controller, command.clone());
                }
            }
            runner.step(&mut simulation, &scripted_players, actions);

            let hash = simulation.world().hash();
            match confirmed.iter().position(|(_, theirs)| *theirs != hash) {
                Some(index) => Err(format!(
                    "after tick {tick}, the world of peer {} is not that of a run with no rollback",
                    index + 1
                )),
                None => Ok(()),
            }
        };
        let fault = (1..self.ticks).try_for_each(&mut play_tick).err();

        let stats = || peers.network.peers.iter().map(|peer| peer.session.stats());
        let most_bytes = stats().map(|stats| stats.bytes_up).max().unwrap_or(0);

        let mut outcome = runner.finish(simulation.world().clone());
        outcome.p2p = Some(PeerOutcome {
            conditions,
            rollbacks: stats().map(|stats| stats.rollbacks).sum(),
            longest_rollback: stats().map(|stats| stats.longest_rollback).max().unwrap_or(0),
            bytes_up_per_second: most_bytes as f64 / peers.network.now().as_secs_f64().max(1.0),
            fault,
        });
        outcome
    }

    /// A peer for each player, which knows the script's host commands. With fewer than two players, the others have no pawn.
    fn peer_network(
        &self,
        conditions: LinkConditions,
        simulation: &Simulation,
        script: &[Routed<'_>],
    ) -> PeerNetwork {
        let unused = (0..=u32::MAX)
            .rev()
            .map(ControllerId)
            .filter(|controller| !self.players.contains(controller));
        let count = self.players.len().max(2);

        let mut options = SessionOptions::new(&self.pack.content, count, 0);
        options.controllers = self.players.iter().copied().chain(unused).take(count).collect();
        options.rematch = false;
        let mut network = PeerNetwork::new(simulation, &options, conditions, self.seed)
            .expect("there are two to four players");

        for (line, _) in script {
            let ScriptAction::Host(command) = &line.what else { continue };
            for peer in &mut network.peers {
                peer.session.schedule(Tick(line.tick), command.clone());
            }
        }
        network
    }
}
