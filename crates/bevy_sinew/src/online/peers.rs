//! A match between peers.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use bevy::prelude::*;
use sinew::net::p2p::{PeerSocket, Session, SessionOptions, starting_world};
use sinew::net::{ClientStatus, DisconnectReason};
use sinew::prelude::{Recorder, Simulation};

use super::client_systems::{CONTENT_CHANGED, is_burst};
use super::connection::{Connection, Remote};
use super::event::MatchEvent;
use crate::Sinew;
use crate::role::ClientState;

/// Who takes part in a match between peers. Every peer lists the same addresses, in the same order.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// fn duel(mut sinew: ResMut<Sinew>) -> Result {
///     let players = vec!["127.0.0.1:7001".parse()?, "127.0.0.1:7002".parse()?];
///     Ok(sinew.join_peers(PeerMatch::new(players, 0))?)
/// }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeerMatch {
    /// The two to four players. The first is `Player(1)`.
    pub players: Vec<SocketAddr>,
    /// The spectators. The first player waits for them.
    pub spectators: Vec<SocketAddr>,
    /// Which peer this is, counted from 0 through the players and then the spectators.
    pub own: usize,
    /// The ticks that this player's commands wait, in place of the pack's `input_delay`.
    pub input_delay: Option<u32>,
}

impl PeerMatch {
    /// A match with no spectators, in which this is peer `own`.
    pub fn new(players: Vec<SocketAddr>, own: usize) -> Self {
        Self { players, spectators: Vec::new(), own, input_delay: None }
    }

    fn addresses(&self) -> Vec<SocketAddr> {
        [&self.players[..], &self.spectators].concat()
    }
}

/// Matches between peers. Each of these can be called before the pack has loaded.
impl Sinew {
    /// Starts a match between peers, over UDP at this peer's own address. A new world takes the place of this one, with the pawns
    /// that the pack's `[net]` gives. Each peer needs the same level and seed.
    ///
    /// # Errors
    /// If `own` is not in the lists, or its address cannot be bound. Any other fault gives [`MatchEvent::Ended`].
    pub fn join_peers(&mut self, peers: PeerMatch) -> io::Result<()> {
        // An earlier match may have this address.
        self.leave_match();

        let own = peers.addresses().get(peers.own).copied();
        let socket = PeerSocket::bind(
            own.ok_or_else(|| io::Error::other("this peer is not in the lists"))?,
        )?;
        self.join_peers_over(socket, peers);
        Ok(())
    }

    /// As [`Sinew::join_peers`], with a socket that is open already.
    pub fn join_peers_over(&mut self, mut socket: PeerSocket, peers: PeerMatch) {
        socket.set_peers(&peers.addresses());
        let player = (peers.own < peers.players.len()).then_some(peers.own as u32 + 1);
        self.become_client(
            Remote::Peers(Box::new(Peers { socket, members: peers, session: None })),
            player,
        );
    }

    /// The session, if this game is in a match between peers. It has the status, the statistics and the confirmed world.
    pub fn session(&self) -> Option<&Session> {
        match &self.online.connection.as_ref()?.remote {
            Remote::Peers(peers) => peers.session.as_ref()?.as_ref().ok(),
            Remote::Server(_) => None,
        }
    }

    /// Sends one of the game's own messages to the other peers. They arrive once and in order. Returns false if it cannot be queued.
    pub fn send_to_peers(&mut self, message: &[u8]) -> bool {
        let Some(Connection { remote: Remote::Peers(peers), .. }) = &mut self.online.connection
        else {
            return false;
        };
        peers.session_mut().is_some_and(|session| session.send_message(message))
    }
}

pub(crate) struct Peers {
    pub socket: PeerSocket,
    members: PeerMatch,
    /// Once the content is known, the session, or the status that says why there can be none.
    session: Option<Result<Session, ClientStatus>>,
}

impl Peers {
    fn session_mut(&mut self) -> Option<&mut Session> {
        self.session.as_mut()?.as_mut().ok()
    }

    /// Gives the simulation the world that every peer starts from, and makes the session.
    fn start(&self, simulation: &mut Simulation, seed: u64) -> Result<Session, String> {
        let content = simulation.content().clone();
        let players = self.members.players.len();
        let world = starting_world(&content, simulation.world().level(), seed, players)?;
        *simulation = Simulation::new(content.clone(), world);

        let mut options = SessionOptions::new(&content, players, self.members.own);
        options.spectators = self.members.spectators.len();
        options.input_delay = self.members.input_delay.unwrap_or(options.input_delay);
        Session::new(simulation, options)
    }

    /// Takes in the other peers' packets, and returns how many ticks are due.
    pub(super) fn receive(&mut self, now: Duration, simulation: &mut Simulation, seed: u64) -> u32 {
        if self.session.is_none() {
            let session = self.start(simulation, seed);
            self.session =
                Some(session.map_err(|why| ClientStatus::Ended(DisconnectReason::Transport(why))));
        }
        let Some(Ok(session)) = &mut self.session else { return 0 };

        if session.content().hash() != simulation.content().hash() {
            session.end(DisconnectReason::Transport(CONTENT_CHANGED.into()));
        }
        self.socket.receive(now, session);
        session.update(now)
    }

    /// Runs one tick with the player's command, and records those that it confirms.
    pub(super) fn step(
        &mut self,
        simulation: &mut Simulation,
        state: &mut ClientState,
        recorder: Option<&mut Recorder>,
    ) {
        let Some(session) = self.session_mut() else { return };
        let command = state.players.first_mut().map(|player| std::mem::take(&mut player.command));
        session.step(simulation, command.unwrap_or_default());

        if let Some((player, controller)) = state.players.first_mut().zip(session.controller()) {
            player.pawn = simulation.world().pawn_of(controller).map(|pawn| pawn.id());
        }
        if let Some(recorder) = recorder {
            for tick in session.newly_confirmed() {
                recorder.record_tick(&tick.inputs, &tick.world);
            }
        }
    }

    /// Sends the player's commands, and collects the cues and the events of this frame. Returns the session's status.
    pub(super) fn send(
        &mut self,
        now: Duration,
        simulation: &Simulation,
        state: &mut ClientState,
        events: &mut Vec<MatchEvent>,
    ) -> Option<&ClientStatus> {
        let session = match self.session.as_mut()? {
            Ok(session) => session,
            Err(status) => return Some(status),
        };
        self.socket.send(now, session);

        state.tick_fraction = session.fraction();
        session.play_cues(simulation, |action| state.bursts.extend(Some(action).filter(is_burst)));

        let messages = std::iter::from_fn(|| session.poll_message());
        events.extend(messages.map(|(peer, message)| MatchEvent::FromPeer(peer, message)));
        Some(session.status())
    }

    pub(super) fn leave(&mut self, now: Duration) {
        if let Some(Ok(session)) = &mut self.session {
            session.leave();
            self.socket.send(now, session);
        }
    }
}
