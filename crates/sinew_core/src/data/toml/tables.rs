//! TOML's rules for which tables a key or a header may add to.

use crate::data::value::push_tightly;
use std::collections::BTreeMap;

use crate::data::{Data, Entry, Value};
use crate::{Span, StateHash};

/// A table with more entries than this is searched by an index.
const MAX_SCANNED: usize = 16;

/// One part of a dotted key.
pub(super) struct Key {
    pub text: String,
    pub span: Span,
}

/// What a rule forbids, and the key that breaks it.
pub(super) type Breach = (&'static str, Span);

const DUPLICATE: &str = "duplicate key";
const CLOSED: &str = "this key has a value already, and nothing can be added to that";

/// How a table or a list of tables came to be. One that is written in braces or brackets has none, and is closed.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// It has a header of its own.
    Header,
    /// The header of a table under it names it.
    Implied,
    /// A dotted key names it.
    Dotted,
}

/// Where each of a table's keys is, by its hash.
#[derive(Default)]
struct Index {
    /// How many of the entries have been added.
    count: usize,
    places: BTreeMap<u64, usize>,
}

/// What is known of a file's tables beyond their entries. Each is known by its range of the file.
#[derive(Default)]
pub(super) struct Tables {
    origins: BTreeMap<(usize, usize), Origin>,
    indices: BTreeMap<(usize, usize), Index>,
}

fn id_of(value: &Value) -> (usize, usize) {
    let range = value.span.range();
    (range.start, range.end)
}

/// Whether an entry is the place that an implied table had until it got its header.
pub(super) fn has_moved(entry: &Entry) -> bool {
    matches!(entry.value.data, Data::Null)
}

/// Adds an entry to a table, and returns its place.
fn append(table: &mut Value, key: Key, value: Value) -> usize {
    if let Data::Table(entries) = &mut table.data {
        push_tightly(entries, Entry { key: key.text, span: key.span, value });
    }
    table.entries().len().saturating_sub(1)
}

fn value_at(table: &mut Value, place: usize) -> &mut Value {
    let Data::Table(entries) = &mut table.data else { unreachable!("only a table has places") };
    &mut entries[place].value
}

/// The table at a place of another. For a list of tables, that is its latest.
pub(super) fn table_at(table: &mut Value, place: usize) -> &mut Value {
    match value_at(table, place) {
        Value { data: Data::List(tables), .. } => tables.last_mut().expect("a header has made one"),
        table => table,
    }
}

impl Tables {
    fn find(&mut self, table: &Value, key: &str) -> Option<usize> {
        let entries = table.entries();
        let scan = || entries.iter().rposition(|entry| entry.key == key);
        if entries.len() <= MAX_SCANNED {
            return scan();
        }

        let index = self.indices.entry(id_of(table)).or_default();
        for (place, entry) in entries.iter().enumerate().skip(index.count) {
            index.places.insert(StateHash::of(&entry.key.as_str()).0, place);
        }
        index.count = entries.len();

        let place = *index.places.get(&StateHash::of(&key).0)?;
        if entries[place].key == key { Some(place) } else { scan() }
    }

    fn new_table(&mut self, span: Span, origin: Origin) -> Value {
        let table = Value { data: Data::Table(Vec::new()), span };
        self.origins.insert(id_of(&table), origin);
        table
    }

    fn origin_at(&self, table: &Value, place: usize) -> Option<Origin> {
        self.origins.get(&id_of(&table.entries()[place].value)).copied()
    }

    /// The place of the table that a part of a header or of a dotted key names. One that is missing is made with `origin`.
    fn pass(&mut self, table: &mut Value, key: Key, origin: Origin) -> Result<usize, Breach> {
        let Some(place) = self.find(table, &key.text) else {
            let new = self.new_table(key.span, origin);
            return Ok(append(table, key, new));
        };

        let is_table = matches!(table.entries()[place].value.data, Data::Table(_));
        match self.origin_at(table, place) {
            None => Err((CLOSED, key.span)),
            Some(Origin::Header) if origin == Origin::Dotted && is_table => {
                Err((DUPLICATE, key.span))
            }
            Some(_) => Ok(place),
        }
    }

    /// Adds `keys = value` to a table.
    pub(super) fn assign(
        &mut self,
        mut table: &mut Value,
        mut keys: Vec<Key>,
        value: Value,
    ) -> Result<(), Breach> {
        let Some(last) = keys.pop() else { return Ok(()) };
        let mut has_header = false;
        for key in keys {
            let place = self.pass(table, key, Origin::Dotted)?;
            has_header = self.origin_at(table, place) == Some(Origin::Header);
            table = table_at(table, place);
        }

        if has_header || self.find(table, &last.text).is_some() {
            return Err((DUPLICATE, last.span));
        }
        append(table, last, value);
        Ok(())
    }

    /// Makes the table of the header `[keys]`, or of `[[keys]]` if it `is_listed`. Returns the places that lead to it from `root`.
    pub(super) fn open(
        &mut self,
        root: &mut Value,
        mut keys: Vec<Key>,
        header: Span,
        is_listed: bool,
    ) -> Result<Vec<usize>, Breach> {
        let last = keys.pop().ok_or(("a header needs a key", header))?;
        let mut parent = root;
        let mut places = Vec::new();
        for key in keys {
            let place = self.pass(parent, key, Origin::Implied)?;
            places.push(place);
            parent = table_at(parent, place);
        }

        let new = self.new_table(header, Origin::Header);
        places.push(if is_listed {
            self.add_to_list(parent, last, new)?
        } else {
            self.define(parent, last, new)?
        });
        Ok(places)
    }

    /// Puts the table of a header under its parent. If it was implied, it takes over the entries, and the definitions
    /// are then in the order of their own headers.
    fn define(&mut self, parent: &mut Value, key: Key, mut new: Value) -> Result<usize, Breach> {
        if let Some(place) = self.find(parent, &key.text) {
            if self.origin_at(parent, place) != Some(Origin::Implied) {
                return Err((DUPLICATE, key.span));
            }
            new.data = std::mem::take(&mut value_at(parent, place).data);
        }
        Ok(append(parent, key, new))
    }

    fn add_to_list(&mut self, parent: &mut Value, key: Key, new: Value) -> Result<usize, Breach> {
        let Some(place) = self.find(parent, &key.text) else {
            let list = Value { span: new.span, data: Data::List(vec![new]) };
            return Ok(append(parent, key, list));
        };

        let has_header = self.origin_at(parent, place) == Some(Origin::Header);
        match &mut value_at(parent, place).data {
            Data::List(tables) if has_header => push_tightly(tables, new),
            _ => return Err((DUPLICATE, key.span)),
        }
        Ok(place)
    }
}
