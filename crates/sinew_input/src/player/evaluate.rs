//! One tick: raw value, the binding's modifiers and triggers, bindings combined, then the action's.

use sinew_core::{Id, Table, Time, Vec3};

use super::PlayerInput;
use super::signals::Signals;
use super::stack::{LiveBinding, Mute};
use crate::firing::is_down;
use crate::player::gate::TriggerGate;
use crate::{
    ActionDef, ActionId, ActionKind, ActionState, Combine, Firing, InputRules, ModifierContext,
    ModifierId, Opposite, TriggerContext, TriggerId, TriggerKind, TriggerMemory,
};

/// What one action remembers from tick to tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ActionMemory {
    /// The player's sensitivity and inversion.
    pub scale: Vec3,
    pub toggles: bool,
    /// Whether a toggle is on.
    pub latched: bool,
    /// Whether the button of a toggle was down.
    toggle_down: bool,
    /// Whether one of its bindings was taken away since the last tick.
    pub interrupted: bool,
    pub gate: TriggerGate,
}

/// What each use of a modifier or a trigger remembers.
#[derive(Clone)]
pub(super) struct Memories {
    modifiers: Table<ModifierId, Vec3>,
    triggers: Table<TriggerId, TriggerMemory>,
}

impl Memories {
    pub(super) fn new(rules: &InputRules) -> Self {
        Self {
            modifiers: rules.modifiers.map(|_, _| Vec3::ZERO),
            triggers: rules.triggers.map(|_, _| TriggerMemory::default()),
        }
    }

    pub(super) fn forget(&mut self, modifiers: &[ModifierId], triggers: &[TriggerId]) {
        for &id in modifiers.iter() {
            self.modifiers[id] = Vec3::ZERO;
        }
        for &id in triggers.iter() {
            self.triggers[id] = TriggerMemory::default();
        }
    }

    /// Takes what `old` remembers of the first of each pair of lists, as the memory of the second. Lists of unlike length have been edited, and start afresh.
    pub(super) fn take_from(
        &mut self,
        old: &Self,
        modifiers: [&[ModifierId]; 2],
        triggers: [&[TriggerId]; 2],
    ) {
        let [from, to] = modifiers;
        if from.len() == to.len() {
            for (&from, &to) in from.iter().zip(to) {
                self.modifiers[to] = old.modifiers[from];
            }
        }

        let [from, to] = triggers;
        if from.len() == to.len() {
            for (&from, &to) in from.iter().zip(to) {
                self.triggers[to] = old.triggers[from];
            }
        }
    }

    fn are_clear(&self, modifiers: &[ModifierId], triggers: &[TriggerId]) -> bool {
        modifiers.iter().all(|&id| self.modifiers[id] == Vec3::ZERO)
            && triggers.iter().all(|&id| self.triggers[id] == TriggerMemory::default())
    }
}

/// The sum of an action's bindings on each axis, kept apart by sign so that opposite keys can be resolved.
#[derive(Default)]
struct AxisTotals {
    positive: Vec3,
    negative: Vec3,
    /// For each sign and axis, the binding with the largest value.
    by: [[usize; 3]; 2],
    /// Whether keys stand in for a stick.
    from_keys: bool,
}

impl AxisTotals {
    #[inline]
    fn add(&mut self, value: Vec3, binding: usize, combine: Combine) {
        for axis in 0..3 {
            let sign = usize::from(value[axis] < 0.0);
            let total = if sign == 0 { &mut self.positive[axis] } else { &mut self.negative[axis] };
            let size = value[axis].abs();
            if size > *total {
                self.by[sign][axis] = binding;
            }
            *total = if combine == Combine::Sum { *total + size } else { total.max(size) };
        }
    }

