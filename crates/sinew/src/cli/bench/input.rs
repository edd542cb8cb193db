//! `sinew bench input`.

use std::hint::black_box;

use sinew_core::{Id, Rng, Vec2};
use sinew_input::{ContextId, Control, DeviceEvent, DeviceId, InputRules, PlayerInput};

use super::{Figure, TICK, time};

/// The seconds that a swap of contexts may take.
const SWAP_BUDGET: f64 = 0.008;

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

pub(super) fn run() -> Vec<Figure> {
    let rules = InputRules::from_toml(&input_rules()).expect("the benchmark's pack is valid");
    let keys: Vec<_> = Control::all().skip(26).take(16).chain([Control::W, Control::D]).collect();
    let player = || {
        let mut player = PlayerInput::new(rules.clone());
        player.push_context(ContextId::from_index(0), 0, "game");
        player
    };

    let mut figures = Vec::new();
    for count in [1, 1000] {
        let mut players: Vec<_> = (0..count).map(|_| player()).collect();
        let mut rng = Rng::new(1);
        let seconds = time(200_000 / count, || {
            let key = keys[rng.below(18) as usize];
            let stick = Vec2::new(rng.between(0.6, 0.7), 0.6);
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

    let mut player = PlayerInput::new(rules.clone());
    let mut cell = 0;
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
