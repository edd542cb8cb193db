//! A player's attributes, as their pawn's abilities see them.
//!
//! A pawn writes only itself, so it works on copies. What it spends or gains is noted, and later given to the player.

use serde::{Deserialize, Serialize};
use sinew_core::{PawnId, Time};

use crate::{AbilityRules, Actor, ActorMut, AttributeId};

/// A copy of one attribute of another actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SharedAttribute {
    pub attribute: AttributeId,
    pub base: f32,
    pub current: f32,
    /// What this actor has added to the copy, which the other has not been given yet.
    pub change: f32,
}

impl Actor {
    /// The copy of an attribute that the actor does not have itself.
    pub(crate) fn shared(&self, attribute: AttributeId) -> Option<&SharedAttribute> {
        self.shared.iter().find(|shared| shared.attribute == attribute)
    }

    /// Adds to the copy of an attribute, if the actor has one.
    pub(crate) fn change_shared(&mut self, attribute: AttributeId, change: f32) {
        let shared = self.shared.iter_mut().find(|shared| shared.attribute == attribute);
        if let Some(shared) = shared.filter(|shared| (shared.change + change).is_finite()) {
            shared.change += change;
        }
    }

    /// Takes one change that the actor has made to its copies, and owes to the actor that they are of.
    #[doc(hidden)]
    pub fn take_shared_change(&mut self) -> Option<(AttributeId, f32)> {
        let shared = self.shared.iter_mut().find(|shared| shared.change != 0.0)?;
        Some((shared.attribute, std::mem::take(&mut shared.change)))
    }

    /// Copies the attributes of `other`, or with `None` drops the copies. Returns whether any changed. If so,
    /// follow it with [`Actor::act`], which recomputes what depends on them.
    #[doc(hidden)]
    pub fn share_attributes_of(&mut self, other: Option<&Self>) -> bool {
        let slots = other.into_iter().flat_map(|other| other.attributes.iter());
        let copies = slots.filter(|slot| slot.mounted).map(|slot| SharedAttribute {
            attribute: slot.attribute,
            base: slot.base,
            current: slot.current,
            change: 0.0,
        });
        if self.shared.iter().copied().eq(copies.clone()) {
            return false;
        }

        self.shared.clear();
        self.shared.extend(copies);
        self.outdated = u64::MAX;
        self.due = Time::ZERO;
        true
    }

    /// The most of an attribute that can pay a cost. What a lasting effect adds to the base cannot.
    pub(crate) fn spendable(&self, rules: &AbilityRules, attribute: AttributeId) -> f32 {
        let value = self.base(attribute).zip(self.value(attribute));
        let value = value.map_or(0.0, |(base, current)| sinew_core::math::at_most(base, current));
        value - self.limit(rules.attributes[attribute].min).unwrap_or(0.0)
    }
}

impl ActorMut<'_> {
    /// Adds to an attribute's base what `source` has added to its copy.
    #[doc(hidden)]
    pub fn receive_shared_change(&mut self, attribute: AttributeId, change: f32, source: PawnId) {
        if let Some(slot) = self.actor.slot(attribute) {
            self.set_base_by(slot, self.actor.attributes[slot].base + change, Some(source));
        }
    }
}
