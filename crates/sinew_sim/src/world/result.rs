//! How a match ended, and its scores.

use serde::{Deserialize, Serialize};
use sinew_core::Tick;

use crate::{Content, Holder, HolderId, World};

/// The end of a match. The world runs on after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The tick on which the match ended.
    pub tick: Tick,
    /// The team, or the player, that won. It is `None` for a draw, or a loss against the game.
    pub winner: Option<HolderId>,
}

impl World {
    /// How the match ended, once it has.
    pub fn result(&self) -> Option<MatchResult> {
        self.result
    }

    /// Each player and then each team that has the attribute `[match] score`, with its value.
    pub fn scores(&self, content: &Content) -> impl Iterator<Item = (Holder, f32)> {
        let score = content.match_rules().and_then(|rules| rules.score);
        let rivals = self.holders().filter(|holder| *holder != Holder::Match);
        rivals.filter_map(move |holder| Some((holder, self.actor(holder.id())?.value(score?)?)))
    }
}
