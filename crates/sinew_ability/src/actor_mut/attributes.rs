//! Base values, limits, meta attributes, and recomputing current values.

use sinew_core::{PawnId, math};

use super::ActorMut;
use crate::actor::Slot;
use crate::aggregate::Sums;
use crate::attribute::Limit;
use crate::event::{BaseChange, QueuedWork};
use crate::rules::bit;
use crate::{
    AbilityEvent, AbilityRules, ActiveEffect, Actor, AttributeDef, AttributeId, AttributeSetId,
    GameplayEvent, MagnitudeInputs,
};

impl Actor {
    /// The value of a limit. A limit by an attribute that the pawn lacks is no limit.
    #[inline]
    pub(crate) fn limit(&self, limit: Option<Limit>) -> Option<f32> {
        match limit? {
            Limit::Number(number) => Some(number),
            Limit::Attribute(attribute) => self.value(attribute),
        }
    }

    /// Whether an attribute is at its minimum.
    pub(crate) fn is_empty(&self, def: &AttributeDef, slot: &Slot) -> bool {
        slot.mounted && self.limit(def.min).is_some_and(|min| slot.current <= min)
    }

    /// Sums the modifiers of an attribute that count now.
    #[inline]
    fn sums(&self, rules: &AbilityRules, attribute: AttributeId) -> Sums {
        let mut sums = Sums::NONE;
        for (active, modifier) in self.modifiers_of(rules, attribute) {
            if !active.inhibited && self.passes(modifier) {
                sums.include(
                    modifier.change().0,
                    self.magnitude_in(rules, active, modifier),
                    active.stacks,
                );
            }
        }

        sums
    }

    /// Clamps `value` to an attribute's limits. The minimum wins if they cross.
    #[inline]
    fn held_to(&self, def: &AttributeDef, value: f32) -> f32 {
        let value = math::at_most(value, self.limit(def.max).unwrap_or(f32::MAX));
        math::at_least(value, self.limit(def.min).unwrap_or(f32::MIN))
    }
}

