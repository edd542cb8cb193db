//! The side that predicts.

mod clock;
mod connection;
mod intake;
mod ledger;
mod outbox;
mod predictor;
mod tracks;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use predictor::Correction;
use sinew_ability::{AbilityEvent, CueAction, CuePlayer};
use sinew_core::{PawnId, Time, Vec3};
use sinew_input::Command;
use sinew_sim::replica::Picture;
use sinew_sim::{Content, ControllerId, Simulation, StepOutput};

use self::clock::Clock;
use self::intake::Intake;
use self::outbox::Outbox;
use self::predictor::Predictor;
use self::tracks::{Tracks, View};
use crate::wire::{Assembly, Input, Read, Welcome};
use crate::{AHEAD, GRACE, Parting};

/// A view's delay is counted in so many parts of a tick.
const PARTS: u32 = 16;
/// With no snapshot for so long, a client stands still.
const PATIENCE: Duration = Duration::from_millis(500);
/// The most corrections and cues that wait to be polled.
const MAX_WAITING: usize = 1024;

/// Where a [`Client`] has got to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has not had the world yet.
    Joining,
    /// It plays, or watches.
    Joined,
    /// Its connection is over.
    Ended(Parting),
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
    status: Status,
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
            status: Status::Joining,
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
    pub fn status(&self) -> &Status {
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

    /// Takes the latest snapshot, replaying if it must, and returns how many ticks are due.
    pub fn update(&mut self, now: Duration, simulation: &mut Simulation) -> u32 {
        let before = self.updated_at.replace(now).unwrap_or(now);
        let elapsed = self.ticks(now.saturating_sub(before));
        self.clock.note_pause(elapsed);
        self.time_out(now);
        if matches!(self.status, Status::Ended(_)) {
            return 0;
        }
        let due = self
            .take_snapshot(now, simulation)
            .and_then(|()| self.keep_time(now, elapsed, simulation));
        due.unwrap_or_else(|flaw| (self.end(flaw.into()), 0).1)
    }

    fn take_snapshot(&mut self, now: Duration, simulation: &mut Simulation) -> Read<()> {
        if !std::mem::take(&mut self.unread) {
            return Ok(());
        }
        let (frame, second) = (self.intake.frame, self.content.tick_rate().hertz());
        self.clock.observe(self.ticks(now), frame);
        let (welcome, share) = self.intake.latest()?;
        (self.welcome, self.predictor.start) = (Some(welcome), welcome.start);
        if frame > self.predictor.frame {
            self.overtaken = true;
            self.absent |= frame - self.predictor.frame > self.content.tick_rate().ticks(GRACE);
        }
        if let Some(correction) = self.predictor.reconcile(&self.content, frame, share)? {
            self.stats.corrections += 1;
            keep(&mut self.corrections, correction);
        }
        let ledger = &mut self.predictor.ledger;
        for report in
            self.intake.reports.drain(..).filter(|report| report.frames.end + second > frame)
        {
            ledger.doubt(report.frames);
            report.events.into_iter().for_each(|(frame, event)| ledger.see(frame, event, true));
        }
        ledger.settle(frame.saturating_sub(2 * second));
        ledger.withdrawn.drain(..).for_each(|action| keep(&mut self.bursts, action));
        Picture(simulation).show_own(&self.predictor.forecast, self.local);
        Ok(())
    }

    /// Runs a little fast or slow toward the frame that it should be on. If that is far ahead, it goes there at once.
    fn keep_time(&mut self, now: Duration, elapsed: f64, simulation: &mut Simulation) -> Read<u32> {
        let (time, second, ahead) =
            (self.ticks(now), self.hertz(), self.content.tick_rate().ticks(AHEAD));
        let interval = self.welcome.map_or(1, |welcome| welcome.interval.into());
        let targets =
            self.clock.frame(time, self.send_interval()).zip(self.clock.view(time, interval));
        let fresh = |(frame, _): &(f64, f64)| *frame < f64::from(self.intake.frame + ahead);
        let Some((frame, view)) =
            targets.filter(fresh).filter(|_| now < self.snapshot_at + PATIENCE)
        else {
            return Ok(0);
        };
        let step = elapsed.min(second / 2.0);
        let behind = frame - (f64::from(self.predictor.frame) + self.owed + step);
        let jumps = std::mem::take(&mut self.overtaken) || behind > second / 4.0;
        let wanted =
            |position: f64| ((position - view).clamp(0.0, 2.0 * second) * f64::from(PARTS)) as u32;
        if jumps {
            (self.status, self.delay, self.owed) = (Status::Joined, [wanted(frame); 2], 1.0);
            self.skip_to((frame as u32).saturating_sub(1), simulation)?;
        } else {
            // Late commands cost more than early ones, so it speeds up more readily than it slows.
            let gain = if behind > 1.0 { 8.0 } else { 2.0 } * step / second;
            self.owed += step
                + (behind * gain.min(1.0))
                    .clamp(-step * if behind < -second / 2.0 { 1.0 } else { 0.3 }, step);
            let wanted = wanted(f64::from(self.predictor.frame) + self.owed);
            if wanted.abs_diff(self.delay[1]) > PARTS * 3 / 4 {
                self.delay[1] = wanted;
            }
        }
        self.owed = self.owed.min((ahead - 1).saturating_sub(self.predictor.depth()).into());
        Ok(self.owed as u32)
    }

    /// Predicts the frames before `frame` as the server will run them, with no command of the client's.
    fn skip_to(&mut self, frame: u32, simulation: &mut Simulation) -> Read<()> {
        let (mut picture, view) =
            (Picture(simulation), self.view(frame, self.time_of(self.delay[0])));
        self.tracks.show(&mut picture, view, 0.0)?;
        let held_until = self.predictor.frame + self.content.tick_rate().ticks(GRACE);
        while self.predictor.frame < frame {
            self.absent |= self.predictor.frame >= held_until;
            let held =
                self.outbox.latest.as_ref().filter(|_| !self.absent).map(|input| input.held());
            self.predict(&picture, held, false);
        }
        picture.show_own(&self.predictor.forecast, self.local);
        Ok(())
    }

    fn predict(
        &mut self,
        picture: &Picture<'_>,
        input: Option<Input>,
        resumed: bool,
    ) -> Option<Input> {
        let (mut guess, frame, own) = (self.predictor.blank(), self.predictor.frame, self.pawn());
        (guess.input, guess.resumed) = (input, resumed);
        picture
            .look(&mut guess.around, |id| self.tracks.ahead(id, frame).filter(|_| Some(id) != own));
        self.predictor.advance(&self.content, guess)
    }

    /// Predicts one tick. The simulation's events are then those that have not been told before.
    ///
    /// If the picture that the player aimed by was older than the simulation's world, as it is when ticks are
    /// interpolated, say by how much in `command.view_delay`.
    pub fn step(&mut self, simulation: &mut Simulation, command: Command) {
        if self.status == Status::Joined
            && self.predictor.depth() < self.content.tick_rate().ticks(AHEAD)
            && let Err(flaw) = self.advance(&mut Picture(simulation), command)
        {
            self.end(flaw.into());
        }
    }

    fn advance(&mut self, picture: &mut Picture<'_>, mut command: Command) -> Read<()> {
        let (rate, own, frame) = (self.content.tick_rate(), self.pawn(), self.predictor.frame);
        self.owed = (self.owed - 1.0).max(0.0);
        picture.clear_events();
        let older = command.view_delay.min(self.time_of(2 * PARTS));
        // It changes on each tick and costs bytes, so it is sent only with what may aim at someone.
        let aims = self.predictor.forecast.pawn().is_some_and(|pawn| {
            let mut bindings = pawn.configs().abilities(self.content.input());
            bindings.any(|binding| {
                command.actions().iter().any(|sample| sample.action() == binding.action)
            })
        });
        command.view_delay = self.time_of(self.delay[0]) + if aims { older } else { Time::ZERO };
        if aims && older > Time::ZERO {
            self.tracks.show(picture, self.view(frame, command.view_delay), 0.0)?;
        }
        let input =
            self.local.map(|_| Input::new(&self.content, command, self.predictor.forecast.pawn()));
        let resumed = std::mem::take(&mut self.absent);
        if let Some(input) = self.predict(picture, input, resumed) {
            let may_combine = self.predictor.forecast.pawn().is_none_or(|pawn| {
                pawn.features(&self.content).may_combine(pawn.mover(), &input.command.features)
            });
            self.outbox.push(frame, input, may_combine, self.clock.copies(), rate.ticks(AHEAD));
        }

        self.ease();
        picture.show_own(&self.predictor.forecast, self.local);
        self.predictor.ledger.fresh.drain(..).for_each(|event| picture.tell(event));
        self.tracks.play(picture, self.view(frame + 1, self.time_of(self.delay[0])))?;
        self.predictor.around().inspect(|around| picture.finish(around, own, &mut self.scratch));
        for event in picture.0.events() {
            if let Some((pawn, AbilityEvent::Cue(cue))) = event.ability() {
                keep(&mut self.bursts, CueAction::Play(pawn, cue));
            }
        }
        Ok(())
    }

    /// Fades the error, and moves the view's delay toward what it should be.
    fn ease(&mut self) {
        let error = self.predictor.error * (1.0 - 12.0 / self.hertz() as f32).max(0.0);
        self.predictor.error = if error.length() < 1e-4 { Vec3::ZERO } else { error };
        let ([delay, wanted], half_second) = (self.delay, PARTS * self.hertz() as u32 / 2);
        let off = delay.abs_diff(wanted);
        let change = if off > half_second { off } else { (1 + off / 32).min(PARTS / 4).min(off) };
        self.delay[0] = if wanted > delay { delay + change } else { delay - change };
    }
}

/// Adds to a queue that no one may be reading.
fn keep<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_WAITING {
        queue.pop_front();
    }
    queue.push_back(item);
}
