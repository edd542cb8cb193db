//! The HTML report: what a run looked like, in one file that needs nothing else.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use sinew_content::{Pack, Playback, Replay};
use sinew_core::{Diagnostic, Diagnostics, file};
use sinew_nav::{NavMesh, Waypoint};
use sinew_sim::{Content, World, WorldView};

use crate::holder_names::KnownObjects;
use crate::match_tracer::MatchTracer;
use crate::tick_state::TickState;
use crate::trace::Trace;
use crate::{LogEntry, Outcome};

const PAGE: &str = include_str!("report/page.html");
const STYLE: &str = include_str!("report/style.css");
/// The parts of the page's one script. The last starts it.
const SCRIPTS: [&str; 5] = [
    include_str!("report/elements.js"),
    include_str!("report/map.js"),
    include_str!("report/bots.js"),
    include_str!("report/lanes.js"),
    include_str!("report/controls.js"),
];

/// What the page shows of one run.
#[derive(Serialize)]
struct Run<'a> {
    name: &'a str,
    ticks: u32,
    /// The hash of the last world. A page of a mesh has none.
    hash: Option<String>,
    verdict: String,
    /// What went wrong, the earliest first.
    problems: Vec<Problem>,
    trace: &'a Trace,
    /// Each event's tick, its holder's id, its kind and its fields.
    events: Vec<(u32, Option<u32>, &'a str, String)>,
    /// The name of each holder that has an event.
    names: BTreeMap<u32, &'a str>,
}

#[derive(Serialize)]
struct Problem {
    tick: u32,
    text: String,
}

impl<'a> Run<'a> {
    /// A run of one tick, with no hash and no problem.
    fn new(name: &'a str, verdict: &str, trace: &'a Trace, log: &'a [LogEntry]) -> Self {
        let holder =
            |entry: &'a LogEntry| entry.pawn.as_ref().map(|(id, name)| (id.0, name.as_str()));
        let event = |entry: &'a LogEntry| {
            (
                entry.tick,
                holder(entry).map(|(id, _)| id),
                entry.kind.as_str(),
                entry.listed_fields(),
            )
        };

        Self {
            name,
            ticks: 1,
            hash: None,
            verdict: verdict.into(),
            problems: Vec::new(),
            trace,
            events: log.iter().map(event).collect(),
            names: log.iter().filter_map(holder).collect(),
        }
    }

    fn of(outcome: &'a Outcome) -> Option<Self> {
        let held = format!("{} expectations held", outcome.passed);
        let mut verdict = outcome.verdict.clone().unwrap_or(held);
        if outcome.unlogged > 0 {
            verdict += &format!("; the last {} events are not listed", outcome.unlogged);
        }

        Some(Self {
            ticks: outcome.ticks,
            hash: Some(outcome.hash.to_string()),
            problems: problems_of(outcome),
            ..Self::new(&outcome.name, &verdict, outcome.trace.as_ref()?, &outcome.log)
        })
    }
}

fn problems_of(outcome: &Outcome) -> Vec<Problem> {
    let failures = outcome.failures.iter().map(|failure| Problem {
        tick: failure.tick,
        text: format!("Expected {}. Actual: {}.", failure.expected, failure.actual),
    });
    let desync = outcome
        .desync
        .iter()
        .map(|desync| Problem { tick: desync.tick.0, text: desync.to_string() });

    // A fault of the link is of the whole run.
    let faults =
        [outcome.net.as_ref().map(|net| &net.fault), outcome.p2p.as_ref().map(|p2p| &p2p.fault)];
    let faults = faults
        .into_iter()
        .flatten()
        .flatten()
        .map(|fault| Problem { tick: outcome.ticks.saturating_sub(1), text: fault.clone() });

    let mut problems: Vec<_> = desync.chain(failures).chain(faults).collect();
    problems.sort_by_key(|problem| problem.tick);
    problems
}

/// Writes one page for these runs, which must have had [`RunOptions::trace`](crate::RunOptions::trace) on.
///
/// # Errors
/// If the file cannot be written.
pub fn write_report(path: impl AsRef<Path>, outcomes: &[Outcome]) -> Result<(), Diagnostic> {
    write_page(path.as_ref(), &outcomes.iter().filter_map(Run::of).collect::<Vec<_>>())
}

/// Plays a replay, and writes a page that shows it.
///
/// # Errors
/// As [`Replay::play`], or if the file cannot be written.
pub fn write_replay_report(
    path: impl AsRef<Path>,
    replay: &Replay,
    pack: &Pack,
) -> Result<Playback, Diagnostics> {
    let content = replay.content_from(&pack.content)?;
    let mut tracer = MatchTracer::new(&content, &replay.start(&content)?);
    let playback = replay.play(&content, |simulation| tracer.observe(simulation))?;

    let verdict =
        if playback.warnings.is_empty() { "replayed bit for bit" } else { "replayed unchecked" };
    let run = Run {
        ticks: playback.ticks as u32,
        hash: Some(playback.world.hash().to_string()),
        ..Run::new(&pack.name, verdict, &tracer.trace, &tracer.log)
    };

    write_page(path.as_ref(), &[run])?;
    Ok(playback)
}

/// Writes a page that shows a world's level from above, with a mesh and a path on it. `facts` stands beside its title.
///
/// # Errors
/// If the file cannot be written.
#[doc(hidden)]
pub fn write_mesh_report(
    file: &Path,
    [title, facts]: [&str; 2],
    content: &Content,
    world: &World,
    mesh: Option<&NavMesh>,
    path: &[Waypoint],
) -> Result<(), Diagnostic> {
    let mut names = content.names().clone();
    let objects = KnownObjects::of_world(world, &mut names);
    let view = WorldView::default();

    let mut trace = Trace::new(content);
    trace.observe(&TickState::of_world(0, content, world, &view, &names, &objects));
    trace.show_path(path);
    if let Some(mesh) = mesh {
        trace.show_mesh(mesh, 0);
    }

    write_page(file, &[Run::new(title, facts, &trace, &[])])
}

fn write_page(path: &Path, runs: &[Run<'_>]) -> Result<(), Diagnostic> {
    // With no `<` in it, no name from a pack can end the script element.
    let data = serde_json::to_string(runs).expect("a run is plain data").replace('<', "\\u003c");
    let script = SCRIPTS.concat();

    let page =
        PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &script).replace("/*DATA*/", &data);
    file::write_atomically(path, page.as_bytes())
}
