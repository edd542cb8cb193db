//! Definitions from CSV, as a spreadsheet saves it: one row for each, with its name in the `name` column.

mod column;
pub(crate) mod item_rows;
mod numbers;
mod rows;
mod units;

use std::collections::{BTreeMap, BTreeSet};

use sinew_core::data::{Data, Entry, Value};
use sinew_core::file::check_decoded;
use sinew_core::{FileId, Problems};

use self::column::{Column, key_of};
use self::numbers::{DecimalMarks, split_unit};
use self::rows::{Cell, Row, Rows};

/// The header is looked for among this many rows, under any titles.
const TITLE_ROWS: usize = 20;
/// The names of rows that sum up the others.
const SUMMARIES: [&str; 5] = ["total", "totals", "sum", "average", "mean"];
/// What a row of units may have under `name`.
const NAMES_OF_UNITS: [&str; 5] = ["", "_", "unit", "units", "text"];

fn is_header(row: &Row) -> bool {
    row.cells.len() > 1 && row.cells.iter().any(|cell| key_of(&cell.text) == "name")
}

/// Finds the byte that parts a file's cells. Returns it, and the header's place among the rows.
fn find_header(text: &str, file: FileId) -> Option<(u8, usize)> {
    [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
        Some((
            delimiter,
            Rows::new(text, delimiter, file).take(TITLE_ROWS).position(|row| is_header(&row))?,
        ))
    })
}

/// What a file's rows are read by.
struct Table {
    /// The columns that have headings, by their places.
    columns: BTreeMap<usize, Column>,
    marks: DecimalMarks,
}

impl Table {
    fn new(header: &Row, problems: &mut Problems) -> Self {
        let mut columns = BTreeMap::new();
        let mut keys = BTreeSet::new();

        for heading in &header.cells {
            let mut column = Column::new(heading);
            if let Err(flaw) = column.take_unit_of_heading(&heading.text) {
                problems.error(heading.span, flaw);
            }
            if column.key.is_empty() {
                continue;
            }

            if column.key != "notes" && !keys.insert(column.key.clone()) {
                problems.error(heading.span, format!("two columns are called `{}`", column.key));
            }
            columns.insert(heading.column, column);
        }
        Self { columns, marks: DecimalMarks::default() }
    }

    /// Each cell of a row that has a heading, with its column.
    fn cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = (&Column, &'r Cell)> {
        row.cells.iter().filter_map(|cell| Some((self.columns.get(&cell.column)?, cell)))
    }

    /// Whether a row names the columns' units: it has no name of its own, no number, and some unit, or a dash for none.
    fn is_row_of_units(&self, row: &Row) -> bool {
        let has_name = self.cells(row).any(|(column, cell)| {
            column.key == "name" && !NAMES_OF_UNITS.contains(&key_of(&cell.text).as_str())
        });
        let mut under_numbers = self
            .cells(row)
            .filter(|(column, _)| column.holds_numbers())
            .map(|(_, cell)| &cell.text);
        let has_number =
            under_numbers.any(|text| split_unit(text).is_some() && !units::is_unit(text));

        let is_unit_or_dash = |cell: &Cell| {
            units::is_unit(&cell.text) || ["-", "–", "—"].contains(&cell.text.as_str())
        };
        !has_name && !has_number && row.cells.iter().any(is_unit_or_dash)
    }

    fn take_units(&mut self, row: &Row, problems: &mut Problems) {
        for cell in &row.cells {
            if let Some(Err(flaw)) =
                self.columns.get_mut(&cell.column).map(|column| column.take_unit(&cell.text))
            {
                problems.error(cell.span, flaw);
            }
        }
    }

    fn learn_marks(&mut self, row: &Row) {
        let mut marks = self.marks;
        for (_, cell) in self.cells(row).filter(|(column, _)| column.holds_numbers()) {
            marks.learn(&cell.text);
        }
        self.marks = marks;
    }

