//! Names and keys, as a player would say them.

use bevy_sinew::prelude::*;
use bevy_sinew::sinew::input::{ActionId, ContextId, Keys, PlayerInput};
use bevy_sinew::sinew::sim::{self, Holder};

/// A pack's name as words: `GA_ThrowFlash` and `Phase.Live.ThrowFlash` are both `Throw flash`.
pub(crate) fn spaced(name: &str) -> String {
    let last = name.rsplit('.').next().unwrap_or(name);
    let letters: Vec<_> =
        last.trim_start_matches("GA_").trim_start_matches("IA_").chars().collect();
    let mut words = String::new();

    for (index, &letter) in letters.iter().enumerate() {
        let follows_word = index > 0 && letters[index - 1].is_lowercase();
        if follows_word && (letter.is_uppercase() || letter.is_ascii_digit()) {
            words.push(' ');
        }
        words.push(match letter {
            '_' => ' ',
            _ if follows_word => letter.to_ascii_lowercase(),
            _ => letter,
        });
    }
    words
}

pub(crate) fn key_name(keys: Option<Keys>) -> String {
    let short = [
        ("Digit", ""),
        ("MouseLeft", "LMB"),
        ("MouseRight", "RMB"),
        ("MouseMiddle", "MMB"),
        ("MouseMove", "Mouse"),
        ("Pad", ""),
        ("LeftStickPress", "L3"),
        ("RightStickPress", "R3"),
    ];

    keys.map_or("-".into(), |keys| {
        short.iter().fold(keys.to_string(), |name, (long, short)| name.replace(long, short))
    })
}

/// An action's keys on the device used last, in the contexts that `counts`.
fn keys_of(
    input: &PlayerInput,
    action: ActionId,
    counts: impl Fn(ContextId) -> bool,
) -> Vec<String> {
    let bindings =
        input.rules().bindings().filter(|(at, def)| def.action == action && counts(at.context));
    let keys = bindings.filter_map(|(at, _)| input.keys(at));
    keys.filter(|keys| keys.control().family() == input.last_family())
        .map(|keys| key_name(Some(keys)))
        .collect()
}

/// All the keys that an action has now.
pub(crate) fn live_keys(input: &PlayerInput, action: ActionId) -> Option<String> {
    let names = keys_of(input, action, |context| {
        input.stack().iter().any(|entry| entry.context == context)
    });
    (!names.is_empty()).then(|| names.join(" "))
}

/// The keys that an action has now, or else its first in another mode of a pawn's cell.
pub(crate) fn keys_in_cell(
    input: &PlayerInput,
    action: ActionId,
    pawn: &sim::Pawn,
) -> Option<String> {
    let is_of_cell = |context| {
        pawn.actor()
            .cell()
            .is_some_and(|cell| input.rules().contexts()[context].cells.contains(&cell))
    };
    live_keys(input, action).or_else(|| keys_of(input, action, is_of_cell).into_iter().next())
}

/// What a type of pawn is called.
pub(crate) fn pawn_title(pawn: &sim::Pawn, sinew: &Sinew) -> String {
    let title = crate::bodies::look_of(pawn, sinew).and_then(|look| look.title.clone());
    title.unwrap_or_else(|| spaced(sinew.names().of(pawn.pawn_type())))
}

/// What the one who plays a pawn is called: a person by their number, and a bot by its type.
pub(crate) fn pawn_name(pawn: &sim::Pawn, sinew: &Sinew) -> String {
    match pawn.controller() {
        Some(controller) => format!("Player {}", controller.0),
        None => pawn_title(pawn, sinew),
    }
}

/// What a team or a player is called.
pub(crate) fn holder_name(holder: Holder, sinew: &Sinew) -> String {
    let team = sinew.content().teams().iter().find(|(_, team)| Holder::Team(team.number) == holder);
    team.map_or(holder.to_string(), |(id, _)| spaced(sinew.names().of(id)))
}
