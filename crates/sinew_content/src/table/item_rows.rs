//! Items and loot tables from the rows of a CSV file, whose cells cannot hold lists or tables themselves.

use sinew_core::Span;
use sinew_core::data::{Data, Entry, Value};

/// The columns of items that hold several names.
const LISTS: [&str; 5] = ["tags", "effects", "abilities", "on_use", "ammo_for"];
/// The columns that hold one name or text, even if it looks like a number.
const TEXTS: [&str; 5] = ["title", "weapon", "object", "item", "table"];
/// A column whose heading starts with this holds one of an item's `values`.
const VALUE_PREFIX: &str = "value_";

fn entry(key: &str, data: Data, span: Span) -> Entry {
    Entry { key: key.into(), span, value: Value { data, span } }
}

/// Whether a column holds text, even if that looks like a number.
pub(super) fn holds_text(key: &str) -> bool {
    LISTS.contains(&key) || TEXTS.contains(&key)
}

/// Whether a column holds a number, or a range such as `2 to 5`.
pub(super) fn holds_ranges(key: &str) -> bool {
    key == "count" || key == "picks" || key.starts_with(VALUE_PREFIX)
}

/// Takes the cells of a row, each as what its column holds.
fn take_cells(row: &mut Value) -> Vec<Entry> {
    let Data::Table(mut cells) = std::mem::take(&mut row.data) else { return Vec::new() };

    for Entry { key, value, .. } in &mut cells {
        let text = value.to_string();

        if LISTS.contains(&key.as_str()) {
            let names = text.split([',', ';', '|']).map(str::trim).filter(|name| !name.is_empty());
            value.data = Data::List(
                names
                    .map(|name| Value { data: Data::Text(name.into()), span: value.span })
                    .collect(),
            );
        }
    }
    cells
}

/// Makes the section `[items]` of rows that are each an item.
pub(crate) fn items(mut rows: Value) -> Value {
    if let Data::Table(rows) = &mut rows.data {
        for row in rows {
            let mut cells = take_cells(&mut row.value);
            let values = cells.extract_if(.., |cell| cell.key.starts_with(VALUE_PREFIX));
            let values: Vec<_> = values
                .map(|cell| Entry { key: cell.key[VALUE_PREFIX.len()..].into(), ..cell })
                .collect();

            if let Some(first) = values.first() {
                let span = first.value.span;
                cells.push(entry("values", Data::Table(values), span));
            }
            row.value.data = Data::Table(cells);
        }
    }
    rows
}

/// The rows of one loot table.
#[derive(Default)]
struct LootRows {
    always: Vec<Value>,
    entries: Vec<Value>,
    picks: Option<Entry>,
}

/// Makes the section `[loot_tables]` of rows that are each one entry of the table that they name.
pub(crate) fn loot_tables(section: Value) -> Value {
    let Data::Table(rows) = section.data else { return section };
    let mut tables = std::collections::BTreeMap::new();

    for Entry { key, span, mut value } in rows {
        let (.., table) =
            tables.entry(key.to_lowercase()).or_insert((key, span, LootRows::default()));
        let mut cells = take_cells(&mut value);

        let picks = cells.extract_if(.., |cell| cell.key == "picks").last();
        table.picks = table.picks.take().or(picks);

        // Anything else under `always` is left in the row, to be reported.
        let always = cells
            .extract_if(.., |cell| cell.key == "always" && matches!(cell.value.data, Data::Bool(_)))
            .last();
        let is_always = always.is_some_and(|cell| matches!(cell.value.data, Data::Bool(true)));

        let list = if is_always { &mut table.always } else { &mut table.entries };
        list.extend((!cells.is_empty()).then_some(Value { data: Data::Table(cells), span }));
    }

    let tables = tables.into_values().map(|(name, span, LootRows { always, entries, picks })| {
        let lists = [
            entry("always", Data::List(always), span),
            entry("entries", Data::List(entries), span),
        ];
        entry(&name, Data::Table(lists.into_iter().chain(picks).collect()), span)
    });
    Value { data: Data::Table(tables.collect()), span: section.span }
}
