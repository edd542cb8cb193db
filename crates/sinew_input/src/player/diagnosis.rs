//! Explains why an action did not fire.

use serde::{Deserialize, Serialize};
use sinew_core::Time;

use super::PlayerInput;
use super::signals::Listening;
use super::stack::Mute;
use crate::player::gate::TriggerGate;
use crate::{ActionId, BindingRef, ContextId, Keys, TriggerKind};

/// Why an action did or did not fire on the latest tick.
/// [`describe`](sinew_core::data::describe) prints it with names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ActionDiagnosis {
    /// The action fired.
    Fired,
    /// The window does not have focus.
    Unfocused,
    /// A rebinding is taking all input.
    Rebinding,
    /// A blocking trigger is firing.
    Blocked {
        /// The trigger, as the pack wrote the action.
        trigger: String,
    },
    /// The action has input, but a trigger is not satisfied.
    Waiting {
        /// The trigger, as the pack wrote the action.
        trigger: String,
        /// How long the input has been down.
        held: Time,
    },
    /// A chord on the same key took the press.
    Outranked {
        /// The chord's action.
        action: ActionId,
    },
    /// The key was already down when the binding came into force, and needs a new press.
    HeldBefore {
        /// The keys.
        keys: Keys,
    },
    /// A context of higher priority has the key.
    Shadowed {
        /// The keys.
        keys: Keys,
        /// That context.
        context: ContextId,
    },
    /// The action's keys are in force, but are not down, or not far enough.
    NoInput {
        /// The keys to press.
        keys: Option<Keys>,
    },
    /// No context on the stack has keys for the action.
    NotBound {
        /// A context that binds the action, if any does.
        context: Option<ContextId>,
    },
}

impl PlayerInput {
    /// Why `action` did or did not fire on the latest tick.
    pub fn why(&self, action: ActionId) -> ActionDiagnosis {
        let live = || self.applied.bindings.iter().filter(|binding| binding.action == action);
        if self.action(action).is_triggered() {
            return ActionDiagnosis::Fired;
        } else if self.devices.unfocused {
            return ActionDiagnosis::Unfocused;
        } else if matches!(self.signals.listening, Listening::For(_)) {
            return ActionDiagnosis::Rebinding;
        }

        let gates = live()
            .map(|binding| &binding.gate)
            .chain(self.actions.get(action).map(|memory| &memory.gate));
        let muted = live().find_map(|binding| match binding.muted {
            Mute::No => None,
            Mute::HeldBefore => Some(ActionDiagnosis::HeldBefore { keys: binding.keys }),
            Mute::Outranked(action) => Some(ActionDiagnosis::Outranked { action }),
        });

        let in_force = live().next().is_some();
        let shadowed = self.shadows(action).filter_map(|(keys, context)| {
            let pressed =
                keys.control().signals().iter().any(|&signal| self.signals.active.has(signal));
            (pressed || !in_force)
                .then_some((!pressed, ActionDiagnosis::Shadowed { keys, context }))
        });

        if let Some(why) = gates.into_iter().find_map(|gate| self.unmet_trigger(gate)).or(muted) {
            return why;
        }
        if let Some((_, why)) = shadowed.min_by_key(|(idle, _)| *idle) {
            return why;
        }
        if in_force || self.rules.keyless.contains(&action) {
            return ActionDiagnosis::NoInput { keys: self.prompt(action) };
        }

        let binding = self.rules.bindings().find(|(_, def)| def.action == action);
        ActionDiagnosis::NotBound { context: binding.map(|(at, _)| at.context) }
    }

    fn unmet_trigger(&self, gate: &TriggerGate) -> Option<ActionDiagnosis> {
        let id = gate.unmet_trigger?;
        let trigger = self.rules.trigger_text[id].clone();
        Some(match self.rules.triggers[id].as_ref()?.kind() {
            TriggerKind::Blocker => ActionDiagnosis::Blocked { trigger },
            _ => ActionDiagnosis::Waiting { trigger, held: gate.held },
        })
    }

    /// The action's keys on the stack that a higher context takes, each with that context.
    fn shadows(&self, action: ActionId) -> impl Iterator<Item = (Keys, ContextId)> {
        self.stack.order.iter().flat_map(move |&(context, priority)| {
            let bindings = self.rules.contexts[context]
                .bindings
                .iter()
                .enumerate()
                .filter(move |(_, def)| def.action == action);

            bindings.filter_map(move |(index, _)| {
                let keys = self.keys(BindingRef { context, index })?;
                let taker = self.applied.bindings.iter().find(|other| {
                    let consumes = other.demands == 0 && self.rules.actions[other.action].consume;
                    other.priority > priority
                        && consumes
                        && keys.control().signals().iter().any(|&signal| other.visible.has(signal))
                })?;

                Some((keys, taker.context))
            })
        })
    }
}
