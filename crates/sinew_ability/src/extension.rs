//! Steps and magnitudes written in Rust.

use crate::event::BaseChange;
use crate::function::{FormulaFunction, Functions};
use crate::{AttributeId, Seconds};
use std::any::{Any, TypeId};
use std::ops::RangeInclusive;

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use sinew_core::data::{Registry, RollbackState, StateBytes, StateKind};
use sinew_core::{Key, PawnId, Tag, Time};

use crate::{
    AbilityId, Actor, ActorMut, EffectId, EffectSpec, GameplayEvent, Magnitude, MagnitudeInput,
    MagnitudeInputs, Recipient, StepFailure, Target,
};

/// What an ability does after one update of a [`CustomStep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Update the step again on the next tick.
    Continue,
    /// Go on to the next step.
    Done,
    /// End the ability as cancelled. [`StepContext::fail`] also gives a cause.
    Cancel,
}

/// A step written in Rust. The type holds its settings, which a pack gives. An ability written in
/// Rust is one such step.
///
/// It must keep all that changes in `State`, and use no clock and no random numbers but
/// [`StepContext::key`]'s. The sync test finds a step that breaks this.
///
/// ```
/// use sinew_ability::{AbilityExtensions, AbilityRules, CustomStep, EffectId, Flow, StepContext};
///
/// /// Applies an effect on each of several ticks.
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Volley { effect: EffectId, shots: u8 }
///
/// impl CustomStep for Volley {
///     type State = u8;
///     fn update(&self, fired: &mut u8, step: &mut StepContext) -> Flow {
///         step.apply(step.spec(self.effect), step.actor().id());
///         *fired += 1;
///         if *fired < self.shots { Flow::Continue } else { Flow::Done }
///     }
/// }
///
/// let mut extensions = AbilityExtensions::default();
/// extensions.add_step::<Volley>("volley");
/// let pack = "effects.Zap = {}\nabilities.Storm.steps = [{ volley = { effect = 'Zap', shots = 3 } }]";
/// AbilityRules::from_toml_with(pack, &extensions)?;
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
pub trait CustomStep: Send + Sync + 'static {
    /// The state that the step keeps between ticks. It starts as the default.
    type State: RollbackState;

    /// Called when the step is reached, and once on each later tick on which its pawn's time moves.
    fn update(&self, state: &mut Self::State, step: &mut StepContext<'_, '_>) -> Flow;

    /// Called once when the step stops, for any reason. Undo here what the step has left on the pawn.
    fn clean_up(&self, state: &Self::State, step: &mut StepContext<'_, '_>) {
        let _ = (state, step);
    }

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong with the settings, in a designer's words.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// A magnitude written in Rust. The type holds its settings, which a pack gives.
pub trait CustomMagnitude: Send + Sync + 'static {
    /// Every input that [`evaluate`](Self::evaluate) reads, so that an effect can capture it.
    fn inputs(&self) -> Vec<MagnitudeInput>;

    /// Computes the magnitude. An effect whose magnitude is not finite is refused.
    fn evaluate(&self, inputs: &MagnitudeInputs<'_>) -> f32;
}

/// A [`CustomStep`] whose state is bytes.
pub(crate) trait AnyStep: Send + Sync {
    fn update(&self, state: &mut StateBytes, step: &mut StepContext<'_, '_>) -> Flow;
    fn clean_up(&self, state: &StateBytes, step: &mut StepContext<'_, '_>);
}

impl<S: CustomStep> AnyStep for (S, StateKind) {
    fn update(&self, bytes: &mut StateBytes, step: &mut StepContext<'_, '_>) -> Flow {
        let mut state = bytes.get();
        let flow = self.0.update(&mut state, step);

        let Some(encoded) = StateBytes::new(self.1, &state) else {
            return step.fail(StepFailure::StateTooLarge);
        };
        *bytes = encoded;
        flow
    }

    fn clean_up(&self, bytes: &StateBytes, step: &mut StepContext<'_, '_>) {
        self.0.clean_up(&bytes.get(), step);
    }
}

/// The steps and magnitudes that a pack can name, beyond the built-in ones.
#[derive(Default)]
pub struct AbilityExtensions {
    pub(crate) steps: Registry<dyn AnyStep>,
    pub(crate) magnitudes: Registry<dyn CustomMagnitude>,
    pub(crate) functions: Functions,
}

impl AbilityExtensions {
    /// Lets packs write `{ NAME = settings }` among steps. The settings are read as `S`.
    pub fn add_step<S: CustomStep + DeserializeOwned + JsonSchema>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.steps.add(name, SchemaGenerator::subschema_for::<S>, move |step: S, loader| {
            step.check()
                .map(|()| Box::new((step, loader.names.declare_state::<S::State>(name))) as _)
        });
        self
    }

    /// Lets packs write `{ NAME = settings }` as a magnitude. The settings are read as `M`.
    pub fn add_magnitude<M: CustomMagnitude + DeserializeOwned + JsonSchema>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.magnitudes.add(name, SchemaGenerator::subschema_for::<M>, |magnitude: M, _| {
            Ok(Box::new(magnitude) as _)
        });
        self
    }

    /// Lets the formulas of steps call `NAME(…)`.
    pub fn add_function<F: FormulaFunction>(&mut self, name: &'static str) -> &mut Self {
        self.functions.insert(name, |arguments, names| Ok(Box::new(F::parse(arguments, names)?)));
        self
    }

    /// The names of the steps, magnitudes and functions that are not those of `other`.
    #[doc(hidden)]
    pub fn names_not_in<'e>(&'e self, other: &'e Self) -> impl Iterator<Item = &'e str> {
        let functions = self.functions.keys().filter(|name| !other.functions.contains_key(*name));
        self.steps
            .names_not_in(&other.steps)
            .chain(self.magnitudes.names_not_in(&other.magnitudes))
            .chain(functions.map(|name| &**name))
    }

    /// The names of the steps and magnitudes that have been added.
    #[doc(hidden)]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.names().chain(self.magnitudes.names())
    }
}

