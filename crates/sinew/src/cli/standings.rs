//! The winner and the scores of a match, by name.

use std::fmt;

use serde_json::{Value, json};
use sinew_sim::{Content, Holder, World};

/// How a match stands. It prints as "Blue won (Blue 2, Red 0)".
pub(super) struct Standings {
    pub winner: Option<String>,
    scores: Vec<(String, f32)>,
}

impl Standings {
    pub(super) fn of(content: &Content, world: &World) -> Self {
        let winner = world.result().and_then(|result| result.winner);

        Self {
            winner: winner.map(|winner| name_of(content, Holder::of(winner))),
            scores: world
                .scores(content)
                .map(|(holder, score)| (name_of(content, holder), score))
                .collect(),
        }
    }

    /// The scores in brackets after a space, or nothing if there are none.
    pub(super) fn listed_scores(&self) -> String {
        let listed: Vec<_> =
            self.scores.iter().map(|(name, score)| format!("{name} {score}")).collect();
        if listed.is_empty() { String::new() } else { format!(" ({})", listed.join(", ")) }
    }

    pub(super) fn scores_as_json(&self) -> Value {
        self.scores.iter().map(|(name, score)| json!({ "name": name, "score": score })).collect()
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} won{}", self.winner.as_deref().unwrap_or("no one"), self.listed_scores())
    }
}

/// A team's name in the pack, or any other holder's kind and number.
fn name_of(content: &Content, holder: Holder) -> String {
    let team = content.teams().iter().find(|(_, team)| Holder::Team(team.number) == holder);
    team.map_or(holder.to_string(), |(id, _)| content.names().of(id).into())
}
