//! Applying, stacking and executing effects.

use arrayvec::ArrayVec;
use sinew_core::{Key, Time};

use super::ActorMut;
use crate::actor::Capture;
use crate::effect::{FollowOn, Refresh, StackBy, Stacking};
use crate::event::{IntentAction, QueuedWork};
use crate::{
    AbilityEvent, ActiveEffect, Cue, EffectDef, EffectSpec, EndReason, Magnitude, MagnitudeInput,
    MagnitudeInputs, Operation, Refusal,
};

// Salts of an application's key, so that each use draws apart from the others.
const CHANCE: u64 = 1 << 32;
const RANDOM: u64 = 2 << 32;
const FOLLOW_ON: u64 = 3 << 32;
const BURST: u64 = 4 << 32;
/// Each of an effect's lists of follow-ons has this many salts after [`FOLLOW_ON`].
const SALTS_PER_LIST: u64 = 1 << 16;

/// Which of an effect's lists a follow-on is in.
#[derive(Clone, Copy)]
pub(super) enum FollowOnList {
    Applied,
    Overflowed,
    Ended,
}

/// How many modifiers of one execution are evaluated before any is applied.
const BATCH: usize = 32;

impl ActorMut<'_> {
    /// Applies an effect to this actor. Returns its handle, which for a stacking effect is that of the first stack.
    ///
    /// # Errors
    /// Why the effect did not apply. The refusal is also reported as an event.
    pub fn apply(&mut self, spec: EffectSpec) -> Result<Key, Refusal> {
        let result = self.apply_now(spec);
        self.react();
        result
    }

    pub(super) fn apply_now(&mut self, mut spec: EffectSpec) -> Result<Key, Refusal> {
        let def = self.rules.effects.get(spec.effect).ok_or(Refusal::Unknown)?;
        let effect = spec.effect;
        let source = spec.source;
        let result =
            self.admit(def, &mut spec).and_then(|duration| self.land(def, &spec, duration));
        if let Err(reason) = result {
            self.emit(AbilityEvent::EffectRefused { effect, reason, source });
        }

        self.settle();
        result
    }

    /// Captures the target's values, and checks all that could refuse the effect. Returns its duration.
    fn admit(&self, def: &EffectDef, spec: &mut EffectSpec) -> Result<Time, Refusal> {
        let actor = &*self.actor;
        let rules = self.rules;
        let shields = |active: &&ActiveEffect| {
            rules.effects[active.effect]
                .immunity
                .as_ref()
                .is_some_and(|query| query.matches(def.all_tags()))
        };

        if let Some(active) = actor.effects.iter().filter(|active| !active.inhibited).find(shields)
        {
            return Err(Refusal::Immune(active.effect));
        }

        Refusal::unless(def.apply_if.as_ref(), &actor.tags)?;
        if let Some(query) = def.remove_if.as_ref().filter(|query| query.matches(actor.tags.iter()))
        {
            let tag = query.deciding_tag(actor.tags.iter());
            return Err(tag
                .filter(|tag| actor.tags.has(*tag))
                .map_or(Refusal::MissingTag(tag), Refusal::BlockedByTag));
        }

        let facts = &rules.effect_facts[spec.effect];
        spec.captured.retain(|captured| facts.inputs.contains(&captured.0));
        for &input in &facts.own_inputs {
            let value = match input {
                MagnitudeInput::Attribute { source: false, .. }
                | MagnitudeInput::Tag { source: false, .. } => actor.read(input),
                MagnitudeInput::Random => spec.key.child(RANDOM).rng().unit(),
                MagnitudeInput::Caller(tag) => spec.get(input).ok_or(Refusal::Unset(tag))?,
                _ => spec.get(input).unwrap_or(0.0),
            };

            spec.set(input, value);
        }

        let inputs = MagnitudeInputs {
            rules,
            level: spec.level,
            read: &|input| spec.get(input).unwrap_or(f32::NAN),
        };

        let finite = |magnitude: &Magnitude| {
            Some(magnitude.evaluate(&inputs))
                .filter(|value| value.is_finite())
                .ok_or(Refusal::NotFinite)
        };

        if !spec.level.is_finite() || spec.captured.iter().any(|captured| !captured.1.is_finite()) {
            return Err(Refusal::NotFinite);
        }

        for (operation, magnitude) in def.modifiers.iter().map(|modifier| modifier.change()) {
            if finite(magnitude)? == 0.0 && operation == Operation::Divide {
                return Err(Refusal::NotFinite);
            }
        }

        if let Some(chance) = &def.chance
            && !spec.key.child(CHANCE).rng().chance(finite(chance)?)
        {
            return Err(Refusal::Chance);
        }
        def.duration.as_ref().map_or(Ok(Time::NEVER), |seconds| finite(seconds).map(duration))
    }

    /// Executes an instant effect, or adds a lasting one or a stack of it. Returns its handle.
    fn land(&mut self, def: &EffectDef, spec: &EffectSpec, duration: Time) -> Result<Key, Refusal> {
        let same_pile = |stacking: &Stacking, active: &ActiveEffect| {
            active.effect == spec.effect
                && (stacking.by == StackBy::Target || active.source == spec.source)
        };

        let pile = def.stacking.as_ref().and_then(|stacking| {
            Some((stacking, self.actor.effects.iter().position(|a| same_pile(stacking, a))?))
        });
        let active = match pile {
            _ if def.is_instant() => None,
            Some((stacking, index)) => Some(self.add_stack(def, stacking, index, spec, duration)?),
            None => Some(self.add_effect(def, spec, duration)?),
        };

        let (handle, stacks) =
            active.map_or((spec.key, 1), |active| (active.handle, active.stacks));
        self.emit(AbilityEvent::EffectApplied {
            effect: spec.effect,
            handle,
            stacks,
            source: spec.source,
        });

        if let Some(query) = &def.removes {
            let rules = self.rules;
            self.remove_where(
                |active| {
                    active.handle != handle
                        && query.matches(rules.effects[active.effect].all_tags())
                },
                None,
            );
        }

        self.source = spec.source;
        match self.actor.effects.iter().position(|other| active.is_some() && other.handle == handle)
        {
            None => {
                let read = |_: &_, input| spec.get(input).unwrap_or(f32::NAN);
                let amount = self.execute(def, spec.level, 1, &read);
                self.burst(def, spec.key, amount);
            }
            Some(index) => {
                self.keep_captures(handle, spec);
                self.stale |= self.rules.effect_facts[spec.effect].holds;
                self.unsettled = true;

                let restarted =
                    pile.is_none_or(|(stacking, _)| stacking.reset_period != Some(false));
                if def.period.is_none() {
                    self.burst(def, spec.key, 0.0);
                } else if restarted && def.execute_on_apply != Some(false) {
                    self.execute_keyed(index, spec.key);
                }
            }
        }

        self.follow_on(&def.on_apply, spec, FollowOnList::Applied);
        Ok(handle)
    }

    fn add_effect(
        &mut self,
        def: &EffectDef,
        spec: &EffectSpec,
        duration: Time,
    ) -> Result<ActiveEffect, Refusal> {
        let actor = &mut *self.actor;
        if actor.effects.len() >= usize::from(actor.capacities(self.rules).effects) {
            return Err(Refusal::Capacity);
        }

        // A caller may give one handle twice, and captures are found by it.
        let mut handle = spec.key;
        while actor.effects.iter().any(|active| active.handle == handle) {
            handle = handle.child(0);
        }

        let active = ActiveEffect {
            effect: spec.effect,
            handle,
            source: spec.source,
            level: spec.level,
            stacks: 1,
            inhibited: def
                .active_if
                .as_ref()
                .is_some_and(|query| !query.matches(actor.tags.iter())),
            expires: actor.clock + duration,
            next_period: actor.clock + def.period.unwrap_or(Time::NEVER),
            owner: spec.owner,
        };

        actor.effects.push(active);
        Ok(active)
    }

    fn add_stack(
        &mut self,
        def: &EffectDef,
        stacking: &Stacking,
        index: usize,
        spec: &EffectSpec,
        duration: Time,
    ) -> Result<ActiveEffect, Refusal> {
        let full = self.actor.effects[index].stacks >= stacking.limit.unwrap_or(u16::MAX);
        if full {
            self.follow_on(&stacking.overflow, spec, FollowOnList::Overflowed);
            if stacking.clear_on_overflow {
                self.remove_at(index, u16::MAX, EndReason::Cancelled);
            }
            if stacking.deny_overflow || stacking.clear_on_overflow {
                return Err(Refusal::StackLimit);
            }
        }

        // It moves to the end, since the override applied last wins.
        let mut active = self.actor.effects.remove(index);
        let now = self.actor.clock;

        active = ActiveEffect {
            stacks: active.stacks + u16::from(!full),
            source: spec.source,
            level: spec.level,
            owner: spec.owner,
            ..active
        };

        match stacking.refresh {
            Refresh::Restart => active.expires = now + duration,
            Refresh::Extend => active.expires += duration,
            Refresh::Never => {}
        }

        if stacking.reset_period != Some(false) {
            active.next_period = now + def.period.unwrap_or(Time::NEVER);
        }
        self.actor.effects.push(active);
        Ok(active)
    }

    /// Stores the values that a lasting effect has captured. Those that it reads live from its target are left out.
    fn keep_captures(&mut self, handle: Key, spec: &EffectSpec) {
        self.actor.captures.retain(|capture| capture.handle != handle);
        let kept = spec.captured.iter().filter(|captured| captured.0.follows(false).is_none());
        self.actor.captures.extend(kept.map(|&(input, value)| Capture { handle, input, value }));
    }

    /// Changes base values, and returns the amount of the first change. Magnitudes are evaluated first, so the order of
    /// modifiers does not change what they read.
    fn execute(
        &mut self,
        def: &EffectDef,
        level: f32,
        stacks: u16,
        read: &dyn Fn(&crate::Actor, MagnitudeInput) -> f32,
    ) -> f32 {
        let mut first = None;
        for batch in def.modifiers.chunks(BATCH) {
            let actor = &*self.actor;
            let inputs =
                MagnitudeInputs { rules: self.rules, level, read: &|input| read(actor, input) };
            let mut changes = ArrayVec::<_, BATCH>::new();
            for modifier in batch.iter().filter(|modifier| actor.passes(modifier)) {
                let (operation, magnitude) = modifier.change();
                let slot = actor.slot(modifier.attribute);
                if slot.is_some() || actor.shared(modifier.attribute).is_some() {
                    changes.push((
                        modifier.attribute,
                        slot,
                        operation,
                        magnitude.evaluate(&inputs),
                    ));
                }
            }

            for &(attribute, slot, operation, magnitude) in &changes {
                let change = |base| operation.execute(base, magnitude, stacks);
                if let Some(slot) = slot {
                    self.change_base(slot, change(self.actor.attributes[slot].base));
                    if operation == Operation::Override {
                        self.actor.take_clipped(attribute);
                    }
                } else if let Some(base) = self.actor.base(attribute) {
                    self.actor.change_shared(attribute, change(base) - base);
                }
                first.get_or_insert(magnitude * f32::from(stacks));
            }

            for slot in changes.iter().filter_map(|change| change.1) {
                self.route(slot);
            }
        }

        first.filter(|amount| amount.is_finite()).unwrap_or(0.0)
    }

    /// Executes a periodic effect for the period at `when`.
    pub(super) fn execute_active(&mut self, index: usize, when: Time) {
        self.execute_keyed(index, self.actor.effects[index].handle.at_time(when));
    }

    /// Executes a periodic effect that only adds a constant, and recomputes that one attribute with no search for what
    /// is stale. Returns false, and does nothing, if the effect or the actor needs more than that.
    #[inline]
    pub(super) fn try_plain_addition(&mut self, index: usize) -> bool {
        let ActiveEffect { effect, source, stacks, inhibited, .. } = self.actor.effects[index];
        let addition = self.rules.effect_facts[effect].plain_addition;
        let Some((attribute, amount)) = addition.filter(|_| !inhibited && self.stale == 0) else {
            return false;
        };
        let Some(slot) = self.actor.slot(attribute) else { return false };

        let base = &mut self.actor.attributes[slot].base;
        *base = Operation::Add.execute(*base, amount, stacks);
        self.source = source;
        self.stale = self.refresh_attribute(slot, true);
        true
    }

    fn execute_keyed(&mut self, index: usize, key: Key) {
        let active = self.actor.effects[index];
        if !active.inhibited {
            let def = &self.rules.effects[active.effect];
            self.source = active.source;
            let amount = self.execute(def, active.level, active.stacks, &|actor, input| {
                actor.read_for(active.handle, input)
            });
            self.burst(def, key, amount);
        }
    }

    /// Plays an effect's one-shot cues.
    fn burst(&mut self, def: &EffectDef, key: Key, magnitude: f32) {
        for (&tag, index) in def.cues.iter().zip(BURST..) {
            let at = Some(self.context.host.position());
            self.emit(AbilityEvent::Cue(Cue {
                tag,
                id: key.child(index),
                source: self.source,
                magnitude,
                at,
                local: false,
            }));
        }
    }

    /// Queues the effects that `cause` brings on. `list` tells an effect's lists apart, so that their keys differ.
    pub(super) fn follow_on(
        &mut self,
        follow_ons: &[FollowOn],
        cause: &EffectSpec,
        list: FollowOnList,
    ) {
        let first_salt = FOLLOW_ON + list as u64 * SALTS_PER_LIST;
        for (follow_on, salt) in follow_ons.iter().zip(first_salt..) {
            if follow_on.when.as_ref().is_some_and(|query| !query.matches(self.actor.tags.iter())) {
                continue;
            }

            let spec = EffectSpec {
                effect: follow_on.effect,
                key: cause.key.child(salt),
                owner: None,
                ..cause.clone()
            };

            match cause.source {
                Some(source) if follow_on.to_source && source != self.actor.id => {
                    self.intend(
                        source,
                        spec.key,
                        IntentAction::Apply(spec.from_source(self.rules, self.actor)),
                    );
                }
                None if follow_on.to_source => {}
                _ => self.queue(QueuedWork::Apply(spec)),
            }
        }
    }
}

/// An effect's duration. It is at least a millisecond, so that an effect that restarts always moves on.
pub(super) fn duration(seconds: f32) -> Time {
    Time::from_seconds(seconds.into()).max(Time::from_millis(1))
}
