//! What an ability's formulas read from outside its holder: other holders, and functions written in Rust.

use std::collections::BTreeMap;

use sinew_core::Names;

use crate::{AbilityRules, Actor, Magnitude, MagnitudeInputs};
use crate::{MagnitudeInput, Recipient, StepContext};

/// A function that the formulas of steps can call, such as `distance(target)`.
/// [`AbilityExtensions::add_function`](crate::AbilityExtensions::add_function) adds one.
///
/// ```
/// use sinew_ability::{AbilityExtensions, AbilityRules, EffectId, FormulaFunction, StepContext};
/// use sinew_core::Names;
///
/// /// How many stacks of an effect the holder has.
/// struct Stacks(EffectId);
///
/// impl FormulaFunction for Stacks {
///     fn parse(arguments: &[&str], names: &Names) -> Result<Self, String> {
///         let effect = arguments.first().and_then(|name| names.find(name));
///         effect.map(Self).ok_or("`stacks` takes the name of an effect".into())
///     }
///
///     fn evaluate(&self, step: &StepContext) -> f32 {
///         step.actor().stacks(self.0) as f32
///     }
/// }
///
/// let mut extensions = AbilityExtensions::default();
/// extensions.add_function::<Stacks>("stacks");
/// let pack = "effects.Rage.infinite = true\nabilities.Roar.steps = [{ need = 'stacks(Rage) >= 3' }]";
/// AbilityRules::from_toml_with(pack, &extensions)?;
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
pub trait FormulaFunction: Send + Sync + 'static {
    /// Reads one call at load. Its arguments are names or numbers, as they are written between the commas.
    ///
    /// # Errors
    /// What is wrong with the arguments, in a designer's words.
    fn parse(arguments: &[&str], names: &Names) -> Result<Self, String>
    where
        Self: Sized;

    /// Computes the value. A condition that rests on NaN does not hold.
    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32;
}

type ParseFunction = fn(&[&str], &Names) -> Result<Box<dyn FormulaFunction>, String>;

/// The registered functions, by name.
pub(crate) type Functions = BTreeMap<&'static str, ParseFunction>;

/// What a [`MagnitudeInput::Outside`] stands for.
pub(crate) enum OutsideRead {
    /// An attribute or a tag of another holder.
    Holder(Recipient, MagnitudeInput),
    Function(Box<dyn FormulaFunction>),
}

impl StepContext<'_, '_> {
    /// Reads an input that is not the ability's own holder's.
    pub(crate) fn read_outside(&self, input: MagnitudeInput) -> f32 {
        let MagnitudeInput::Outside(index) = input else {
            return self.read_holder(Recipient::Targets, input);
        };

        match self.actor_mut.context.rules.outside_reads.get(index as usize) {
            Some(&OutsideRead::Holder(whom, input)) => self.read_holder(whom, input),
            Some(OutsideRead::Function(function)) => function.evaluate(self),
            None => f32::NAN,
        }
    }

    /// A holder that is not there has no tags, and its attributes are 0.
    fn read_holder(&self, whom: Recipient, input: MagnitudeInput) -> f32 {
        match self.recipient(whom, 0) {
            Some(holder) if holder == self.actor().id() => self.actor().read(input),
            Some(holder) => self.actor_mut.context.host.read(holder, input),
            None => 0.0,
        }
    }
}

impl Actor {
    /// Evaluates a magnitude outside any ability, at level 1. `read` gives an attribute or a tag of another holder.
    #[doc(hidden)]
    pub fn magnitude_among(
        &self,
        rules: &AbilityRules,
        magnitude: &Magnitude,
        random: f32,
        read: &dyn Fn(Recipient, MagnitudeInput) -> f32,
    ) -> f32 {
        let read = |input| match input {
            MagnitudeInput::Random => random,
            MagnitudeInput::Outside(index) => match rules.outside_reads.get(index as usize) {
                Some(&OutsideRead::Holder(whom, input)) => read(whom, input),
                _ => f32::NAN,
            },
            _ if input.is_outside() => read(Recipient::Targets, input),
            _ => self.read(input),
        };

        magnitude.evaluate(&MagnitudeInputs { rules, level: 1.0, read: &read })
    }
}

impl AbilityRules {
    /// Whether a magnitude reads nothing but holders' attributes and tags and `random`, as [`Actor::magnitude_among`] needs.
    #[doc(hidden)]
    pub fn reads_only_holders(&self, magnitude: &Magnitude) -> bool {
        magnitude.inputs(self).iter().all(|input| match *input {
            MagnitudeInput::Outside(index) => {
                matches!(self.outside_reads.get(index as usize), Some(OutsideRead::Holder(..)))
            }
            _ => matches!(
                input,
                MagnitudeInput::Attribute { .. }
                    | MagnitudeInput::Tag { .. }
                    | MagnitudeInput::Random
            ),
        })
    }
}
