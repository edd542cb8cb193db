//! An effect that is ready to apply, with its source's side captured.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{Key, PawnId, Tag};

use crate::ids::EffectId;
use crate::magnitude::Captured;
use crate::{AbilityId, AbilityRules, Actor, MagnitudeInput};

/// One application of an effect, with all that it needs from its source.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectSpec {
    /// The effect to apply.
    pub effect: EffectId,
    /// The handle that the effect will have, and the seed of its random draws.
    pub key: Key,
    /// The level that the effect's curves are read at.
    pub level: f32,
    /// The pawn that gets the credit for the effect.
    pub source: Option<PawnId>,
    pub(crate) captured: Captured,
    /// The target's ability whose end removes the effect.
    pub(crate) owner: Option<AbilityId>,
}

impl EffectSpec {
    /// Makes an application at level 1, with no source.
    pub fn new(effect: EffectId, key: Key) -> Self {
        Self { effect, key, level: 1.0, source: None, captured: Captured::new(), owner: None }
    }

    /// Sets the level.
    pub fn at_level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    /// Sets the source, and captures what the effect and its follow-ons read from it.
    pub fn from_source(mut self, rules: &AbilityRules, source: &Actor) -> Self {
        self.source = Some(source.id());
        for &input in rules.effect_facts.get(self.effect).map_or(&[][..], |facts| &facts.inputs) {
            if input.is_of_source() {
                self.set(input, source.read(input));
            }
        }

        self
    }

    /// Reads the source's attributes and tags as they were when `values` was made.
    pub fn with_source_values(mut self, values: &SourceValues) -> Self {
        for &(input, value) in &values.0 {
            self.set(input, value);
        }
        self
    }

    /// Sets the caller's number under `tag`.
    pub fn with(mut self, tag: Tag, value: f32) -> Self {
        self.set(MagnitudeInput::Caller(tag), value);
        self
    }

    pub(crate) fn set(&mut self, input: MagnitudeInput, value: f32) {
        self.captured.retain(|old| old.0 != input);
        // Loading checks that an effect's inputs fit, so only numbers that the effect ignores can overflow.
        let _ = self.captured.try_push((input, value));
    }

    pub(crate) fn get(&self, input: MagnitudeInput) -> Option<f32> {
        self.captured.iter().find(|captured| captured.0 == input).map(|captured| captured.1)
    }
}

/// What some effects read from their source, kept from an earlier moment, such as when a projectile was fired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SourceValues(ArrayVec<(MagnitudeInput, f32), { Self::MAX }>);

impl SourceValues {
    /// The most values that are kept. An effect reads any others when it is applied.
    pub const MAX: usize = 6;

    /// Reads from `source` what `effects` and their follow-ons would.
    pub fn capture(
        rules: &AbilityRules,
        source: &Actor,
        effects: impl IntoIterator<Item = EffectId>,
    ) -> Self {
        let mut values = Self::default();
        let facts = effects.into_iter().filter_map(|effect| rules.effect_facts.get(effect));

        for &input in facts.flat_map(|facts| &facts.inputs).filter(|input| input.is_of_source()) {
            if !values.0.is_full() && values.0.iter().all(|(known, _)| *known != input) {
                values.0.push((input, source.read(input)));
            }
        }
        values
    }
}
