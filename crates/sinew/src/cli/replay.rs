//! `sinew replay`.

use std::path::PathBuf;

use serde_json::json;
use sinew_content::{Pack, Playback, Replay};
use sinew_core::{Diagnostic, Diagnostics};
use sinew_scenario::write_replay_report;
use sinew_sim::Extensions;

use super::{Answer, Reply, existing, refuse_pack_file};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The replay
    file: PathBuf,
    /// The pack's folder or its bundle, if it has moved
    #[arg(long)]
    pack: Option<PathBuf>,
    /// Write an HTML page that shows the replay
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

pub(super) fn replay(arguments: &Arguments, extensions: &Extensions) -> Answer {
    existing(&arguments.file)?;
    arguments.pack.as_deref().map(existing).transpose()?;
    refuse_pack_file(arguments.report.as_deref())?;
    if arguments
        .report
        .as_ref()
        .is_some_and(|report| report.canonicalize().ok() == arguments.file.canonicalize().ok())
    {
        return Err(Diagnostic::error(
            arguments.file.display(),
            "the report would be written over the replay",
        ));
    }

    Ok(match play(arguments, extensions) {
        Ok(Playback { ticks, world, warnings, .. }) => {
            let hash = world.hash().to_string();
            let how = if warnings.is_empty() { "bit for bit" } else { "unchecked" };
            let report =
                arguments.report.as_ref().map(|path| format!("Report: {}\n", path.display()));
            let text = format!(
                "{ticks} ticks replayed {how}, hash {hash}\n{}",
                report.unwrap_or_default()
            );
            Reply::new(text, json!({ "ticks": ticks, "hash": hash })).with(warnings)
        }
        Err(problems) => Reply::failed(problems, json!({ "ticks": 0, "hash": null })),
    })
}

fn play(arguments: &Arguments, extensions: &Extensions) -> Result<Playback, Diagnostics> {
    let file = &arguments.file;
    let replay = Replay::read(file)?;
    let folder = arguments
        .pack
        .as_deref()
        .or(replay.pack_folder().filter(|folder| Pack::is_in(folder)))
        .ok_or_else(|| {
            let message = format!(
                "the pack `{}` is not where it was when this was recorded",
                replay.pack_name()
            );
            Diagnostic::error(file.display(), message).with_help("name its folder with --pack")
        })?;

    let pack = Pack::load_with(folder, extensions)?;
    match &arguments.report {
        Some(path) => write_replay_report(path, &replay, &pack),
        None => replay.play(&pack.content, |_| {}),
    }
}
