//! The result of running a scenario.

use std::fmt;

use sinew_content::Replay;
use sinew_core::{Diagnostic, StateHash};
use sinew_net::LinkConditions;
use sinew_sim::World;

use crate::trace::Trace;
use crate::{Desync, LogEntry};

/// An expectation that did not hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Where the expectation is written.
    pub place: Diagnostic,
    /// What was expected, in words.
    pub expected: String,
    /// The tick at which the expectation failed.
    pub tick: u32,
    /// What was found, in words.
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
    /// The expectations that did not hold.
    pub failures: Vec<Failure>,
    /// The first difference that the sync test found.
    pub desync: Option<Desync>,
    /// Every event, unless [`RunOptions::max_logged`](crate::RunOptions::max_logged) is set. Of an action's events, only changes are kept.
    pub log: Vec<LogEntry>,
    /// How many events that option has left out of the log.
    pub unlogged: usize,
    /// The recording, if one was asked for.
    pub replay: Option<Replay>,
    /// How the run went over the network, if it ran over one.
    pub net: Option<NetOutcome>,
    /// How the run went between peers, if it ran between any.
    pub p2p: Option<PeerOutcome>,
    pub(crate) trace: Option<Trace>,
    /// What the report says of a run that has no expectations.
    pub(crate) verdict: Option<String>,
}

impl Outcome {
    /// How many expectations failed, and one more each for a difference in the sync test and a fault of the network.
    pub fn failed(&self) -> usize {
        self.failures.len()
            + usize::from(self.desync.is_some())
            + usize::from(self.p2p.as_ref().is_some_and(|p2p| p2p.fault.is_some()))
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

        if let Some(net) = &self.net {
            write!(f, "\n{net}")?;
        }
        if let Some(p2p) = &self.p2p {
            write!(f, "\n{p2p}")?;
        }
        if let Some(desync) = &self.desync {
            write!(f, "\n\nerror: sync test: {desync}\n")?;
        }
        for failure in &self.failures {
            write!(f, "\n\n{failure}")?;
        }
        Ok(())
    }
}

/// How a scenario went over a network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NetOutcome {
    /// The delay, jitter and loss of the link.
    pub conditions: LinkConditions,
    /// How often a client's own pawn was not as it had predicted, over all clients.
    pub corrections: usize,
    /// The metres that each of those moved its pawn by, for those that did.
    pub moves: Vec<f32>,
    /// The first few corrections, each with its tick, its player and the first field that differed.
    pub described: Vec<String>,
    /// What the busiest client sent, with headers.
    pub bytes_up_per_second: f64,
    /// What the busiest client received, with headers.
    pub bytes_down_per_second: f64,
    /// A client that was not in the match, or more corrections than the scenario allows.
    pub fault: Option<String>,
}

impl NetOutcome {
    /// The most metres that one correction moved a pawn by.
    pub fn longest_move(&self) -> f32 {
        self.moves.iter().copied().fold(0.0, f32::max)
    }
}

impl fmt::Display for NetOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            conditions,
            corrections,
            bytes_up_per_second: up,
            bytes_down_per_second: down,
            ..
        } = self;

        let plural = if *corrections == 1 { "" } else { "s" };
        write!(
            f,
            "       over {conditions}: {corrections} correction{plural}, {up:.0} B/s up, {down:.0} B/s down"
        )?;

        if !self.moves.is_empty() {
            write!(
                f,
                "; {} moved a pawn, by {:.3} m at most",
                self.moves.len(),
                self.longest_move()
            )?;
        }
        for line in &self.described {
            write!(f, "\n         {line}")?;
        }
        if let Some(fault) = &self.fault {
            write!(f, "\n\nerror: {fault}\n")?;
        }
        Ok(())
    }
}

/// How a scenario went between peers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeerOutcome {
    /// The delay, jitter and loss of the links.
    pub conditions: LinkConditions,
    /// How often a peer rolled back, over all peers.
    pub rollbacks: u64,
    /// The most ticks that one rollback went back.
    pub longest_rollback: u32,
    /// What the busiest peer sent, with headers.
    pub bytes_up_per_second: f64,
    /// A peer that stopped, or whose world differed.
    pub fault: Option<String>,
}

impl fmt::Display for PeerOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { conditions, rollbacks, longest_rollback, bytes_up_per_second: up, fault } = self;
        let plural = if *rollbacks == 1 { "" } else { "s" };
        write!(
            f,
            "       between peers over {conditions}: {rollbacks} rollback{plural}, of {longest_rollback} ticks at most, {up:.0} B/s up"
        )?;

        if let Some(fault) = fault {
            write!(f, "\n\nerror: {fault}\n")?;
        }
        Ok(())
    }
}
