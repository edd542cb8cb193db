//! How modifiers add up to a current value.

use serde::Serialize;
use sinew_core::{PawnId, math};

use crate::EffectId;

/// What a modifier does. `current = (base + add) × multiply ÷ divide × compound + final add`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// Adds before anything else.
    Add,
    /// Multiplies. Several sum their excess over 1.
    Multiply,
    /// Divides. Several sum their excess over 1.
    Divide,
    /// Multiplies. Several multiply each other.
    Compound,
    /// Adds after everything else.
    FinalAdd,
    /// Replaces the result. The one applied last wins.
    Override,
}

impl Operation {
    /// A base value after `stacks` copies of one modifier.
    #[inline]
    pub(crate) fn execute(self, base: f32, magnitude: f32, stacks: u16) -> f32 {
        // Nearly every execution is an addition, which needs none of the other sums.
        let sum = base + magnitude * f32::from(stacks);
        if self == Self::Add && magnitude != 0.0 && sum.is_finite() {
            return sum;
        }

        let mut sums = Sums::NONE;
        sums.include(self, magnitude, stacks);
        sums.apply(base)
    }
}

/// The modifiers of one attribute, summed by operation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Sums {
    add: f32,
    multiply: f32,
    divide: f32,
    compound: f32,
    final_add: f32,
    replacement: Option<f32>,
}

impl Sums {
    pub(crate) const NONE: Self = Self {
        add: 0.0,
        multiply: 1.0,
        divide: 1.0,
        compound: 1.0,
        final_add: 0.0,
        replacement: None,
    };

    /// Adds `stacks` copies of a modifier. A modifier whose magnitude is not finite is ignored.
    #[inline]
    pub(crate) fn include(&mut self, operation: Operation, magnitude: f32, stacks: u16) {
        let copies = f32::from(stacks);
        match operation {
            _ if !magnitude.is_finite() => {}
            Operation::Add => self.add += magnitude * copies,
            Operation::Multiply => self.multiply += (magnitude - 1.0) * copies,
            Operation::Divide => self.divide += (magnitude - 1.0) * copies,
            Operation::Compound if stacks == 1 => self.compound *= magnitude,
            Operation::Compound => self.compound *= math::pow(magnitude, copies),
            Operation::FinalAdd => self.final_add += magnitude * copies,
            Operation::Override => self.replacement = Some(magnitude),
        }
    }

    /// The value before limits. It is always finite, and with no modifier it is `base` to the bit.
    #[inline]
    pub(crate) fn apply(&self, base: f32) -> f32 {
        if *self == Self::NONE {
            return base;
        }

        // Divisors that sum to 0 do nothing, as in Unreal.
        let divide = if self.divide == 0.0 { 1.0 } else { self.divide };
        let value = self
            .replacement
            .unwrap_or((base + self.add) * self.multiply / divide * self.compound + self.final_add);
        if value.is_nan() { base } else { value.clamp(f32::MIN, f32::MAX) }
    }
}

/// One modifier's part in an attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The effect that the modifier belongs to.
    pub effect: EffectId,
    /// The pawn that applied the effect.
    pub source: Option<PawnId>,
    /// What the modifier does to the value.
    pub operation: Operation,
    /// The modifier's magnitude, for one stack.
    pub magnitude: f32,
    /// The number of stacks of the effect.
    pub stacks: u16,
    /// Whether the modifier counts now. It does not while its effect is inhibited or its `when` fails.
    pub counts: bool,
}

/// How an attribute's value adds up. [`describe`](sinew_core::data::describe) prints it with names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The base value.
    pub base: f32,
    /// Each modifier, in the order applied.
    pub modifiers: Vec<Contribution>,
    /// What the summed multipliers come to.
    pub multiplier: f32,
    /// The result before limits.
    pub unlimited: f32,
    /// The current value.
    pub current: f32,
}

impl Breakdown {
    pub(crate) fn new(base: f32, current: f32, modifiers: Vec<Contribution>) -> Self {
        let mut sums = Sums::NONE;
        for part in modifiers.iter().filter(|part| part.counts) {
            sums.include(part.operation, part.magnitude, part.stacks);
        }
        Self { base, modifiers, multiplier: sums.multiply, unlimited: sums.apply(base), current }
    }
}
