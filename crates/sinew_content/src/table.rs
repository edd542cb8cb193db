//! Definitions from CSV, as a spreadsheet saves it: one row for each, with its name in the `name` column.

use csv_core::ReadFieldResult;
use sinew_core::data::{Data, Entry, Value};
use sinew_core::file::check_decoded;
use sinew_core::{FileId, Problems, Span};

/// The header is looked for among this many rows, under any titles.
const TITLE_ROWS: usize = 20;
/// How many families a variant can have above it.
const MAX_FAMILIES: usize = 8;
/// The headings of columns that hold notes, which are not read.
const NOTES: [&str; 6] = ["notes", "note", "remarks", "comment", "comments", "description"];
/// The names of rows that sum up the others.
const SUMMARIES: [&str; 5] = ["total", "totals", "sum", "average", "mean"];

struct Cell {
    text: String,
    span: Span,
}

/// Converts a column's heading to a key: "Reload Time (s)" is `reload_time`.
fn key_of(heading: &str) -> String {
    let without_unit = heading.split(['(', '[', '（']).next().unwrap_or_default();
    let words: Vec<_> = without_unit.split_whitespace().collect();
    words.join("_").replace('-', "_").to_lowercase()
}

/// Splits a file into rows of cells. Blank rows are left out.
fn rows(text: &str, delimiter: u8, file: FileId) -> Vec<Vec<Cell>> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let mut rows = Vec::new();
    let mut row = Vec::<Cell>::new();
    let mut field = vec![0; text.len() + 1];
    let mut start = 0;
    let mut read = 0;
    let mut written = 0;

    loop {
        let (result, more_read, more_written) =
            reader.read_field(&text.as_bytes()[read..], &mut field[written..]);
        read += more_read;
        written += more_written;

        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            _ => return rows,
        };

        let raw = &text[start..read];
        let from = read - raw.trim_start_matches(['\r', '\n']).len();
        let to = from + text[from..read].trim_end_matches(['\r', '\n', delimiter.into()]).len();
        row.push(Cell {
            text: String::from_utf8_lossy(&field[..written]).trim().into(),
            span: file.span(from..to),
        });

        start = read;
        written = 0;
        if record_end {
            let row = std::mem::take(&mut row);
            if row.iter().any(|cell| !cell.text.is_empty()) {
                rows.push(row);
            }
        }
    }
}

/// Reads a number, with a point or a comma before its decimals, or as a percentage.
///
/// `commas` says that the file uses decimal commas. Returns `Ok(None)` for text that is no number, and `Err` for a
/// number that could be read two ways.
fn number(text: &str, commas: bool) -> Result<Option<Data>, &'static str> {
    let (digits, scale) =
        text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 0.01));
    let digits = digits.replace('\u{2212}', "-");

    if !digits.chars().all(|c| c.is_ascii_digit() || "+-.,eE".contains(c))
        || !digits.contains(|c: char| c.is_ascii_digit())
    {
        return Ok(None);
    }

    // The mark that this file does not use for decimals, before three digits, may be grouping thousands.
    let grouped =
        digits.rsplit_once(if commas { '.' } else { ',' }).is_some_and(|(whole, part)| {
            part.len() == 3 && !whole.trim_start_matches(['-', '+']).starts_with('0')
        });

    if grouped || digits.matches(['.', ',']).count() > 1 {
        return Err("this may have a thousands separator; save the number without one");
    }

    Ok(digits.replace(',', ".").parse::<f64>().ok().map(|number| match number * scale {
        whole if whole.fract() == 0.0 && whole.abs() < 1e15 => Data::Int(whole as i128),
        number => Data::Float(number),
    }))
}

/// Reads one cell under the heading `key`, as a number, a truth value or text.
fn value(cell: &Cell, key: &str, commas: bool, problems: &mut Problems) -> Option<Value> {
    let lower = cell.text.to_lowercase();
    let data =
        match number(&cell.text, commas).map_err(|flaw| problems.error(cell.span, flaw)).ok()? {
            _ if key == "family" => Data::Text(cell.text.clone()),
            Some(number) => number,
            None if ["true", "yes"].contains(&lower.as_str()) => Data::Bool(true),
            None if ["false", "no"].contains(&lower.as_str()) => Data::Bool(false),
            // A spreadsheet capitalises words, and these two columns hold Sinew's own.
            None if ["class", "fire"].contains(&key) => Data::Text(key_of(&cell.text)),
            None => Data::Text(cell.text.clone()),
        };

    Some(Value { data, span: cell.span })
}

