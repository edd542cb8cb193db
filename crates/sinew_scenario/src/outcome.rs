//! What a run comes to.

use std::fmt;

use sinew_content::Replay;
use sinew_core::{Diagnostic, StateHash};
use sinew_sim::World;

use crate::report::Trace;
use crate::{Desync, LogEntry, NetOutcome};

/// An expectation that did not hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Where it is written.
    pub place: Diagnostic,
    /// What should have been.
    pub expected: String,
    /// The tick at which it failed.
    pub tick: u32,
    /// What was.
    pub actual: String,
    /// The events nearest to that tick.
    pub nearby: Vec<LogEntry>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}\n  expected: {}\n  actual:   {} (tick {})\n  nearby events:",
            self.place, self.expected, self.actual, self.tick
        )?;
        self.nearby.iter().try_for_each(|entry| writeln!(f, "    {entry}"))
    }
}

/// The result of a run. It prints as a line, followed by any failures.
#[non_exhaustive]
pub struct Outcome {
    /// The scenario's name.
    pub name: String,
    /// How many ticks ran.
    pub ticks: u32,
    /// The world's hash at the end.
    pub hash: StateHash,
    /// The world at the end.
    pub world: World,
    /// How many expectations held.
    pub passed: usize,
    /// Those that did not.
    pub failures: Vec<Failure>,
    /// The first difference that the sync test found.
    pub desync: Option<Desync>,
    /// Every event. Of an action's events, only changes are kept.
    pub log: Vec<LogEntry>,
    /// The recording, if one was asked for.
    pub replay: Option<Replay>,
    /// How it went over the network, if it ran over one.
    pub net: Option<NetOutcome>,
    pub(crate) trace: Option<Trace>,
}

impl Outcome {
    /// How many expectations failed, and one more each for a difference in the sync test and a fault of the network.
    pub fn failed(&self) -> usize {
        self.failures.len()
            + usize::from(self.desync.is_some())
            + usize::from(self.net.as_ref().is_some_and(|net| net.fault.is_some()))
    }

    /// Whether everything held.
    pub fn is_ok(&self) -> bool {
        self.failed() == 0
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_ok() { "ok    " } else { "FAILED" };
        let all = self.passed + self.failures.len();
        write!(
            f,
            "{verdict} {}: {} of {all} expectations held, {} ticks, hash {}",
            self.name, self.passed, self.ticks, self.hash
        )?;

        self.net.iter().try_for_each(|net| write!(f, "\n{net}"))?;
        self.desync.iter().try_for_each(|desync| write!(f, "\n\nerror: sync test: {desync}\n"))?;
        self.failures.iter().try_for_each(|failure| write!(f, "\n\n{failure}"))
    }
}
