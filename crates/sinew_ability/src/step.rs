//! The body of an ability: a tree of steps, and the flat form that runs.

use std::collections::BTreeMap;
use std::mem::take;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Tag, TagQuery};

use crate::find::Find;
use crate::routine::Call;
use crate::{AbilityId, AttributeId, EffectId, Magnitude, Seconds};

sinew_core::define_site!(
    /// One use of a step written in Rust.
    CustomStepId, "$at:step"
);

/// The holders that a step acts on. If the ability's holder has no such relation, the step acts on no one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Whom")]
#[non_exhaustive]
pub enum Recipient {
    /// The ability's own holder.
    #[default]
    #[serde(rename = "self")]
    Own,
    /// The pawns and objects that the latest `find` found.
    Targets,
    /// The holder that caused the latest event that the ability received.
    Instigator,
    /// The player of the pawn, or of the pawn that made the object.
    Player,
    /// The team of the pawn, the player or the object.
    Team,
    /// The match.
    Match,
    /// The holder that made the object, or the player's pawn.
    Owner,
}

/// What a `wait` step waits for.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(transform = Shorthand("time"))]
pub(crate) enum Wait {
    /// Waits for this many seconds. What is left of a tick carries into the next wait.
    #[serde(alias = "$number")]
    Time(Seconds),
    /// Waits until the ability's input is not held.
    Release,
    /// Waits for a new press of the ability's input.
    Press,
    /// Waits for a gameplay event that matches this tag.
    Event(Tag),
    /// Waits until the pawn's tags pass this query.
    Tags(TagQuery),
    /// Waits until an attribute reaches a value.
    Attribute {
        /// The attribute to watch.
        name: AttributeId,
        /// The wait ends when the attribute is at or above this value.
        above: Option<Magnitude>,
        /// The wait ends when the attribute is at or below this value.
        below: Option<Magnitude>,
    },
    /// Waits until this formula is not 0. It is evaluated on every tick, so prefer an event where there is one.
    Until(Magnitude),
    /// Waits until the pawn lands.
    Landing,
    /// Waits until the player confirms a target within this many metres. Cancelling ends the ability.
    Target(Magnitude),
    /// Waits until the ability is ended from outside.
    Forever,
}

/// A formula, which holds unless it is 0, or a question about the pawn's tags.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("value"))]
pub(crate) enum Condition {
    /// The condition holds unless this magnitude is 0.
    #[serde(alias = "$text")]
    Value(Magnitude),
    /// The condition holds if the pawn's tags pass this query.
    Tags(TagQuery),
}

/// The settings of the step `apply`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("effect"))]
pub(crate) struct Apply {
    /// The effect to apply.
    #[serde(alias = "$value")]
    pub effect: EffectId,
    /// The pawns to apply it to; the ability's own by default.
    #[serde(default)]
    pub to: Recipient,
    /// The numbers that the effect reads with `caller(TAG)`, by tag.
    #[serde(default)]
    pub set: BTreeMap<Tag, Magnitude>,
    /// Whether the effect, on the ability's own pawn, ends with the ability.
    #[serde(default)]
    pub while_active: bool,
}

/// The settings of the step `remove`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("effect"))]
pub(crate) struct Remove {
    /// Removes every application of this effect.
    #[serde(alias = "$value")]
    pub effect: Option<EffectId>,
    /// Removes every effect whose own and granted tags pass this query.
    pub tags: Option<TagQuery>,
    /// The pawns to remove effects from; the ability's own by default.
    #[serde(default)]
    pub from: Recipient,
    /// How many stacks of each effect to remove; all by default.
    pub stacks: Option<Magnitude>,
}

/// The settings of the step `change`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ChangeAttribute")]
pub(crate) struct Change {
    /// The attribute whose base changes.
    pub attribute: AttributeId,
    /// The amount to add.
    pub add: Option<Magnitude>,
    /// The new value, in place of `add`.
    pub set: Option<Magnitude>,
    /// The holders whose attribute it is; the ability's own by default.
    #[serde(default)]
    pub to: Recipient,
}

/// The settings of the step `send`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("event"))]
pub(crate) struct Send {
    /// The tag of the gameplay event.
    #[serde(alias = "$value")]
    pub event: Tag,
    /// The pawns to send it to; the ability's own by default.
    #[serde(default)]
    pub to: Recipient,
    /// The holder that is the event's instigator; the ability's own by default.
    #[serde(default)]
    pub from: Recipient,
    /// The number that the event carries; 0 by default.
    pub magnitude: Option<Magnitude>,
}

