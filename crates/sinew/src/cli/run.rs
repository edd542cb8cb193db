//! `sinew run`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sinew_content::{Bundle, Pack, SCENARIO_FOLDER, toml_files_under};
use sinew_core::{Diagnostic, Diagnostics, Severity};
use sinew_scenario::{Outcome, RunOptions, Scenario, write_report};
use sinew_sim::Extensions;

use super::{Answer, Reply, counted, existing};

/// The most events of one scenario that a report lists.
const MAX_REPORTED_EVENTS: usize = 50_000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenario files, packs, bundles, or folders of scenarios or packs
    #[arg(required = true, value_name = "SCENARIO_OR_DIR")]
    paths: Vec<PathBuf>,
    /// Roll back and simulate again on every tick, and name the first field that differs
    #[arg(long)]
    sync_test: bool,
    /// Make each player a client over a simulated link, as in rtt=150,jitter=20,loss=5 (also duplicate and reorder)
    #[arg(long, value_name = "LINK")]
    net: Option<sinew_net::LinkConditions>,
    /// Make each player a peer that rolls back, over a simulated link that is written as for --net
    #[arg(long, value_name = "LINK", conflicts_with = "net")]
    p2p: Option<sinew_net::LinkConditions>,
    /// Record the one scenario as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write an HTML page that shows the runs
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// The scenarios that a path stands for: a file, a pack's, or those in a folder and of the packs directly in it.
pub(super) fn scenario_files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if path.is_dir() && Pack::is_in(path) {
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
        .filter(|inner| inner.is_dir() && Pack::is_in(inner))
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

    let (scenarios, count, mut problems) = load(&files, extensions);
    if let Some(record) = arguments.record.as_ref().filter(|_| count > 1) {
        return Err(Diagnostic::error(
            record.display(),
            format!("--record takes one scenario, and these are {count}"),
        ));
    }

    super::refuse_pack_file(arguments.record.as_deref())?;
    super::refuse_pack_file(arguments.report.as_deref())?;

    let mut options = RunOptions::default();
    options.sync_test = arguments.sync_test;
    options.record = arguments.record.is_some();
    options.trace = arguments.report.is_some();
    options.max_logged = Some(if options.trace { MAX_REPORTED_EVENTS } else { 0 });
    options.net = arguments.net;
    options.p2p = arguments.p2p;

    let outcomes: Vec<_> = scenarios.iter().map(|scenario| scenario.run(&options)).collect();
    let offline = |outcome: &Outcome| match (&outcome.net, &outcome.p2p) {
        (None, _) if options.net.is_some() => "       with no link, since it is `offline`\n",
        (_, None) if options.p2p.is_some() => {
            "       with no peers, since it is `offline`, loads a save, or has over 4 players\n"
        }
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
        counted(count, "scenario", "scenarios"),
        if options.sync_test { ", with the sync test" } else { "" }
    );

    let json = json!({ "scenarios": outcomes.iter().map(summary).collect::<Vec<_>>() });
    Ok(Reply { ok: passed == count, ..Reply::new(text, json) }.with(problems))
}

/// Loads scenario files and the scenarios of bundles. Returns those that load, how many there are in all, and the errors.
/// Warnings are left to `sinew check`.
fn load(files: &[PathBuf], extensions: &Extensions) -> (Vec<Scenario>, usize, Diagnostics) {
    let mut packs = BTreeMap::new();
    let mut loaded = Vec::new();
    for file in files {
        match load_file(file, &mut packs, extensions) {
            Ok(scenarios) => loaded.extend(scenarios),
            Err(problems) => loaded.push(Err(problems)),
        }
    }

    let mut problems = Diagnostics::default();
    for found in loaded.iter().filter_map(|scenario| scenario.as_ref().err()) {
        problems
            .extend(found.iter().filter(|problem| problem.severity == Severity::Error).cloned());
    }

    let count = loaded.len();
    (loaded.into_iter().flatten().collect(), count, problems)
}

/// Loads a scenario, or those of a bundle. Each pack is loaded once into `packs`, and its problems are given once.
fn load_file(
    file: &Path,
    packs: &mut BTreeMap<PathBuf, Option<Pack>>,
    extensions: &Extensions,
) -> Result<Vec<Result<Scenario, Diagnostics>>, Diagnostics> {
    let is_bundle = Bundle::is_at(file);
    let folder = if is_bundle { file.to_owned() } else { Scenario::pack_folder(file)? };

    if !packs.contains_key(&folder) {
        // A pack that fails to load stays as `None`, so that its problems are reported once.
        let pack = packs.entry(folder.clone()).or_default();
        *pack = Some(Pack::load_with(&folder, extensions)?);
    }

    let Some(pack) = &packs[&folder] else { return Err(Diagnostics::default()) };
    if !is_bundle {
        return Ok(vec![Scenario::load(file, pack)]);
    }

    let scenarios = super::bundle::scenarios(file, pack)?;
    if scenarios.is_empty() {
        return Err(Diagnostic::error(file.display(), "there is no scenario in this bundle").into());
    }
    Ok(scenarios)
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
        "p2p": outcome.p2p.as_ref().map(|p2p| json!({
            "rollbacks": p2p.rollbacks,
            "longest_rollback": p2p.longest_rollback,
            "bytes_up_per_second": p2p.bytes_up_per_second.round(),
            "link": p2p.conditions.to_string(),
            "fault": p2p.fault,
        })),
    })
}
