//! The packs that are built into the command, and `sinew new`.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};
use serde_json::json;
use sinew_content::{Files, Pack};
use sinew_core::{Diagnostic, Diagnostics, file};
use sinew_sim::Extensions;

use super::{Answer, Reply};

static STARTER: Dir<'_> = include_dir!("$SINEW_STARTER");
static SKIRMISH: Dir<'_> = include_dir!("$SINEW_SKIRMISH");
static DELVE: Dir<'_> = include_dir!("$SINEW_DELVE");
static DUEL: Dir<'_> = include_dir!("$SINEW_DUEL");

/// The pack that a new one starts as a copy of.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Template {
    /// One character with a few abilities
    Starter,
    /// A hero shooter for two teams of four, with three modes
    Skirmish,
    /// A co-op action RPG, with items, waves and a boss
    Delve,
    /// A fighting game for two, with motions, blocks, throws and rounds
    Duel,
}

impl Template {
    /// The template's name in its `pack.toml`, and its files.
    fn contents(self) -> (&'static str, &'static Dir<'static>) {
        match self {
            Self::Starter => ("starter", &STARTER),
            Self::Skirmish => ("skirmish", &SKIRMISH),
            Self::Delve => ("delve", &DELVE),
            Self::Duel => ("duel", &DUEL),
        }
    }

    pub(super) fn load(self, extensions: &Extensions) -> Result<Pack, Diagnostics> {
        Pack::load_with(Files::Memory(files(self.contents().1)), extensions)
    }
}

fn files(folder: &Dir<'static>) -> Vec<(String, Vec<u8>)> {
    let expand = |entry: &DirEntry<'static>| match entry {
        DirEntry::Dir(inner) => files(inner),
        DirEntry::File(file) => {
            vec![(file.path().to_string_lossy().replace('\\', "/"), file.contents().to_vec())]
        }
    };

    folder.entries().iter().flat_map(expand).collect()
}

pub(super) fn load(extensions: &Extensions) -> Result<Pack, Diagnostics> {
    Template::Starter.load(extensions)
}

/// The text of one of the starter's files.
pub(super) fn text(path: &str) -> &'static str {
    STARTER.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

pub(super) fn copy_to(folder: &Path, template: Template) -> Answer {
    let is_visible = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.is_ok_and(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    };

    if folder.exists() && folder.read_dir().map_or(true, |mut entries| entries.any(is_visible)) {
        return Err(Diagnostic::error(
            folder.display(),
            "this already exists and is not an empty folder",
        )
        .with_help("choose a new name"));
    }

    let absolute = std::path::absolute(folder).unwrap_or_default();
    let name =
        format!("name = {}", json!(absolute.file_name().unwrap_or_default().to_string_lossy()));

    let (old_name, contents) = template.contents();

    for (path, mut bytes) in files(contents) {
        if path == "pack.toml" {
            bytes = String::from_utf8_lossy(&bytes)
                .replace(&format!("name = \"{old_name}\""), &name)
                .into();
        }
        file::write_atomically(&folder.join(path), &bytes)?;
    }

    let shown = folder.display();
    let text = format!(
        "Made a pack in {shown}. Edit its TOML files, then:\n  sinew check {shown}\n  sinew run {shown} --report report.html\n"
    );
    Ok(Reply::new(text, json!({ "folder": shown.to_string() })))
}