impl ActorMut<'_> {
    /// Gives the actor the attributes of these sets. An attribute that it has had before keeps its value.
    pub fn add_attributes(&mut self, sets: &[AttributeSetId]) {
        self.mount_sets(sets);
        self.react();
    }

    /// Sets an attribute's base value, within its limits. Prefer an effect, which [`Actor::explain`] can show.
    pub fn set_base(&mut self, attribute: AttributeId, value: f32) {
        if let Some(slot) = self.actor.slot(attribute) {
            self.set_base_by(slot, value, None);
        }
    }

    /// Sets the base of the attribute in a slot, and gives `source` the credit.
    pub(crate) fn set_base_by(&mut self, slot: usize, value: f32, source: Option<PawnId>) {
        if value.is_finite() {
            self.source = source;
            self.change_base(slot, value);
            self.actor.take_clipped(self.actor.attributes[slot].attribute);
            self.route(slot);
            self.react();
        }
    }

    /// Changes the base of an attribute of the actor or of its player, as an instant effect would.
    pub(crate) fn change_attribute(
        &mut self,
        attribute: AttributeId,
        change: BaseChange,
        source: PawnId,
    ) {
        let Some(base) = self.actor.base(attribute) else { return };
        let value = match change {
            BaseChange::Add(amount) => base + amount,
            BaseChange::Set(value) => value,
        };
        if !value.is_finite() {
            return;
        }

        let Some(slot) = self.actor.slot(attribute) else {
            return self.actor.change_shared(attribute, value - base);
        };
        self.source = Some(source);
        self.change_base(slot, value);
        if let BaseChange::Set(_) = change {
            self.actor.take_clipped(attribute);
        }
        self.route(slot);
        self.settle();
    }

    pub(super) fn mount_sets(&mut self, sets: &[AttributeSetId]) {
        let rules = self.rules;
        for &attribute in sets.iter().filter_map(|&set| rules.attribute_sets.get(set)).flatten() {
            let slots = &mut self.actor.attributes;
            let at = slots.partition_point(|slot| {
                rules.attribute_facts[slot.attribute].rank < rules.attribute_facts[attribute].rank
            });

            if slots.get(at).is_none_or(|slot| slot.attribute != attribute) {
                let def = &rules.attributes[attribute];
                slots.insert(
                    at,
                    Slot { attribute, mounted: true, base: def.default, current: def.default },
                );

                // A derived attribute's first value is not a change, and must not move the attributes that follow it.
                let base = self.base_of(at);
                self.actor.attributes[at] = Slot { attribute, mounted: true, base, current: base };
            }

            self.actor.attributes[at].mounted = true;
        }

        self.stale = u64::MAX;
        self.unsettled = true;
    }

    /// Sets a base value. Limits apply later, so one effect can raise a value and its maximum in either order.
    #[inline]
    pub(super) fn change_base(&mut self, slot: usize, value: f32) {
        let slot = &mut self.actor.attributes[slot];
        slot.base = value;
        self.stale |= bit(slot.attribute);
        self.rebased |= bit(slot.attribute);
    }

    /// If the attribute in `slot` is a meta attribute, passes its value on to those that it drains or fills.
    #[inline]
    pub(super) fn route(&mut self, slot: usize) {
        let attribute = self.actor.attributes[slot].attribute;
        let def = &self.rules.attributes[attribute];
        if !def.is_meta() {
            return;
        }

        let given = std::mem::take(&mut self.actor.attributes[slot].base);
        let amount = self.actor.held_to(def, self.actor.sums(self.rules, attribute).apply(given));
        if given <= 0.0 || amount <= 0.0 {
            return;
        }

        self.emit(AbilityEvent::AttributeChanged {
            attribute,
            old: 0.0,
            new: amount,
            source: self.source,
        });

        let mut left = amount;
        for &target in def.drains.iter().chain(&def.fills) {
            let Some(slot) = self.actor.slot(target) else { continue };
            let base = self.actor.attributes[slot].base;
            let limits = &self.rules.attributes[target];
            let (room, sign) = match def.fills.is_empty() {
                true => (base - self.actor.limit(limits.min).unwrap_or(0.0), -1.0),
                false => (self.actor.limit(limits.max).unwrap_or(f32::MAX) - base, 1.0),
            };

            let taken = math::at_most(left, math::at_least(room, 0.0));
            self.change_base(slot, base + taken * sign);
            left -= taken;
        }

        if let Some(tag) = def.event {
            self.queue(QueuedWork::Event(GameplayEvent::new(tag, self.source, amount)));
        }
    }

    /// The base value of the attribute in a slot: the result of its formula, if it is derived.
    #[inline]
    fn base_of(&self, index: usize) -> f32 {
        let slot = &self.actor.attributes[index];
        let derived = self.rules.attributes[slot.attribute].derived.as_ref();
        let value = derived.map(|formula| {
            formula.evaluate(&MagnitudeInputs {
                rules: self.rules,
                level: 1.0,
                read: &|input| self.actor.read(input),
            })
        });

        value.filter(|value| value.is_finite()).unwrap_or(slot.base)
    }

    /// Recomputes each stale attribute, after those that it depends on.
    pub(super) fn refresh_attributes(&mut self) {
        let rules = self.rules;
        let mut stale = std::mem::take(&mut self.stale);
        let rebased = std::mem::take(&mut self.rebased);
        for index in 0..self.actor.attributes.len() {
            let slot = &self.actor.attributes[index];
            let attribute = slot.attribute;
            if stale & bit(attribute) != 0 && slot.mounted && !rules.attributes[attribute].is_meta()
            {
                stale |= self.refresh_attribute(index, rebased & bit(attribute) != 0);
            }
        }
    }

    /// Recomputes the attribute in one slot, and reports a change. `is_rebased` says whether its base has been set.
    /// Returns the attributes that this makes stale.
    #[inline(always)]
    pub(super) fn refresh_attribute(&mut self, index: usize, is_rebased: bool) -> u64 {
        let rules = self.rules;
        let Slot { attribute, current: old, .. } = self.actor.attributes[index];
        let def = &rules.attributes[attribute];
        let facts = &rules.attribute_facts[attribute];

        let unlimited = self.base_of(index);
        let base = self.actor.held_to(def, unlimited);
        if !self.actor.clipped.is_empty() {
            self.actor.offset_clipped(def, attribute, unlimited - base);
        }
        self.actor.attributes[index].base = base;

        let new = if facts.is_modified {
            self.actor.held_to(def, self.actor.sums(rules, attribute).apply(base))
        } else {
            base
        };
        self.actor.attributes[index].current = new;

        if def.fatal || def.empty_tag.is_some() {
            let marked =
                def.empty_tag.map_or(self.actor.dead, |tag| self.actor.tags.has_exact(tag));
            self.unsettled |= marked || self.actor.is_empty(def, &self.actor.attributes[index]);
        }

        if new != old {
            self.emit(AbilityEvent::AttributeChanged { attribute, old, new, source: self.source });
            if !facts.followers.is_empty() {
                self.follow_max(attribute, [old, new], is_rebased);
            }
            self.wake();
        }
        facts.dependents
    }
}

impl AbilityRules {
    /// Whether any effect follows an attribute of its source, so that [`Actor::follow_sources`] has work.
    #[doc(hidden)]
    pub fn has_live_sources(&self) -> bool {
        self.live_sources
    }
}

impl Actor {
    /// Whether an effect on the actor reads an attribute of its source live.
    #[doc(hidden)]
    pub fn follows_a_source(&self) -> bool {
        self.captures.iter().any(|capture| capture.input.follows(true).is_some())
    }

    /// Refreshes the live source attributes that the actor's effects read. `other` finds any actor but this one.
    ///
    /// An effect whose source is gone keeps the last value.
    #[doc(hidden)]
    pub fn follow_sources<'o>(
        &mut self,
        rules: &AbilityRules,
        other: impl Fn(PawnId) -> Option<&'o Actor>,
    ) {
        for index in 0..self.captures.len() {
            let capture = self.captures[index];
            if capture.input.follows(true).is_none() {
                continue;
            }

            let active = self.effects.iter().find(|active| active.handle == capture.handle);
            let Some(&ActiveEffect { effect, source: Some(source), .. }) = active else { continue };
            let source = if source == self.id { Some(&*self) } else { other(source) };
            let Some(value) = source.map(|source| source.read(capture.input)) else { continue };

            if value != capture.value {
                self.captures[index].value = value;
                self.outdated |= rules.effect_facts[effect].holds;
                self.due = sinew_core::Time::ZERO;
            }
        }
    }
}
