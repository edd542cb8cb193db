//! `sinew bench`. docs/performance.md gives the method.
#![expect(clippy::disallowed_types, reason = "a benchmark reads the clock, outside any tick")]

use std::hint::black_box;
use std::time::Instant;

use serde_json::json;
use sinew_ability::{AbilityRules, EffectId, Troupe};
use sinew_core::{Id, Rng, Time, Vec2};
use sinew_input::{ContextId, Control, DeviceEvent, DeviceId, InputRules, PlayerInput};

use super::Reply;

const TICK: Time = Time::from_frames(1);
const ROUNDS: usize = 9;
/// The seconds that a swap of contexts may take.
const SWAP_BUDGET: f64 = 0.008;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Bench {
    /// A tick of 1 and of 1,000 players, and a cell swap
    Input,
    /// A tick of 10,000 and of 100,000 actors with 8 effects each
    Effects,
}

/// A name, a value and its unit.
type Figure = (String, f64, &'static str);

pub(super) fn run(names: &[Bench]) -> Reply {
    let all = [(Bench::Input, input as fn() -> Vec<Figure>), (Bench::Effects, effects)];
    let figures: Vec<_> = all
        .into_iter()
        .filter(|bench| names.is_empty() || names.contains(&bench.0))
        .flat_map(|bench| bench.1())
        .collect();
    let mut text: String = figures
        .iter()
        .map(|(name, value, unit)| format!("{name:<40}{value:>12.3} {unit}\n"))
        .collect();
    if cfg!(debug_assertions) {
        text += "This is a debug build; use --release for real figures.\n";
    }
    Reply::new(
        text,
        json!({ "results": figures.iter().map(|(name, value, unit)| json!({ "name": name, "value": value, "unit": unit })).collect::<Vec<_>>() }),
    )
}

/// The mean seconds that one call takes.
fn mean(calls: u32, mut call: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..calls).for_each(|_| call());
    start.elapsed().as_secs_f64() / f64::from(calls)
}

fn median(mut rounds: [f64; ROUNDS]) -> f64 {
    rounds.sort_by(f64::total_cmp);
    rounds[ROUNDS / 2]
}

fn time(calls: u32, mut call: impl FnMut()) -> f64 {
    median([(); ROUNDS].map(|()| mean(calls, &mut call)))
}

/// 48 actions in 7 contexts, one for each of 7 cells, each with 16 buttons and a move on keys and a stick.
fn input_rules() -> String {
    let keys: Vec<_> = Control::all().take(48).collect();
    let mut text = String::from("actions.Move.kind = '2d'\n");
    text.extend((1..48).map(|action| format!("actions.A{action} = {{}}\n")));
    for context in 0..7 {
        let buttons: String = (0..16)
            .map(|i| {
                format!(
                    "{{ action = 'A{}', keys = '{}' }},",
                    (context * 7 + i) % 47 + 1,
                    keys[26 + i]
                )
            })
            .collect();
        let walk: String = [("W", "up"), ("A", "left"), ("S", "down"), ("D", "right")]
            .map(|(key, way)| format!("{{ action = 'Move', keys = '{key}', toward = '{way}' }},"))
            .concat();
        let stick = "{ action = 'Move', keys = 'LeftStick', modifiers = ['dead_zone'] }";
        text += &format!(
            "cells.C{context} = {{}}\ncontexts.C{context} = {{ cells = ['C{context}'], bindings = [{buttons}{walk}{stick}] }}\n"
        );
    }
    text
}

