//! The text of a file, with an index that finds the line and column of a byte without reading all that is before it.

use std::ops::Range;

/// The bytes from one entry of the index to the next.
const BLOCK: usize = 1024;
/// The most bytes of a line that is quoted. A line of megabytes would be copied for each problem in it.
const MAX_QUOTED: usize = 4096;

/// A line and a column, each counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    /// The position of a file's first character.
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The position after `text`, which starts at this one.
    pub(crate) fn after(self, text: &str) -> Self {
        match text.rsplit_once('\n') {
            Some((before, last)) => Self {
                line: self.line + before.matches('\n').count() + 1,
                column: last.chars().count() + 1,
            },
            None => Self { line: self.line, column: self.column + text.chars().count() },
        }
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: String,
    /// The position at which each block starts.
    index: Vec<Position>,
}

impl SourceFile {
    pub(crate) fn new(name: String, text: String) -> Self {
        let block_start = |block: usize| text.floor_char_boundary(block * BLOCK);
        let mut position = Position::START;
        let mut index = vec![position];

        for block in 0..text.len() / BLOCK {
            position = position.after(&text[block_start(block)..block_start(block + 1)]);
            index.push(position);
        }
        Self { name, text, index }
    }

    /// The position of the character that starts at this byte.
    pub(crate) fn position_of(&self, byte: usize) -> Position {
        let block = byte / BLOCK;
        self.index[block].after(&self.text[self.text.floor_char_boundary(block * BLOCK)..byte])
    }

    /// The bytes of the line that has the character which starts at this byte, unless it is too long to quote.
    pub(crate) fn line_around(&self, byte: usize) -> Option<Range<usize>> {
        let text = &self.text;
        let least = text.floor_char_boundary(byte.saturating_sub(MAX_QUOTED + 1));
        let most = text.ceil_char_boundary(byte + MAX_QUOTED + 1);

        let start = text[least..byte].rfind('\n').map_or(least, |newline| least + newline + 1);
        let end = text[byte..most].find('\n').map_or(most, |newline| byte + newline);
        (end - start <= MAX_QUOTED).then_some(start..end)
    }
}
