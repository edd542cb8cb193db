//! How much memory the reading of one file may take.

use std::cell::Cell;

/// Any file may take this many bytes. The rest of the 100 MiB that is promised is for the program itself.
const BASE_BYTES: usize = 80 << 20;
/// A file may take this many more for each of its own bytes. The rest of 20 is for the file, and for its text.
const BYTES_PER_BYTE: usize = 15;

/// The bytes that are left. Compressed, sparse and instanced data can stand for far more than its size, so each
/// reader asks here before it allocates.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub(crate) fn for_file(bytes: &[u8]) -> Self {
        let budget = Self(Cell::new(BASE_BYTES));
        budget.add_file(bytes);
        budget
    }

    /// Allows for another file, such as a buffer.
    pub(crate) fn add_file(&self, bytes: &[u8]) {
        self.0.set(self.left().saturating_add(bytes.len().saturating_mul(BYTES_PER_BYTE)));
    }

    pub(crate) fn left(&self) -> usize {
        self.0.get()
    }

    /// Takes the room for `count` things of `size` bytes. `what` names them in the error.
    pub(crate) fn spend(&self, count: usize, size: usize, what: &str) -> Result<(), String> {
        let left = count.checked_mul(size).and_then(|bytes| self.left().checked_sub(bytes));
        self.0.set(left.ok_or_else(|| Self::refusal(what))?);
        Ok(())
    }

    /// The message for things that do not fit.
    pub(crate) fn refusal(what: &str) -> String {
        format!(
            "its {what} are over the limit of memory, which is 20 times the file's size plus 100 MiB; split the file"
        )
    }
}
