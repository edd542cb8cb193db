//! The actions, contexts and events that every library gets.

use sinew_core::{Id, Rng};
use sinew_input::{ActionKind, Control, Family, InputRules, Toward};

/// The sign of each axis of an action. A button that is down reads [1, 0].
pub type Reading = [i8; 2];

pub struct Binding {
    pub action: usize,
    pub key: Control,
    pub toward: Option<Toward>,
}

pub struct Workload {
    /// For each action, whether it has axes.
    pub axes: Vec<bool>,
    pub contexts: Vec<Vec<Binding>>,
    /// For each context, one key going down or up on each frame. All end up.
    pub streams: Vec<Vec<(Control, bool)>>,
}

impl Workload {
    /// Modifiers, triggers and chords are left out, since the three libraries define those differently.
    pub fn six_genres() -> Self {
        let text = [
            "cells = { Tactical = {}, Stealth = {}, Tactics = {}, ARPG = {}, RTS = {}, Arcade = {} }\n[tags]",
            include_str!("../../../../packs/six-genres/pack.toml").split_once("[tags]").unwrap().1,
            include_str!("../../../../packs/six-genres/input/actions.toml"),
            include_str!("../../../../packs/six-genres/input/contexts.toml"),
        ];

        let rules = InputRules::from_toml(&text.join("\n")).unwrap();
        let contexts: Vec<Vec<_>> = rules
            .contexts()
            .iter()
            .map(|(_, context)| {
                let plain = context.bindings.iter().filter(|b| {
                    b.keys.control().family() == Family::KeyboardMouse
                        && b.keys.control().axes() == 0
                        && b.keys.held().count() == 0
                });

                plain
                    .map(|b| Binding {
                        action: b.action.index(),
                        key: b.keys.control(),
                        toward: b.toward,
                    })
                    .collect()
            })
            .collect();

        let mut rng = Rng::new(1);
        let streams = contexts.iter().map(|bindings| stream(bindings, &mut rng)).collect();
        Self {
            axes: rules
                .actions()
                .iter()
                .map(|(_, action)| action.kind != ActionKind::Button)
                .collect(),
            contexts,
            streams,
        }
    }
}

/// 200 frames, with up to three keys down. Two keys of one action are never down together unless
/// they pull along different axes, since the libraries resolve that differently.
fn stream(bindings: &[Binding], rng: &mut Rng) -> Vec<(Control, bool)> {
    let mut events = Vec::new();
    let mut down = Vec::<&Binding>::new();
    let vertical = |binding: &Binding| matches!(binding.toward, Some(Toward::Up | Toward::Down));

    while events.len() + down.len() < 200 {
        let next = &bindings[rng.below(bindings.len() as u32) as usize];
        match down.iter().position(|held| {
            held.key == next.key || held.action == next.action && vertical(held) == vertical(next)
        }) {
            None if down.len() < 3 => {
                down.push(next);
                events.push((next.key, true));
            }
            clash => events.push((down.remove(clash.unwrap_or(0)).key, false)),
        }
    }

    events.extend(down.iter().map(|held| (held.key, false)));
    events
}

pub fn signs(x: f32, y: f32) -> Reading {
    [x, y].map(|axis| i8::from(axis > 0.0) - i8::from(axis < 0.0))
}
