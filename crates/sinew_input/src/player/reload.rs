//! Carrying a player over to other rules, as a hot reload does. Everything is matched by name.

use std::sync::Arc;

use sinew_core::Id;

use super::PlayerInput;
use super::stack::{LiveBinding, Mute, PLANNED};
use crate::InputRules;
use crate::player::gate::TriggerGate;

impl PlayerInput {
    /// This player under other rules, with their settings, their contexts, their devices and the keys that they hold. A key that
    /// goes on being held is not pressed again.
    pub fn under(&self, rules: Arc<InputRules>) -> Self {
        let mut player = Self::new(rules);
        player.set_settings(self.settings.clone());

        for entry in self.stack() {
            let Some(context) = player.id_of(self, entry.context) else { continue };
            let priority = if entry.layer == PLANNED {
                player.rules.contexts[context].priority
            } else {
                entry.priority
            };
            player.push_context(context, priority, entry.layer.clone());
        }

        player.signals = self.signals.clone();
        player.devices.take_from(&self.devices, [&self.rules, &player.rules], &mut player.signals);
        player.apply_stack();
        player.take_progress_of_bindings(self);
        player.take_progress_of_actions(self);
        player
    }

    /// The id that has the name which `id` has for the `old` player.
    fn id_of<I: Id>(&self, old: &Self, id: I) -> Option<I> {
        self.rules.names().find(old.rules.names().of(id))
    }

    fn take_progress_of_bindings(&mut self, old: &Self) {
        for was in &old.applied.bindings {
            let names = self.id_of(old, was.action).zip(self.id_of(old, was.context));
            let is_same = |binding: &&mut LiveBinding| {
                Some((binding.action, binding.context)) == names && binding.keys == was.keys
            };
            let Some(binding) = self.applied.bindings.iter_mut().find(is_same) else { continue };

            binding.gate = TriggerGate { unmet_trigger: None, ..was.gate };
            binding.muted = if was.muted == Mute::No { Mute::No } else { Mute::HeldBefore };

            let [from, to] = [was.def(&old.rules), binding.def(&self.rules)];
            self.memories.take_from(
                &old.memories,
                [&from.modifiers, &to.modifiers],
                [&from.triggers, &to.triggers],
            );
        }
    }

    fn take_progress_of_actions(&mut self, old: &Self) {
        for (was, from) in old.rules.actions.iter() {
            let Some(action) = self.id_of(old, was) else { continue };
            let to = &self.rules.actions[action];

            self.states[action.index()] = old.states[was.index()];
            self.actions[action].take_progress(&old.actions[was]);
            self.memories.take_from(
                &old.memories,
                [&from.modifiers, &to.modifiers],
                [&from.triggers, &to.triggers],
            );

            // An action that has lost all its bindings would never be evaluated again.
            if self.applied.actions.iter().all(|live| live.action != action) {
                self.states[action.index()] = Default::default();
            }
        }
    }
}
