//! Judging a scenario's expectations as it runs. A tick costs only those that look at it.

use std::cmp::Reverse;
use std::collections::VecDeque;

use sinew_core::data::describe;

use crate::check::Subject;
use crate::expect::Verdict;
use crate::log::pawn_name;
use crate::tick_state::TickState;
use crate::{Failure, LogEntry, Scenario};

/// How many events are shown from before a failure, and from after it.
const EVENTS_BEFORE_FAILURE: usize = 10;
const EVENTS_AFTER_FAILURE: usize = 4;

/// An expectation that has failed, by its index, with the events near it.
struct Failed {
    index: usize,
    nearby: Vec<LogEntry>,
    /// How many later events it still takes.
    wanted: usize,
}

/// How each expectation of a scenario stands. They are kept by their indices.
pub(crate) struct Judge<'s> {
    scenario: &'s Scenario,
    verdicts: Vec<Verdict>,
    /// Those whose first tick has not come, with the soonest last.
    waiting: Vec<usize>,
    /// Those whose first tick has come, and that are not settled.
    open: Vec<usize>,
    /// In the order that they failed.
    failed: Vec<Failed>,
    latest_events: VecDeque<LogEntry>,
}

impl<'s> Judge<'s> {
    pub(crate) fn new(scenario: &'s Scenario) -> Self {
        let count = scenario.expectations.len();
        let mut waiting: Vec<_> = (0..count).collect();
        waiting.sort_by_key(|&index| Reverse(scenario.expectations[index].0.first_tick()));

        Self {
            scenario,
            verdicts: vec![Verdict::default(); count],
            waiting,
            open: Vec::new(),
            failed: Vec::new(),
            latest_events: VecDeque::new(),
        }
    }

    /// Judges one tick.
    pub(crate) fn observe(&mut self, state: &TickState<'_>) {
        self.note_events(state.log);

        let expectations = &self.scenario.expectations;
        let is_due = |index: &mut usize| expectations[*index].0.first_tick() <= state.tick;
        self.open.extend(std::iter::from_fn(|| self.waiting.pop_if(is_due)));

        self.open.retain(|&index| {
            let verdict = &mut self.verdicts[index];
            expectations[index].0.judge(verdict, state, self.scenario.ticks - 1);

            if verdict.passed == Some(false) {
                let nearby = self.latest_events.clone().into();
                self.failed.push(Failed { index, nearby, wanted: EVENTS_AFTER_FAILURE });
            }
            verdict.passed.is_none()
        });
    }

    fn note_events(&mut self, events: &[LogEntry]) {
        if events.is_empty() {
            return;
        }

        for failed in self.failed.iter_mut().rev().take_while(|failed| failed.wanted > 0) {
            let taken = failed.wanted.min(events.len());
            failed.nearby.extend_from_slice(&events[..taken]);
            failed.wanted -= taken;
        }

        let newest = &events[events.len().saturating_sub(EVENTS_BEFORE_FAILURE)..];
        self.latest_events.extend(newest.iter().cloned());
        self.latest_events.drain(..self.latest_events.len().saturating_sub(EVENTS_BEFORE_FAILURE));
    }

    /// The expectations that did not hold, in the scenario's order. One that was never settled is among them.
    pub(crate) fn failures(mut self) -> Vec<Failure> {
        for &index in self.open.iter().chain(&self.waiting) {
            let nearby = self.latest_events.clone().into();
            self.failed.push(Failed { index, nearby, wanted: 0 });
        }

        self.failed.sort_by_key(|failed| failed.index);
        self.failed.iter().map(|failed| self.describe(failed)).collect()
    }

    fn describe(&self, failed: &Failed) -> Failure {
        let names = &self.scenario.names;
        let (expectation, place) = &self.scenario.expectations[failed.index];
        let mut place = place.clone();
        place.message = "an expectation did not hold".into();

        let subject = match expectation.subject() {
            Subject::Holder(id) => pawn_name(id, names),
            Subject::ObjectOfType(object_type) => names.of(object_type).into(),
        };
        let check = describe(&expectation.check, names);
        let expected = format!("{}, for {subject}: {check}", expectation.when());

        let (tick, actual) = self.verdicts[failed.index].seen.clone();
        Failure { place, expected, tick, actual, nearby: failed.nearby.clone() }
    }
}
