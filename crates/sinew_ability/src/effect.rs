//! Effects: the only way that attributes change.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Tag, TagQuery, Time};

use crate::ids::EffectId;
use crate::{AbilityId, AttributeId, Magnitude, Operation};

/// What a modifier does, and its magnitude.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    /// Adds to the value before anything else.
    Add(Magnitude),
    /// Multiplies the value. Several of these sum their excess over 1.
    Multiply(Magnitude),
    /// Divides the value. Several of these sum their excess over 1.
    Divide(Magnitude),
    /// Multiplies the value. Several of these multiply each other.
    Compound(Magnitude),
    /// Adds to the value after everything else.
    FinalAdd(Magnitude),
    /// Replaces the value. The one applied last wins.
    Override(Magnitude),
}

/// One change to one attribute.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModifierDef {
    /// The attribute that the modifier changes.
    pub attribute: AttributeId,
    /// The modifier counts only while the target's tags pass this query.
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

/// Which applications of an effect stack together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StackBy {
    /// All applications on a target stack together.
    #[default]
    Target,
    /// Each source's applications stack separately.
    Source,
}

/// What a new stack does to an effect's remaining time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refresh {
    /// The duration starts again.
    #[default]
    Restart,
    /// The remaining time is unchanged.
    Never,
    /// The duration is added to the time left.
    Extend,
}

/// What happens to an effect's stacks when its duration runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Expiry {
    /// All the stacks end.
    #[default]
    Clear,
    /// One stack ends, and the duration starts again.
    RemoveOne,
    /// No stack ends, and the duration starts again.
    Restart,
}

/// How applications of one effect stack.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stacking {
    /// Which applications stack together.
    pub by: StackBy,
    /// The most stacks; no limit by default.
    pub limit: Option<u16>,
    /// What a new stack does to the remaining time.
    pub refresh: Refresh,
    /// Whether a new stack starts the period again; true by default.
    pub reset_period: Option<bool>,
    /// What happens to the stacks when the duration runs out.
    pub expiry: Expiry,
    /// Effects to apply when an application comes at the stack limit.
    pub overflow: Vec<FollowOn>,
    /// Whether an application at the stack limit is refused. Otherwise it refreshes the time.
    pub deny_overflow: bool,
    /// Whether an application at the stack limit removes all the stacks.
    pub clear_on_overflow: bool,
}

/// What a periodic effect does when it stops being inhibited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnResume {
    /// The period ran on while the effect was inhibited.
    #[default]
    Continue,
    /// The period starts again.
    Reset,
    /// The effect executes, and the period starts again.
    Execute,
}

/// An effect that another effect applies, with the same level and caller's numbers.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("effect"))]
pub(crate) struct FollowOn {
    /// The effect to apply.
    #[serde(alias = "$value")]
    pub effect: EffectId,
    /// Whether the effect goes back to the source. Otherwise it goes to the same target.
    #[serde(default)]
    pub to_source: bool,
    /// The effect is applied only if the target's tags pass this query.
    pub when: Option<TagQuery>,
}

/// An effect, as `[effects.NAME]` defines it. With no `duration` and not `infinite`, it is instant.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EffectDef {
    /// How long the effect lasts, in seconds.
    pub(crate) duration: Option<Magnitude>,
    /// Whether the effect lasts until it is removed.
    pub(crate) infinite: bool,
    /// The seconds between executions. A periodic effect changes base values, where others change current values.
    pub period: Option<Time>,
    /// Whether a periodic effect also executes when applied; true by default.
    pub(crate) execute_on_apply: Option<bool>,
    /// What a periodic effect does when it stops being inhibited.
    pub(crate) on_resume: OnResume,
    /// The effect's changes to attributes.
    pub(crate) modifiers: Vec<ModifierDef>,
    /// Tags that describe the effect, for immunity and removal.
    pub tags: Vec<Tag>,
    /// Tags that the target has while the effect is active.
    pub grants_tags: Vec<Tag>,
    /// Abilities that the target has while the effect is active.
    pub grants_abilities: Vec<AbilityId>,
    /// The effect is refused unless the target's tags pass this query.
    pub(crate) apply_if: Option<TagQuery>,
    /// The effect is inhibited while the target's tags fail this query.
    pub(crate) active_if: Option<TagQuery>,
    /// The effect is removed when the target's tags pass this query.
    pub(crate) remove_if: Option<TagQuery>,
    /// While the effect is active, others whose own and granted tags pass this query are refused.
    pub(crate) immunity: Option<TagQuery>,
    /// When the effect is applied, others whose own and granted tags pass this query are removed.
    pub(crate) removes: Option<TagQuery>,
    /// The probability that the effect applies, from 0 to 1.
    pub(crate) chance: Option<Magnitude>,
    /// How the effect stacks. Without this, each application stands alone.
    pub(crate) stacking: Option<Stacking>,
    /// Effects to apply together with this one.
    pub(crate) on_apply: Vec<FollowOn>,
    /// Effects to apply when this one's duration runs out.
    pub(crate) on_expire: Vec<FollowOn>,
    /// Effects to apply when this one is removed early.
    pub(crate) on_remove: Vec<FollowOn>,
    /// Cues that play once each time that the effect executes.
    pub(crate) cues: Vec<Tag>,
    /// Cues that loop while the effect is active.
    pub(crate) loop_cues: Vec<Tag>,
}

impl EffectDef {
    /// Whether the effect executes once and is gone.
    pub fn is_instant(&self) -> bool {
        self.duration.is_none() && !self.infinite
    }

    /// Whether applications of the effect stack, and so share the handle of the first.
    pub fn stacks(&self) -> bool {
        self.stacking.is_some()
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
