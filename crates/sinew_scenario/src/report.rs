//! The HTML report: what a run looked like, in one file that needs nothing else.

use std::path::Path;

use serde_json::json;
use sinew_core::{Diagnostic, file};
use sinew_nav::{NavMesh, Waypoint};
use sinew_sim::{Content, World, WorldView};

use crate::holder_names::KnownObjects;
use crate::tick_state::TickState;
use crate::trace::Trace;
use crate::{Desync, Outcome};

const PAGE: &str = include_str!("report/page.html");
const STYLE: &str = include_str!("report/style.css");
const SCRIPT: &str = include_str!("report/draw.js");
const BOTS_SCRIPT: &str = include_str!("report/bots.js");

/// Writes one page for these runs, which must have had [`RunOptions::trace`](crate::RunOptions::trace) on.
///
/// # Errors
/// If the file cannot be written.
pub fn write_report(path: impl AsRef<Path>, outcomes: &[Outcome]) -> Result<(), Diagnostic> {
    let run = |outcome: &Outcome| {
        let failures = outcome.failures.iter().map(|failure| {
            format!(
                "Expected {}. Actual: {} (tick {}).",
                failure.expected, failure.actual, failure.tick
            )
        });
        let problems = outcome.desync.iter().map(Desync::to_string).chain(failures);

        json!({
            "name": outcome.name, "ticks": outcome.ticks, "hash": outcome.hash.to_string(), "verdict": outcome.verdict.clone().unwrap_or_else(|| format!("{} expectations held", outcome.passed)),
            "passed": outcome.passed,
            "problems": problems.collect::<Vec<_>>(), "trace": outcome.trace,
            "events": outcome.log.iter().map(|entry| json!([entry.tick, entry.summary()])).collect::<Vec<_>>(),
        })
    };

    write_page(
        path.as_ref(),
        outcomes.iter().filter(|outcome| outcome.trace.is_some()).map(run).collect(),
    )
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

    let run = json!({ "name": title, "ticks": 1, "verdict": facts, "problems": [], "trace": trace, "events": [] });
    write_page(file, vec![run])
}

fn write_page(path: &Path, runs: Vec<serde_json::Value>) -> Result<(), Diagnostic> {
    // With no `<` in it, no name from a pack can end the script element.
    let data = json!(runs).to_string().replace('<', "\\u003c");
    let script = [BOTS_SCRIPT, SCRIPT].concat();

    let page =
        PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &script).replace("/*DATA*/", &data);
    file::write_atomically(path, page.as_bytes())
}