/// Reads the rows of a file as a section. A blank cell is left out, and so is a column of notes.
pub(crate) fn section(name: &str, text: &str, problems: &mut Problems) -> Option<Value> {
    let file = problems.admit_file(name, text)?;
    let is_header = |row: &Vec<Cell>| {
        row.iter().any(|cell| key_of(&cell.text) == "name")
            && row.iter().filter(|cell| !cell.text.is_empty()).count() > 1
    };

    let found = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
        let mut rows = rows(text, delimiter, file);
        let header = rows.iter().take(TITLE_ROWS).position(is_header)?;
        Some((rows.split_off(header + 1), rows.pop()?))
    });

    let Some((rows, header)) = found else {
        problems.error(
            file.span(0..0),
            "this table needs a row of headings, with a `name` column and one or more others",
        );
        return None;
    };

    let known_as = |key: String| if NOTES.contains(&key.as_str()) { "notes".into() } else { key };
    let keys: Vec<_> = header.iter().map(|cell| known_as(key_of(&cell.text))).collect();
    for (at, cell) in header.iter().enumerate().filter(|(at, _)| {
        !["", "notes"].contains(&keys[*at].as_str()) && keys[..*at].contains(&keys[*at])
    }) {
        problems.error(cell.span, format!("two columns are called `{}`", keys[at]));
    }

    let decimal_comma = |cell: &Cell| {
        cell.text.split_once(',').is_some_and(|(whole, part)| {
            part.len() != 3 && format!("{whole}{part}").trim_end_matches('%').parse::<i64>().is_ok()
        })
    };

    let commas = rows.iter().flatten().any(decimal_comma);
    let mut entries = Vec::new();
    for row in rows.iter().filter(|row| !is_header(row)) {
        let mut name = None;
        let mut fields = Vec::new();
        for (at, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
            let key = keys.get(at).map_or("", String::as_str);
            if key == "notes" {
                continue;
            }

            if let Err(message) = check_decoded(&cell.text) {
                problems.error(cell.span, message);
            } else if cell.text.lines().count() > 1 {
                problems.error(cell.span, "this cell has several lines; is a quote left open?");
            } else if key.is_empty() {
                let message = "this cell has no heading; a decimal comma needs quotes, or semicolons between cells";
                problems.error(cell.span, message);
            } else if key == "name" {
                name = Some(cell);
            } else if let Some(value) = value(cell, key, commas, problems) {
                fields.push(Entry { key: key.into(), span: header[at].span, value });
            }
        }

        let lacks = |key: &str| fields.iter().all(|field| field.key != key);
        if let Some(name) = name.filter(|_| {
            keys.iter().any(|key| key == "damage") && lacks("damage") && lacks("family")
        }) {
            problems.warn(
                name.span,
                "this row has no damage and no family, so it gets the default damage",
            );
        }

        match name {
            Some(name) if SUMMARIES.contains(&key_of(&name.text).as_str()) => {
                problems.error(name.span, "this row sums up the others; take it out")
            }
            Some(name)
                if row.len() < keys.iter().rposition(|key| !key.is_empty()).unwrap_or(0) / 2
                    && fields.is_empty() =>
            {
                problems.error(name.span, "this row is not one of the table's; take it out")
            }
            Some(name) => entries.push(Entry {
                key: name.text.clone(),
                span: name.span,
                value: Value { data: Data::Table(fields), span: name.span },
            }),
            None if fields.is_empty() => {}
            None => problems.error(row[0].span, "this row has no name"),
        }
    }

    Some(Value { data: Data::Table(entries), span: header[0].span })
}

/// Gives each entry of a section what it leaves out and its `family` has.
pub(crate) fn expand_families(section: &mut Value, problems: &mut Problems) {
    let Data::Table(entries) = &mut section.data else { return };
    if entries.iter().all(|entry| entry.value.get("family").is_none()) {
        return;
    }

    let places: std::collections::BTreeMap<_, _> =
        entries.iter().zip(0..).map(|(entry, at)| (entry.key.to_lowercase(), at)).collect();
    let own = entries.clone();
    let family =
        |at: &usize| places.get(&own[*at].value.get("family")?.as_text()?.to_lowercase()).copied();

    for (at, entry) in entries.iter_mut().enumerate() {
        let line: Vec<usize> =
            std::iter::successors(family(&at), family).take(MAX_FAMILIES + 1).collect();
        if line.len() > MAX_FAMILIES {
            problems.error(
                entry.value.at("family").span,
                format!("families go in a circle here, or more than {MAX_FAMILIES} deep"),
            );
        } else if let Data::Table(fields) = &mut entry.value.data {
            for field in line.iter().flat_map(|parent| own[*parent].value.entries()) {
                if fields.iter().all(|other| other.key != field.key) {
                    fields.push(field.clone());
                }
            }
        }
    }
}
