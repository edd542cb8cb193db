//! Stepping a scenario's world, and judging each tick.

use crate::saves::{SaveAction, SaveSlots};
use crate::script::ScriptAction;
use sinew_content::Recorder;
use sinew_core::Diagnostic;
use sinew_core::Names;
use sinew_sim::{Simulation, World};
use sinew_stage::MontagePlayer;

use crate::holder_names::KnownObjects;
use crate::judge::Judge;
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
    pub judge: Judge<'s>,
    pub log: Vec<LogEntry>,
    /// The most events that `log` keeps.
    pub max_logged: usize,
    /// How many events there have been beyond those.
    pub unlogged: usize,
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
        let mut log = actions;
        log.extend(simulation.events().iter().map(|event| LogEntry::of_event(tick, event, names)));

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
            log: &log,
            objects: &self.objects,
            names,
        };

        if let Some(trace) = &mut self.trace {
            trace.observe(&state);
        }
        self.judge.observe(&state);

        let room = self.max_logged - self.log.len();
        self.unlogged += log.len().saturating_sub(room);
        self.log.extend(log.into_iter().take(room));
    }

    pub(crate) fn finish(self, world: World) -> Outcome {
        let mut failures = self.judge.failures();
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
            unlogged: self.unlogged,
            trace: self.trace,
            net: None,
            p2p: None,
            verdict: None,
            failures,
            world,
        }
    }
}
