//! Stepping a scenario's world, and judging each tick.

use crate::saves::{SaveAction, SaveSlots};
use crate::script::ScriptAction;
use sinew_content::Recorder;
use sinew_core::Diagnostic;
use sinew_core::Names;
use sinew_core::data::describe;
use sinew_sim::{Simulation, World};
use sinew_stage::MontagePlayer;

use crate::check::Subject;
use crate::expect::Verdict;
use crate::holder_names::KnownObjects;
use crate::log::pawn_name;
use crate::scripted_player::ScriptedPlayer;
use crate::tick_state::TickState;
use crate::trace::Trace;
use crate::{Desync, Failure, LogEntry, Outcome, Scenario, SyncTest};

/// Steps the authoritative world, and judges the expectations on each tick.
pub(crate) struct Runner<'s> {
    pub scenario: &'s Scenario,
    /// The scenario's names, and those of the objects that have come since.
    pub names: Names,
    pub objects: KnownObjects,
    pub sync_test: Option<SyncTest>,
    pub desync: Option<Desync>,
    pub recorder: Option<Recorder>,
    pub trace: Option<Trace>,
    pub montage_players: Vec<MontagePlayer>,
    pub verdicts: Vec<Verdict>,
    pub log: Vec<LogEntry>,
    pub saves: SaveSlots,
    /// The saves and loads that have failed.
    pub save_failures: Vec<Failure>,
}

impl Runner<'_> {
    /// Carries out a line of the script that is for the world, before the tick that it names.
    pub(crate) fn perform(&mut self, action: &ScriptAction, simulation: &mut Simulation) {
        let (result, place) = match action {
            ScriptAction::Host(command) => return simulation.host(command.clone()),
            ScriptAction::Saves(SaveAction::Save(slot), place) => {
                (self.saves.save(slot, simulation), place)
            }
            ScriptAction::Saves(SaveAction::Load(slot), place) => {
                (self.load(slot, simulation), place)
            }
            ScriptAction::Device(_) | ScriptAction::Player(_) => return,
        };
        self.note_save_failure(result, place, simulation.world().tick().0);
    }

    /// Loads a save. The sync test and the recording start again from it, since neither can follow a jump.
    fn load(&mut self, slot: &str, simulation: &mut Simulation) -> Result<(), String> {
        self.saves.load(slot, simulation)?;
        self.sync_test = self.sync_test.take().map(|_| SyncTest::new(simulation));
        self.recorder = self
            .recorder
            .take()
            .and_then(|_| Recorder::new(&self.scenario.pack, simulation.world()).ok());
        Ok(())
    }

    fn note_save_failure(&mut self, result: Result<(), String>, place: &Diagnostic, tick: u32) {
        if let Err(actual) = result {
            let expected = "a save that can be written and loaded".into();
            self.save_failures.push(Failure {
                place: place.clone(),
                expected,
                tick,
                actual,
                nearby: Vec::new(),
            });
        }
    }

    /// Runs one tick. `scripted_players` are the players as they were on that tick, and `actions` is what they did.
    pub(crate) fn step(
        &mut self,
        simulation: &mut Simulation,
        scripted_players: &[ScriptedPlayer],
        actions: Vec<LogEntry>,
    ) {
        let scenario = self.scenario;
        let tick = simulation.world().tick().0;
        let first = self.log.len();

        match self.sync_test.as_mut().filter(|_| self.desync.is_none()) {
            Some(test) => self.desync = test.step(simulation).err(),
            None => {
                simulation.step();
            }
        }

        if let Some(recorder) = &mut self.recorder {
            recorder.record(simulation);
        }

        if let Err(why) = self.saves.save_requested(simulation) {
            self.note_save_failure(
                Err(why),
                &Diagnostic::error(&scenario.name, "a step's save failed"),
                tick,
            );
        }

        self.objects.observe(simulation.events(), &mut self.names);
        let names = &self.names;
        let content = &scenario.pack.content;
        let world = simulation.world();
        self.log.extend(actions);
        self.log
            .extend(simulation.events().iter().map(|event| LogEntry::of_event(tick, event, names)));

        for montages in &mut self.montage_players {
            for event in simulation.events().iter() {
                montages.handle_event(simulation, event);
            }
            montages.update(simulation, content.tick_rate().tick_length().seconds(), 1.0);
        }

        let state = TickState {
            tick,
            content,
            world,
            view: simulation.world_view(),
            scripted_players,
            montage_players: &self.montage_players,
            log: &self.log[first..],
            objects: &self.objects,
            names,
        };

        if let Some(trace) = &mut self.trace {
            trace.observe(&state);
        }
        for ((expectation, _), verdict) in scenario.expectations.iter().zip(&mut self.verdicts) {
            expectation.judge(verdict, &state, scenario.ticks - 1);
        }
    }

    pub(crate) fn finish(self, world: World) -> Outcome {
        let mut failures = self.scenario.failures(self.verdicts, &self.log);
        let passed = self.scenario.expectations.len() - failures.len();
        failures.extend(self.save_failures);

        Outcome {
            name: self.scenario.name.clone(),
            ticks: self.scenario.ticks,
            hash: world.hash(),
            passed,
            replay: self.recorder.map(|recorder| recorder.finish(&world)),
            desync: self.desync,
            log: self.log,
            trace: self.trace,
            net: None,
            p2p: None,
            verdict: None,
            failures,
            world,
        }
    }
}

impl Scenario {
    fn failures(&self, verdicts: Vec<Verdict>, log: &[LogEntry]) -> Vec<Failure> {
        let failed = self
            .expectations
            .iter()
            .zip(verdicts)
            .filter(|(_, verdict)| verdict.passed != Some(true));

        let mut failures = Vec::new();

        for ((expectation, place), verdict) in failed {
            let (tick, actual) = verdict.seen;
            let mut place = place.clone();
            place.message = "an expectation did not hold".into();

            let subject = match expectation.subject() {
                Subject::Holder(id) => pawn_name(id, &self.names),
                Subject::ObjectOfType(object_type) => self.names.of(object_type).into(),
            };
            let check = describe(&expectation.check, &self.names);
            let expected = format!("{}, for {subject}: {check}", expectation.when());

            let after = log.partition_point(|entry| entry.tick <= tick);
            let nearby = &log[after.saturating_sub(EVENTS_BEFORE_FAILURE)
                ..log.len().min(after + EVENTS_AFTER_FAILURE)];
            failures.push(Failure { place, expected, tick, actual, nearby: nearby.to_vec() });
        }
        failures
    }
}

/// How many events are shown from before a failure, and from after it.
const EVENTS_BEFORE_FAILURE: usize = 10;

const EVENTS_AFTER_FAILURE: usize = 4;
