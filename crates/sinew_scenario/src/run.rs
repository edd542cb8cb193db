//! Running a scenario.

use std::fmt;

use sinew_content::{Recorder, Replay};
use sinew_core::data::describe;
use sinew_core::{Diagnostic, StateHash};
use sinew_input::{DeviceEvent, Phase, Seats};
use sinew_sim::{LocalPlayer, Simulation, World};

use crate::check::Moment;
use crate::expect::Verdict;
use crate::log::pawn_name;
use crate::report::Trace;
use crate::script::{Deed, Line, PlayerDeed, Seat};
use crate::{Desync, LogEntry, Scenario, SyncTest};

/// What to do besides running a scenario.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Check every tick with a [`SyncTest`].
    pub sync_test: bool,
    /// Record a replay.
    pub record: bool,
    /// Keep what [`write_report`](crate::write_report) draws.
    pub trace: bool,
}

impl Options {
    /// With the sync test on.
    pub fn sync_test() -> Self {
        Self { sync_test: true, ..Self::default() }
    }
}

/// An expectation that did not hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Where it is written.
    pub place: Diagnostic,
    /// What should have been.
    pub expected: String,
    /// The tick at which it failed.
    pub tick: u32,
    /// What was.
    pub actual: String,
    /// The events nearest to that tick.
    pub nearby: Vec<LogEntry>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}\n  expected: {}\n  actual:   {} (tick {})\n  nearby events:",
            self.place, self.expected, self.actual, self.tick
        )?;
        self.nearby.iter().try_for_each(|entry| writeln!(f, "    {entry}"))
    }
}

/// The result of a run. It prints as a line, followed by any failures.
#[non_exhaustive]
pub struct Outcome {
    /// The scenario's name.
    pub name: String,
    /// How many ticks ran.
    pub ticks: u32,
    /// The world's hash at the end.
    pub hash: StateHash,
    /// The world at the end.
    pub world: World,
    /// How many expectations held.
    pub passed: usize,
    /// Those that did not.
    pub failures: Vec<Failure>,
    /// The first difference that the sync test found.
    pub desync: Option<Desync>,
    /// Every event. Of an action's events, only changes are kept.
    pub log: Vec<LogEntry>,
    /// The recording, if one was asked for.
    pub replay: Option<Replay>,
    pub(crate) trace: Option<Trace>,
}

impl Outcome {
    /// How many expectations failed, and one more for a difference in the sync test.
    pub fn failed(&self) -> usize {
        self.failures.len() + usize::from(self.desync.is_some())
    }

    /// Whether everything held.
    pub fn is_ok(&self) -> bool {
        self.failed() == 0
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, all) =
            (if self.is_ok() { "ok    " } else { "FAILED" }, self.passed + self.failures.len());
        write!(
            f,
            "{verdict} {}: {} of {all} expectations held, {} ticks, hash {}",
            self.name, self.passed, self.ticks, self.hash
        )?;
        self.desync.iter().try_for_each(|desync| write!(f, "\n\nerror: sync test: {desync}\n"))?;
        self.failures.iter().try_for_each(|failure| write!(f, "\n\n{failure}"))
    }
}

