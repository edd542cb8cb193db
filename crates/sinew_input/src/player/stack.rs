//! The context stack, and the bindings that follow from it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use sinew_core::CellId;

use super::PlayerInput;
use crate::control::SignalSet;
use crate::player::gate::TriggerGate;
use crate::{
    ActionId, ActionKind, BindingDef, ContextId, InputRules, Keys, ModeId, Toward, TriggerKind,
};

/// The layer that [`PlayerInput::follow`] keeps its contexts in.
pub(super) const PLANNED: &str = "planned";

/// One context on the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackEntry {
    /// The context.
    pub context: ContextId,
    /// A higher priority shadows a lower one, key by key. Equal ones both get the key.
    pub priority: i32,
    /// The name to pop the context by.
    pub layer: Cow<'static, str>,
}

/// What a change of cell or mode did to the stack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Swap {
    /// The contexts that came.
    pub added: Vec<ContextId>,
    /// The contexts that went.
    pub removed: Vec<ContextId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stack {
    /// The entries, oldest first.
    entries: Vec<StackEntry>,
    /// Whether the applied bindings are out of date.
    pub changed: bool,
    swap: Swap,
    /// Each context once, from the highest priority down.
    pub order: Vec<(ContextId, i32)>,
}

/// A binding that is in force.
#[derive(Clone, Copy, Debug)]
pub(super) struct LiveBinding {
    /// The signals of the binding's control that no higher context took.
    pub visible: SignalSet,
    pub action: ActionId,
    pub context: ContextId,
    pub index: u16,
    pub keys: Keys,
    pub toward: Option<Toward>,
    pub priority: i32,
    /// How many held buttons and chords the binding asks for.
    pub demands: u8,
    /// Whether a binding with more demands shares a signal with it.
    pub has_competitor: bool,
    /// Whether one of the binding's triggers can fire with no key.
    pub keyless: bool,
    /// Whether the binding has no modifier and no trigger.
    pub plain: bool,
    /// Whether a key that was already down counts.
    pub carries: bool,
    pub actuation: f32,
    pub muted: Mute,
    /// Whether the binding must be evaluated even with no input.
    pub awake: bool,
    pub gate: TriggerGate,
}

/// Why a binding ignores its keys until they are released.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mute {
    No,
    HeldBefore,
    Outranked(ActionId),
}

impl LiveBinding {
    pub(super) fn def<'r>(&self, rules: &'r InputRules) -> &'r BindingDef {
        &rules.contexts[self.context].bindings[usize::from(self.index)]
    }

    /// Whether this binding takes a key from `other` while its demands are met.
    pub(super) fn outranks(&self, other: &Self) -> bool {
        self.demands > other.demands
            && self.priority >= other.priority
            && self.visible.intersects(&other.visible)
    }
}

/// An action that can change: it has bindings in force, needs none, or has yet to come to rest.
#[derive(Clone, Debug)]
pub(super) struct LiveAction {
    pub signals: SignalSet,
    pub action: ActionId,
    pub bindings: Range<u32>,
    pub awake: bool,
}

/// What is derived from the stack, with actions in the order that they are evaluated.
#[derive(Clone, Debug, Default)]
pub(super) struct Applied {
    pub bindings: Vec<LiveBinding>,
    pub actions: Vec<LiveAction>,
}

impl PlayerInput {
    /// Puts a context on the stack under a layer name. It is in force from the next tick.
    pub fn push_context(
        &mut self,
        context: ContextId,
        priority: i32,
        layer: impl Into<Cow<'static, str>>,
    ) {
        if self.rules.contexts.get(context).is_some() {
            self.stack.entries.push(StackEntry { context, priority, layer: layer.into() });
            self.stack.changed = true;
        }
    }

    /// Removes the newest entry with this layer name. If there is none, nothing changes.
    pub fn pop_context(&mut self, layer: &str) -> Option<ContextId> {
        let newest = self.stack.entries.iter().rposition(|entry| entry.layer == layer)?;
        self.stack.changed = true;
        Some(self.stack.entries.remove(newest).context)
    }

    /// Empties the stack.
    pub fn clear_contexts(&mut self) {
        self.stack.entries.clear();
        self.stack.changed = true;
    }

    /// The stack, oldest first.
    pub fn stack(&self) -> &[StackEntry] {
        &self.stack.entries
    }

    /// Makes the layer `planned` hold [`InputRules::plan`] of this cell and mode, and `also`.
    /// Other layers stay.
    pub fn follow(
        &mut self,
        cell: Option<CellId>,
        mode: Option<ModeId>,
        also: &[ContextId],
    ) -> &Swap {
        let Stack { entries, swap, changed, .. } = &mut self.stack;
        swap.added.clear();
        swap.added.extend(self.rules.plan(cell, mode));
        for context in also.iter().filter(|&&context| self.rules.contexts.get(context).is_some()) {
            if !swap.added.contains(context) {
                swap.added.push(*context);
            }
        }

        swap.removed.clear();
        let unwanted =
            |entry: &mut StackEntry| entry.layer == PLANNED && !swap.added.contains(&entry.context);
        swap.removed.extend(entries.extract_if(.., unwanted).map(|entry| entry.context));

        swap.added.retain(|&context| {
            !entries.iter().any(|entry| entry.layer == PLANNED && entry.context == context)
        });

        let entry = |&context| StackEntry {
            context,
            priority: self.rules.contexts[context].priority,
            layer: PLANNED.into(),
        };

        entries.extend(swap.added.iter().map(entry));

        *changed |= !swap.added.is_empty() || !swap.removed.is_empty();
        self.devices.enter_cell(cell, &self.rules, &mut self.signals);
        &self.stack.swap
    }