/// What a [`CustomStep`] can see and do.
pub struct StepContext<'s, 'a> {
    pub(crate) actor_mut: &'s mut ActorMut<'a>,
    pub(crate) ability: AbilityId,
    pub(crate) key: Key,
    /// Why the step has cancelled its ability, if it has.
    pub(crate) failure: StepFailure,
}

impl<'s, 'a> StepContext<'s, 'a> {
    pub(crate) fn new(actor_mut: &'s mut ActorMut<'a>, ability: AbilityId, key: Key) -> Self {
        Self { actor_mut, ability, key, failure: StepFailure::Unstated }
    }

    /// Gives the [`Flow`] that cancels the ability, and has its `ended` event carry `cause`.
    #[must_use]
    pub fn fail(&mut self, cause: StepFailure) -> Flow {
        self.failure = cause;
        Flow::Cancel
    }

    /// Runs work that can use `?`, and [fails](StepContext::fail) with its error.
    #[must_use]
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<Flow, StepFailure>) -> Flow {
        work(self).unwrap_or_else(|cause| self.fail(cause))
    }
}

impl StepContext<'_, '_> {
    /// The state of the ability's pawn.
    pub fn actor(&self) -> &Actor {
        self.actor_mut.actor
    }

    /// The length of this tick on the pawn's own clock.
    pub fn dt(&self) -> Time {
        self.actor_mut.context.dt
    }

    /// A key that stays the same while this step runs. Derive handles and random numbers from it.
    pub fn key(&self) -> Key {
        self.key
    }

    /// Evaluates a magnitude at the ability's level.
    pub fn evaluate(&mut self, magnitude: &Magnitude) -> f32 {
        self.actor_mut.evaluate_for(self.ability, magnitude)
    }

    /// Evaluates a magnitude that must be within `range`.
    ///
    /// # Errors
    /// [`StepFailure::OutOfRange`] if it is not.
    pub fn number(
        &mut self,
        magnitude: &Magnitude,
        range: RangeInclusive<f32>,
    ) -> Result<f32, StepFailure> {
        let number = self.actor_mut.number_for(self.ability, magnitude);
        if range.contains(&number) { Ok(number) } else { Err(StepFailure::OutOfRange) }
    }

    /// Evaluates a time.
    ///
    /// # Errors
    /// [`StepFailure::OutOfRange`] if it is negative, or is not finite.
    pub fn time(&mut self, seconds: &Seconds) -> Result<Time, StepFailure> {
        match seconds {
            Seconds::Fixed(time) => Ok(*time),
            Seconds::Scaled(magnitude) => {
                Ok(Time::from_seconds(self.number(magnitude, 0.0..=f32::MAX)?.into()))
            }
        }
    }

    /// Gives the ability these targets, in place of those that it had, up to the capacity `targets`.
    pub fn set_targets(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.actor_mut.set_targets(self.ability, targets);
    }

    /// Sets the base of one of the holder's attributes, if it has that.
    pub fn set_attribute(&mut self, attribute: AttributeId, value: f32) {
        self.actor_mut.change_attribute(attribute, BaseChange::Set(value), self.actor().id());
    }

    /// The `index`th target of the latest `find`, nearest first.
    pub fn target(&self, index: usize) -> Option<Target> {
        self.actor_mut.actor.targets_of(self.ability).nth(index)
    }

    /// The `index`th of the holders that `whom` stands for, or `None` after the last.
    pub fn recipient(&self, whom: Recipient, index: usize) -> Option<PawnId> {
        self.actor_mut.recipient(self.ability, whom, index)
    }

    /// Whether the ability's input is held.
    pub fn is_held(&self) -> bool {
        self.actor().holds(&self.actor_mut.context.rules.abilities()[self.ability])
    }

    /// The pawn whose event started the ability.
    pub fn instigator(&self) -> Option<PawnId> {
        self.actor_mut.actor.runs.iter().find(|run| run.ability == self.ability)?.instigator
    }

    /// Makes an application of `effect` from this pawn, at the ability's level.
    pub fn spec(&self, effect: EffectId) -> EffectSpec {
        self.actor_mut.spec_for(self.ability, effect)
    }

    /// Applies an effect: to this pawn at once, or to another after every pawn has stepped.
    pub fn apply(&mut self, spec: EffectSpec, target: PawnId) {
        self.actor_mut.apply_for(self.ability, spec, target);
    }

    /// Sends a gameplay event to a pawn.
    pub fn send(&mut self, tag: Tag, magnitude: f32, target: PawnId) {
        self.actor_mut.send_for(
            self.ability,
            GameplayEvent::new(tag, Some(self.actor().id()), magnitude),
            target,
        );
    }

    /// Plays a cue once, at the pawn.
    pub fn cue(&mut self, tag: Tag, magnitude: f32) {
        self.actor_mut.cue_for(
            self.ability,
            tag,
            magnitude,
            self.actor_mut.context.host.position(),
        );
    }

    /// A part of the pawn that the step may change, such as its mover. It is `None` if the host has none of that type.
    pub fn part_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.actor_mut.context.host.part_mut(TypeId::of::<T>())?.downcast_mut()
    }

    /// A part of the world that the step may read, such as the narrative flags. It is `None` if the host has none of
    /// that type.
    pub fn part<T: Any>(&self) -> Option<&T> {
        self.actor_mut.context.host.part(TypeId::of::<T>())?.downcast_ref()
    }
}
