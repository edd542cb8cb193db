//! The workload through `sinew_input`.

use sinew_core::{Id, Time};
use sinew_input::{Control, DeviceEvent, DeviceId, InputRules, PlayerInput};

use crate::Library;
use crate::workload::{Reading, Workload, signs};

/// The workload's actions and contexts, as TOML.
pub fn definitions(work: &Workload) -> String {
    let mut text = String::new();
    for (action, axes) in work.axes.iter().enumerate() {
        text += &format!("actions.A{action:02}.kind = '{}'\n", if *axes { "2d" } else { "button" });
    }

    for (context, bindings) in work.contexts.iter().enumerate() {
        for binding in bindings {
            let toward = binding
                .toward
                .map_or(String::new(), |toward| format!("toward = '{toward:?}'").to_lowercase());
            text += &format!(
                "[[contexts.C{context}.bindings]]\naction = 'A{:02}'\nkeys = '{}'\n{toward}\n",
                binding.action, binding.key
            );
        }
    }

    text
}

pub struct Sinew(Vec<PlayerInput>);

impl Sinew {
    pub fn new(work: &Workload, players: usize) -> Self {
        let rules = InputRules::from_toml(&definitions(work)).unwrap();
        Self((0..players).map(|_| PlayerInput::new(rules.clone())).collect())
    }
}

impl Library for Sinew {
    fn enter(&mut self, _: &Workload, context: usize) {
        for player in &mut self.0 {
            player.clear_contexts();
            player.push_context(Id::from_index(context), 100, "game");
            player.tick(Time::from_frames(1));
        }
    }

    fn frame(&mut self, key: Control, down: bool) {
        for player in &mut self.0 {
            player.feed(
                DeviceId(0),
                if down { DeviceEvent::Press(key) } else { DeviceEvent::Release(key) },
            );
            player.tick(Time::from_frames(1));
        }
    }

    fn read(&mut self, action: usize) -> Reading {
        let value = self.0[self.0.len() - 1].action(Id::from_index(action)).value;
        signs(value.x, value.y)
    }
}
