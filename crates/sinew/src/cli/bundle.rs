//! `sinew bundle`, and the scenarios that a bundle holds.

use std::path::{Path, PathBuf};

use serde_json::json;
use sinew_content::{Bundle, Pack, SCENARIO_FOLDER};
use sinew_core::{Diagnostic, Diagnostics, file};
use sinew_scenario::Scenario;
use sinew_sim::Extensions;

use super::{Answer, Reply, counted, existing, refuse_pack_file};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The pack's folder
    pack: PathBuf,
    /// The file to write, such as game.sinew
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

pub(super) fn bundle(arguments: &Arguments, extensions: &Extensions) -> Answer {
    let output = &arguments.output;
    existing(&arguments.pack)?;
    refuse_pack_file(Some(output))?;
    if output.exists() && !Bundle::is_at(output) {
        let problem = Diagnostic::error(
            output.display(),
            "this would be written over, and it is not a bundle",
        );
        return Err(problem.with_help("name a new file, such as game.sinew"));
    }

    Ok(write(&arguments.pack, output, extensions)
        .unwrap_or_else(|problems| Reply::failed(problems, json!({}))))
}

fn write(folder: &Path, output: &Path, extensions: &Extensions) -> Result<Reply, Diagnostics> {
    let bundle = Bundle::of(folder, extensions)?;
    let pack = Pack::load_with(bundle.files(), extensions)?;
    let bytes = bundle.to_bytes()?;
    file::write_atomically(output, &bytes)?;

    let files = bundle.entries().len();
    let hash = pack.content.hash().to_string();
    let text = format!(
        "Wrote {}: `{}` in {}, {} bytes, content {hash}\n",
        output.display(),
        pack.name,
        counted(files, "file", "files"),
        bytes.len()
    );
    Ok(Reply::new(text, json!({ "files": files, "bytes": bytes.len(), "hash": hash }))
        .with(pack.warnings))
}

/// Each scenario in the bundle at `path`, whose pack is `pack`, or its problems.
pub(super) fn scenarios(
    path: &Path,
    pack: &Pack,
) -> Result<Vec<Result<Scenario, Diagnostics>>, Diagnostic> {
    let bundle = Bundle::read(path)?;
    let is_scenario =
        |name: &Path| name.starts_with(SCENARIO_FOLDER) && file::has_extension(name, "toml");

    let load = |(name, bytes): (&str, &[u8])| {
        let name = path.join(name).display().to_string();
        Scenario::from_toml(&name, &file::decode(&name, bytes)?, pack)
    };
    Ok(bundle.entries().filter(|(name, _)| is_scenario(Path::new(name))).map(load).collect())
}
