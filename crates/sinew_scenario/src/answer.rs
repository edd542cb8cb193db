//! Presses that a scripted player makes in answer to what they see.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{Names, PawnId};
use sinew_input::Control;
use sinew_sim::{ControllerId, Event};

use crate::LogEntry;
use crate::pattern::Pattern;

/// A press that a player makes each time that their own machine shows an event. On a link, that is some ticks after the server had it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Answer {
    /// The event.
    sees: Pattern,
    /// The pawn that it happens to; any by default.
    pawn: Option<PawnId>,
    /// The player who answers; the first by default.
    pub player: Option<ControllerId>,
    /// The key or the button to press.
    pub press: Control,
    /// The ticks that the player waits first. With 0, the press is on the tick after the event is shown.
    #[serde(default)]
    pub after: u32,
    /// The ticks for which it is held. With 0, it is a tap.
    #[serde(default)]
    pub hold: u32,
}

impl Answer {
    /// Reads one entry of `answers`, for a scenario that has these players.
    pub(crate) fn read<'a>(
        loader: &mut Loader<'a>,
        node: &'a Value,
        players: &[ControllerId],
    ) -> Option<Self> {
        let mut answer: Self = loader.read(node)?;
        answer.sees.validate(loader, node.at("sees"));
        answer.player = answer.player.or(players.first().copied());

        let is_seated = answer.player.is_some_and(|player| players.contains(&player));
        loader.require(
            is_seated || loader.problems.errors() > 0,
            node,
            "no pawn has this player; give one `player = 1`",
        );
        Some(answer)
    }

    /// Whether this is the answer to an event.
    pub(crate) fn is_to(&self, event: &Event, names: &Names) -> bool {
        (self.pawn.is_none() || self.pawn == event.pawn)
            && self.sees.matches(&LogEntry::of_event(0, event, names), names)
    }
}
