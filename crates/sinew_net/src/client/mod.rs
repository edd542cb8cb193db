//! The side that predicts.

mod clock;
mod connection;
mod guests;
mod outbox;
mod predictor;
pub(crate) mod seen_events;
mod snapshot_reader;
mod stepping;
mod tracks;
mod updating;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use predictor::Correction;
use sinew_ability::{CueAction, CuePlayer};
use sinew_core::{PawnId, Time, Vec3};
use sinew_sim::{Content, ControllerId, Simulation};

use self::clock::Clock;
use self::guests::Guests;
use self::outbox::Outbox;
use self::predictor::Predictor;
use self::snapshot_reader::SnapshotReader;
use self::tracks::{Tracks, View};
use crate::DisconnectReason;
use crate::wire::{Assembly, Welcome};

/// A view's delay is counted in so many parts of a tick.
const PARTS: u32 = 16;
/// The most corrections and cues that wait to be polled.
const MAX_WAITING: usize = 1024;

/// The state of a [`Client`]'s connection.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientStatus {
    /// The client has not had the world yet.
    Joining,
    /// The client plays, or watches.
    Joined,
    /// The connection is over.
    Ended(DisconnectReason),
}

impl ClientStatus {
    pub(crate) fn has_ended(&self) -> bool {
        matches!(self, Self::Ended(_))
    }
}

/// How a client's connection is doing. Bytes include 48 for each packet's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// The time to the server and back.
    pub round_trip: Duration,
    /// The fraction of packets to the server that are lost.
    pub loss_up: f32,
    /// The fraction of snapshots that are lost or overtaken.
    pub loss_down: f32,
    /// How many ticks are predicted beyond the latest snapshot.
    pub predicted: u32,
    /// How far behind its own pawn the client shows the others.
    pub view_delay: Time,
    /// How often the client's own pawn was not as predicted.
    pub corrections: u64,
    /// How many of those corrections [moved the pawn](Correction::is_move).
    pub moves: u64,
    /// The metres that they moved it by, in all.
    pub moved_metres: f64,
    /// The most metres that one of them moved it by.
    pub longest_move: f32,
    /// How often the client has replayed: for corrections, and for changes to objects, flags and other holders.
    pub rollbacks: u64,
    /// The bytes sent so far.
    pub bytes_up: u64,
    /// The bytes received so far.
    pub bytes_down: u64,
}

/// Predicts the pawn of each of its players, and shows the others. It has no socket and no clock.
///
/// It writes into a [`Simulation`] that the game reads and never steps. On each frame: [`Client::receive`] what has
/// come, call [`Client::update`], [`Client::step`] as often as that says, and send [`Client::poll_packet`].
/// [`Network`](crate::Network) has an example.
pub struct Client {
    content: Arc<Content>,
    /// The number that the player's controller has in the local simulation. A spectator has none.
    local: Option<ControllerId>,
    status: ClientStatus,
    welcome: Option<Welcome>,
    /// When the latest packet came.
    heard_at: Option<Duration>,
    /// When the latest snapshot came.
    snapshot_at: Duration,
    /// When the latest packet went.
    sent_at: Option<Duration>,
    /// When the client was last updated.
    updated_at: Option<Duration>,
    /// How many more times the client says that it has left.
    goodbyes_left: u8,
    /// Where a spectator looks from.
    focus: Vec3,
    /// Pawns further off than this many metres are left out of the simulation.
    horizon: f32,
    assembly: Assembly,
    snapshots: SnapshotReader,
    /// Whether a snapshot has come since the last update.
    unread: bool,
    clock: Clock,
    outbox: Outbox,
    predictor: Predictor,
    tracks: Tracks,
    /// The ticks that are due, with the fraction of the next.
    owed: f64,
    /// How far back the others are shown, in [`PARTS`].
    view_delay: u32,
    /// The delay that `view_delay` is easing to.
    target_view_delay: u32,
    /// Whether the server has had no command for the latest frame.
    absent: bool,
    /// Whether a snapshot has come for a frame that the client has not reached.
    overtaken: bool,
    loops: CuePlayer,
    bursts: VecDeque<CueAction>,
    corrections: VecDeque<Correction>,
    guests: Guests,

    stats: ClientStats,
}

impl Client {
    /// A client that plays. In the simulation its pawn has the controller `local`, whichever the server gives it.
    pub fn new(content: Arc<Content>, local: ControllerId) -> Self {
        Self { local: Some(local), ..Self::spectator(content) }
    }

