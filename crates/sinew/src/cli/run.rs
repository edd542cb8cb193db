//! `sinew run`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sinew_content::{Pack, SCENARIO_FOLDER, toml_files_under};
use sinew_core::{Diagnostic, Diagnostics, Severity};
use sinew_scenario::{Outcome, RunOptions, Scenario, write_report};
use sinew_sim::Extensions;

use super::{Answer, Reply, counted, existing};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenario files, packs, or folders of either
    #[arg(required = true, value_name = "SCENARIO_OR_DIR")]
    paths: Vec<PathBuf>,
    /// Roll back and simulate again on every tick, and name the first field that differs
    #[arg(long)]
    sync_test: bool,
    /// Make each player a client over a simulated link, as in rtt=150,jitter=20,loss=5 (also duplicate and reorder)
    #[arg(long, value_name = "LINK")]
    net: Option<sinew_net::LinkConditions>,
    /// Record the one scenario as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write an HTML page that shows the runs
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// The scenarios that a path stands for: a file, a pack's, or those in a folder and of the packs directly in it.
pub(super) fn scenario_files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if Pack::is_in(path) {
        let folder = path.join(SCENARIO_FOLDER);
        return if folder.is_dir() { toml_files_under(&folder) } else { Ok(Vec::new()) };
    } else if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }

    let mut files = toml_files_under(path)?;
    for pack in path
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|inner| Pack::is_in(inner))
    {
        files.extend(scenario_files(&pack)?);
    }

    files.sort();
    Ok(files)
}

pub(super) fn run(arguments: &Arguments, extensions: &Extensions) -> Answer {
    let mut files = Vec::new();
    for path in &arguments.paths {
        let found = scenario_files(existing(path)?)?;
        if found.is_empty() {
            return Err(Diagnostic::error(path.display(), "there is no scenario here")
                .with_help("a pack keeps them in its `scenarios` folder"));
        }
        files.extend(found);
    }

    if let Some(record) = arguments.record.as_ref().filter(|_| files.len() > 1) {
        return Err(Diagnostic::error(
            record.display(),
            format!("--record takes one scenario, and these are {}", files.len()),
        ));
    }

    super::refuse_pack_file(arguments.record.as_deref())?;
    super::refuse_pack_file(arguments.report.as_deref())?;

    let mut options = RunOptions::default();
    options.sync_test = arguments.sync_test;
    options.record = arguments.record.is_some();
    options.trace = arguments.report.is_some();
    options.net = arguments.net;

    let (scenarios, mut problems) = load(&files, extensions);
    let outcomes: Vec<_> = scenarios.iter().map(|scenario| scenario.run(&options)).collect();
    let offline = |outcome: &Outcome| match (options.net, &outcome.net) {
        (Some(_), None) => "       with no link, since it is `offline`\n",
        _ => "",
    };

    let mut text: String =
        outcomes.iter().map(|outcome| format!("{outcome}\n{}", offline(outcome))).collect();

    if let Some((path, replay)) =
        arguments.record.as_ref().zip(outcomes.first().and_then(|outcome| outcome.replay.as_ref()))
    {
        match replay.write(path) {
            Ok(()) => text += &format!("Replay: {}\n", path.display()),
            Err(problem) => problems.extend([problem]),
        }
    }

    if let Some(path) = arguments.report.as_ref().filter(|_| !outcomes.is_empty()) {
        match write_report(path, &outcomes) {
            Ok(()) => text += &format!("Report: {}\n", path.display()),
            Err(problem) => problems.extend([problem]),
        }
    }

    let passed = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
    text += &format!(
        "{passed} of {} passed{}\n",
        counted(files.len(), "scenario", "scenarios"),
        if options.sync_test { ", with the sync test" } else { "" }
    );

    let json = json!({ "scenarios": outcomes.iter().map(summary).collect::<Vec<_>>() });
    Ok(Reply { ok: passed == files.len(), ..Reply::new(text, json) }.with(problems))
}

/// Loads each pack once. Its warnings are left to `sinew check`.
fn load(files: &[PathBuf], extensions: &Extensions) -> (Vec<Scenario>, Diagnostics) {
    let mut packs = BTreeMap::new();
    let mut problems = Diagnostics::default();
    let mut note = |found: Diagnostics| {
        problems.extend(found.iter().filter(|problem| problem.severity == Severity::Error).cloned())
    };
    let mut load_one = |file: &PathBuf| {
        let folder = Scenario::pack_folder(file).map_err(&mut note).ok()?;
        let pack = packs
            .entry(folder.clone())
            .or_insert_with(|| Pack::load_with(&folder, extensions).map_err(&mut note).ok());
        Scenario::load(file, pack.as_ref()?).map_err(&mut note).ok()
    };

    (files.iter().filter_map(&mut load_one).collect(), problems)
}

pub(super) fn summary(outcome: &Outcome) -> Value {
    let failures = outcome.failures.iter().map(|failure| {
        json!({ "file": failure.place.file, "line": failure.place.line, "tick": failure.tick, "expected": failure.expected, "actual": failure.actual })
    });

    json!({
        "name": outcome.name,
        "ticks": outcome.ticks,
        "hash": outcome.hash.to_string(),
        "passed": outcome.passed,
        "failed": outcome.failed(),
        "failures": failures.collect::<Vec<_>>(),
        "desync": outcome.desync.as_ref().map(ToString::to_string),
        "net": outcome.net.as_ref().map(|net| json!({
            "corrections": net.corrections, "moves": net.moves.len(), "longest_move": net.longest_move(),
            "bytes_up_per_second": net.bytes_up_per_second.round(),
            "bytes_down_per_second": net.bytes_down_per_second.round(),
            "link": net.conditions.to_string(),
            "described": net.described,
            "fault": net.fault,
        })),
    })
}
