//! What the display says of the match, and of a pawn's items.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::sim::{self, Holder};

use super::BAR_COLORS;
use super::readings::Gauge;

/// The match's tags, which are its phase, and who has won.
pub(super) fn phase(sinew: &Sinew) -> Vec<Gauge> {
    let world = sinew.simulation().world();
    let names = sinew.names();

    let tags = world.actor(Holder::Match.id()).into_iter().flat_map(|actor| actor.tags().iter());
    let verdict = world.result().map(|result| match result.winner.map(Holder::of) {
        Some(winner) => {
            let team = sinew
                .content()
                .teams()
                .iter()
                .find(|(_, team)| Holder::Team(team.number) == winner);
            format!("{} won", team.map_or(winner.to_string(), |(id, _)| names.of(id).into()))
        }
        None => "No one won".into(),
    });

    let lines = tags.map(|tag| names.tags().name(tag).to_owned()).chain(verdict);
    lines.map(|text| Gauge { text, full: 1.0, color: BAR_COLORS[2] }).collect()
}

/// Each stack of the pawn's items. Those that are equipped are filled in.
pub(super) fn items(pawn: &sim::Pawn, sinew: &Sinew) -> Vec<Gauge> {
    let gauge = |stack: &sim::ItemStack| {
        let title = sinew.content().items()[stack.item]
            .title
            .as_deref()
            .unwrap_or(sinew.names().of(stack.item));
        Gauge {
            text: format!("{title:<16}{:>5}", stack.count),
            full: stack.slot.is_some().into(),
            color: BAR_COLORS[1],
        }
    };
    pawn.inventory().stacks().iter().map(gauge).collect()
}

/// What the pawn is offered to use, which fills as the key is held.
pub(super) fn prompt(prompt: &bevy_sinew::Prompt) -> Gauge {
    Gauge { text: prompt.text.clone(), full: prompt.progress, color: Color::srgb(0.75, 0.55, 0.1) }
}
