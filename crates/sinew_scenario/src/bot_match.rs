//! A whole match that bots play, as fast as it runs.

use sinew_content::{Pack, Recorder};
use sinew_core::{PawnId, Time, Vec3};
use sinew_sim::{HostCommand, LevelId, Simulation, World};

use crate::match_tracer::MatchTracer;
use crate::stuck_watch::StuckWatch;
use crate::{Outcome, RunOptions, SyncTest};

/// A match with the `extras` of a pack's `[net]`, and with its `bots` in every seat.
///
/// ```
/// use sinew_content::Pack;
/// use sinew_scenario::{BotMatch, RunOptions};
///
/// let pack = Pack::from_toml(r#"
///     pawns.Idler.brain = {}
///     net.bots = { seats = 4, types = ["Idler"] }
///     match.ability_sets = ["Rules"]
///     ability_sets.Rules = ["Clock"]
///     abilities.Clock = { activation = "spawn", steps = [{ wait = 1 }, { end_match = "no_winner" }] }
/// "#)?;
///
/// let played = BotMatch::new(&pack).run(&RunOptions::default());
/// assert!(played.run.world.result().is_some());
/// assert_eq!(played.run.world.pawns().len(), 4);
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[non_exhaustive]
pub struct BotMatch<'p> {
    pack: &'p Pack,
    /// The level; that of `[net]` by default.
    pub level: Option<LevelId>,
    /// The seed of all random draws; 0 by default.
    pub seed: u64,
    /// The number of bots that play as players; that of `[net]` by default.
    pub seats: u16,
    /// The match is stopped after this much play; 900 s by default.
    pub limit: Time,
}

/// The result of a [`BotMatch`].
#[non_exhaustive]
pub struct MatchOutcome {
    /// The run, whose world has the match's result and scores. Its log is empty unless a trace was asked for.
    pub run: Outcome,
    /// The longest that a living bot wanted to move, and stayed within half a metre.
    pub longest_stuck: Time,
    /// Which bot that was, where, and on which tick it ended.
    pub most_stuck: Option<(PawnId, Vec3, u32)>,
}

impl<'p> BotMatch<'p> {
    /// The match that a pack's `[net]` describes.
    pub fn new(pack: &'p Pack) -> Self {
        let net = pack.content.net();
        Self {
            pack,
            level: net.level,
            seed: 0,
            seats: net.bots.seats,
            limit: Time::from_millis(900_000),
        }
    }

    /// A simulation whose first tick will add the bots.
    pub fn start(&self) -> Simulation {
        let content = &self.pack.content;
        let net = content.net();
        let mut simulation =
            Simulation::new(content.clone(), World::new(content, self.level, self.seed));

        sinew_net::rematch::spawn_extras(&mut simulation, self.level);
        if self.seats > 0 {
            simulation
                .host(HostCommand::FillSeats { seats: self.seats, types: net.bots.types.clone() });
        }
        simulation
    }

    /// Plays until the match ends, the limit is reached, or the sync test finds a difference. A link in `options` is not used.
    pub fn run(&self, options: &RunOptions) -> MatchOutcome {
        let content = &self.pack.content;
        let mut simulation = self.start();

        let mut sync_test = options.sync_test.then(|| SyncTest::new(&simulation));
        let mut recorder =
            options.record.then(|| Recorder::new(self.pack, simulation.world()).ok()).flatten();
        let mut tracer = options.trace.then(|| MatchTracer::new(content, simulation.world()));
        let mut watch = StuckWatch::default();
        let mut desync = None;

        let last_tick = content.tick_rate().ticks(self.limit);
        while simulation.world().tick().0 < last_tick
            && simulation.world().result().is_none()
            && desync.is_none()
        {
            match &mut sync_test {
                Some(test) => desync = test.step(&mut simulation).err(),
                None => _ = simulation.step(),
            }

            watch.observe(content, simulation.world());
            if let Some(recorder) = &mut recorder {
                recorder.record(&simulation);
            }
            if let Some(tracer) = &mut tracer {
                tracer.observe(&simulation);
            }
        }

        let world = simulation.world().clone();
        let (trace, log) = tracer.map(|tracer| (tracer.trace, tracer.log)).unzip();
        let run = Outcome {
            name: self.pack.name.clone(),
            ticks: world.tick().0,
            hash: world.hash(),
            passed: 0,
            failures: Vec::new(),
            log: log.unwrap_or_default(),
            unlogged: 0,
            replay: recorder.map(|recorder| recorder.finish(&world)),
            net: None,
            p2p: None,
            verdict: Some(
                if world.result().is_some() { "the match ended" } else { "the match was stopped" }
                    .into(),
            ),
            desync,
            trace,
            world,
        };
        MatchOutcome { run, longest_stuck: watch.longest, most_stuck: watch.worst }
    }
}
