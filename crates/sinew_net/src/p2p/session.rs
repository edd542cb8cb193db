//! One peer's side of a match.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use sinew_ability::{CueAction, CuePlayer};
use sinew_core::Tick;
use sinew_input::Command;
use sinew_sim::replication::ClientWorld;
use sinew_sim::{Content, ControllerId, HostCommand, Simulation, World};

use super::engine::Engine;
use super::history::History;
use super::remotes::Remotes;
use super::{CompactCommand, ConfirmedTick, SessionOptions};
use crate::wire::encode;
use crate::{ClientStatus, DisconnectReason};

/// The first byte of a packet that holds one of GGRS's messages.
const GGRS: u8 = 1;
/// The one byte of a packet that says that its sender has left.
const BYE: u8 = 2;
/// What IPv4 and UDP add to each packet.
const OVERHEAD: usize = 28;
/// The most ticks that one frame runs, to make up for a slow one.
const MAX_CATCH_UP: u32 = 16;

/// How a [`Session`] is doing. Bytes include 28 for each packet's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionStats {
    /// The longest time to another player and back.
    pub round_trip: Duration,
    /// How often a guess at another player's command was wrong.
    pub rollbacks: u64,
    /// The ticks that have been simulated again, in all.
    pub rolled_back_ticks: u64,
    /// The most ticks that one rollback has gone back.
    pub longest_rollback: u32,
    /// The time for which this peer has waited for the others' commands.
    pub stalled: Duration,
    /// The ticks whose worlds have been found equal with every other player's.
    pub compared_ticks: u32,
    /// The bytes sent so far.
    pub bytes_up: u64,
    /// The bytes received so far.
    pub bytes_down: u64,
}

/// One peer's side of a match. It has no socket: give it packets and the time, and send what it gives.
///
/// On each frame: [`Session::receive`] what has come, call [`Session::update`], [`Session::step`] as often as that says,
/// and send [`Session::poll_packet`]. The game reads the simulation and changes nothing in it, since a change that
/// one peer makes alone is a desync. The match ends when any player leaves. [The module](super) has an example.
pub struct Session {
    content: Arc<Content>,
    options: SessionOptions,
    status: ClientStatus,
    engine: Engine,
    history: History,
    remotes: Remotes,
    outgoing: VecDeque<(usize, Vec<u8>)>,
    updated_at: Option<Duration>,
    /// The ticks that are due, with the fraction of the next.
    owed: f64,
    loops: CuePlayer,
    stats: SessionStats,
}

impl Session {
    /// A session that starts from the simulation's world, which must be the same for every peer.
    ///
    /// # Errors
    /// A sentence that says which option is out of range.
    pub fn new(simulation: &Simulation, options: SessionOptions) -> Result<Self, String> {
        options.check()?;
        let content = simulation.content();

        Ok(Self {
            content: content.clone(),
            status: ClientStatus::Joining,
            engine: Engine::new(&options, content.tick_rate().hertz())
                .map_err(|error| error.to_string())?,
            history: History::new(simulation.world(), &options),
            remotes: Remotes::new(content, simulation.world(), &options),
            options,
            outgoing: VecDeque::new(),
            updated_at: None,
            owed: 0.0,
            loops: CuePlayer::default(),
            stats: SessionStats::default(),
        })
    }

    /// The definitions that the session runs on.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Whether the session waits for the other peers, plays, or has ended.
    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// The controller of this peer's player. A spectator has none.
    pub fn controller(&self) -> Option<ControllerId> {
        self.options.controllers.get(self.options.own).copied()
    }

    /// The tick that the next command will run on. The first few commands come before any tick.
    pub fn command_tick(&self) -> Option<Tick> {
        self.history.tick_in(self.options.input_delay)
    }

