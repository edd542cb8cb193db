//! Effects: the only way that attributes change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::Shorthand;
use sinew_core::{Key, PawnId, Tag, TagQuery, Time};

use crate::magnitude::Captured;
use crate::{AbilityId, AbilityRules, Actor, AttributeId, Magnitude, MagnitudeInput, Operation};

sinew_core::define_id!(
    /// Names an [`EffectDef`].
    EffectId, "$id:effect", "effects"
);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Add(Magnitude),
    Multiply(Magnitude),
    Divide(Magnitude),
    Compound(Magnitude),
    FinalAdd(Magnitude),
    Override(Magnitude),
}

/// One change to one attribute.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModifierDef {
    /// What it changes.
    pub attribute: AttributeId,
    /// It counts only while the target's tags pass this.
    pub when: Option<TagQuery>,
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    change: Change,
}

impl ModifierDef {
    #[inline]
    pub(crate) fn change(&self) -> (Operation, &Magnitude) {
        match &self.change {
            Change::Add(magnitude) => (Operation::Add, magnitude),
            Change::Multiply(magnitude) => (Operation::Multiply, magnitude),
            Change::Divide(magnitude) => (Operation::Divide, magnitude),
            Change::Compound(magnitude) => (Operation::Compound, magnitude),
            Change::FinalAdd(magnitude) => (Operation::FinalAdd, magnitude),
            Change::Override(magnitude) => (Operation::Override, magnitude),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StackBy {
    /// One pile.
    #[default]
    Target,
    /// One pile for each source.
    Source,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refresh {
    /// The time starts again.
    #[default]
    Restart,
    /// The time runs on.
    Never,
    /// The duration is added to the time left.
    Extend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Expiry {
    /// The whole pile goes.
    #[default]
    Clear,
    /// One stack goes, and the time starts again.
    RemoveOne,
    /// The time starts again.
    Restart,
}

/// How applications of one effect pile up.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stacking {
    /// Whose applications share a pile.
    pub by: StackBy,
    /// The most stacks in a pile.
    pub limit: Option<u16>,
    /// What a new stack does to the time.
    pub refresh: Refresh,
    /// Whether a new stack starts the period again; true by default.
    pub reset_period: Option<bool>,
    /// What the end of its time does to the pile.
    pub expiry: Expiry,
    /// Effects to apply when the pile is full.
    pub overflow: Vec<FollowOn>,
    /// Whether an application to a full pile is refused, rather than refreshing it.
    pub deny_overflow: bool,
    /// Whether an application to a full pile clears it.
    pub clear_on_overflow: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnResume {
    /// The period ran on while it was inhibited.
    #[default]
    Continue,
    /// The period starts again.
    Reset,
    /// It executes, and the period starts again.
    Execute,
}

/// An effect that another brings on, with the same level and caller's numbers.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("effect"))]
pub(crate) struct FollowOn {
    #[serde(alias = "$value")]
    pub effect: EffectId,
    /// Whether it goes back to the source, from the target.
    #[serde(default)]
    pub to_source: bool,
    /// Only if the target's tags pass this.
    pub when: Option<TagQuery>,
}

/// An effect, as `[effects.NAME]` defines it. With no `duration` and not `infinite`, it is instant.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EffectDef {
    /// How long it lasts, in seconds.
    pub(crate) duration: Option<Magnitude>,
    /// Whether it lasts until it is removed.
    pub(crate) infinite: bool,
    /// Makes it change the base at this interval, rather than holding up the current value.
    pub period: Option<Time>,
    /// Whether a periodic effect also executes when applied; true by default.
    pub(crate) execute_on_apply: Option<bool>,
    /// What its period does when it stops being inhibited.
    pub(crate) on_resume: OnResume,
    /// Its changes.
    pub(crate) modifiers: Vec<ModifierDef>,
    /// Tags that describe it, for immunity and removal.
    pub tags: Vec<Tag>,
    /// Tags that its target has while it is active.
    pub grants_tags: Vec<Tag>,
    /// Abilities that its target has while it is active.
    pub grants_abilities: Vec<AbilityId>,
    /// It is refused unless the target's tags pass this.
    pub(crate) apply_if: Option<TagQuery>,
    /// It is inhibited while the target's tags fail this.
    pub(crate) active_if: Option<TagQuery>,
    /// It is removed when the target's tags pass this.
    pub(crate) remove_if: Option<TagQuery>,
    /// While it is active, effects whose own and granted tags pass this are refused.
    pub(crate) immunity: Option<TagQuery>,
    /// When it is applied, effects whose own and granted tags pass this are removed.
    pub(crate) removes: Option<TagQuery>,
    /// The probability that it applies.
    pub(crate) chance: Option<Magnitude>,
    /// How it piles up. Without this, each application stands alone.
    pub(crate) stacking: Option<Stacking>,
    /// Effects to apply with it.
    pub(crate) on_apply: Vec<FollowOn>,
    /// Effects to apply when its time runs out.
    pub(crate) on_expire: Vec<FollowOn>,
    /// Effects to apply when it is removed early.
    pub(crate) on_remove: Vec<FollowOn>,
    /// Cues that burst each time that it executes.
    pub(crate) cues: Vec<Tag>,
    /// Cues that play while it is active.
    pub(crate) loop_cues: Vec<Tag>,
}

impl EffectDef {
    /// Whether it executes once and is gone.
    pub fn is_instant(&self) -> bool {
        self.duration.is_none() && !self.infinite
    }

    /// The tags that immunity and removal look at.
    pub(crate) fn all_tags(&self) -> impl Iterator<Item = Tag> + Clone {
        self.tags.iter().chain(&self.grants_tags).copied()
    }

    pub(crate) fn magnitudes(&self) -> impl Iterator<Item = &Magnitude> {
        self.modifiers
            .iter()
            .map(|modifier| modifier.change().1)
            .chain(&self.duration)
            .chain(&self.chance)
    }

    pub(crate) fn follow_ons(&self) -> impl Iterator<Item = &FollowOn> {
        self.on_apply
            .iter()
            .chain(&self.on_expire)
            .chain(&self.on_remove)
            .chain(self.stacking.iter().flat_map(|s| &s.overflow))
    }
}

/// One application of an effect, with all that it needs from its source.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectSpec {
    /// The effect.
    pub effect: EffectId,
    /// Its handle, and the seed of its draws.
    pub key: Key,
    /// The level that its curves are read at.
    pub level: f32,
    /// Who gets the credit.
    pub source: Option<PawnId>,
    pub(crate) captured: Captured,
    /// The ability of the target that removes it on ending.
    pub(crate) owner: Option<AbilityId>,
}

impl EffectSpec {
    /// An application at level 1, from no one.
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
            if matches!(
                input,
                MagnitudeInput::Attribute { source: true, .. }
                    | MagnitudeInput::Tag { source: true, .. }
            ) {
                self.set(input, source.read(input));
            }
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
        // Load checks that the inputs of an effect fit, so only numbers that it ignores can be over.
        let _ = self.captured.try_push((input, value));
    }

    pub(crate) fn get(&self, input: MagnitudeInput) -> Option<f32> {
        self.captured.iter().find(|captured| captured.0 == input).map(|captured| captured.1)
    }
}
