//! The matches that one server runs, one after another.

use crate::cli::standings::Standings;
use std::collections::VecDeque;

use serde_json::{Value, json};
use sinew_net::rematch;
use sinew_sim::{LevelId, MatchResult, Simulation};

/// How many of the latest results a server keeps for its last report. Its log has them all.
const KEPT_RESULTS: usize = 100;

/// Reports the end of each match, and starts the next once the intermission is over.
pub(super) struct Series {
    /// The level that each match starts in.
    level: Option<LevelId>,
    /// How many matches to run, if there is a limit.
    limit: Option<u32>,
    pub ended: u32,
    /// Whether the end of the present match has been reported.
    is_reported: bool,
    /// The latest results, each as a sentence and as JSON.
    pub results: VecDeque<(String, Value)>,
}

impl Series {
    pub(super) fn new(level: Option<LevelId>, limit: Option<u32>) -> Self {
        Self { level, limit, ended: 0, is_reported: false, results: VecDeque::new() }
    }

    /// Follows the latest tick. Returns whether the last match is over, and its intermission too.
    pub(super) fn follow(&mut self, simulation: &mut Simulation) -> bool {
        let Some(result) = simulation.world().result() else {
            self.is_reported = false;
            return false;
        };
        if !std::mem::replace(&mut self.is_reported, true) {
            self.report(simulation, result);
        }

        if !rematch::is_due(simulation) {
            return false;
        }

        let is_last = self.limit.is_some_and(|limit| self.ended >= limit);
        if !is_last {
            rematch::start(simulation, self.level);
        }
        is_last
    }

    fn report(&mut self, simulation: &Simulation, result: MatchResult) {
        let standings = Standings::of(simulation.content(), simulation.world());
        self.ended += 1;

        let sentence = format!("Match {} ended on tick {}: {standings}.", self.ended, result.tick);
        tracing::info!("{sentence}");

        if self.results.len() == KEPT_RESULTS {
            self.results.pop_front();
        }
        let json = json!({ "tick": result.tick.0, "winner": standings.winner, "scores": standings.scores_as_json() });
        self.results.push_back((sentence, json));
    }
}
