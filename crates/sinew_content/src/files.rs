//! Where a pack's files come from: a folder, memory, or a source of the game's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_core::{Diagnostic, file};

/// The folder of a pack that holds its scenarios, and no definitions.
#[doc(hidden)]
pub const SCENARIO_FOLDER: &str = "scenarios";
/// The file that makes a folder a pack.
pub(crate) const MANIFEST: &str = "pack.toml";

/// Files that something else keeps, such as an engine's assets. Paths have `/` between folders.
pub trait PackSource: std::fmt::Debug + Send + Sync {
    /// Reads the bytes of a file.
    ///
    /// # Errors
    /// Why the file cannot be read.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;

    /// Lists every file under `folder`, by its path from there.
    ///
    /// # Errors
    /// Why the folder cannot be listed.
    fn list(&self, folder: &str) -> Result<Vec<String>, String>;
}

/// The files of one pack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Files {
    /// A folder with a `pack.toml`, or the file of a [`Bundle`](crate::Bundle).
    Folder(PathBuf),
    /// Paths within the pack, with `/` between folders, and their bytes.
    Memory(Vec<(String, Vec<u8>)>),
    /// A folder of a source.
    Source(Arc<dyn PackSource>, String),
}

impl<P: AsRef<Path>> From<P> for Files {
    fn from(folder: P) -> Self {
        Self::Folder(folder.as_ref().to_owned())
    }
}

impl Files {
    /// A path that tells this pack from others, or `None` for a pack in memory.
    pub(crate) fn identity(&self) -> Option<PathBuf> {
        match self {
            Self::Folder(folder) => Some(folder.canonicalize().unwrap_or_else(|_| folder.clone())),
            Self::Memory(_) => None,
            Self::Source(_, folder) => Some(joined(folder, "").into()),
        }
    }

    /// The pack at a path from this one, if there is one.
    pub(crate) fn base(&self, path: &str) -> Option<Self> {
        let base = match self {
            Self::Folder(folder) => Self::Folder(folder.join(path)),
            Self::Memory(_) => return None,
            Self::Source(source, folder) => Self::Source(source.clone(), joined(folder, path)),
        };

        let there = if let Self::Folder(folder) = &base {
            folder.join(MANIFEST).is_file()
        } else {
            base.read_bytes(MANIFEST, u64::MAX).is_ok()
        };

        there.then_some(base)
    }

    /// Reads a file of the pack. Returns the name to show in messages, and the bytes.
    pub(crate) fn read_bytes(
        &self,
        relative: &str,
        limit: u64,
    ) -> Result<(String, Vec<u8>), Diagnostic> {
        match self {
            Self::Folder(folder) => {
                let path = folder.join(relative);
                Ok((path.display().to_string(), file::read_bytes(&path, limit)?))
            }
            Self::Memory(files) => {
                let found = files.iter().find(|file| file.0 == tidy(relative));
                let found =
                    found.ok_or_else(|| Diagnostic::error(relative, "there is no such file"))?;
                Ok((relative.to_owned(), found.1.clone()))
            }
            Self::Source(source, folder) => {
                let path = joined(folder, relative);
                let within = |bytes: Vec<u8>| {
                    if bytes.len() as u64 <= limit {
                        Ok(bytes)
                    } else {
                        Err(format!("it is over the limit of {} MiB", limit >> 20))
                    }
                };

                let bytes = source
                    .read(&path)
                    .and_then(within)
                    .map_err(|why| Diagnostic::error(&path, format!("cannot read it: {why}")))?;
                Ok((path, bytes))
            }
        }
    }

    /// Reads a text file of the pack. Returns the name to show in messages, and the text.
    pub(crate) fn read(&self, relative: &str) -> Result<(String, String), Diagnostic> {
        let (name, bytes) = self.read_bytes(relative, file::MAX_TEXT_BYTES)?;
        file::decode(&name, &bytes).map(|text| (name, text))
    }

    /// The TOML files that hold definitions, other than the manifest, in order.
    pub(crate) fn definitions(&self) -> Result<Vec<String>, Diagnostic> {
        let mut names: Vec<_> = match self {
            Self::Folder(folder) => {
                let relative = |path: &PathBuf| {
                    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
                };
                toml_files_under(folder)?.iter().map(relative).collect()
            }
            Self::Memory(files) => files
                .iter()
                .map(|file| file.0.clone())
                .filter(|name| is_toml(Path::new(name)))
                .collect(),
            Self::Source(source, folder) => {
                let all = source.list(&joined(folder, "")).map_err(|why| {
                    Diagnostic::error(folder, format!("cannot read this folder: {why}"))
                })?;
                let packs: Vec<_> = all
                    .iter()
                    .filter_map(|name| name.strip_suffix(MANIFEST))
                    .filter(|inner| inner.ends_with('/'))
                    .collect();

                let own = |name: &&String| {
                    !name.split('/').any(|part| part.starts_with('.'))
                        && !packs.iter().any(|inner| name.starts_with(inner))
                };
                all.iter().filter(own).filter(|name| is_toml(Path::new(name))).cloned().collect()
            }
        };

        names.retain(|name| {
            name != MANIFEST && !name.to_lowercase().starts_with(&format!("{SCENARIO_FOLDER}/"))
        });
        names.sort();
        Ok(names)
    }
}

/// The path in a pack of the file that the file `from` calls `path`.
pub(crate) fn beside(from: &str, path: &str) -> String {
    Path::new(from).with_file_name("").join(path).to_string_lossy().replace('\\', "/")
}

/// The path in a source of what `folder` calls `path`. An absolute path stays one.
fn joined(folder: &str, path: &str) -> String {
    let whole = Path::new(folder).join(path);
    let root = if whole.starts_with("/") { "/" } else { "" };
    format!("{root}{}", tidy(&whole.to_string_lossy().replace('\\', "/")))
}

/// Removes `.` and `..` from a path.
fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }

    parts.join("/")
}

fn is_toml(path: &Path) -> bool {
    file::has_extension(path, "toml")
}

/// Every `.toml` file under a folder, in order. Hidden files, and folders that are packs of their own, are left out.
///
/// # Errors
/// If a folder cannot be read, nests more than 16 deep, or there are more than 100,000 entries.
#[doc(hidden)]
pub fn toml_files_under(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    file::files_under(folder, is_toml, |inner| !inner.join(MANIFEST).exists())
}