    /// Reads a row's cells. Returns the one that has its name, and the others as fields.
    fn fields<'r>(&self, row: &'r Row, problems: &mut Problems) -> (Option<&'r Cell>, Vec<Entry>) {
        let mut name = None;
        let mut fields = Vec::with_capacity(row.cells.len().min(self.columns.len()));

        for cell in &row.cells {
            let column = self.columns.get(&cell.column);
            if column.is_some_and(|column| column.key == "notes") {
                continue;
            }

            let read = check_decoded(&cell.text).and_then(|()| match column {
                _ if cell.text.lines().count() > 1 => Err("this cell has several lines; is a quote left open?".into()),
                None => Err("this cell has no heading; a decimal comma needs quotes, or semicolons between cells".into()),
                Some(column) if column.key == "name" => Ok(None),
                Some(column) => {
                    let value = column.read(cell, self.marks)?;
                    Ok(Some(Entry { key: column.key.clone(), span: column.span, value }))
                }
            });

            match read {
                Ok(Some(field)) => fields.push(field),
                Ok(None) => name = Some(cell),
                Err(flaw) => problems.error(cell.span, flaw),
            }
        }
        (name, fields)
    }

    /// Reads a row as one definition.
    fn entry(&self, row: &Row, has_damage: bool, problems: &mut Problems) -> Option<Entry> {
        let errors = problems.errors();
        let (name, fields) = self.fields(row, problems);
        let Some(name) = name else {
            if !fields.is_empty() {
                problems.error(row.cells[0].span, "this row has no name");
            }
            return None;
        };

        let lacks = |key: &str| fields.iter().all(|field| field.key != key);
        if has_damage && lacks("damage") && lacks("family") && problems.errors() == errors {
            problems.warn(
                name.span,
                "this row has no damage and no family, so it gets the default damage",
            );
        }

        let last_column = self.columns.keys().next_back().copied().unwrap_or(0);
        if SUMMARIES.contains(&key_of(&name.text).as_str()) {
            problems.error(name.span, "this row sums up the others; take it out");
            return None;
        }
        if row.width < last_column / 2 && fields.is_empty() {
            problems.error(name.span, "this row is not one of the table's; take it out");
            return None;
        }

        let value = Value { data: Data::Table(fields), span: name.span };
        Some(Entry { key: name.text.clone(), span: name.span, value })
    }
}

/// The most rows of one file, under its headings.
const MAX_ROWS: usize = 100_000;

/// Reads the rows of a file as a section. A blank cell is left out, and so is a column of notes.
pub(crate) fn section(name: &str, text: &str, problems: &mut Problems) -> Option<Value> {
    let file = problems.admit_file(name, text)?;
    let Some((delimiter, header_at)) = find_header(text, file) else {
        let message =
            "this table needs a row of headings, with a `name` column and one or more others";
        problems.error(file.span(0..0), message);
        return None;
    };

    let from_header = || Rows::new(text, delimiter, file).skip(header_at);
    let body = || from_header().filter(|row| !is_header(row));
    let header = from_header().next()?;

    let mut table = Table::new(&header, problems);
    let units = body().next().filter(|row| table.is_row_of_units(row));
    if let Some(row) = &units {
        table.take_units(row, problems);
    }

    let definitions = || body().skip(usize::from(units.is_some()));
    table.marks.is_parted_by_commas = delimiter == b',';
    for (row, count) in definitions().zip(1..) {
        if count > MAX_ROWS {
            problems.error(row.cells[0].span, "this table is over the limit of 100,000 rows");
            return None;
        }
        table.learn_marks(&row);
    }

    let has_damage = table.columns.values().any(|column| column.key == "damage");
    let entries = definitions().filter_map(|row| table.entry(&row, has_damage, problems)).collect();
    Some(Value { data: Data::Table(entries), span: header.cells[0].span })
}