impl Scenario {
    /// Runs it.
    pub fn run(&self, options: &Options) -> Outcome {
        let content = &self.pack.content;
        let mut simulation =
            Simulation::new(content.clone(), World::new(content, self.level, self.seed));
        let mut seats: Vec<_> = self
            .players
            .iter()
            .map(|&player| Seat::new(LocalPlayer::new(content, player)))
            .collect();
        let mut devices = Seats::new(seats.len());
        let mut sync_test = options.sync_test.then(|| SyncTest::new(&simulation));
        let mut recorder =
            options.record.then(|| Recorder::new(&self.pack, simulation.world()).ok()).flatten();
        let mut trace = options.trace.then(|| Trace::new(self));
        let mut verdicts = vec![Verdict::default(); self.expectations.len()];
        let (mut script, mut log, mut desync) = (self.script.iter().peekable(), Vec::new(), None);

        for tick in 0..self.ticks {
            while let Some(line) = script.next_if(|line| line.tick == tick) {
                self.perform(line, &mut simulation, &mut seats, &mut devices);
            }
            let first = log.len();
            for seat in &mut seats {
                seat.player.drive(&mut simulation);
                seat.finish_rebinding();
                let (input, pawn) = (
                    seat.player.input(),
                    simulation.world().pawn_of(seat.player.controller()).map(|pawn| pawn.id()),
                );
                let changed = input.events().filter(|event| {
                    event.phase != Phase::Ongoing
                        && input.action(event.action).firing != input.action(event.action).before
                });
                log.extend(
                    changed.map(|event| LogEntry::of_action(tick, pawn, &event, &self.names)),
                );
            }
            match sync_test.as_mut().filter(|_| desync.is_none()) {
                Some(test) => desync = test.step(&mut simulation).err(),
                None => drop(simulation.step()),
            }
            recorder.iter_mut().for_each(|recorder| recorder.record(&simulation));
            log.extend(
                simulation
                    .events()
                    .iter()
                    .map(|event| LogEntry::of_event(tick, event, &self.names)),
            );

            let moment = Moment {
                tick,
                content,
                world: simulation.world(),
                seats: &seats,
                log: &log[first..],
                names: &self.names,
            };
            trace.iter_mut().for_each(|trace| trace.observe(&moment));
            for ((expectation, _), verdict) in self.expectations.iter().zip(&mut verdicts) {
                expectation.judge(verdict, &moment, self.ticks - 1);
            }
        }

        let world = simulation.world().clone();
        let failures = self.failures(verdicts, &log);
        let (passed, replay) = (
            self.expectations.len() - failures.len(),
            recorder.map(|recorder| recorder.finish(&world)),
        );
        Outcome {
            name: self.name.clone(),
            ticks: self.ticks,
            hash: world.hash(),
            world,
            passed,
            failures,
            desync,
            log,
            replay,
            trace,
        }
    }

    fn perform(
        &self,
        line: &Line<Deed>,
        simulation: &mut Simulation,
        seats: &mut [Seat],
        devices: &mut Seats,
    ) {
        let named = line.player.and_then(|player| self.players.binary_search(&player).ok());
        let mut route =
            |event| named.map_or_else(|| devices.route(line.device, &event), |seat| seat..seat + 1);
        match &line.what {
            Deed::Host(command) => simulation.host(command.clone()),
            Deed::Device(event) => seats[route(*event)]
                .iter_mut()
                .for_each(|seat| seat.player.feed(line.device, *event)),
            Deed::Player(deed @ PlayerDeed::Tap(control)) => seats
                [route(DeviceEvent::Press(*control))]
            .iter_mut()
            .for_each(|seat| seat.perform(deed, line.device)),
            Deed::Player(deed) => seats[named.unwrap_or(0)].perform(deed, line.device),
        }
    }

    fn failures(&self, verdicts: Vec<Verdict>, log: &[LogEntry]) -> Vec<Failure> {
        let failed = self
            .expectations
            .iter()
            .zip(verdicts)
            .filter(|(_, verdict)| verdict.passed != Some(true));
        let describe = |((expectation, place), verdict): (
            &(crate::expect::Expectation, Diagnostic),
            Verdict,
        )| {
            let ((tick, actual), mut place) = (verdict.seen, place.clone());
            place.message = "an expectation did not hold".into();
            let pawn = pawn_name(expectation.pawn.unwrap_or_default(), &self.names);
            let expected = format!(
                "{}, for {pawn}: {}",
                expectation.when(),
                describe(&expectation.check, &self.names)
            );
            let after = log.partition_point(|entry| entry.tick <= tick);
            Failure {
                place,
                expected,
                tick,
                actual,
                nearby: log[after.saturating_sub(10)..log.len().min(after + 4)].to_vec(),
            }
        };
        failed.map(describe).collect()
    }
}
