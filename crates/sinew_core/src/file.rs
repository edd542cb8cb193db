//! Reading text as people save it, and writing files that a crash cannot leave half done.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::Diagnostic;

/// The largest pack, scenario, tag or settings file.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 16;

/// The bytes of a file of at most `limit` bytes.
///
/// # Errors
/// If it is missing, unreadable, not a plain file, or too large.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        // Checked before opening, since opening a pipe waits for its writer.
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

/// The text of a file of at most [`MAX_TEXT_BYTES`], through [`decode`].
///
/// # Errors
/// As [`read_bytes`] and [`decode`].
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    decode(&path.display().to_string(), &read_bytes(path, MAX_TEXT_BYTES)?)
}

/// The files under a folder that `keep` passes, in order. Hidden ones are left out, and folders that `enter` refuses.
///
/// # Errors
/// If a folder cannot be read, nests more than 16 deep, or there are more than 100,000 entries.
pub fn files_under(
    folder: &Path,
    keep: impl Fn(&Path) -> bool,
    enter: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let (mut found, mut waiting, mut seen) = (Vec::new(), vec![(folder.to_owned(), 0)], 0);
    while let Some((folder, depth)) = waiting.pop() {
        let unreadable = |error| {
            Diagnostic::error(folder.display(), format!("cannot read this folder: {error}"))
        };
        if depth > MAX_DEPTH {
            return Err(Diagnostic::error(
                folder.display(),
                format!("folders nest more than {MAX_DEPTH} deep; is a link in a circle?"),
            ));
        }
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            seen += 1;
            if seen > MAX_ENTRIES {
                return Err(Diagnostic::error(
                    folder.display(),
                    format!("a folder may hold at most {MAX_ENTRIES} files and folders"),
                ));
            } else if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')) {
                continue;
            } else if !path.is_dir() {
                found.extend(Some(path).filter(|path| keep(path)));
            } else if enter(&path) {
                waiting.push((path, depth + 1));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// About how many values there are in some TOML, JSON or CSV: its separators and opening brackets.
///
/// A parser takes up to 200 bytes for a value of two, so a limit of bytes alone would not bound its memory.
pub fn count_values(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| matches!(byte, b',' | b';' | b'|' | b'\t' | b'\n' | b'[' | b'{'))
        .count()
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n`.
///
/// # Errors
/// For any other encoding, with the line of the first bad byte.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let decoded = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.to_owned()),
            Err(error) => Err(String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()),
        },
    };
    let text = decoded.and_then(|text| match text.find('\0') {
        Some(at) => Err(text[..at].to_owned()),
        None => Ok(text),
    });
    let tidy = |mut text: String| {
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
    };
    text.map(tidy).map_err(|before| {
        let before = tidy(before);
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
        Diagnostic::error(file, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
            .at(before.matches('\n').count() + 1, column)
    })
}

/// The text, or as much of it as came before an error.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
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
        let (draft, mut file) = create_draft(&path)?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        drop(file);
        written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
            let _ = fs::remove_file(&draft);
        })
    };
    write().map_err(|error| Diagnostic::error(path.display(), format!("cannot write it: {error}")))
}

/// As [`write_atomically`], for a file that can be read back only if it is at most `limit` bytes.
///
/// # Errors
/// If it is larger, or cannot be written. The old file is then untouched.
pub fn write_readable(path: &Path, bytes: &[u8], limit: u64) -> Result<(), Diagnostic> {
    if bytes.len() as u64 > limit {
        return Err(Diagnostic::error(
            path.display(),
            format!("it would be over the limit of {} MiB", limit >> 20),
        ));
    }
    write_atomically(path, bytes)
}

/// A new file beside `path` that no other writer has.
fn create_draft(path: &Path) -> io::Result<(PathBuf, File)> {
    for attempt in 0..1000 {
        let draft = path.with_added_extension(format!("{attempt}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok((draft, file?)),
        }
    }
    Err(io::Error::other("too many .tmp files are left beside it"))
}
