//! Bundles: a pack, with every file that it reads, as one file.
//!
//! A file is `SINEWPAK`, a version of four bytes, the length and the hash of its body in eight bytes each, and the body,
//! which is postcard. The pack's files are in it as they were, so a bundle opens in any release that its pack does.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use sinew_core::data::{Value, parse_toml};
use sinew_core::{Diagnostic, Diagnostics, Problems, StateHash, file};
use sinew_sim::Extensions;

use crate::{Files, Pack, PackSource, SCENARIO_FOLDER, toml_files_under};

const MAGIC: &[u8; 8] = b"SINEWPAK";
const VERSION: u32 = 1;
/// The most files in a bundle.
const MAX_FILES: usize = 100_000;

/// The files of a bundle, by their paths from the pack's folder. Those of a pack that it extends may start with `..`.
#[derive(Clone, Default)]
struct Contents(BTreeMap<String, Vec<u8>>);

/// One file, as it is stored.
#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    path: &'a str,
    bytes: &'a [u8],
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

impl PackSource for Contents {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0.get(path).cloned().ok_or_else(|| "the bundle has no such file".into())
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(&prefix));
        Ok(inside
            .filter(|path| !path.starts_with("../") && !Path::new(path).has_root())
            .map(Into::into)
            .collect())
    }
}

/// A pack's folder, which keeps a copy of each file that is read from it.
#[derive(Debug)]
struct CopyingFolder {
    folder: PathBuf,
    copies: Mutex<Contents>,
}

impl CopyingFolder {
    fn copies(&self) -> MutexGuard<'_, Contents> {
        self.copies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies the pack's scenarios, but for those that name a pack of their own.
    fn copy_scenarios(&self) -> Result<(), Diagnostic> {
        if !self.folder.join(SCENARIO_FOLDER).is_dir() {
            return Ok(());
        }

        let unreadable = |why| Diagnostic::error(self.folder.join(SCENARIO_FOLDER).display(), why);
        for name in self.list(SCENARIO_FOLDER).map_err(unreadable)? {
            let path = format!("{SCENARIO_FOLDER}/{name}");
            let file = self.folder.join(&path);
            let root = parse_toml(&path, &file::read_text(&file)?, &mut Problems::default());

            let named = root.as_ref().and_then(|root| root.get("pack")).and_then(Value::as_text);
            let is_own = |pack| {
                file.with_file_name(pack).canonicalize().ok() == self.folder.canonicalize().ok()
            };
            if named.is_none_or(is_own) {
                self.read(&path).map_err(unreadable)?;
            }
        }
        Ok(())
    }
}

impl PackSource for CopyingFolder {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let bytes = file::read_bytes(&self.folder.join(path), Bundle::MAX_BYTES)
            .map_err(|problem| problem.message)?;
        self.copies().0.insert(path.into(), bytes.clone());
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let folder = self.folder.join(folder);
        let relative = |path: &PathBuf| {
            path.strip_prefix(&folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
        };
        Ok(toml_files_under(&folder)
            .map_err(|problem| problem.message)?
            .iter()
            .map(relative)
            .collect())
    }
}

/// A pack as one file, with the packs that it extends, its models, its databases and its scenarios. It loads with no file system.
///
/// [`Pack::load`] takes the path of a bundle as it takes that of a folder.
///
/// ```
/// use sinew_content::{Bundle, Pack};
///
/// # let folder = tempfile::tempdir()?;
/// # std::fs::write(folder.path().join("pack.toml"), "pack.version = 1\nattributes.Health = 100")?;
/// # let folder = folder.path();
/// let extensions = Default::default();
/// let bytes = Bundle::of(folder, &extensions)?.to_bytes()?;
///
/// let pack = Pack::load_with(Bundle::from_bytes("game.sinew", &bytes)?.files(), &extensions)?;
/// assert_eq!(pack.content.hash(), Pack::load(folder)?.content.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bundle(Arc<Contents>);