fn input() -> Vec<Figure> {
    let rules = InputRules::from_toml(&input_rules()).expect("the benchmark's pack is valid");
    let keys: Vec<_> = Control::all().skip(26).take(16).chain([Control::W, Control::D]).collect();
    let player = || {
        let mut player = PlayerInput::new(rules.clone());
        player.push_context(ContextId::from_index(0), 0, "game");
        player
    };
    let mut figures = Vec::new();
    for count in [1, 1000] {
        let (mut players, mut rng): (Vec<_>, _) =
            ((0..count).map(|_| player()).collect(), Rng::new(1));
        let seconds = time(200_000 / count, || {
            let (key, stick) =
                (keys[rng.below(18) as usize], Vec2::new(rng.between(0.6, 0.7), 0.6));
            let event =
                if rng.chance(0.15) { DeviceEvent::Press(key) } else { DeviceEvent::Release(key) };
            for player in &mut players {
                player.feed(DeviceId(0), event);
                player.feed(DeviceId(1), DeviceEvent::Stick(Control::LeftStick, stick));
                player.tick(TICK);
                black_box(player.events().count());
            }
        });
        figures.push((format!("input.tick.{count}_players"), seconds * 1e6, "us"));
    }
    let (mut player, mut cell) = (PlayerInput::new(rules.clone()), 0);
    player.feed(DeviceId(0), DeviceEvent::Press(Control::W));
    let swap = time(20_000, || {
        cell = (cell + 1) % 7;
        black_box(player.follow(Some(Id::from_index(cell)), None, &[]));
        player.tick(TICK);
    });
    figures.push(("input.cell_swap".into(), swap * 1e6, "us"));
    figures.push(("input.cell_swap.of_8_ms_budget".into(), swap / SWAP_BUDGET * 100.0, "%"));
    figures
}

const EFFECTS: &str = r#"
tags.declare = ["Buffed", "Poisoned"]
attribute_sets.All = ["MaxHealth", "Health", "Mana", "Attack", "Armor", "Speed", "Crit", "Haste"]
[attributes]
MaxHealth = 1e6
Health = { default = 1e6, min = 0, max = "MaxHealth" }
Mana = { default = 0, min = 0, max = 1e6 }
Attack = 10
Armor = 10
Speed = 6
Crit = 0.05
Haste = 1
[effects]
A = { duration = 900, grants_tags = ["Buffed"], modifiers = [{ attribute = "Attack", add = 5 }] }
B = { duration = 900, modifiers = [{ attribute = "Attack", multiply = 1.2 }] }
C = { duration = 900, modifiers = [{ attribute = "Armor", add = 20 }] }
D = { duration = 900, modifiers = [{ attribute = "Speed", multiply = 0.7 }] }
E = { infinite = true, modifiers = [{ attribute = "MaxHealth", add = 50 }] }
F = { infinite = true, modifiers = [{ attribute = "Crit", add = 0.1 }, { attribute = "Haste", compound = 1.1 }] }
Poison = { duration = 900, period = POISON, grants_tags = ["Poisoned"], modifiers = [{ attribute = "Health", add = -3 }] }
Regen = { infinite = true, period = REGEN, modifiers = [{ attribute = "Mana", add = 1 }] }
"#;

/// Actors with all eight effects, whose periods are spread evenly over a second.
fn troupe(actors: u32, periods: [&str; 2]) -> Troupe {
    let rules = AbilityRules::from_toml(
        &EFFECTS.replace("POISON", periods[0]).replace("REGEN", periods[1]),
    )
    .expect("the benchmark's pack is valid");
    let mut troupe = Troupe::new(rules, 1);
    let ids: Vec<_> = (0..actors).map(|_| troupe.spawn(&[Id::from_index(0)], &[])).collect();
    for phase in 0..60 {
        for &id in ids.iter().skip(phase).step_by(60) {
            for effect in (0..8).map(EffectId::from_index) {
                troupe.apply(id, id, effect).expect("nothing refuses these effects");
            }
        }
        troupe.tick(TICK);
    }
    troupe
}

fn effects() -> Vec<Figure> {
    let usual = ["1", "0.5"];
    let mut troupes =
        [troupe(10_000, usual), troupe(100_000, usual), troupe(10_000, ["'1 frame'"; 2])];
    // In turns, so that the machine's noise falls on all alike. Each turn first warms the caches.
    let rounds = [(); ROUNDS].map(|()| {
        troupes.each_mut().map(|troupe| {
            mean(60, || troupe.tick(TICK));
            mean(120, || troupe.tick(TICK)) * 1e3
        })
    });
    let bytes = troupes[0].actor(sinew_core::PawnId(0)).map_or(0, |actor| actor.footprint());
    vec![
        ("effects.tick.10000_actors".into(), median(rounds.map(|round| round[0])), "ms"),
        ("effects.tick.100000_actors".into(), median(rounds.map(|round| round[1])), "ms"),
        ("effects.growth".into(), median(rounds.map(|round| round[1] / round[0])), "x"),
        ("effects.tick.10000_actors.every_tick".into(), median(rounds.map(|round| round[2])), "ms"),
        ("effects.actor_state".into(), bytes as f64, "bytes"),
    ]
}
