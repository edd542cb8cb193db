//! The repository's packs, built in, since WebAssembly has no files.

use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, DirEntry, File, include_dir};
use sinew::content::PackSource;
use sinew::prelude::*;

#[path = "../../sinew/examples/fire/fire.rs"]
mod fire;
#[path = "../../sinew/examples/custom_step/ramp.rs"]
mod ramp;
#[path = "../../sinew/examples/wall_run/wall_run.rs"]
mod wall_run;

pub(crate) const FIXTURES: &str = "crates/trials/fixtures";
pub(crate) const EXAMPLES: &str = "crates/sinew/examples";

static FOLDERS: [(&str, Dir<'_>); 3] = [
    ("packs", include_dir!("$CARGO_MANIFEST_DIR/../../packs")),
    (EXAMPLES, include_dir!("$CARGO_MANIFEST_DIR/../sinew/examples")),
    (FIXTURES, include_dir!("$CARGO_MANIFEST_DIR/fixtures")),
];

/// The extensions of the examples.
pub(crate) fn extensions() -> Extensions {
    let mut extensions = Extensions::default();
    extensions.abilities.add_step::<ramp::Ramp>("ramp");
    extensions.movement.add_feature::<wall_run::WallRun>();
    fire::add_to(&mut extensions);
    extensions
}

/// The folder of each pack, in order.
pub(crate) fn packs() -> Vec<String> {
    let manifests = files("").into_iter();
    manifests.filter_map(|(path, _)| Some(path.strip_suffix("/pack.toml")?.into())).collect()
}

pub(crate) fn load(folder: &str) -> Result<Pack, Diagnostics> {
    // Extensions are part of the content's hash.
    let extensions = if folder.starts_with(EXAMPLES) { extensions() } else { Default::default() };
    Pack::load_with(Files::Source(Arc::new(EmbeddedFiles), folder.into()), &extensions)
}

/// Each file under a folder of the repository, with its path from there, in order.
pub(crate) fn files(folder: &str) -> Vec<(String, &'static [u8])> {
    let all = FOLDERS
        .iter()
        .flat_map(|(top, folder)| under(folder).into_iter().map(move |file| (top, file)));
    let inside = all.filter_map(|(top, file)| {
        let path = Path::new(top).join(file.path());
        Some((
            path.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/"),
            file.contents(),
        ))
    });

    let mut files: Vec<_> = inside.collect();
    files.sort();
    files
}

pub(crate) fn file(path: &str) -> Option<Vec<u8>> {
    let found = FOLDERS
        .iter()
        .find_map(|(top, folder)| folder.get_file(Path::new(path).strip_prefix(top).ok()?));
    Some(found?.contents().to_vec())
}

fn under(folder: &'static Dir<'static>) -> Vec<&'static File<'static>> {
    let expand = |entry: &'static DirEntry<'static>| match entry {
        DirEntry::Dir(inner) => under(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(expand).collect()
}

#[derive(Debug)]
struct EmbeddedFiles;

impl PackSource for EmbeddedFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        file(path).ok_or("there is no such file".into())
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        Ok(files(folder).into_iter().map(|(path, _)| path).collect())
    }
}
