//! A tree of plain values that remembers where it was written.

use std::fmt;

use serde::ser::{Serialize, Serializer};
use serde::{Deserialize, Deserializer, de};

use crate::{Span, StateHash};

/// A value and its place in a file.
#[derive(Clone, Debug, Default)]
pub struct Value {
    /// The value itself.
    pub data: Data,
    /// Where the value was written.
    #[doc(hidden)]
    pub span: Span,
}

/// The contents of a [`Value`].
#[derive(Clone, Debug, Default)]
pub enum Data {
    /// No value.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i128),
    /// Any other number.
    Float(f64),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Value>),
    /// Keys with values, in the order written.
    Table(Vec<Entry>),
}

/// One key of a table, with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key's text.
    pub key: String,
    /// Where the key was written.
    #[doc(hidden)]
    pub span: Span,
    /// The value under the key.
    pub value: Value,
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, span: Span::default() }
    }
}

impl Value {
    /// Makes a table that comes from no file.
    pub fn table(entries: impl IntoIterator<Item = (String, Value)>) -> Self {
        let entries =
            entries.into_iter().map(|(key, value)| Entry { key, span: Span::default(), value });
        Data::Table(entries.collect()).into()
    }

    /// The value under `key`, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// Removes the value under `key`, if this is a table that has it.
    pub fn take(&mut self, key: &str) -> Option<Value> {
        let Data::Table(entries) = &mut self.data else { return None };
        entries.iter().position(|entry| entry.key == key).map(|at| entries.remove(at).value)
    }

    /// The value under `key`, or else this one: the nearest place to point a message at.
    pub fn at(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(self)
    }

    /// The entries of a table; none for other values.
    pub fn entries(&self) -> &[Entry] {
        if let Data::Table(entries) = &self.data { entries } else { &[] }
    }

    /// The items of a list; none for other values.
    pub fn items(&self) -> &[Value] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// The text, if this value is a string.
    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// The number, whole or not, if this value is one.
    pub fn as_number(&self) -> Option<f64> {
        match self.data {
            Data::Int(number) => Some(number as f64),
            Data::Float(number) => Some(number),
            _ => None,
        }
    }

    /// An enum's variant and its payload, as files write them: `"name"` or `{ name = payload }`.
    pub fn as_variant(&self) -> Option<(&str, &Value)> {
        match (&self.data, self.entries()) {
            (Data::Text(name), _) => Some((name, &EMPTY)),
            (_, [entry]) => Some((&entry.key, &entry.value)),
            _ => None,
        }
    }

    /// A hash of the meaning: key order, places, and `1` against `1.0` do not count.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> StateHash {
        match &self.data {
            Data::Null => StateHash::of(&0u8),
            Data::Bool(value) => StateHash::of(&(1u8, value)),
            Data::Int(_) | Data::Float(_) => StateHash::of(&(2u8, self.as_number())),
            Data::Text(text) => StateHash::of(&(3u8, text)),
            Data::List(items) => {
                StateHash::of(&(4u8, items.iter().map(Self::fingerprint).collect::<Vec<_>>()))
            }
            Data::Table(entries) => {
                let mut pairs: Vec<_> =
                    entries.iter().map(|e| (&e.key, e.value.fingerprint().0)).collect();
                pairs.sort();
                StateHash::of(&(5u8, pairs))
            }
        }
    }
}

/// Adds to a list, and leaves no spare room in a short one. Most are short, and a file may have a million.
pub(super) fn push_tightly<T>(items: &mut Vec<T>, item: T) {
    if items.len() < 8 {
        items.reserve_exact(1);
    }
    items.push(item);
}

/// The payload of a variant written as a bare name.
pub(super) static EMPTY: Value = Value { data: Data::Table(Vec::new()), span: Span::NOWHERE };

/// One line, for logs: `{ability: Dash, reason: on-cooldown {left: 0.5}}`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match &self.data {
            Data::Null => f.write_str("none"),
            Data::Bool(value) => value.fmt(f),
            Data::Int(number) => number.fmt(f),
            Data::Float(number) => number.fmt(f),
            Data::Text(text) => f.write_str(text),
            Data::List(items) => {
                write!(f, "[{}]", joined(items.iter().map(Self::to_string).collect()))
            }
            Data::Table(entries) => {
                write!(
                    f,
                    "{{{}}}",
                    joined(entries.iter().map(|e| format!("{}: {}", e.key, e.value)).collect())
                )
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => serializer.serialize_none(),
            Data::Bool(value) => serializer.serialize_bool(*value),
            Data::Int(number) => match i64::try_from(*number) {
                Ok(number) => serializer.serialize_i64(number),
                Err(_) => serializer.serialize_u64(*number as u64),
            },
            Data::Float(number) => serializer.serialize_f64(*number),
            Data::Text(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items),
            Data::Table(entries) => {
                serializer.collect_map(entries.iter().map(|e| (&e.key, &e.value)))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Value::from)
    }
}

struct AnyValue;

impl<'de> de::Visitor<'de> for AnyValue {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Data, E> {
        Ok(Data::Bool(value))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Data, E> {
        Ok(Data::Int(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Data, E> {
        Ok(Data::Int(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Data, E> {
        Ok(Data::Float(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            push_tightly(&mut list, item);
        }
        Ok(Data::List(list))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Data, A::Error> {
        let mut table = Vec::new();
        while let Some((key, value)) = entries.next_entry()? {
            push_tightly(&mut table, Entry { key, span: Span::default(), value });
        }
        Ok(Data::Table(table))
    }
}