/// The settings of the step `cue`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("tag"))]
pub(crate) struct PlayCue {
    /// The tag of the cue.
    #[serde(alias = "$value")]
    pub tag: Tag,
    /// Whether the cue plays at each point that the latest `find` hit. Otherwise it plays at the pawn.
    #[serde(default)]
    pub at_hits: bool,
    /// The cue's strength; 0 by default.
    pub magnitude: Option<Magnitude>,
}

/// One step of an ability. A list is a sequence.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(transform = Shorthand("sequence custom"))]
pub(crate) enum Step {
    /// Runs these steps in turn.
    #[serde(alias = "$list")]
    Sequence(Vec<Step>),
    /// Runs these steps together, until all are done.
    Parallel(Vec<Step>),
    /// Runs these steps together, until one is done. The rest are stopped.
    Race(Vec<Step>),
    /// Runs one of two lists of steps.
    If {
        /// The condition that chooses the list.
        test: Condition,
        /// The steps to run if the condition holds.
        #[serde(default)]
        then: Vec<Step>,
        /// The steps to run if it does not.
        #[serde(default, rename = "else")]
        otherwise: Vec<Step>,
    },
    /// Runs a list again and again: so many times, while a test holds, or for ever.
    Repeat {
        /// The most passes; no limit by default.
        times: Option<Magnitude>,
        /// A condition that must hold before each pass.
        #[serde(rename = "while")]
        test: Option<Condition>,
        /// The steps of one pass.
        steps: Vec<Step>,
    },
    /// Runs these steps once for each target, with that as the only one. The ability then has all its targets again.
    ForEach(Vec<Step>),
    /// Runs the steps of a routine.
    Call(#[expect(dead_code, reason = "a call is replaced before it is read")] Call),
    /// Ends the ability as failed, unless this condition holds.
    Need(Condition),
    /// Holds tags and looping cues for a time, or while its own steps run.
    Window {
        /// Tags that the pawn has during the window.
        #[serde(default)]
        tags: Vec<Tag>,
        /// Cues that loop during the window.
        #[serde(default)]
        cues: Vec<Tag>,
        /// How long the window lasts. By default it lasts until its steps are done.
        time: Option<Seconds>,
        /// Steps to run during the window.
        #[serde(default)]
        steps: Vec<Step>,
    },
    /// Waits for a time, an input, an event or a condition.
    Wait(Wait),
    /// Checks cost and cooldown again and pays them, or else ends the ability.
    Commit,
    /// Applies an effect.
    Apply(Apply),
    /// Removes effects.
    Remove(Remove),
    /// Finds targets, in place of those that the ability had.
    Find(Find),
    /// Sets the base of an attribute, or adds to it.
    Change(Change),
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

/// Appends a tree of steps to `nodes`, depth first.
pub(crate) fn flatten(mut step: Step, nodes: &mut Vec<Node>) {
    let children = match &mut step {
        Step::Sequence(steps) | Step::Parallel(steps) | Step::Race(steps) => take(steps),
        Step::If { then, otherwise, .. } => {
            vec![Step::Sequence(take(then)), Step::Sequence(take(otherwise))]
        }
        Step::Repeat { steps, .. } | Step::ForEach(steps) => vec![Step::Sequence(take(steps))],
        Step::Find(find) => {
            find.prepare();
            Vec::new()
        }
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
    for child in children {
        flatten(child, nodes);
    }
    nodes[at].end = nodes.len() as u16;
}

impl Step {
    /// The magnitudes in this step, without its children.
    pub(crate) fn magnitudes(&self) -> Vec<&Magnitude> {
        match self {
            Self::If { test: Condition::Value(value), .. }
            | Self::Repeat { test: Some(Condition::Value(value)), .. }
            | Self::Need(Condition::Value(value))
            | Self::Change(Change { add: Some(value), .. } | Change { set: Some(value), .. })
            | Self::Wait(Wait::Time(Seconds::Scaled(value)) | Wait::Until(value))
            | Self::Send(Send { magnitude: Some(value), .. })
            | Self::Cue(PlayCue { magnitude: Some(value), .. }) => vec![value],
            Self::Apply(apply) => apply.set.values().collect(),
            _ => Vec::new(),
        }
    }
}
