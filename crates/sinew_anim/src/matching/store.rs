//! A database as a file: a mark, a version, the skeleton, schema and clips in postcard, and a checksum.
//! Features are worked out again on reading, so a better search needs no new files.

use std::path::Path;

use sinew_core::{Diagnostic, file};
use xxhash_rust::xxh64::xxh64;

use super::Database;

const MARK: &[u8; 8] = b"SINEWADB";
const VERSION: u32 = 1;

impl Database {
    /// The most bytes in the database's file.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// The database's file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = [&MARK[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&(&self.skeleton, &self.schema, &self.clips), head)
            .expect("a vector has room");
        bytes.extend(xxh64(&bytes, 0).to_le_bytes());
        bytes
    }

    /// Reads what [`Database::to_bytes`] wrote. `name` names the bytes in messages.
    ///
    /// # Errors
    /// If they are not a database, are of a later release, or are damaged.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::decode(bytes).map_err(|why| Diagnostic::error(name, why))
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"version https://git-lfs") {
            return Err("it is a Git LFS pointer; run `git lfs pull`".into());
        }

        let rest = bytes
            .strip_prefix(MARK)
            .ok_or("it is not an animation database; `sinew anim build` makes one")?;
        let (version, rest) = rest.split_first_chunk().ok_or("it is cut short")?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(format!("it has version {version}, and this release reads {VERSION}"));
        }

        let (body, sum) = rest.split_last_chunk().ok_or("it is cut short")?;
        if u64::from_le_bytes(*sum) != xxh64(&bytes[..bytes.len() - sum.len()], 0) {
            return Err("it is cut short or damaged".into());
        }

        let (skeleton, schema, clips) =
            postcard::from_bytes(body).map_err(|_| "its skeleton or its clips cannot be read")?;
        Self::new(skeleton, clips, schema)
    }

    /// Writes the database's file in one step, so that a crash leaves the old one whole.
    ///
    /// # Errors
    /// If it is too large, or cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        file::write_readable(path.as_ref(), &self.to_bytes(), Self::MAX_BYTES)
    }

    /// Reads the database's file.
    ///
    /// # Errors
    /// As [`Database::from_bytes`], or if it cannot be read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        Self::from_bytes(&path.display().to_string(), &file::read_bytes(path, Self::MAX_BYTES)?)
    }
}
