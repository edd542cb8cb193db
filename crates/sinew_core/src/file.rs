//! Reading files within limits, and writing files that a crash cannot leave half done.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Diagnostic;
use crate::source_file::Position;

/// The size limit of a pack, scenario, tag or settings file, in bytes.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The most files and folders that one walk visits.
const MAX_ENTRIES: usize = 100_000;
/// How deep folders may nest.
const MAX_DEPTH: usize = 16;

/// Reads a file of at most `limit` bytes.
///
/// # Errors
/// If the file is missing, unreadable, not a plain file, or too large.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        // The metadata is checked before opening, since opening a pipe waits for its writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limit {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20)));
        }

        let mut bytes = Vec::new();
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    };

    read().map_err(|error| Diagnostic::error(path.display(), format!("cannot read it: {error}")))
}

/// Reads a file of at most [`MAX_TEXT_BYTES`] as text, through [`decode`].
///
/// # Errors
/// As [`read_bytes`] and [`decode`].
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    decode(&path.display().to_string(), &read_bytes(path, MAX_TEXT_BYTES)?)
}

/// Whether a file's name has this extension, in any letter case.
#[doc(hidden)]
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// Lists the files under a folder that `keep` passes, in order of path.
///
/// Links are followed. Hidden entries are left out, and so are the folders that `enter` refuses.
///
/// # Errors
/// If a folder cannot be read, nests more than 16 deep, or there are more than 100,000 entries.
pub fn files_under(
    folder: &Path,
    keep: impl Fn(&Path) -> bool,
    enter: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let too_deep = |path: &Path| {
        let message = format!("folders nest more than {MAX_DEPTH} deep; is a link in a circle?");
        Diagnostic::error(path.display(), message)
    };
    let walk =
        WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(|entry| {
            !is_hidden(entry.path()) && (!entry.file_type().is_dir() || enter(entry.path()))
        });

    let mut found = Vec::new();
    for (count, entry) in walk.enumerate() {
        if count >= MAX_ENTRIES {
            let message = format!("a folder may hold at most {MAX_ENTRIES} files and folders");
            return Err(Diagnostic::error(folder.display(), message));
        }

        match entry {
            Ok(entry) if !entry.file_type().is_dir() => found.push(entry.into_path()),
            Ok(entry) if entry.depth() > MAX_DEPTH => return Err(too_deep(entry.path())),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                let is_inner = error.depth() > 0;
                match error.io_error() {
                    _ if is_inner && is_hidden(path) => {}
                    // A broken link is listed as a file, so that it matters only if it is read.
                    _ if is_inner && !path.is_dir() => found.push(path.to_owned()),
                    // A link leads back to a folder above it.
                    None if !enter(path) => {}
                    None => return Err(too_deep(path)),
                    Some(cause) => {
                        let message = format!("cannot read this folder: {cause}");
                        return Err(Diagnostic::error(path.display(), message));
                    }
                }
            }
        }
    }

    found.retain(|path| keep(path));
    found.sort();
    Ok(found)
}

/// Estimates how many values some TOML, JSON or CSV holds, by counting separators and opening brackets.
///
/// A parser takes up to 200 bytes for a value of two bytes, so a limit on size alone would not bound its memory.
pub fn count_values(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| matches!(byte, b',' | b';' | b'|' | b'\t' | b'\n' | b'[' | b'{'))
        .count()
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`.
///
/// A byte that is not valid becomes U+FFFD. That is harmless in a comment; pass names to [`check_decoded`].
///
/// # Errors
/// If the text holds a NUL, as binary files and other encodings do.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    if let Some((before, _)) = text.split_once('\0') {
        let Position { line, column } = Position::START.after(before);
        let message =
            "this is not UTF-8 text, or UTF-16 with a byte-order mark; save the file as UTF-8";
        return Err(Diagnostic::error(file, message).at(line, column));
    }
    Ok(text)
}

/// Checks that [`decode`] lost no character of a name or a value.
///
/// # Errors
/// A message that shows the text, if it held a byte that is not valid.
pub fn check_decoded(text: &str) -> Result<(), String> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let shown = &text[..text.floor_char_boundary(80)];
        return Err(format!("`{shown}` holds a byte that is not UTF-8; save the file as UTF-8"));
    }
    Ok(())
}

/// Replaces the file at `path` in one step: after a crash it holds the old bytes or the new.
/// Missing folders are made.
///
/// # Errors
/// If the file cannot be written. The old one is then untouched.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        // A link is written through, and a device such as /dev/null is not replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(&path, bytes);
        }

        fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        replace(&path, bytes)
    };

    write().map_err(|error| Diagnostic::error(path.display(), format!("cannot write it: {error}")))
}

/// As [`write_atomically`], for a format whose reader takes at most `limit` bytes.
///
/// # Errors
/// If there are more bytes than that, or the file cannot be written. The old file is then untouched.
pub fn write_readable(path: &Path, bytes: &[u8], limit: u64) -> Result<(), Diagnostic> {
    if bytes.len() as u64 > limit {
        return Err(Diagnostic::error(
            path.display(),
            format!("it would be over the limit of {} MiB", limit >> 20),
        ));
    }
    write_atomically(path, bytes)
}

/// On Linux the new file has no name until it is whole, so a crash in mid-write leaves nothing behind.
#[cfg(not(target_family = "wasm"))]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    io::Write::write_all(&mut file, bytes)?;
    file.commit()
}

#[cfg(target_family = "wasm")]
fn replace(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
