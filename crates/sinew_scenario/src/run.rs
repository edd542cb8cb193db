//! Running a scenario.

use std::collections::BTreeSet;

use sinew_content::Recorder;
use sinew_input::{DeviceEvent, DeviceRouter};
use sinew_net::LinkConditions;
use sinew_sim::{LocalPlayer, Simulation, World};
use sinew_stage::MontagePlayer;

use crate::check::Check;
use crate::holder_names::KnownObjects;
use crate::judge::Judge;
use crate::runner::Runner;
use crate::script::{Line, PlayerAction, Routed, ScriptAction, take_due};
use crate::scripted_player::ScriptedPlayer;
use crate::trace::Trace;
use crate::{Outcome, Scenario, SyncTest};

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
    /// Keep only so many of the first events in [`Outcome::log`], so that memory does not grow with the run.
    /// Expectations see every event all the same.
    pub max_logged: Option<usize>,
    /// Make each player a client, over a link like this. This takes the place of a scenario's own `net`.
    pub net: Option<LinkConditions>,
    /// Make each player a peer that rolls back, over a link like this. This takes the place of any `net`.
    #[cfg(feature = "p2p")]
    pub p2p: Option<LinkConditions>,
}

impl RunOptions {
    /// The default options, with the sync test on.
    pub fn sync_test() -> Self {
        Self { sync_test: true, ..Self::default() }
    }
}

impl Scenario {
    /// Runs the scenario, and judges its expectations.
    pub fn run(&self, options: &RunOptions) -> Outcome {
        let content = &self.pack.content;
        let mut simulation =
            Simulation::new(content.clone(), World::new(content, self.level, self.seed));
        let scripted_players = self
            .players
            .iter()
            .map(|&player| ScriptedPlayer::new(LocalPlayer::new(content, player)));
        let mut scripted_players: Vec<_> = scripted_players.collect();

        let animation_checks = self
            .expectations
            .iter()
            .filter(|(expectation, _)| matches!(expectation.check, Check::Animation(_)));
        let watched: BTreeSet<_> =
            animation_checks.map(|(expectation, _)| expectation.holder()).collect();
        let mut names = self.names.clone();
        let mut runner = Runner {
            objects: KnownObjects::of_world(simulation.world(), &mut names),
            names,
            montage_players: watched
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
            trace: options.trace.then(|| Trace::new(content)),
            judge: Judge::new(self),
            log: Vec::new(),
            max_logged: options.max_logged.unwrap_or(usize::MAX),
            unlogged: 0,
            saves: Default::default(),
            save_failures: Vec::new(),
        };

        let routed = self.route();
        let net = options.net.or(self.net).filter(|_| !self.offline);
        #[cfg(feature = "p2p")]
        let p2p = options.p2p.filter(|_| self.suits_peers());
        #[cfg(not(feature = "p2p"))]
        let p2p = None;
        let mut script = &routed[..];

        // Over a network, only tick 0 runs here. It makes the world that the clients join.
        let local_ticks = if net.or(p2p).is_some() { 1 } else { self.ticks };
        for tick in 0..local_ticks {
            for (line, to) in take_due(&mut script, tick) {
                runner.perform(&line.what, &mut simulation);
                for scripted in &mut scripted_players[to.clone()] {
                    scripted.perform(line);
                }
            }

            let mut actions = Vec::new();
            for scripted in &mut scripted_players {
                scripted.answer(self, &simulation);
                let command =
                    scripted.command(content, simulation.world(), &self.names, &mut actions);
                simulation.command(scripted.player.controller(), command);
            }
            runner.step(&mut simulation, &scripted_players, actions);
        }

        #[cfg(feature = "p2p")]
        if let Some(conditions) = p2p {
            return self.run_between_peers(
                conditions,
                simulation,
                scripted_players,
                script,
                runner,
            );
        }

        match net {
            Some(conditions) => {
                self.run_over(conditions, simulation, scripted_players, script, runner)
            }
            None => runner.finish(simulation.world().clone()),
        }
    }

    /// Whether peers can run the scenario. They cannot all load a save, and there are at most four.
    #[cfg(feature = "p2p")]
    fn suits_peers(&self) -> bool {
        use sinew_net::p2p::MAX_PLAYERS;

        use crate::saves::SaveAction;

        let loads = self
            .script
            .iter()
            .any(|line| matches!(line.what, ScriptAction::Saves(SaveAction::Load(_), _)));
        !self.offline && !loads && self.players.len() <= MAX_PLAYERS
    }

    /// Gives each line of the script the players that it goes to.
    fn route(&self) -> Vec<Routed<'_>> {
        let mut devices = DeviceRouter::new(self.players.len());
        let route = |line: &Line<ScriptAction>| {
            let named = line.player.and_then(|player| self.players.binary_search(&player).ok());
            match (&line.what, named) {
                (ScriptAction::Host(_) | ScriptAction::Saves(..), _) => 0..0,
                (_, Some(scripted)) => scripted..scripted + 1,
                (ScriptAction::Device(event), None) => devices.route(line.device, event),
                (ScriptAction::Player(PlayerAction::Tap(control)), None) => {
                    devices.route(line.device, &DeviceEvent::Press(*control))
                }
                (ScriptAction::Player(_), None) => 0..1,
            }
        };

        self.script.iter().zip(self.script.iter().map(route)).collect()
    }
}
