//! Peers in one process, on simulated time.

use std::time::Duration;

use sinew_ability::CueAction;
use sinew_core::Key;
use sinew_input::Command;
use sinew_sim::{Event, Simulation};

use super::{Session, SessionOptions};
use crate::{ClientStatus, Link, LinkConditions};

/// After this many ticks in which no peer could step, time passes as fast as real time does.
const STALL_TICKS: u32 = 30;

/// One peer of a [`PeerNetwork`], with a record of what it has told its game.
#[non_exhaustive]
pub struct SimulatedPeer {
    /// The peer's session.
    pub session: Session,
    /// The world that the peer shows.
    pub simulation: Simulation,
    /// The link to the peer. Each packet has its sender's number.
    pub inbound: Link<(usize, Vec<u8>)>,
    /// Each event that the peer has reported.
    pub events: Vec<Event>,
    /// Each cue that the peer has played or withdrawn.
    pub cues: Vec<CueAction>,
}

/// A match between peers over simulated links, for tests. It runs as fast as it can.
///
/// The confirmed ticks depend only on the commands. How often peers roll back can differ from run to run, since GGRS reads the real clock.
#[non_exhaustive]
pub struct PeerNetwork {
    /// The peers, by number.
    pub peers: Vec<SimulatedPeer>,
    ticks: u32,
    /// The ticks since any peer stepped.
    idle_ticks: u32,
}

impl PeerNetwork {
    /// Joins the players and the spectators that `options` gives, each with a copy of the simulation's world.
    /// They shake hands over perfect links, which then take `conditions`.
    ///
    /// # Errors
    /// As [`Session::new`].
    pub fn new(
        simulation: &Simulation,
        options: &SessionOptions,
        conditions: LinkConditions,
        seed: u64,
    ) -> Result<Self, String> {
        let peer = |own| {
            Ok(SimulatedPeer {
                session: Session::new(simulation, SessionOptions { own, ..options.clone() })?,
                simulation: Simulation::new(
                    simulation.content().clone(),
                    simulation.world().clone(),
                ),
                inbound: Link::new(
                    LinkConditions::default(),
                    Key::seed(seed).child(own as u64).rng().next_u64(),
                ),
                events: Vec::new(),
                cues: Vec::new(),
            })
        };
        let peers = (0..(options.players() + options.spectators).max(1))
            .map(peer)
            .collect::<Result<_, String>>()?;
        let mut network = Self { peers, ticks: 0, idle_ticks: 0 };

        while network.peers.iter().any(|peer| *peer.session.status() == ClientStatus::Joining) {
            network.tick_with(|_, _| {});
        }

        for peer in &mut network.peers {
            peer.inbound.conditions = conditions;
        }
        Ok(network)
    }

    /// The peers' time.
    pub fn now(&self) -> Duration {
        self.tick_length() * self.ticks
    }

    fn tick_length(&self) -> Duration {
        crate::duration(self.peers[0].simulation.content().tick_rate().tick_length())
            + Duration::from_nanos(1)
    }

    /// Lets one tick of time pass. `command` is asked for each tick that a peer runs, with its number.
    pub fn tick(&mut self, mut command: impl FnMut(usize, &SimulatedPeer) -> Command) {
        self.tick_with(|number, peer| {
            let command = command(number, peer);
            peer.session.step(&mut peer.simulation, command);
        });
    }

    /// As [`PeerNetwork::tick`], with `step` to call [`Session::step`].
    pub fn tick_with(&mut self, mut step: impl FnMut(usize, &mut SimulatedPeer)) {
        self.ticks += 1;
        self.idle_ticks += 1;

        for number in 0..self.peers.len() {
            if self.run_frame(number, |peer| step(number, peer)) > 0 {
                self.idle_ticks = 0;
            }
        }

        // Peers that all wait for lost commands send them again by the real clock.
        let is_playing =
            self.peers.iter().all(|peer| *peer.session.status() == ClientStatus::Joined);
        if is_playing && self.idle_ticks > STALL_TICKS {
            std::thread::sleep(self.tick_length());
        }
    }

    /// One frame of a peer: receive, step, play cues and send. Returns the number of steps.
    fn run_frame(&mut self, number: usize, mut step: impl FnMut(&mut SimulatedPeer)) -> u32 {
        let now = self.now();
        let peer = &mut self.peers[number];
        while let Some((from, packet)) = peer.inbound.receive(now) {
            peer.session.receive(now, from, &packet);
        }

        let due = peer.session.update(now);
        for _ in 0..due {
            step(peer);
            peer.events.extend(peer.simulation.events());
        }
        peer.session.play_cues(&peer.simulation, |action| peer.cues.push(action));

        while let Some((to, packet)) = self.peers[number].session.poll_packet(now) {
            self.peers[to].inbound.send(now, (number, packet));
        }
        due
    }
}
