//! Expectations of a pawn's animation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_anim::ActionClipId;
use sinew_core::data::{Loader, Value};
use sinew_sim::Pawn;

use crate::check::{Moment, Near, all_near};

/// Each that is given must hold.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Showing {
    /// This action clip is playing.
    clip: Option<ActionClipId>,
    /// It is so many seconds in.
    time: Option<Near>,
    /// It is in this section.
    section: Option<String>,
    /// A chooser gave this result on this tick.
    chose: Option<String>,
    /// This notify was passed on this tick.
    notify: Option<String>,
}

impl Showing {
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

    pub(crate) fn observe(&self, pawn: &Pawn, moment: &Moment<'_>) -> (bool, String) {
        let Some(director) = moment.directors.iter().find(|own| own.pawn() == pawn.id()) else {
            return (false, String::new());
        };

        let playing =
            director.actions().playing().iter().filter(|own| !own.is_fading()).map(|own| {
                let sections = &director.repertoire().action_clips()[own.action].sections;
                (
                    own.action,
                    own.time,
                    sections.get(own.section).map_or("", |section| &section.name),
                )
            });

        let among = |wanted: &Option<String>, all: &[String]| {
            wanted
                .as_ref()
                .is_none_or(|wanted| all.iter().any(|own| own.eq_ignore_ascii_case(wanted)))
        };

        let is_wanted = |(action, time, section): (_, _, &str)| {
            Some(action) == self.clip
                && all_near([self.time], [time])
                && self.section.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(section))
        };

        let holds = (self.clip.is_none() || playing.clone().any(is_wanted))
            && among(&self.chose, director.chosen())
            && among(&self.notify, director.notifies());
        let playing: Vec<_> = playing
            .map(|(action, time, section)| {
                format!("{} {time:.2} {section}", moment.names.of(action)).trim_end().to_owned()
            })
            .collect();

        (
            holds,
            format!(
                "playing {playing:?}, chose {:?}, notifies {:?}",
                director.chosen(),
                director.notifies()
            ),
        )
    }
}