impl Bundle {
    /// The ending of a bundle's name.
    pub const EXTENSION: &str = "sinew";
    /// The size limit of a bundle, in bytes.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Gathers the pack in a folder. Given a bundle, it reads that.
    ///
    /// # Errors
    /// Every problem in the pack's files.
    pub fn of(folder: impl AsRef<Path>, extensions: &Extensions) -> Result<Self, Diagnostics> {
        let folder = folder.as_ref();
        let pack = Pack::load_with(folder, extensions)?;
        if folder.is_file() {
            return Ok(Self::read(folder)?);
        }

        let source = Arc::new(CopyingFolder { folder: folder.into(), copies: Mutex::default() });
        let copied = Pack::load_with(Files::Source(source.clone(), String::new()), extensions)?;
        source.copy_scenarios()?;

        if copied.content.hash() != pack.content.hash() {
            let problem = Diagnostic::error(
                folder.display(),
                "the pack's files changed while they were read",
            );
            return Err(problem
                .with_help("try again, and name no file through a link followed by `..`")
                .into());
        }
        Ok(Self(Arc::new(std::mem::take(&mut source.copies()))))
    }

    /// Whether a path is a file that has a bundle's ending, or starts as one does.
    pub fn is_at(path: &Path) -> bool {
        let starts_as_bundle = || {
            let mut start = [0; MAGIC.len()];
            let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
            read.is_ok() && start == *MAGIC
        };
        path.is_file() && (file::has_extension(path, Self::EXTENSION) || starts_as_bundle())
    }

    /// Reads a bundle's file.
    ///
    /// # Errors
    /// As [`Bundle::from_bytes`], or if the file cannot be read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        Self::from_bytes(&path.display().to_string(), &file::read_bytes(path, Self::MAX_BYTES)?)
    }

    /// Reads a bundle's bytes. `name` names it in messages.
    ///
    /// # Errors
    /// If the bytes are no bundle, or one that is cut off, damaged, or of a later release.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            let problem = Diagnostic::error(name, "this is not a bundle");
            return Err(problem.with_help("give a pack's folder, or a file from `sinew bundle`"));
        };

        let contents = read_contents(rest).map_err(|flaw| {
            Diagnostic::error(name, flaw).with_help("write it again with `sinew bundle`")
        })?;
        Ok(Self(Arc::new(contents)))
    }

    /// The bytes of the bundle's file. The same pack always gives the same bytes.
    ///
    /// # Errors
    /// If the bundle is too large to be read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let entries: Vec<_> = self.0.0.iter().map(|(path, bytes)| Entry { path, bytes }).collect();
        let body = postcard::to_stdvec(&entries).expect("a bundle is plain data");

        let length = (body.len() as u64).to_le_bytes();
        let hash = StateHash::of(&body).0.to_le_bytes();
        let bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &length, &hash, &body].concat();

        if bytes.len() as u64 > Self::MAX_BYTES || entries.len() > MAX_FILES {
            return Err(Diagnostic::error(
                "bundle",
                "a bundle holds at most 1 GiB, in 100,000 files",
            ));
        }
        Ok(bytes)
    }

    /// The bundle's pack, for [`Pack::load_with`].
    pub fn files(&self) -> Files {
        Files::Source(self.0.clone(), String::new())
    }

    /// The path from the pack's folder and the bytes of each file.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> {
        self.0.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }
}

/// Reads what follows the magic bytes, or says what is wrong with it.
fn read_contents(bytes: &[u8]) -> Result<Contents, String> {
    const CUT_OFF: &str = "this bundle is cut off";
    const DAMAGED: &str = "this bundle is damaged";

    let (version, rest) = bytes.split_first_chunk().ok_or(CUT_OFF)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(format!(
            "this bundle is of version {version}, and this release reads version {VERSION}"
        ));
    }

    let (length, rest) = rest.split_first_chunk().ok_or(CUT_OFF)?;
    let (hash, body) = rest.split_first_chunk().ok_or(CUT_OFF)?;
    let length = u64::from_le_bytes(*length);
    if (body.len() as u64) < length {
        return Err(format!("{CUT_OFF}: it has {} of its {length} bytes", body.len()));
    }
    if body.len() as u64 != length || StateHash::of(body).0 != u64::from_le_bytes(*hash) {
        return Err(format!("{DAMAGED}: its bytes do not match their hash"));
    }

    let (count, _) = postcard::take_from_bytes::<usize>(body).map_err(|_| DAMAGED)?;
    if count > MAX_FILES {
        return Err("a bundle holds at most 100,000 files".into());
    }

    let entries: Vec<Entry<'_>> = postcard::from_bytes(body).map_err(|_| DAMAGED)?;
    Ok(Contents(entries.into_iter().map(|entry| (entry.path.into(), entry.bytes.into())).collect()))
}
