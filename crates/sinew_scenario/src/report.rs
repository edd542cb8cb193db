//! The HTML report: what a run looked like, in one file that needs nothing else.

use std::path::Path;

use serde_json::json;
use sinew_core::{Diagnostic, file};

use crate::{Desync, Outcome};

const PAGE: &str = include_str!("report/page.html");
const STYLE: &str = include_str!("report/style.css");
const SCRIPT: &str = include_str!("report/draw.js");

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
            "name": outcome.name, "ticks": outcome.ticks, "hash": outcome.hash.to_string(), "passed": outcome.passed,
            "problems": problems.collect::<Vec<_>>(), "trace": outcome.trace,
            "events": outcome.log.iter().map(|entry| json!([entry.tick, entry.summary()])).collect::<Vec<_>>(),
        })
    };

    // With no `<` in it, no name from a pack can end the script element.
    let data = json!(
        outcomes.iter().filter(|outcome| outcome.trace.is_some()).map(run).collect::<Vec<_>>()
    )
    .to_string()
    .replace('<', "\\u003c");

    let page =
        PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", SCRIPT).replace("/*DATA*/", &data);
    file::write_atomically(path.as_ref(), page.as_bytes())
}
