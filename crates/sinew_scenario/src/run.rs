//! Running a scenario.

use std::collections::BTreeSet;
use std::ops::Range;

use sinew_content::Recorder;
use sinew_core::Diagnostic;
use sinew_core::data::describe;
use sinew_input::{DeviceEvent, Seats};
use sinew_net::LinkConditions;
use sinew_sim::{LocalPlayer, Simulation, World};
use sinew_stage::MontagePlayer;

use crate::check::{Check, Moment};
use crate::expect::Verdict;
use crate::log::pawn_name;
use crate::report::Trace;
use crate::script::{Line, PlayerAction, ScriptAction, Seat};
use crate::{Desync, Failure, LogEntry, Outcome, Scenario, SyncTest};

/// What to do besides running a scenario.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Check every tick with a [`SyncTest`].
    pub sync_test: bool,
    /// Record a replay.
    pub record: bool,
    /// Keep what [`write_report`](crate::write_report) draws.
    pub trace: bool,
    /// Make each player a client, over a link like this. It takes the place of a scenario's own `net`.
    pub net: Option<LinkConditions>,
}

impl RunOptions {
    /// With the sync test on.
    pub fn sync_test() -> Self {
        Self { sync_test: true, ..Self::default() }
    }
}

/// A line of the script, with the seats that it goes to.
pub(crate) type Routed<'s> = (&'s Line<ScriptAction>, Range<usize>);

/// Steps the world that counts, and judges each tick.
pub(crate) struct Referee<'s> {
    scenario: &'s Scenario,
    sync_test: Option<SyncTest>,
    desync: Option<Desync>,
    recorder: Option<Recorder>,
    trace: Option<Trace>,
    directors: Vec<MontagePlayer>,
    verdicts: Vec<Verdict>,
    log: Vec<LogEntry>,
}

impl Referee<'_> {
    /// Runs one tick. `seats` are as they were on it, and `actions` is what they did.
    pub(crate) fn step(
        &mut self,
        simulation: &mut Simulation,
        seats: &[Seat],
        actions: Vec<LogEntry>,
    ) {
        let scenario = self.scenario;
        let tick = simulation.world().tick().0;
        let first = self.log.len();

        match self.sync_test.as_mut().filter(|_| self.desync.is_none()) {
            Some(test) => self.desync = test.step(simulation).err(),
            None => drop(simulation.step()),
        }

        for recorder in self.recorder.iter_mut() {
            recorder.record(simulation);
        }

        let names = &scenario.names;
        let content = &scenario.pack.content;
        let world = simulation.world();
        self.log.extend(actions);
        self.log
            .extend(simulation.events().iter().map(|event| LogEntry::of_event(tick, event, names)));

        for director in &mut self.directors {
            for event in simulation.events().iter() {
                director.hear(simulation, event);
            }
            director.update(simulation, content.tick_rate().tick_length().seconds(), 1.0);
        }

        let moment = Moment {
            tick,
            content,
            world,
            seats,
            directors: &self.directors,
            log: &self.log[first..],
            names,
        };

        for trace in self.trace.iter_mut() {
            trace.observe(&moment);
        }
        for ((expectation, _), verdict) in scenario.expectations.iter().zip(&mut self.verdicts) {
            expectation.judge(verdict, &moment, scenario.ticks - 1);
        }
    }

    pub(crate) fn finish(self, world: World) -> Outcome {
        let failures = self.scenario.failures(self.verdicts, &self.log);
        Outcome {
            name: self.scenario.name.clone(),
            ticks: self.scenario.ticks,
            hash: world.hash(),
            passed: self.scenario.expectations.len() - failures.len(),
            replay: self.recorder.map(|recorder| recorder.finish(&world)),
            desync: self.desync,
            log: self.log,
            trace: self.trace,
            net: None,
            failures,
            world,
        }
    }
}

impl Scenario {
    /// Runs it.
    pub fn run(&self, options: &RunOptions) -> Outcome {
        let content = &self.pack.content;
        let mut simulation =
            Simulation::new(content.clone(), World::new(content, self.level, self.seed));
        let seats = self.players.iter().map(|&player| Seat::new(LocalPlayer::new(content, player)));
        let mut seats: Vec<_> = seats.collect();
        let watched =
            self.expectations.iter().filter(|own| matches!(own.0.check, Check::Animation(_)));
        let watched: BTreeSet<_> = watched.map(|own| own.0.pawn.unwrap_or_default()).collect();
        let mut referee = Referee {
            directors: watched
                .into_iter()
                .map(|pawn| MontagePlayer::new(self.pack.repertoire.clone(), pawn))
                .collect(),
            scenario: self,
            sync_test: options.sync_test.then(|| SyncTest::new(&simulation)),
            desync: None,
            recorder: options
                .record
                .then(|| Recorder::new(&self.pack, simulation.world()).ok())
                .flatten(),
            trace: options.trace.then(|| Trace::new(self)),
            verdicts: vec![Verdict::default(); self.expectations.len()],
            log: Vec::new(),
        };

        let routed = self.route();
        let net = options.net.or(self.net).filter(|_| !self.offline);
        let mut script = &routed[..];

        // Tick 0 makes the world that clients join.
        for tick in 0..if net.is_some() { 1 } else { self.ticks } {
            for (line, to) in take_due(&mut script, tick) {
                match &line.what {
                    ScriptAction::Host(command) => simulation.host(command.clone()),
                    _ => seats[to.clone()].iter_mut().for_each(|seat| seat.perform(line)),
                }
            }

            let mut actions = Vec::new();
            for seat in &mut seats {
                let command = seat.command(content, simulation.world(), &self.names, &mut actions);
                simulation.command(seat.player.controller(), command);
            }
            referee.step(&mut simulation, &seats, actions);
        }

        match net {
            Some(conditions) => self.run_over(conditions, simulation, seats, script, referee),
            None => referee.finish(simulation.world().clone()),
        }
    }

    fn route(&self) -> Vec<Routed<'_>> {
        let mut devices = Seats::new(self.players.len());
        let route = |line: &Line<ScriptAction>| {
            let named = line.player.and_then(|player| self.players.binary_search(&player).ok());
            match (&line.what, named) {
                (ScriptAction::Host(_), _) => 0..0,
                (_, Some(seat)) => seat..seat + 1,
                (ScriptAction::Device(event), None) => devices.route(line.device, event),
                (ScriptAction::Player(PlayerAction::Tap(control)), None) => {
                    devices.route(line.device, &DeviceEvent::Press(*control))
                }
                (ScriptAction::Player(_), None) => 0..1,
            }
        };

        self.script.iter().zip(self.script.iter().map(route)).collect()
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
            let (tick, actual) = verdict.seen;
            let mut place = place.clone();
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

/// Takes the lines up to `tick` off the front of `script`.
pub(crate) fn take_due<'a, 's>(script: &mut &'a [Routed<'s>], tick: u32) -> &'a [Routed<'s>] {
    let due;
    (due, *script) =
        script.split_at(script.iter().take_while(|(line, _)| line.tick <= tick).count());
    due
}