    /// A client that only watches.
    pub fn spectator(content: Arc<Content>) -> Self {
        Self {
            local: None,
            status: ClientStatus::Joining,
            clock: Clock::new(content.tick_rate().hertz()),
            predictor: Predictor::new(&content),
            tracks: Tracks::new(&content),
            horizon: f32::INFINITY,
            absent: true,
            overtaken: true,
            content,
            welcome: None,
            heard_at: None,
            snapshot_at: Duration::ZERO,
            sent_at: None,
            updated_at: None,
            goodbyes_left: 0,
            focus: Vec3::ZERO,
            assembly: Assembly::default(),
            snapshots: SnapshotReader::default(),
            unread: false,
            outbox: Outbox::default(),
            owed: 0.0,
            view_delay: 0,
            target_view_delay: 0,
            loops: CuePlayer::default(),
            bursts: VecDeque::new(),
            corrections: VecDeque::new(),
            guests: Guests::default(),

            stats: ClientStats::default(),
        }
    }

    /// The definitions that the client runs on.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Whether the client is joining, has joined, or has ended.
    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// The controller that the client has on the server.
    pub fn controller(&self) -> Option<ControllerId> {
        self.welcome?.controller
    }

    /// The client's own pawn.
    pub fn pawn(&self) -> Option<PawnId> {
        self.predictor.predicted.pawn().map(|pawn| pawn.id())
    }

    /// Says where a spectator looks from, which decides the pawns that they are told of.
    pub fn watch(&mut self, from: Vec3) {
        self.focus = from;
    }

    /// Leaves pawns that are further off than this out of the client's simulation, which saves their cost on each tick.
    /// It is still told of them. By default it shows all that it is told of.
    pub fn set_horizon(&mut self, metres: f32) {
        self.horizon = metres;
    }

    /// Whether the server's countdown is still running on the frame that the client predicts next.
    pub fn is_counting_down(&self) -> bool {
        self.predictor.frame < self.predictor.start
    }

    /// How far the client is from its latest tick to the next, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.owed.clamp(0.0, 1.0) as f32
    }

    /// The offset to add to the client's pawn to draw it. It hides a correction, and fades in about a quarter of a second.
    pub fn smoothing(&self) -> Vec3 {
        self.predictor.error
    }

    /// Where the server last had the client's pawn.
    pub fn ghost(&self) -> Option<Vec3> {
        self.predictor.ghost
    }

    /// How the client's connection is doing.
    pub fn stats(&self) -> ClientStats {
        ClientStats {
            round_trip: Duration::from_secs_f64(self.clock.round_trip / self.hertz()),
            loss_up: self.clock.loss_up.seen() as f32,
            loss_down: self.clock.loss_down.seen() as f32,
            predicted: self.predictor.depth(),
            view_delay: self.time_of(self.view_delay),
            rollbacks: self.predictor.rollbacks,
            ..self.stats
        }
    }

    /// The next correction of any of the client's players that has not been polled.
    pub fn poll_correction(&mut self) -> Option<Correction> {
        let mut guests = self.guests.all.iter_mut();
        self.corrections
            .pop_front()
            .or_else(|| guests.find_map(|guest| guest.client.poll_correction()))
    }

    /// Says what has changed among the cues since the last call. Each burst plays once, and is withdrawn if it was
    /// predicted and never happened.
    pub fn play_cues(&mut self, simulation: &Simulation, mut play: impl FnMut(CueAction)) {
        self.bursts.drain(..).for_each(&mut play);
        for guest in &mut self.guests.all {
            guest.client.bursts.drain(..).for_each(&mut play);
        }
        self.loops.flush(simulation.world().looping_cues(), play);
    }

    /// Moves the client's own pawn by so many metres without the server's knowing, to see a correction.
    pub fn displace(&mut self, by: Vec3) {
        self.predictor.predicted.displace(by);
    }

    fn hertz(&self) -> f64 {
        self.content.tick_rate().hertz().into()
    }

    /// A duration, in ticks.
    fn ticks(&self, time: Duration) -> f64 {
        time.as_secs_f64() * self.hertz()
    }

    /// A number of [`PARTS`] of a tick, as a time.
    fn time_of(&self, parts: u32) -> Time {
        Time::from_units(
            self.content.tick_rate().tick_length().units() * u64::from(parts) / u64::from(PARTS),
        )
    }

    /// How the other pawns are shown, `delay` behind `frame`.
    fn view(&self, frame: u32, delay: Time) -> View {
        let frame = f64::from(frame) - delay.exact_seconds() * self.hertz();
        let middle = self.predictor.predicted.pawn().map_or(self.focus, |pawn| pawn.position());
        View {
            frame,
            delay,
            own: self.pawn(),
            controller: self.local,
            horizon: self.horizon,
            centre: middle,
        }
    }

    /// The frames from one packet to the next, while no button changes.
    fn send_interval(&self) -> u32 {
        self.content.tick_rate().hertz().div_ceil(self.content.net().command_rate.into())
    }
}

/// Adds to a queue that no one may be reading. When it is full, the oldest item goes.
pub(crate) fn keep<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_WAITING {
        queue.pop_front();
    }
    queue.push_back(item);
}