    /// How far the session is from its latest tick to the next, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.owed.clamp(0.0, 1.0) as f32
    }

    /// How the session is doing.
    pub fn stats(&self) -> SessionStats {
        SessionStats {
            round_trip: self.engine.round_trip(),
            compared_ticks: self.remotes.compared(),
            ..self.stats
        }
    }

    /// Has a host command enter a tick, each time that is simulated. Every peer must do the same before it reaches that tick.
    pub fn schedule(&mut self, tick: Tick, command: HostCommand) {
        self.history.scheduled.entry(tick).or_default().push(command);
    }

    /// Takes a packet from the peer with this number.
    pub fn receive(&mut self, now: Duration, peer: usize, packet: &[u8]) {
        let is_out_of_step = self.remotes.is_out_of_step();
        let Some(remote) = self.remotes.all.iter_mut().find(|remote| remote.peer == peer) else {
            return;
        };
        self.stats.bytes_down += (packet.len() + OVERHEAD) as u64;
        remote.heard_at = Some(now);

        match packet {
            [GGRS, message @ ..] => self.engine.receive(peer, message),
            // A peer that has found a desync leaves, and this one is about to say more.
            [BYE] if is_out_of_step => {}
            [BYE] => self.lose(peer, DisconnectReason::Left),
            _ => _ = remote.channel.messages.take(packet),
        }
    }

    /// Returns how many ticks are due. It is 0 while the session waits for the other peers.
    pub fn update(&mut self, now: Duration) -> u32 {
        let elapsed = now.saturating_sub(self.updated_at.replace(now).unwrap_or(now));
        if self.status.has_ended() {
            return 0;
        }

        self.engine.poll();
        if let Some((peer, reason)) = self.remotes.update(now) {
            self.lose(peer, reason);
        }
        if let Some(reason) = self.engine.failure() {
            self.end(reason);
        }
        if self.status == ClientStatus::Joining
            && self.engine.is_synchronized()
            && self.remotes.agree()
        {
            self.status = ClientStatus::Joined;
        }
        if self.status != ClientStatus::Joined || self.remotes.is_out_of_step() {
            return 0;
        }

        let room = self.engine.room().min(MAX_CATCH_UP);
        if room == 0 {
            self.stats.stalled += elapsed;
        }

        let ticks = elapsed.as_secs_f64() * f64::from(self.content.tick_rate().hertz());
        self.owed = (self.owed + ticks * self.engine.pace()).min(f64::from(room + 1));
        (self.owed as u32).min(room)
    }

    /// Runs one tick with this player's command, after any rollback that is due. A spectator's command is not used.
    ///
    /// The simulation's events are then those that the game has not had before, from the ticks that were simulated again too.
    pub fn step(&mut self, simulation: &mut Simulation, command: Command) {
        if self.status != ClientStatus::Joined || self.engine.room() == 0 {
            self.history.confirm_none();
            return ClientWorld(simulation).clear_events();
        }
        self.owed = (self.owed - 1.0).max(0.0);

        let pawn = self.controller().and_then(|controller| simulation.world().pawn_of(controller));
        let requests = self
            .engine
            .advance(CompactCommand::new(&self.content, command, pawn))
            .unwrap_or_else(|error| {
                self.end(DisconnectReason::Transport(error.to_string()));
                Vec::new()
            });

        let rolled_back = self.history.run(simulation, requests, self.engine.confirmed_frames());
        self.stats.rollbacks += u64::from(rolled_back > 0);
        self.stats.rolled_back_ticks += u64::from(rolled_back);
        self.stats.longest_rollback = self.stats.longest_rollback.max(rolled_back);

        for tick in self.history.newly_confirmed() {
            self.remotes.confirm(&tick.world);
        }
    }

    /// The ticks that the latest step has confirmed, oldest first. These are what a replay is made of.
    pub fn newly_confirmed(&self) -> impl Iterator<Item = &ConfirmedTick> {
        self.history.newly_confirmed()
    }

    /// The world after the latest confirmed tick. A result that it has will stand.
    pub fn confirmed_world(&self) -> &World {
        self.history.confirmed_world()
    }

    /// Says what has changed among the cues since the last call. Each burst plays once, and is withdrawn if a rollback takes it away.
    pub fn play_cues(&mut self, simulation: &Simulation, mut play: impl FnMut(CueAction)) {
        self.history.bursts.drain(..).for_each(&mut play);
        self.loops.flush(simulation.world().looping_cues(), play);
    }

    /// Queues one of the game's own messages for each peer that this one talks to. They arrive once and in order.
    /// False if it is over [`MAX_MESSAGE`](crate::transport::MAX_MESSAGE), or 64 KiB wait already.
    pub fn send_message(&mut self, message: &[u8]) -> bool {
        self.remotes.send_message(message)
    }

    /// The next of the game's own messages, and the number of its sender. The latest 1,024 are kept.
    pub fn poll_message(&mut self) -> Option<(usize, Vec<u8>)> {
        self.remotes.messages.pop_front()
    }

    /// The next packet to send, and the number of the peer that it is for. Call it until it gives none.
    ///
    /// Go on for a second after a desync or a refusal, so that the other side learns the cause too.
    pub fn poll_packet(&mut self, now: Duration) -> Option<(usize, Vec<u8>)> {
        while let Some((peer, message)) = self.engine.poll_message() {
            if !self.status.has_ended() {
                self.outgoing.push_back((peer, encode(&[GGRS], &message)));
            }
        }
        for remote in &mut self.remotes.all {
            remote.channel.flush();
            let payloads = remote.channel.messages.payloads(now);
            self.outgoing.extend(payloads.into_iter().map(|payload| (remote.peer, payload)));
        }

        let (peer, packet) = self.outgoing.pop_front()?;
        self.stats.bytes_up += (packet.len() + OVERHEAD) as u64;
        Some((peer, packet))
    }

    /// Leaves the match. Send the session's last packets, and the other peers know at once.
    pub fn leave(&mut self) {
        self.end(DisconnectReason::Left);
    }

    /// Ends the session. Only the first reason is kept.
    pub fn end(&mut self, reason: DisconnectReason) {
        if self.status.has_ended() {
            return;
        }

        if reason == DisconnectReason::Left {
            for remote in &self.remotes.all {
                self.outgoing
                    .extend(std::iter::repeat_n((remote.peer, vec![BYE]), crate::GOODBYES.into()));
            }
        }
        self.status = ClientStatus::Ended(reason);
    }

    /// Goes on without a spectator, or ends the match for want of a player.
    fn lose(&mut self, peer: usize, reason: DisconnectReason) {
        if peer < self.options.players() {
            return self.end(reason);
        }

        self.engine.drop_spectator(peer);
        self.remotes.give_up_on(peer);
    }
}