    /// Derives the bindings from the stack, if it or the keys have changed.
    pub(super) fn apply_stack(&mut self) {
        if !std::mem::take(&mut self.stack.changed) {
            return;
        }

        std::mem::swap(&mut self.applied, &mut self.retired);
        self.gather_bindings();
        self.carry_over();
        self.gather_actions();
    }

    /// Lists the bindings that are in force, each with the signals that no higher context takes.
    fn gather_bindings(&mut self) {
        let rules = &*self.rules;
        let order = &mut self.stack.order;
        let bindings = &mut self.applied.bindings;

        order.clear();
        order.extend(self.stack.entries.iter().map(|entry| (entry.context, entry.priority)));
        order.sort_unstable_by_key(|&(context, priority)| (context, Reverse(priority)));
        order.dedup_by_key(|&mut (context, _)| context);
        order.sort_unstable_by_key(|&(context, priority)| (Reverse(priority), context));

        bindings.clear();
        let mut taken = SignalSet::default();
        for level in order.chunk_by(|a, b| a.1 == b.1) {
            let hidden = taken;
            for &(context, priority) in level {
                for (index, (def, keys)) in
                    rules.contexts[context].bindings.iter().zip(&self.keys[context]).enumerate()
                {
                    let Some(keys) = *keys else { continue };
                    let action = &rules.actions[def.action];
                    let visible = SignalSet::of(keys.control().signals()).without(&hidden);
                    let chords =
                        rules.triggers_of(&def.triggers).chain(rules.triggers_of(&action.triggers));
                    let demands = keys.held().count()
                        + chords.filter(|trigger| trigger.kind() == TriggerKind::Implicit).count();

                    // A chord takes its key only while it is held; see `outranks`.
                    if action.consume && demands == 0 {
                        taken = taken.with(&visible);
                    }

                    if !visible.is_empty() {
                        bindings.push(LiveBinding {
                            visible,
                            action: def.action,
                            context,
                            index: index as u16,
                            keys,
                            toward: def.toward,
                            priority,
                            demands: demands.min(255) as u8,
                            has_competitor: false,
                            keyless: rules.fires_keyless(&def.triggers),
                            plain: def.modifiers.is_empty() && def.triggers.is_empty(),
                            carries: def.carry.unwrap_or(action.kind != ActionKind::Button),
                            actuation: def.actuation.unwrap_or(crate::firing::ACTUATION),
                            muted: Mute::No,
                            awake: true,
                            gate: TriggerGate::default(),
                        });
                    }
                }
            }
        }

        bindings.sort_unstable_by_key(|binding| {
            (rules.evaluation_order[binding.action], binding.context, binding.index)
        });

        for competitor in 0..bindings.len() {
            if bindings[competitor].demands > 0 {
                let competitor = bindings[competitor];
                for binding in bindings.iter_mut() {
                    binding.has_competitor |= competitor.outranks(binding);
                }
            }
        }
    }

    /// Carries progress over from the old bindings to the new.
    ///
    /// A binding that stays keeps its progress, and so does a plain one whose key and action are the
    /// same in the new context. Any other starts afresh, and ignores a key that is already down.
    fn carry_over(&mut self) {
        let rules = &*self.rules;
        for new in &mut self.applied.bindings {
            let same = |old: &LiveBinding| {
                let itself = (old.context, old.index) == (new.context, new.index);
                let twin =
                    || old.def(rules).triggers.is_empty() && new.def(rules).triggers.is_empty();
                old.action == new.action && old.keys == new.keys && (itself || twin())
            };

            match self.retired.bindings.iter().position(|old| old.awake && same(old)) {
                Some(at) => {
                    let old = &mut self.retired.bindings[at];
                    new.gate = old.gate;
                    new.muted = old.muted;
                    if (old.context, old.index) == (new.context, new.index) {
                        old.awake = false;
                    }
                }
                None if !new.carries && new.visible.intersects(&self.signals.down) => {
                    new.muted = Mute::HeldBefore
                }
                None => {}
            }
        }

        for old in self.retired.bindings.iter().filter(|old| old.awake) {
            let def = old.def(rules);
            self.memories.forget(&def.modifiers, &def.triggers);
            self.actions[old.action].interrupted = true;
        }
    }

    /// Lists the actions to evaluate: those with bindings, those that need none, and those that have yet to come to rest.
    fn gather_actions(&mut self) {
        let Applied { bindings, actions } = &mut self.applied;
        actions.clear();

        let mut start = 0;
        for group in bindings.chunk_by(|a, b| a.action == b.action) {
            let signals =
                group.iter().fold(SignalSet::default(), |all, binding| all.with(&binding.visible));
            let end = start + group.len() as u32;

            actions.push(LiveAction {
                signals,
                action: group[0].action,
                bindings: start..end,
                awake: true,
            });
            start = end;
        }

        let unsettled = self.retired.actions.iter().filter(|old| old.awake);
        for action in unsettled.map(|old| old.action).chain(self.rules.keyless.iter().copied()) {
            if let Err(at) = actions
                .binary_search_by_key(&self.rules.evaluation_order[action], |live| {
                    self.rules.evaluation_order[live.action]
                })
            {
                actions.insert(
                    at,
                    LiveAction {
                        signals: SignalSet::default(),
                        action,
                        bindings: 0..0,
                        awake: true,
                    },
                );

                let memory = &mut self.actions[action];
                memory.interrupted |= !self.rules.keyless.contains(&action);
                memory.latched = false;
            }
        }
    }
}
