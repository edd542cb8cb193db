//! Evaluating the magnitudes of a running ability.

use sinew_core::Key;

use super::ActorMut;
use crate::step::Condition;
use crate::{AbilityId, Magnitude, StepContext};

impl ActorMut<'_> {
    /// Evaluates a magnitude, with a new random draw.
    pub(crate) fn evaluate_for(&mut self, ability: AbilityId, magnitude: &Magnitude) -> f32 {
        let key = self.next_key(ability);
        magnitude.constant().unwrap_or_else(|| self.evaluate_with_key(ability, magnitude, key))
    }

    /// As [`ActorMut::evaluate_for`], but a constant makes no draw, and so shifts no later one.
    pub(crate) fn number_for(&mut self, ability: AbilityId, magnitude: &Magnitude) -> f32 {
        magnitude.constant().unwrap_or_else(|| self.evaluate_for(ability, magnitude))
    }

    /// Evaluates a magnitude that is looked at again and again. Its random draw is the same for the whole run.
    pub(super) fn watch(&mut self, ability: AbilityId, magnitude: &Magnitude) -> f32 {
        magnitude.constant().unwrap_or_else(|| {
            let key = self.actor.run(ability).map_or(self.context.key, |run| run.key);
            self.evaluate_with_key(ability, magnitude, key)
        })
    }

    /// Whether a condition holds now.
    pub(super) fn test(&mut self, ability: AbilityId, condition: &Condition) -> bool {
        match condition {
            Condition::Tags(query) => query.matches(self.actor.tags.iter()),
            Condition::Value(value) => self.evaluate_for(ability, value).abs() > 0.0,
        }
    }

    fn evaluate_with_key(&mut self, ability: AbilityId, magnitude: &Magnitude, key: Key) -> f32 {
        let rules = self.rules;
        let step = StepContext::new(self, ability, key);
        step.actor().evaluate_among(rules, ability, magnitude, key.rng().unit(), &|input| {
            step.read_outside(input)
        })
    }
}
