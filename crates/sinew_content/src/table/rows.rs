//! Splitting CSV into rows of cells.

use csv_core::ReadFieldResult;
use sinew_core::{FileId, Span};

/// A cell that is not blank.
pub(super) struct Cell {
    /// The cell's column, from 0.
    pub column: usize,
    pub text: String,
    pub span: Span,
}

/// A row that is not blank.
pub(super) struct Row {
    pub cells: Vec<Cell>,
    /// The number of the row's cells, with the blank ones.
    pub width: usize,
}

/// The rows of a file, one at a time.
pub(super) struct Rows<'a> {
    text: &'a str,
    file: FileId,
    delimiter: u8,
    reader: csv_core::Reader,
    /// How many bytes have been read.
    read: usize,
    /// Room for the longest field.
    field: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8, file: FileId) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { text, file, delimiter, reader, read: 0, field: vec![0; text.len() + 1] }
    }

    /// The next cell, which may be blank, and whether it ends its row.
    fn next_cell(&mut self, column: usize) -> Option<(Cell, bool)> {
        let start = self.read;
        let mut written = 0;
        let ends_row = loop {
            let (result, more_read, more_written) = self
                .reader
                .read_field(&self.text.as_bytes()[self.read..], &mut self.field[written..]);
            self.read += more_read;
            written += more_written;

            match result {
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::InputEmpty => {}
                _ => return None,
            }
        };

        let raw = self.text[start..self.read].trim_start_matches(['\r', '\n']);
        let from = self.read - raw.len();
        let to = from + raw.trim_end_matches(['\r', '\n', self.delimiter.into()]).len();
        let text = String::from_utf8_lossy(&self.field[..written]).trim().into();
        Some((Cell { column, text, span: self.file.span(from..to) }, ends_row))
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let mut row = Row { cells: Vec::new(), width: 0 };
        loop {
            let (cell, ends_row) = self.next_cell(row.width)?;
            row.width += 1;
            if !cell.text.is_empty() {
                row.cells.push(cell);
            }

            if ends_row && !row.cells.is_empty() {
                return Some(row);
            } else if ends_row {
                row.width = 0;
            }
        }
    }
}
