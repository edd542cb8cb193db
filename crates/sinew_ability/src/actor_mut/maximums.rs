//! How an attribute follows the attribute that is its maximum, so that a fall and a rise cancel out.

use sinew_core::math;

use super::ActorMut;
use crate::actor::Clipped;
use crate::attribute::OnMaxChange;
use crate::{AbilityRules, Actor, AttributeDef, AttributeId, MagnitudeInput, MagnitudeInputs};

/// How many formulas deep a derived maximum is worked out without its modifiers.
const MAX_DERIVED_DEPTH: u8 = 3;
/// A falling maximum leaves a fatal attribute this far above its minimum.
const SURVIVAL_MARGIN: f32 = 1.0;

/// One change of a maximum.
#[derive(Clone, Copy)]
struct MaxChange {
    old: f32,
    new: f32,
    /// The maximum with no lasting effects. Anything above it is a bonus, and what its end takes is not given back.
    usual: f32,
}

/// An attribute that follows a maximum.
struct Follower {
    base: f32,
    min: f32,
    fatal: bool,
    /// The attribute's [`Clipped::amount`], or 0 if it has none.
    clipped: f32,
}

impl MaxChange {
    /// The part of the change that is at or below the usual maximum.
    fn below_usual(self) -> f32 {
        math::at_most(self.new, self.usual) - math::at_most(self.old, self.usual)
    }

    /// The part of the change that is above the usual maximum.
    fn bonus(self) -> f32 {
        (self.new - self.old) - self.below_usual()
    }
}

impl Follower {
    fn clamp(&mut self, change: MaxChange) {
        let below_usual = change.below_usual();
        if below_usual < 0.0 {
            let without_bonus = math::at_most(self.base, math::at_most(change.old, change.usual));
            self.clipped += math::at_least(without_bonus - change.new, 0.0);
        } else {
            let given_back = math::at_most(self.clipped, below_usual);
            self.base += given_back;
            self.clipped -= given_back;
        }
    }

    fn keep_missing(&mut self, change: MaxChange) {
        let below_usual = change.below_usual();
        self.base += change.bonus();

        if below_usual < 0.0 {
            let margin = if self.fatal { SURVIVAL_MARGIN } else { 0.0 };
            let floor = math::at_most(self.min + margin, self.base);
            let wanted = self.base + below_usual;
            self.base = math::at_least(wanted, floor);
            self.clipped += wanted - self.base;
        } else {
            let owed = math::at_most(-self.clipped, below_usual);
            self.base += below_usual - owed;
            self.clipped += owed;
        }
    }

    fn keep_share(&mut self, MaxChange { old, new, .. }: MaxChange) {
        let was_held_up = self.clipped != 0.0 && (old <= 0.0 || self.base <= self.min);
        if old <= 0.0 && !was_held_up {
            return;
        }

        let share = if was_held_up { self.clipped } else { self.base / old };
        self.base = if was_held_up { share * new } else { self.base * new / old };
        self.clipped = if new <= 0.0 || self.base < self.min { share } else { 0.0 };
    }
}

impl ActorMut<'_> {
    /// Moves the base of each attribute whose maximum is `max`, which has gone from `old` to `new`. `is_rebased` says
    /// whether the change was to the maximum's own base.
    #[cold]
    pub(super) fn follow_max(&mut self, max: AttributeId, [old, new]: [f32; 2], is_rebased: bool) {
        let rules = self.rules;
        let usual = if is_rebased {
            f32::MAX
        } else {
            self.actor.unmodified(rules, max, MAX_DERIVED_DEPTH)
        };
        let change = MaxChange { old, new, usual };

        for &attribute in &rules.attribute_facts[max].followers {
            let def = &rules.attributes[attribute];
            let Some(slot) = self.actor.slot(attribute) else { continue };
            let mut follower = Follower {
                base: self.actor.attributes[slot].base,
                min: self.actor.limit(def.min).unwrap_or(f32::MIN),
                fatal: def.fatal,
                clipped: self.actor.take_clipped(attribute),
            };

            match def.on_max_change {
                // A rising maximum does not raise the dead, and a formula sets a derived attribute.
                _ if def.fatal && self.actor.dead || def.derived.is_some() => continue,
                OnMaxChange::Clamp => follower.clamp(change),
                OnMaxChange::KeepMissing => follower.keep_missing(change),
                OnMaxChange::Proportional => follower.keep_share(change),
            }

            if follower.base.is_finite() && follower.clipped.is_finite() {
                self.actor.attributes[slot].base = follower.base;
                if follower.clipped != 0.0 {
                    self.actor.clipped.push(Clipped { attribute, amount: follower.clipped });
                }
            }
        }
    }
}

impl Actor {
    /// An attribute's value with no lasting effects, on it or on what it is derived from.
    fn unmodified(&self, rules: &AbilityRules, attribute: AttributeId, depth: u8) -> f32 {
        let read = |input| match input {
            MagnitudeInput::Attribute { attribute, .. } => {
                self.unmodified(rules, attribute, depth - 1)
            }
            other => self.read(other),
        };

        let formula = rules.attributes[attribute].derived.as_ref().filter(|_| depth > 0);
        let derived = formula
            .map(|formula| formula.evaluate(&MagnitudeInputs { rules, level: 1.0, read: &read }));
        derived.filter(|value| value.is_finite()).or(self.base(attribute)).unwrap_or(0.0)
    }

    /// Forgets what a falling maximum did to an attribute. Returns its [`Clipped::amount`], or 0 if it had none.
    pub(super) fn take_clipped(&mut self, attribute: AttributeId) -> f32 {
        let index = self.clipped.iter().position(|clipped| clipped.attribute == attribute);
        index.map_or(0.0, |index| self.clipped.remove(index).amount)
    }

    /// Takes a change that went past an attribute's limits by `excess` out of what a falling maximum did to it. So a
    /// cost can spend what was cut off, and a gain can pay what is owed.
    pub(super) fn offset_clipped(
        &mut self,
        def: &AttributeDef,
        attribute: AttributeId,
        excess: f32,
    ) {
        let Some(clipped) = self.clipped.iter_mut().find(|clipped| clipped.attribute == attribute)
        else {
            return;
        };
        match def.on_max_change {
            OnMaxChange::Clamp if excess < 0.0 => {
                clipped.amount = math::at_least(clipped.amount + excess, 0.0)
            }
            OnMaxChange::KeepMissing if excess > 0.0 => {
                clipped.amount = math::at_most(clipped.amount + excess, 0.0)
            }
            _ => {}
        }
    }
}