    /// The action's value. `order` gives the order in which bindings' keys went down.
    fn resolve(&self, action: &ActionDef, order: impl Fn(usize) -> Option<usize>) -> Vec3 {
        let mut value = Vec3::ZERO;
        for axis in 0..3 {
            let positive = self.positive[axis];
            let negative = self.negative[axis];
            let positive_wins = match action.opposite {
                _ if positive != negative && action.combine == Combine::Sum => None,
                _ if positive != negative || positive == 0.0 => Some(positive >= negative),
                Opposite::Neutral => None,
                rule => {
                    let positive_is_later = order(self.by[0][axis]) > order(self.by[1][axis]);
                    Some(positive_is_later == (rule == Opposite::LastWins))
                }
            };

            value[axis] = match positive_wins {
                Some(true) => positive,
                Some(false) => -negative,
                None => positive - negative,
            };
        }

        if self.from_keys {
            value.clamp_length_max(value.abs().max_element().max(1.0))
        } else {
            value
        }
    }
}

/// What every step of one tick's evaluation shares.
struct Evaluator<'a> {
    rules: &'a InputRules,
    signals: &'a Signals,
    memories: &'a mut Memories,
    states: &'a mut [ActionState],
    context: ModifierContext,
}

impl PlayerInput {
    /// Evaluates each action whose input has changed, or that has not come to rest.
    pub(super) fn evaluate(&mut self, dt: Time) {
        let context = ModifierContext { dt, cover: self.cover };
        let rules = &*self.rules;
        let signals = &self.signals;
        let mut evaluator = Evaluator {
            rules,
            signals,
            memories: &mut self.memories,
            states: &mut self.states,
            context,
        };

        let has_input = signals.active.with(&signals.dropped);

        // Lost focus also ends what no key holds: toggles, and taps that wait for their next.
        let lost_all = signals.lost_all;

        self.active.clear();

        for live in self
            .applied
            .actions
            .iter_mut()
            .filter(|live| live.awake || lost_all || live.signals.intersects(&has_input))
        {
            let memory = &mut self.actions[live.action];
            let binding_range = live.bindings.start as usize..live.bindings.end as usize;
            if lost_all && !signals.active.intersects(&live.signals) {
                memory.latched = false;
                memory.interrupted = true;
                for binding in self.applied.bindings[binding_range.clone()].iter_mut() {
                    evaluator.reset(binding);
                }
            }

            live.awake =
                evaluator.action(live.action, memory, &mut self.applied.bindings, binding_range);
            if !evaluator.states[live.action.index()].phases().is_empty() {
                self.active.push(live.action);
            }
        }
    }
}

