//! The side that predicts.

mod clock;
mod connection;
mod intake;
mod outbox;
mod predictor;
mod seen_events;
mod stepping;
mod tracks;
mod updating;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use predictor::Correction;
use sinew_ability::{CueAction, CuePlayer};
use sinew_core::{PawnId, Time, Vec3};
use sinew_sim::{Content, ControllerId, Simulation, StepOutput};

use self::clock::Clock;
use self::intake::Intake;
use self::outbox::Outbox;
use self::predictor::Predictor;
use self::tracks::{Tracks, View};
use crate::DisconnectReason;
use crate::wire::{Assembly, Welcome};

/// A view's delay is counted in so many parts of a tick.
const PARTS: u32 = 16;
/// The most corrections and cues that wait to be polled.
const MAX_WAITING: usize = 1024;

/// Where a [`Client`] has got to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientStatus {
    /// It has not had the world yet.
    Joining,
    /// It plays, or watches.
    Joined,
    /// Its connection is over.
    Ended(DisconnectReason),
}

/// How a client's connection is doing. Bytes include 48 for each packet's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// To the server and back.
    pub round_trip: Duration,
    /// The share of packets to the server that are lost.
    pub loss_up: f32,
    /// The share of snapshots that are lost or overtaken.
    pub loss_down: f32,
    /// How many ticks are predicted beyond the latest snapshot.
    pub predicted: u32,
    /// How far behind its own pawn it shows the others.
    pub view_delay: Time,
    /// How often its own pawn was not as predicted.
    pub corrections: u64,
    /// How often it has replayed: for those, and for props and flags.
    pub rollbacks: u64,
    /// Sent so far.
    pub bytes_up: u64,
    /// Received so far.
    pub bytes_down: u64,
}

/// Predicts one pawn, and shows the others. It has no socket and no clock.
///
/// It writes into a [`Simulation`] that the game reads and never steps. On each frame: [`Client::receive`] what has
/// come, call [`Client::update`], [`Client::step`] as often as that says, and send [`Client::poll_packet`].
/// [`Network`](crate::Network) has an example.
pub struct Client {
    content: Arc<Content>,
    /// The number that its pawn's controller has in the simulation. A spectator has none.
    local: Option<ControllerId>,
    status: ClientStatus,
    welcome: Option<Welcome>,
    /// When the latest packet came, the latest snapshot came, the latest packet went, and it was last updated.
    heard_at: Option<Duration>,
    snapshot_at: Duration,
    sent_at: Option<Duration>,
    updated_at: Option<Duration>,
    /// How many more times it says that it has left.
    farewells: u8,
    focus: Vec3,
    horizon: f32,
    assembly: Assembly,
    intake: Intake,
    /// Whether a snapshot has come since the last update.
    unread: bool,
    clock: Clock,
    outbox: Outbox,
    predictor: Predictor,
    tracks: Tracks,
    /// The ticks that are due, with the part of the next.
    owed: f64,
    /// The view's delay, and what it is easing to, in [`PARTS`].
    delay: [u32; 2],
    /// Whether the server has had no command for the latest frame.
    absent: bool,
    /// Whether a snapshot has come for a frame that it has not reached.
    overtaken: bool,
    loops: CuePlayer,
    bursts: VecDeque<CueAction>,
    corrections: VecDeque<Correction>,
    scratch: StepOutput,
    stats: ClientStats,
}

impl Client {
    /// A player. In the simulation their pawn has the controller `local`, whichever the server gives them.
    pub fn new(content: Arc<Content>, local: ControllerId) -> Self {
        Self { local: Some(local), ..Self::spectator(content) }
    }

