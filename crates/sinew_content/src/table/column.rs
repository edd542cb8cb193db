//! One column of a table, and how its cells are read.

use sinew_core::Span;
use sinew_core::data::{Data, Value};

use super::item_rows;
use super::numbers::{DecimalMarks, split_unit};
use super::rows::Cell;
use super::units::Measure;

/// The headings of columns that hold notes, which are not read.
const NOTES: [&str; 6] = ["notes", "note", "remarks", "comment", "comments", "description"];
/// The brackets in which a heading names its unit.
const BRACKETS: [char; 3] = ['(', '[', '（'];

/// Converts a column's heading to a key: "Reload Time (s)" is `reload_time`.
pub(super) fn key_of(heading: &str) -> String {
    let without_unit = heading.split(BRACKETS).next().unwrap_or_default();
    let words: Vec<_> = without_unit.split_whitespace().collect();
    words.join("_").replace('-', "_").to_lowercase()
}

pub(super) struct Column {
    /// The key that the column's cells are for, or `notes`.
    pub key: String,
    /// Where the heading is.
    pub span: Span,
    measure: Option<Measure>,
    /// The size of the column's unit, in Sinew's own.
    size: f64,
    is_in_percent: bool,
}

impl Column {
    pub(super) fn new(heading: &Cell) -> Self {
        let key = key_of(&heading.text);
        let key = if NOTES.contains(&key.as_str()) { "notes".into() } else { key };
        Self {
            measure: Measure::of_column(&key),
            key,
            span: heading.span,
            size: 1.0,
            is_in_percent: false,
        }
    }

    /// Takes the unit in a heading's brackets.
    pub(super) fn take_unit_of_heading(&mut self, heading: &str) -> Result<(), String> {
        heading
            .split_once(BRACKETS)
            .map_or(Ok(()), |(_, unit)| self.take_unit(unit.trim_end_matches([')', ']', '）'])))
    }

    /// Takes the unit of all the column's cells that name none.
    pub(super) fn take_unit(&mut self, unit: &str) -> Result<(), String> {
        self.is_in_percent |= self.key == "far_damage" && unit.contains('%');
        if let Some(measure) = self.measure {
            self.size = measure.size_in_heading(unit)?.unwrap_or(self.size);
        }
        Ok(())
    }

    /// Whether the column's cells are numbers, and so show the file's decimal mark.
    pub(super) fn holds_numbers(&self) -> bool {
        self.measure.is_some() || item_rows::holds_ranges(&self.key)
    }

    /// Reads a cell as a number, a range, a truth value or text.
    pub(super) fn read(&self, cell: &Cell, marks: DecimalMarks) -> Result<Value, String> {
        let text = cell.text.as_str();
        let lower = text.to_lowercase();
        let value = |data| Value { data, span: cell.span };

        if self.key == "family" || item_rows::holds_text(&self.key) {
            return Ok(value(Data::Text(text.into())));
        }
        if let Some((least, most)) =
            lower.split_once("to").filter(|_| item_rows::holds_ranges(&self.key))
            && let (Some(least), Some(most)) =
                (self.number(least.trim(), marks)?, self.number(most.trim(), marks)?)
        {
            return Ok(value(Data::List(vec![value(least), value(most)])));
        }

        Ok(value(match self.number(text, marks)? {
            Some(number) => number,
            None if ["true", "yes"].contains(&lower.as_str()) => Data::Bool(true),
            None if ["false", "no"].contains(&lower.as_str()) => Data::Bool(false),
            // A spreadsheet capitalises words, and these two columns hold Sinew's own.
            None if ["class", "fire"].contains(&self.key.as_str()) => Data::Text(key_of(text)),
            None => Data::Text(text.into()),
        }))
    }

    /// Reads a number with its unit, or as a percentage. Returns `Ok(None)` for text that is no number.
    fn number(&self, text: &str, marks: DecimalMarks) -> Result<Option<Data>, String> {
        let is_read = |(_, unit): &(&str, &str)| ["", "%"].contains(unit) || self.holds_numbers();
        let Some((digits, unit)) = split_unit(text).filter(is_read) else { return Ok(None) };
        let Some(number) = marks.read(digits)? else { return Ok(None) };

        let size = match unit {
            // A share is at most 1, so a larger one is in the heading's per cent.
            "" if self.is_in_percent && number > 1.0 => 0.01,
            "" => self.size,
            "%" => 0.01,
            _ => self.measure.unwrap_or(Measure::Amount).size_in_cell(unit)?,
        };

        Ok(Some(match number * size {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => Data::Int(whole as i128),
            number => Data::Float(number),
        }))
    }
}
