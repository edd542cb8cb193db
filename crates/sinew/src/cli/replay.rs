//! `sinew replay`.

use std::path::Path;

use serde_json::json;
use sinew_content::{Pack, Playback, Replay};
use sinew_core::{Diagnostic, Diagnostics};
use sinew_sim::Extensions;

use super::{Answer, Reply, existing};

pub(super) fn replay(file: &Path, pack: Option<&Path>, extensions: &Extensions) -> Answer {
    Ok(match play(existing(file)?, pack.map(existing).transpose()?, extensions) {
        Ok(Playback { ticks, world, warnings, .. }) => {
            let hash = world.hash().to_string();
            let how = if warnings.is_empty() { "bit for bit" } else { "unchecked" };
            let text = format!("{ticks} ticks replayed {how}, hash {hash}\n");
            Reply::new(text, json!({ "ticks": ticks, "hash": hash })).with(warnings)
        }
        Err(problems) => Reply::failed(problems, json!({ "ticks": 0, "hash": null })),
    })
}

fn play(
    file: &Path,
    pack: Option<&Path>,
    extensions: &Extensions,
) -> Result<Playback, Diagnostics> {
    let replay = Replay::read(file)?;
    let folder =
        pack.or(replay.pack_folder().filter(|folder| Pack::is_in(folder))).ok_or_else(|| {
            let message = format!(
                "the pack `{}` is not where it was when this was recorded",
                replay.pack_name()
            );
            Diagnostic::error(file.display(), message).with_help("name its folder with --pack")
        })?;

    replay.play(&Pack::load_with(folder, extensions)?.content, |_| {})
}
