//! Expectations of a pawn's animation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_anim::ActionClipId;
use sinew_core::data::{Loader, Value};
use sinew_sim::Pawn;

use crate::near::{Near, all_near};
use crate::tick_state::TickState;

/// What a pawn's animation should be doing. Each key that is given must hold.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Showing")]
pub(crate) struct AnimationCheck {
    /// This action clip is playing.
    clip: Option<ActionClipId>,
    /// The clip is this many seconds in.
    pub time: Option<Near>,
    /// The clip is in this section.
    section: Option<String>,
    /// A chooser gave this result on this tick.
    chose: Option<String>,
    /// This notify was passed on this tick.
    notify: Option<String>,
}

impl AnimationCheck {
    pub(crate) fn validate(&self, loader: &mut Loader<'_>, node: &Value) {
        let of_clip = self.time.is_some() || self.section.is_some();
        let says =
            self.clip.is_some() || !of_clip && (self.chose.is_some() || self.notify.is_some());

        loader.require(
            says,
            node,
            "give `chose`, `notify` or `clip`; `time` and `section` go with `clip`",
        );
    }

    /// Whether the check holds, and what the animation is doing.
    pub(crate) fn observe(&self, pawn: &Pawn, state: &TickState<'_>) -> (bool, String) {
        let Some(montages) =
            state.montage_players.iter().find(|montages| montages.pawn() == pawn.id())
        else {
            return (false, String::new());
        };

        let library = montages.library();
        let active = montages.actions().playing().iter().filter(|playing| !playing.is_fading());
        let playing = active.map(|playing| {
            let sections = &library.action_clips()[playing.action].sections;
            let section = sections.get(playing.section).map_or("", |section| &section.name);
            (playing.action, playing.time, section)
        });

        let among = |wanted: &Option<String>, all: &[String]| {
            wanted
                .as_ref()
                .is_none_or(|wanted| all.iter().any(|name| name.eq_ignore_ascii_case(wanted)))
        };

        let is_wanted = |(action, time, section): (_, _, &str)| {
            Some(action) == self.clip
                && all_near([self.time], [time])
                && self.section.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(section))
        };

        let holds = (self.clip.is_none() || playing.clone().any(is_wanted))
            && among(&self.chose, montages.chosen())
            && among(&self.notify, montages.notifies());

        let playing: Vec<_> = playing
            .map(|(action, time, section)| {
                format!("{} {time:.2} {section}", state.names.of(action)).trim_end().to_owned()
            })
            .collect();

        (
            holds,
            format!(
                "playing {playing:?}, chose {:?}, notifies {:?}",
                montages.chosen(),
                montages.notifies()
            ),
        )
    }
}
