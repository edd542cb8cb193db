//! When an expectation is checked, and its verdict.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::PawnId;
use sinew_core::data::{Loader, Value};
use sinew_sim::{HolderId, ObjectDefId};

use crate::check::{Check, Subject};
use crate::tick_state::TickState;

/// Something that must hold at a tick, by a tick, never or always.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expectation {
    /// The check holds after this tick.
    at: Option<u32>,
    /// The check holds after this tick or an earlier one.
    by: Option<u32>,
    /// The check holds after no tick.
    #[serde(default)]
    never: bool,
    /// The check holds after every tick.
    #[serde(default)]
    always: bool,
    /// The first tick that `by`, `never` and `always` look at.
    from: Option<u32>,
    /// The last tick that `never` and `always` look at.
    until: Option<u32>,
    /// The pawn that the expectation is about; the first that the scenario lists by default.
    pawn: Option<PawnId>,
    /// Any holder that the expectation is about: `match`, `team 1`, `player 1`, a team's name, a prop or an object.
    holder: Option<HolderId>,
    /// The expectation is about the newest object of this type, or for an event, about any of them.
    object_type: Option<ObjectDefId>,
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub check: Check,
}

/// How an expectation stands, part of the way through a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdict {
    /// Whether the expectation passed, once that is settled.
    pub passed: Option<bool>,
    /// The tick that was looked at last, and what was there.
    pub seen: (u32, String),
    /// How many matching events there have been.
    events: usize,
}

impl Expectation {
    pub(crate) fn read<'a>(loader: &mut Loader<'a>, node: &'a Value) -> Option<Self> {
        let errors = loader.problems.errors();
        let read: Self = loader.read(node).filter(|_| loader.problems.errors() == errors)?;

        let ways = [read.at.is_some(), read.by.is_some(), read.never, read.always]
            .into_iter()
            .filter(|way| *way)
            .count();

        loader.require(
            ways == 1,
            node,
            "an expectation needs one of `at`, `by`, `never = true` and `always = true`",
        );

        loader.require(
            read.at.is_none() || read.from.is_none(),
            node.at("from"),
            "`from` does not go with `at`",
        );

        loader.require(
            read.until.is_none() || read.never || read.always,
            node.at("until"),
            "`until` goes with `never` or `always`",
        );

        loader.require(
            read.from.unwrap_or(0) <= read.by.or(read.until).unwrap_or(u32::MAX),
            node.at("from"),
            "`from` is after the last tick that this looks at",
        );

        loader.require(
            read.check.count().is_none() || !read.never && !read.always,
            node,
            "`count` goes with `at` or `by`",
        );

        let subjects = [read.pawn.is_some(), read.holder.is_some(), read.object_type.is_some()];
        let has_one_subject = subjects.into_iter().filter(|is_given| *is_given).count() <= 1;
        loader.require(
            has_one_subject,
            node,
            "give only one of `pawn`, `holder` and `object_type`",
        );

        read.check.validate(loader, node);
        Some(read)
    }

    /// This expectation, about `pawn` if it names no holder of its own.
    pub(crate) fn or_about(mut self, pawn: Option<PawnId>) -> Self {
        self.holder = self.holder.or(pawn);
        self
    }

    /// Has a span of ticks that ends at `ticks`, which is one past the last tick of a run that long, end with the run.
    pub(crate) fn end_with_run(&mut self, ticks: u32) {
        if self.from.unwrap_or(0) < ticks {
            for end in
                [&mut self.by, &mut self.until].into_iter().filter(|end| **end == Some(ticks))
            {
                *end = Some(ticks - 1);
            }
        }
    }

    /// The holder that the expectation is about.
    pub(crate) fn holder(&self) -> HolderId {
        self.pawn.or(self.holder).unwrap_or_default()
    }

    pub(crate) fn subject(&self) -> Subject {
        self.object_type.map_or(Subject::Holder(self.holder()), Subject::ObjectOfType)
    }

    /// The first tick that the expectation looks at.
    pub(crate) fn first_tick(&self) -> u32 {
        self.at.or(self.from).unwrap_or(0)
    }

    pub(crate) fn last_tick(&self) -> u32 {
        self.at.or(self.by).or(self.until).or(self.from).unwrap_or(0)
    }

    /// When the check must hold, in words such as "by tick 60".
    pub(crate) fn when(&self) -> String {
        let from = self.from.map_or(String::new(), |from| format!(", from tick {from}"));
        let until = self.until.map_or(String::new(), |until| format!(", until tick {until}"));
        match (self.at, self.by) {
            (Some(at), _) => format!("at tick {at}"),
            (_, Some(by)) => format!("by tick {by}{from}"),
            _ => format!("{}{from}{until}", if self.never { "never" } else { "always" }),
        }
    }

    /// Updates a verdict that is not yet settled with one tick. `last` is the last tick of the run.
    pub(crate) fn judge(&self, verdict: &mut Verdict, state: &TickState<'_>, last: u32) {
        let tick = state.tick;
        let end = self.at.or(self.by).or(self.until).unwrap_or(last);
        if tick < self.first_tick() {
            return;
        }

        let (holds, mut actual) = self.check.observe(self.subject(), state);
        verdict.events += self.check.matching(self.subject(), state).count();

        verdict.passed = match self.check.count() {
            Some(count) => {
                actual = format!("{} of them", verdict.events);
                (tick == end).then_some(verdict.events == count)
            }
            None if self.never || self.always => {
                if holds == self.always {
                    (tick == end).then_some(true)
                } else {
                    Some(false)
                }
            }
            None => (holds || tick == end).then_some(holds),
        };

        verdict.seen = (tick, actual);
    }
}
