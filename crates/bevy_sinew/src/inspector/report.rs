//! The inspector's text.

use sinew::ability::Actor;
use sinew::core::Time;
use sinew::core::data::describe;
use sinew::prelude::{AttributeId, LocalPlayer};
use sinew::sim::Pawn;

use crate::Sinew;

/// How many of the latest stick directions are shown.
const SHOWN_DIRECTIONS: usize = 18;

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("  {line}\n")).collect();
    format!("{}\n{}", title.to_uppercase(), if lines.is_empty() { "  -\n" } else { &lines })
}

/// The column about a pawn's input: contexts, actions, motions, tags, running abilities and refusals.
pub(super) fn input(
    pawn: &Pawn,
    player: Option<&LocalPlayer>,
    sinew: &Sinew,
    refusals: impl Iterator<Item = String>,
) -> String {
    let names = sinew.names();
    let actor = pawn.actor();
    let input = player.map(LocalPlayer::input);

    let place = [actor.cell().map(|cell| names.of(cell)), pawn.mode().map(|mode| names.of(mode))]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();

    let heading = format!(
        "{} ({}), tick {}\n{}\n",
        names.of(pawn.pawn_type()),
        pawn.id(),
        sinew.simulation().world().tick(),
        place.join(", ")
    );

    let stack = input
        .iter()
        .flat_map(|input| input.stack().iter().rev())
        .map(|entry| format!("{} ({}, {})", names.of(entry.context), entry.priority, entry.layer));

    let actions = input.iter().flat_map(|input| input.active());
    let actions = actions.map(|(action, state)| {
        format!(
            "{} {:?} ({:.2}, {:.2})",
            names.of(action),
            state.firing,
            state.value.x,
            state.value.y
        )
    });

    let digits: Vec<_> =
        pawn.motions().samples().map(|sample| sample.0.digit().to_string()).collect();
    let waiting = pawn
        .buffer()
        .waiting()
        .iter()
        .map(|press| format!("waiting: {}", names.tags().name(press.tag)));

    let latest_digits = digits[digits.len().saturating_sub(SHOWN_DIRECTIONS)..].join(" ");
    let motions = (!latest_digits.is_empty()).then_some(latest_digits).into_iter().chain(waiting);

    let tags = actor.tags().iter().map(|tag| names.tags().name(tag).to_owned());
    let running = actor.running().map(|ability| names.of(ability).to_owned());

    let sections = [
        section("contexts", stack),
        section("actions", actions),
        section("motion history", motions),
        section("tags", tags),
        section("running", running),
        section("refused", refusals),
    ];

    heading + &bot(pawn, sinew).unwrap_or_default() + &sections.concat()
}

/// The section that says why a bot does what it does. It has a line for each clause, cut to the column's width.
fn bot(pawn: &Pawn, sinew: &Sinew) -> Option<String> {
    const WIDTH: usize = 44;

    let reason = pawn.explain(sinew.content(), |other| other.to_string())?;
    let clauses = reason.replace(", since", "; since");
    let lines = clauses.split("; ").map(|clause| clause.chars().take(WIDTH).collect());
    Some(section("bot", lines))
}

/// An attribute's value, and under it each modifier that changes it from its base.
fn breakdown(actor: &Actor, attribute: AttributeId, sinew: &Sinew) -> Vec<String> {
    let Some(sum) = actor.explain(sinew.content().abilities(), attribute) else {
        return Vec::new();
    };

    let names = sinew.names();

    let base =
        if sum.modifiers.is_empty() { String::new() } else { format!(", from {:.2}", sum.base) };

    let parts = sum.modifiers.iter().map(|part| {
        let stacks = if part.stacks > 1 { format!(" x{}", part.stacks) } else { String::new() };
        let idle = if part.counts { "" } else { " (not counted)" };
        format!(
            "  {} {:.2}{stacks}: {}{idle}",
            describe(&part.operation, names),
            part.magnitude,
            names.of(part.effect)
        )
    });

    [format!("{} {:.2}{base}", names.of(attribute), sum.current)].into_iter().chain(parts).collect()
}

/// The column about a pawn's state: attributes, effects and movement.
pub(super) fn state(pawn: &Pawn, sinew: &Sinew) -> String {
    let names = sinew.names();
    let actor = pawn.actor();

    let attributes =
        actor.attributes().flat_map(|(attribute, _)| breakdown(actor, attribute, sinew));

    let effects = actor.effects().iter().map(|active| {
        let left = if active.expires == Time::NEVER {
            String::new()
        } else {
            format!(", {:.1} s", (active.expires - actor.clock()).seconds())
        };

        format!(
            "{} x{}{left}{}",
            names.of(active.effect),
            active.stacks,
            if active.inhibited { ", inhibited" } else { "" }
        )
    });

    let movement = pawn.features(sinew.content()).snapshot(pawn.mover(), names).to_string();
    [
        section("attributes", attributes),
        section("effects", effects),
        section("movement", movement.lines().map(String::from)),
    ]
    .concat()
}