    /// One who only watches.
    pub fn spectator(content: Arc<Content>) -> Self {
        let (welcome, heard_at, snapshot_at, sent_at, updated_at, farewells, focus) =
            Default::default();
        let (assembly, intake, unread, outbox, owed, delay) = Default::default();
        let (loops, bursts, corrections, scratch, stats) = Default::default();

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
            welcome,
            heard_at,
            snapshot_at,
            sent_at,
            updated_at,
            farewells,
            focus,
            assembly,
            intake,
            unread,
            outbox,
            owed,
            delay,
            loops,
            bursts,
            corrections,
            scratch,
            stats,
        }
    }

    /// Its definitions.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Where it has got to.
    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// The controller that it has on the server.
    pub fn controller(&self) -> Option<ControllerId> {
        self.welcome?.controller
    }

    /// Its own pawn.
    pub fn pawn(&self) -> Option<PawnId> {
        self.predictor.forecast.pawn().map(|pawn| pawn.id())
    }

    /// Says where a spectator looks from, which decides the pawns that they are told of.
    pub fn watch(&mut self, from: Vec3) {
        self.focus = from;
    }

    /// Leaves pawns that are further off than this out of its simulation, which saves their cost on each tick.
    /// It is still told of them. By default it shows all that it is told of.
    pub fn set_horizon(&mut self, metres: f32) {
        self.horizon = metres;
    }

    /// Whether the server's countdown is still running on the frame that it predicts next.
    pub fn is_counting_down(&self) -> bool {
        self.predictor.frame < self.predictor.start
    }

    /// How far it is from its latest tick to the next, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.owed.clamp(0.0, 1.0) as f32
    }

    /// Add this to its pawn's position to draw it. It hides a correction, and fades in about a quarter of a second.
    pub fn smoothing(&self) -> Vec3 {
        self.predictor.error
    }

    /// Where the server last had its pawn.
    pub fn ghost(&self) -> Option<Vec3> {
        self.predictor.ghost
    }

    /// How its connection is doing.
    pub fn stats(&self) -> ClientStats {
        ClientStats {
            round_trip: Duration::from_secs_f64(self.clock.round_trip / self.hertz()),
            loss_up: self.clock.loss_up.seen() as f32,
            loss_down: self.clock.loss_down.seen() as f32,
            predicted: self.predictor.depth(),
            view_delay: self.time_of(self.delay[0]),
            rollbacks: self.predictor.rollbacks,
            ..self.stats
        }
    }

    /// The next correction that has not been polled.
    pub fn poll_correction(&mut self) -> Option<Correction> {
        self.corrections.pop_front()
    }

    /// Says what has changed among the cues since the last call. Each burst plays once, and is withdrawn if it was
    /// predicted and never happened.
    pub fn play_cues(&mut self, simulation: &Simulation, mut act: impl FnMut(CueAction)) {
        self.bursts.drain(..).for_each(&mut act);
        self.loops.flush(simulation.world().looping_cues(), act);
    }

    /// Moves its own pawn without the server's knowing, to see a correction.
    pub fn displace(&mut self, by: Vec3) {
        self.predictor.forecast.displace(by);
    }

    fn hertz(&self) -> f64 {
        self.content.tick_rate().hertz().into()
    }

    fn ticks(&self, time: Duration) -> f64 {
        time.as_secs_f64() * self.hertz()
    }

    fn time_of(&self, parts: u32) -> Time {
        Time::from_units(
            self.content.tick_rate().tick_length().units() * u64::from(parts) / u64::from(PARTS),
        )
    }

    /// The others, so far behind `frame`.
    fn view(&self, frame: u32, delay: Time) -> View {
        let frame = f64::from(frame) - delay.exact_seconds() * self.hertz();
        let middle = self.predictor.forecast.pawn().map_or(self.focus, |pawn| pawn.position());
        View {
            frame,
            delay,
            own: self.pawn(),
            controller: self.local,
            horizon: (self.horizon, middle),
        }
    }

    fn send_interval(&self) -> u32 {
        self.content.tick_rate().hertz().div_ceil(self.content.net().command_rate.into())
    }
}

/// Adds to a queue that no one may be reading.
fn keep<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_WAITING {
        queue.pop_front();
    }
    queue.push_back(item);
}
