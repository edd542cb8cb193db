//! What the display says of a pawn.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::core::Time as Span;
use bevy_sinew::sinew::input::{ActionId, Keys, PlayerInput};
use bevy_sinew::sinew::sim;
use bevy_sinew::sinew::sim::Holder;

use super::BAR_COLORS;

/// Keys as a player would say them.
pub(crate) fn key_name(keys: Option<Keys>) -> String {
    let short = [
        ("Digit", ""),
        ("MouseLeft", "LMB"),
        ("MouseRight", "RMB"),
        ("MouseMove", "Mouse"),
        ("Pad", ""),
        ("LeftStickPress", "L3"),
        ("RightStickPress", "R3"),
    ];

    keys.map_or("-".into(), |keys| {
        short.iter().fold(keys.to_string(), |name, (long, short)| name.replace(long, short))
    })
}

/// All the keys that an action has now, on the device used last.
pub(super) fn prompt(input: &PlayerInput, action: ActionId) -> Option<String> {
    let keys = input
        .rules()
        .bindings()
        .filter(|(at, binding)| {
            binding.action == action
                && input.stack().iter().any(|entry| entry.context == at.context)
        })
        .filter_map(|(at, _)| input.keys(at));

    let names: Vec<_> = keys
        .filter(|keys| keys.control().family() == input.last_family())
        .map(|keys| key_name(Some(keys)))
        .collect();
    (!names.is_empty()).then(|| names.join(" "))
}

pub(super) fn abilities(pawn: &sim::Pawn, input: &PlayerInput, sinew: &Sinew) -> Vec<Gauge> {
    let content = sinew.content();
    let actor = pawn.actor();
    let gauges = pawn.configs().abilities(content.input()).filter_map(|binding| {
        let ability = actor
            .abilities()
            .find(|ability| content.abilities().abilities()[*ability].input == Some(binding.tag))?;
        let text = format!(
            "{}\n{}",
            content.names().of(ability).trim_start_matches("GA_"),
            prompt(input, binding.action)?
        );

        Some(match actor.cooldown(ability) {
            _ if actor.running().any(|running| running == ability) => {
                Gauge { text, full: 1.0, color: BAR_COLORS[2] }
            }
            Some(cooldown) => Gauge {
                text,
                full: (cooldown.ready - actor.clock()).seconds() / cooldown.each.seconds(),
                color: Color::srgb(0.75, 0.45, 0.1),
            },
            None => Gauge { text, full: 0.0, color: Color::NONE },
        })
    });

    gauges.collect()
}

pub(super) fn weapon(pawn: &sim::Pawn, sinew: &Sinew) -> Option<Gauge> {
    let held = pawn.loadout().in_hand()?;
    let magazine = sinew.content().weapons()[held.weapon].magazine;
    let rounds = match held.reserve {
        _ if pawn.loadout().is_reloading() => "reloading".into(),
        _ if magazine == 0 => String::new(),
        Some(reserve) => format!("{}+{reserve}", held.loaded),
        None => held.loaded.to_string(),
    };

    let full = f32::from(held.loaded) / f32::from(magazine.max(1));
    Some(Gauge {
        text: format!("{:<12}{rounds:>9}", sinew.names().of(held.weapon)),
        full,
        color: Color::srgb(0.4, 0.4, 0.45),
    })
}

pub(super) fn effects(pawn: &sim::Pawn, sinew: &Sinew) -> Vec<Gauge> {
    let actor = pawn.actor();
    let timed = actor.effects().iter().filter(|active| active.expires != Span::NEVER);
    let text = |name, left: Span| format!("{name:<14}{:>5.1} s", left.seconds());

    timed
        .map(|active| Gauge {
            text: text(sinew.names().of(active.effect), active.expires - actor.clock()),
            full: 1.0,
            color: Color::srgb(0.1, 0.5, 0.5),
        })
        .collect()
}

/// The pawn's mode, the spoke that its player points at, and the narrative flags.
pub(super) fn story(pawn: &sim::Pawn, spoke: Option<u8>, sinew: &Sinew) -> Vec<Gauge> {
    let names = sinew.names();
    let flag = |flag: sim::Flag| names.tags().name(flag.tag).rsplit('.').next().map(String::from);
    let flags = sinew
        .simulation()
        .world()
        .flags()
        .iter()
        .filter(|flag| flag.value.is_some())
        .filter_map(flag);

    let lines = [
        pawn.mode().map(|mode| format!("Mode: {}", names.of(mode))),
        spoke.map(|spoke| format!("Spoke {spoke}")),
    ];

    lines
        .into_iter()
        .flatten()
        .chain(flags)
        .map(|text| Gauge { text, full: 0.0, color: Color::NONE })
        .collect()
}

pub(super) fn keys(
    pawn: &sim::Pawn,
    heading: Gauge,
    input: &PlayerInput,
    sinew: &Sinew,
) -> Vec<Gauge> {
    let rules = sinew.content().input();
    let natives = pawn
        .configs()
        .iter()
        .flat_map(|config| &rules.configs()[config].native)
        .map(|binding| binding.action);

    let lines = natives.chain(sinew.names().find("IA_Menu")).filter_map(|action| {
        Some(format!("{:<15} {}", rules.actions()[action].name, prompt(input, action)?))
    });
    [heading]
        .into_iter()
        .chain(lines.map(|text| Gauge { text, full: 0.0, color: Color::NONE }))
        .collect()
}

/// Text over a fill.
pub(super) struct Gauge {
    pub text: String,
    pub full: f32,
    pub color: Color,
}

/// The attributes of the pawn's player, of each team and of the match.
pub(super) fn standings(pawn: &sim::Pawn, sinew: &Sinew) -> Vec<Gauge> {
    let names = sinew.names();
    let player = pawn.player().map(|player| (player, "Your"));
    let teams = sinew
        .content()
        .teams()
        .iter()
        .map(|(id, team)| (Holder::Team(team.number).id(), names.of(id)));

    let mut gauges = Vec::new();
    for (id, whose) in player.into_iter().chain(teams).chain([(Holder::Match.id(), "Match")]) {
        let Some(actor) = sinew.simulation().world().actor(id) else { continue };
        for (attribute, value) in actor.attributes() {
            let name = format!("{whose} {}", names.of(attribute));
            gauges.push(Gauge {
                text: format!("{name:<16}{value:>5.0}"),
                full: 0.0,
                color: Color::NONE,
            });
        }
    }
    gauges
}