impl Evaluator<'_> {
    /// Evaluates one action. Returns whether it needs the next tick even with no input.
    fn action(
        &mut self,
        id: ActionId,
        memory: &mut ActionMemory,
        bindings: &mut [LiveBinding],
        binding_range: std::ops::Range<usize>,
    ) -> bool {
        let def = &self.rules.actions[id];
        let mut totals = AxisTotals::default();

        // The furthest that any binding has got, and that any with a trigger has.
        let mut furthest = Firing::None;
        let mut by_trigger = Firing::None;
        let mut awake = false;

        for index in binding_range {
            let binding = &mut bindings[index];
            if binding.visible.intersects(&self.signals.dropped) {
                self.reset(binding);
                memory.interrupted = true;
            }

            if !binding.awake && !binding.visible.intersects(&self.signals.active) {
                continue;
            }

            if let Some(competitor) = self.competitor(bindings, index) {
                self.reset(&mut bindings[index]);
                bindings[index].muted = Mute::Outranked(competitor);
                memory.interrupted = true;
            }

            let binding = &mut bindings[index];
            let (firing, value) = self.binding(binding, def);
            awake |= binding.awake;

            if firing != Firing::None {
                furthest = furthest.max(firing);
                if !binding.plain && !binding.def(self.rules).triggers.is_empty() {
                    by_trigger = by_trigger.max(firing);
                }

                totals.from_keys |= binding.toward.is_some() && binding.keys.control().axes() == 0;
                if def.kind != ActionKind::Button {
                    totals.add(value, index, def.combine);
                }
            }
        }

        // An action whose input was taken away starts again.
        let interrupted = std::mem::take(&mut memory.interrupted) && furthest == Firing::None;
        if interrupted {
            self.memories.forget(&def.modifiers, &def.triggers);
            memory.gate = TriggerGate::default();
        }

        // The action's own modifiers and triggers run on the combined value.
        let (base, value, down) = if def.kind == ActionKind::Button {
            let base = if memory.toggles { memory.toggle(furthest) } else { furthest };
            let value = self.modify(&def.modifiers, Vec3::X * f32::from(base != Firing::None));
            (base, value, base == Firing::Triggered)
        } else {
            let combined = totals
                .resolve(def, |index| self.signals.order(bindings[index].keys.control().signals()));
            let value = finite(def.kind.fit(self.modify(&def.modifiers, combined) * memory.scale));
            let base = if value == Vec3::ZERO {
                by_trigger
            } else {
                Firing::of(furthest != Firing::Ongoing, true)
            };

            (
                base,
                value,
                base == Firing::Triggered
                    && is_down(value.length(), memory.gate.down, def.actuation),
            )
        };

        let firing = self.gate(&def.triggers, &mut memory.gate, value, down, base);

        let state = &mut self.states[id.index()];
        let before = state.firing;
        let elapsed =
            if before == Firing::None { Time::ZERO } else { state.elapsed + self.context.dt };
        let value = if firing == Firing::None { Vec3::ZERO } else { value };

        *state = ActionState {
            firing,
            before,
            value,
            elapsed,
            interrupted: interrupted && before != Firing::None,
        };

        awake
            || before.max(firing).max(base) != Firing::None
            || !self.memories.are_clear(&def.modifiers, &def.triggers)
            || self.rules.fires_keyless(&def.triggers)
    }

    fn reset(&mut self, binding: &mut LiveBinding) {
        let def = binding.def(self.rules);
        self.memories.forget(&def.modifiers, &def.triggers);
        binding.gate = TriggerGate::default();
    }

    /// The action of a more demanding binding whose demands are met, if it shares this one's key.
    fn competitor(&self, bindings: &[LiveBinding], index: usize) -> Option<ActionId> {
        let binding = &bindings[index];
        if !binding.has_competitor || !binding.visible.intersects(&self.signals.active) {
            return None;
        }

        let met = |competitor: &LiveBinding| {
            let action = &self.rules.actions[competitor.action];
            let triggers = self
                .rules
                .triggers_of(&competitor.def(self.rules).triggers)
                .chain(self.rules.triggers_of(&action.triggers));

            let mut chords = triggers
                .filter(|trigger| trigger.kind() == TriggerKind::Implicit)
                .flat_map(|chord| chord.reads());
            action.consume
                && self.signals.has_held(competitor.keys)
                && chords.all(|chord| self.states[chord.index()].is_triggered())
        };

        bindings
            .iter()
            .find(|competitor| competitor.outranks(binding) && met(competitor))
            .map(|competitor| competitor.action)
    }

    /// A binding's raw value. The wheel gives its whole turn to a plain axis, and one notch at a time to all else.
    #[inline]
    fn read(&self, binding: &LiveBinding, action: &ActionDef) -> Vec3 {
        let control = binding.keys.control();
        let has_triggers =
            || !action.triggers.is_empty() || !binding.def(self.rules).triggers.is_empty();
        if control.is_wheel() && action.kind != ActionKind::Button && !has_triggers() {
            self.signals.read_wheel_turn(control, &binding.visible)
        } else {
            self.signals.read(control, &binding.visible)
        }
    }

    /// Evaluates one binding: its raw value, then its modifiers, then its triggers.
    fn binding(&mut self, binding: &mut LiveBinding, action: &ActionDef) -> (Firing, Vec3) {
        let kind = action.kind;
        let mut raw = self.read(binding, action);
        let has_input = raw != Vec3::ZERO;
        if binding.muted != Mute::No {
            // An axis is the player's again as soon as the chord ends; a button needs a new press.
            let chord_on_axis = binding.carries && binding.muted != Mute::HeldBefore;
            if chord_on_axis || !is_down(raw.length(), true, binding.actuation) {
                binding.muted = Mute::No;
            }
            raw = Vec3::ZERO;
        } else if !self.signals.has_held(binding.keys) {
            raw = Vec3::ZERO;
        }

        let mut value = binding.toward.map_or(raw, |toward| toward.vector() * raw.x);
        let def = (!binding.plain).then(|| binding.def(self.rules));
        if let Some(def) = def {
            value = self.modify(&def.modifiers, value);
        }
        if kind != ActionKind::Button {
            value = kind.fit(value);
        }

        let down = is_down(value.length(), binding.gate.down, binding.actuation);
        let base =
            Firing::of(if kind == ActionKind::Button { down } else { value != Vec3::ZERO }, false);
        let firing =
            self.gate(def.map_or(&[], |def| &def.triggers), &mut binding.gate, value, down, base);

        let remembers =
            def.is_some_and(|def| !self.memories.are_clear(&def.modifiers, &def.triggers));
        binding.awake = has_input || firing != Firing::None || remembers || binding.keyless;
        (firing, value)
    }

    #[inline]
    fn modify(&mut self, modifiers: &[ModifierId], value: Vec3) -> Vec3 {
        modifiers.iter().fold(value, |value, &id| match &self.rules.modifiers[id] {
            Some(modifier) => {
                finite(modifier.apply(value, &mut self.memories.modifiers[id], &self.context))
            }
            None => value,
        })
    }

    /// Runs a list of triggers. `base` stands in if none of them is explicit.
    #[inline]
    fn gate(
        &mut self,
        triggers: &[TriggerId],
        gate: &mut TriggerGate,
        value: Vec3,
        down: bool,
        base: Firing,
    ) -> Firing {
        let was_down = gate.down;
        let dt = self.context.dt;
        *gate = TriggerGate {
            down,
            held: if was_down { gate.held + dt } else { Time::ZERO },
            unmet_trigger: None,
        };

        if triggers.is_empty() {
            return base;
        }

        let input =
            TriggerContext { value, down, was_down, held: gate.held, dt, actions: self.states };
        let mut explicit = None;
        let mut unmet = None;
        let mut blocker = None;
        let mut any_active = base == Firing::Ongoing;

        for &id in triggers {
            let Some(trigger) = &self.rules.triggers[id] else { continue };
            let firing = trigger.update(&input, &mut self.memories.triggers[id]);
            match trigger.kind() {
                TriggerKind::Explicit if explicit.is_none_or(|(best, _)| firing > best) => {
                    explicit = Some((firing, id))
                }
                TriggerKind::Implicit if firing != Firing::Triggered => unmet = Some(id),
                TriggerKind::Blocker if firing == Firing::Triggered => blocker = Some(id),
                _ => {}
            }

            any_active |= firing != Firing::None && trigger.kind() != TriggerKind::Blocker;
        }

        let main = explicit
            .map_or(base, |(firing, _)| firing.max(Firing::of(false, base == Firing::Ongoing)));
        let fires = main == Firing::Triggered && unmet.is_none() && blocker.is_none();
        if !fires && (down || base.max(main) != Firing::None) {
            gate.unmet_trigger = blocker.or(unmet).or(explicit.map(|(_, id)| id));
        }
        Firing::of(fires, blocker.is_none() && main != Firing::None && any_active)
    }
}

impl ActionMemory {
    /// Takes all but the player's settings from the same action under other rules.
    pub(super) fn take_progress(&mut self, old: &Self) {
        self.latched = old.latched && self.toggles;
        self.toggle_down = old.toggle_down;
        self.gate = TriggerGate { unmet_trigger: None, ..old.gate };
    }

    /// Flips the toggle on each new press of `button`, and returns its state.
    fn toggle(&mut self, button: Firing) -> Firing {
        let down = button == Firing::Triggered;
        self.latched ^= down && !self.toggle_down;
        self.toggle_down = down;
        Firing::of(self.latched, false)
    }
}

/// `value`, or zero if any axis is not finite.
#[inline]
fn finite(value: Vec3) -> Vec3 {
    if value.is_finite() { value } else { Vec3::ZERO }
}
