//! The matches that one server runs, one after another.

use std::collections::VecDeque;

use serde_json::{Value, json};
use sinew_sim::{Content, Holder, HostCommand, LevelId, MatchResult, Simulation};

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

    /// Queues the pawns that `[net]` starts a match with.
    pub(super) fn spawn_extras(&self, simulation: &mut Simulation) {
        let content = simulation.content().clone();
        if content.net().level.is_none_or(|level| Some(level) == self.level) {
            for &spawn in &content.net().extras {
                simulation.spawn(spawn);
            }
        }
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

        let content = simulation.content();
        let intermission =
            content.match_rules().map(|rules| rules.intermission).unwrap_or_default();
        if simulation.world().tick().0.saturating_sub(result.tick.0)
            <= content.tick_rate().ticks(intermission)
        {
            return false;
        }

        let is_last = self.limit.is_some_and(|limit| self.ended >= limit);
        if !is_last {
            simulation.host(HostCommand::RestartMatch { level: self.level });
            self.spawn_extras(simulation);
        }
        is_last
    }

    fn report(&mut self, simulation: &Simulation, result: MatchResult) {
        let content = simulation.content();
        let winner = result.winner.map(|winner| name_of(content, Holder::of(winner)));
        let scores: Vec<_> = simulation
            .world()
            .scores(content)
            .map(|(holder, score)| (name_of(content, holder), score))
            .collect();
        self.ended += 1;

        let verdict = winner.as_ref().map_or("no one won".into(), |winner| format!("{winner} won"));
        let listed: Vec<_> = scores.iter().map(|(name, score)| format!("{name} {score}")).collect();
        let listed =
            if listed.is_empty() { String::new() } else { format!(" ({})", listed.join(", ")) };
        let sentence =
            format!("Match {} ended on tick {}: {verdict}{listed}.", self.ended, result.tick);
        tracing::info!("{sentence}");

        if self.results.len() == KEPT_RESULTS {
            self.results.pop_front();
        }
        let scores: Vec<_> =
            scores.iter().map(|(name, score)| json!({ "name": name, "score": score })).collect();
        self.results.push_back((
            sentence,
            json!({ "tick": result.tick.0, "winner": winner, "scores": scores }),
        ));
    }
}

/// A team's name in the pack, or any other holder's kind and number.
fn name_of(content: &Content, holder: Holder) -> String {
    let team = content.teams().iter().find(|(_, team)| Holder::Team(team.number) == holder);
    team.map_or(holder.to_string(), |(id, _)| content.names().of(id).into())
}
