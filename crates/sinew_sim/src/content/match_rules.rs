//! The `[match]` section.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::AttributeId;
use sinew_core::{Tag, Time};

use crate::HolderDef;

/// The match, as `[match]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchDef {
    /// The gameplay events that tell holders who has joined, left or died.
    pub events: MatchEvents,
    /// The attribute of the teams, or of the players, that is their score.
    pub score: Option<AttributeId>,
    /// Damage counts toward a kill or an assist for so long; 10 s by default.
    pub assist_time: Time,
    /// The time from the end of a match until a server starts the next; 10 s by default.
    pub intermission: Time,
    /// What the match starts with.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub holder: HolderDef,
}

impl Default for MatchDef {
    fn default() -> Self {
        let ten_seconds = Time::from_millis(10_000);
        Self {
            events: MatchEvents::default(),
            score: None,
            assist_time: ten_seconds,
            intermission: ten_seconds,
            holder: HolderDef::default(),
        }
    }
}

/// The tags of the gameplay events that the match sends. One that has no tag is not sent.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchEvents {
    /// A player has their first pawn. It goes to the player, their team and the match, and its instigator is the player.
    pub joined: Option<Tag>,
    /// A player has gone. It goes to their team and the match.
    pub left: Option<Tag>,
    /// A pawn has died. It goes to the pawn, its player, its team and the match, and its instigator is the pawn.
    pub died: Option<Tag>,
    /// A pawn has killed an enemy. It goes to the pawn, its player and its team, and its instigator is the victim.
    pub killed: Option<Tag>,
    /// A pawn has helped to kill an enemy. It goes to the pawn and its player, and its magnitude is their damage.
    pub assisted: Option<Tag>,
}
