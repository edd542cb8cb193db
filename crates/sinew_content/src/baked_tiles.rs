//! The file of navigation tiles that `[navigation] baked` names.

use std::path::PathBuf;

use sinew_core::data::Loader;
use sinew_core::{Severity, Span};
use sinew_nav::BakedTiles;

use crate::Files;

/// Reads the file, if the pack names one. Returns its tiles, and its path if it is in a folder.
///
/// A file that cannot be read is only a warning, since its tiles can be baked again.
pub(crate) fn read(
    loader: &mut Loader<'_>,
    named_files: &[(Span, Files, String)],
) -> (BakedTiles, Option<PathBuf>) {
    let key = loader.root().get("navigation").and_then(|section| section.get("baked"));
    let Some((span, files, name)) =
        key.and_then(|key| named_files.iter().find(|file| file.0 == key.span))
    else {
        return Default::default();
    };

    let bytes = files.read_bytes(name, BakedTiles::MAX_BYTES).map_err(|problem| problem.message);
    let tiles = bytes.and_then(|(_, bytes)| BakedTiles::from_bytes(&bytes)).unwrap_or_else(|flaw| {
        let help = "`sinew nav PACK --bake` writes it; until then, meshes are baked when a bot first needs them";
        loader.problems.report(Severity::Warning, *span, format!("`{name}`: {flaw}"), Some(help.into()));
        BakedTiles::default()
    });

    let path = if let Files::Folder(folder) = files { Some(folder.join(name)) } else { None };
    (tiles, path)
}
