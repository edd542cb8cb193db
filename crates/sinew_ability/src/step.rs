//! The body of an ability: a tree of steps, and the flat form that runs.

use std::collections::BTreeMap;
use std::mem::take;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Tag, TagQuery, Time};

use crate::{AbilityId, AttributeId, EffectId, Magnitude, TargetQuery};

sinew_core::define_site!(
    /// One use of a step written in Rust.
    CustomStepId, "$at:step"
);

/// Whom a step acts on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Whom {
    /// The ability's own pawn.
    #[default]
    #[serde(rename = "self")]
    Own,
    /// Those of the latest `find`.
    Targets,
    /// Whoever caused the latest event that the ability received.
    Instigator,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(transform = Shorthand("time"))]
pub(crate) enum Wait {
    /// For this many seconds. What is left of a tick carries into the next wait.
    #[serde(alias = "$number")]
    Time(Seconds),
    /// Until its input is not held.
    Release,
    /// For a new press of its input.
    Press,
    /// For a gameplay event that matches this tag.
    Event(Tag),
    /// Until the pawn's tags pass this.
    Tags(TagQuery),
    /// Until an attribute is at or above `above`, or at or below `below`.
    Attribute { name: AttributeId, above: Option<f32>, below: Option<f32> },
    /// Until the pawn lands.
    Landing,
    /// Until the player confirms a target within this many metres. Cancelling ends the ability.
    Target(f32),
    /// Until the ability is ended from outside.
    Forever,
}

/// A fixed time, or `{ scaled = MAGNITUDE }` seconds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("fixed"))]
pub(crate) enum Seconds {
    #[serde(alias = "$number")]
    Fixed(Time),
    Scaled(Magnitude),
}

/// A formula, which holds unless it is 0, or a question about the pawn's tags.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("value"))]
pub(crate) enum Condition {
    #[serde(alias = "$text")]
    Value(Magnitude),
    Tags(TagQuery),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("effect"))]
pub(crate) struct Apply {
    #[serde(alias = "$value")]
    pub effect: EffectId,
    #[serde(default)]
    pub to: Whom,
    /// The caller's numbers, by tag.
    #[serde(default)]
    pub set: BTreeMap<Tag, Magnitude>,
    /// Whether the effect, on the ability's own pawn, ends with the ability.
    #[serde(default)]
    pub while_active: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("effect"))]
pub(crate) struct Remove {
    /// Every application of this effect.
    #[serde(alias = "$value")]
    pub effect: Option<EffectId>,
    /// Every effect whose own and granted tags pass this.
    pub tags: Option<TagQuery>,
    #[serde(default)]
    pub from: Whom,
    /// How many stacks of each; all by default.
    pub stacks: Option<u16>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("event"))]
pub(crate) struct Send {
    #[serde(alias = "$value")]
    pub event: Tag,
    #[serde(default)]
    pub to: Whom,
    pub magnitude: Option<Magnitude>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("tag"))]
pub(crate) struct PlayCue {
    #[serde(alias = "$value")]
    pub tag: Tag,
    /// Whether it plays where the latest `find` hit, rather than at the pawn.
    #[serde(default)]
    pub at_hits: bool,
    pub magnitude: Option<Magnitude>,
}

/// One step of an ability. A list is a sequence.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(transform = Shorthand("sequence custom"))]
pub(crate) enum Step {
    /// Runs these in turn.
    #[serde(alias = "$list")]
    Sequence(Vec<Step>),
    /// Runs these together, until all are done.
    Parallel(Vec<Step>),
    /// Runs these together, until one is done. The rest are stopped.
    Race(Vec<Step>),
    /// Runs one of two lists.
    If {
        test: Condition,
        #[serde(default)]
        then: Vec<Step>,
        #[serde(default, rename = "else")]
        otherwise: Vec<Step>,
    },
    /// Runs a list again and again: so many times, while a test holds, or for ever.
    Repeat {
        times: Option<u32>,
        #[serde(rename = "while")]
        test: Option<Condition>,
        steps: Vec<Step>,
    },
    /// Holds tags and looping cues for a time, or while its own steps run.
    Window {
        #[serde(default)]
        tags: Vec<Tag>,
        #[serde(default)]
        cues: Vec<Tag>,
        time: Option<Seconds>,
        #[serde(default)]
        steps: Vec<Step>,
    },
    /// Waits.
    Wait(Wait),
    /// Checks cost and cooldown again and pays them, or else ends the ability.
    Commit,
    /// Applies an effect.
    Apply(Apply),
    /// Removes effects.
    Remove(Remove),
    /// Finds targets, in place of those that it had.
    Find(TargetQuery),
    /// Sends a gameplay event.
    Send(Send),
    /// Plays a cue once.
    Cue(PlayCue),
    /// Tries to start another ability.
    Activate(AbilityId),
    /// Gives an ability all its charges back.
    ResetCooldown(AbilityId),
    /// Ends the ability as finished.
    End,
    /// Ends the ability as cancelled.
    Cancel,
    /// A step written in Rust.
    #[serde(alias = "$extension")]
    Custom(CustomStepId),
}

/// A step whose children have been moved out: they follow it, up to `end`.
#[derive(Debug)]
pub(crate) struct Node {
    pub step: Step,
    pub end: u16,
}

/// The most steps in one ability.
pub(crate) const MAX_STEPS: usize = 4096;

/// Lays a tree out depth first.
pub(crate) fn flatten(mut step: Step, nodes: &mut Vec<Node>) {
    let children = match &mut step {
        Step::Sequence(steps) | Step::Parallel(steps) | Step::Race(steps) => take(steps),
        Step::If { then, otherwise, .. } => {
            vec![Step::Sequence(take(then)), Step::Sequence(take(otherwise))]
        }
        Step::Repeat { steps, .. } => vec![Step::Sequence(take(steps))],
        Step::Window { time: Some(time), steps, .. } if steps.is_empty() => {
            vec![Step::Wait(Wait::Time(time.clone()))]
        }
        Step::Window { time: Some(time), steps, .. } => vec![Step::Race(vec![
            Step::Sequence(take(steps)),
            Step::Wait(Wait::Time(time.clone())),
        ])],
        Step::Window { steps, .. } => vec![Step::Sequence(take(steps))],
        _ => Vec::new(),
    };
    let at = nodes.len();
    nodes.push(Node { step, end: 0 });
    children.into_iter().for_each(|child| flatten(child, nodes));
    nodes[at].end = nodes.len() as u16;
}

impl Step {
    /// The magnitudes in this step, without its children.
    pub(crate) fn magnitudes(&self) -> Vec<&Magnitude> {
        match self {
            Self::If { test: Condition::Value(value), .. }
            | Self::Repeat { test: Some(Condition::Value(value)), .. }
            | Self::Wait(Wait::Time(Seconds::Scaled(value)))
            | Self::Send(Send { magnitude: Some(value), .. })
            | Self::Cue(PlayCue { magnitude: Some(value), .. }) => vec![value],
            Self::Apply(apply) => apply.set.values().collect(),
            _ => Vec::new(),
        }
    }
}
