//! The serde deserializer over [`Value`].
//!
//! A failed attempt blames one value. The [`Loader`] reports it, marks it as left out, and tries
//! again, so one definition can yield many problems.

use serde::de::value::{StrDeserializer, U32Deserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::error::{Cause, Error, address};
use super::value::EMPTY;
use super::{Data, Entry, Loader, Value};
use crate::{Severity, did_you_mean};

type Keys = &'static [&'static str];

/// Deserializes one [`Value`], and looks names up in its loader.
pub(super) struct Reader<'l, 'a> {
    loader: &'l mut Loader<'a>,
    value: &'a Value,
    /// Under `$rest`, the keys that the outer struct took.
    taken: Keys,
}

impl<'l, 'a> Reader<'l, 'a> {
    pub(super) fn new(loader: &'l mut Loader<'a>, value: &'a Value) -> Self {
        Self { loader, value, taken: &[] }
    }

    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        let value = self.value;
        self.unless_left_out(|reader| seed.deserialize(reader)).map_err(|error| error.within(value))
    }

    fn unless_left_out<T>(self, read: impl FnOnce(Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.loader.is_left_out(self.value) { Err(Cause::Reported.into()) } else { read(self) }
    }

    fn entries(&self) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let taken = self.taken;
        self.value.entries().iter().filter(move |entry| !taken.contains(&entry.key.as_str()))
    }

    fn id(self, kind: &'static str) -> Result<u32, Error> {
        match self.value.data {
            Data::Text(ref name) => resolve(self.loader, kind, name),
            Data::Int(raw) if kind == "pawn" && !self.loader.names.knows(kind) => {
                u32::try_from(raw).map_err(de::Error::custom)
            }
            _ => Err(Error::other(format!("expected the name of the {kind}, in quotes"), None)),
        }
    }

    /// Picks an enum's variant: by name, or else by the value's type, or else from the registered extensions.
    fn variant(&self, enum_name: &str, variants: Keys) -> Result<(&'a str, &'a Value), Error> {
        let offered =
            |alias: &'static str| variants.contains(&alias).then_some((alias, self.value));
        let extensions = self.loader.extensions_of(enum_name);
        let unknown = |what: &str, name: &str| {
            let known = variants
                .iter()
                .chain(self.taken)
                .copied()
                .chain(extensions.iter().map(String::as_str));

            let elsewhere =
                "if it is written in Rust, add it to the `Extensions` that load this pack";
            let help =
                did_you_mean(name, known).or(offered("$extension").map(|_| elsewhere.into()));
            Error::other(format!("unknown {what} `{name}`"), help)
        };

        let named = |name: &'a str, payload| {
            let registered = || extensions.iter().any(|extension| extension == name);
            let own = variants.contains(&name) && !name.starts_with('$');

            // A game's own extension keeps its name, if a later release has a variant of that name too.
            offered("$extension").filter(|_| registered()).or(own.then_some((name, payload)))
        };

        let expected =
            || Error::other("expected one choice", did_you_mean("", variants.iter().copied()));
        match &self.value.data {
            Data::Text(name) => {
                let starts_with_digit = name.starts_with(|c: char| c.is_ascii_digit());
                let has_operator = name.contains(['+', '-', '*', '/', '^', '(', '<', '>', '=']);
                let is_time = name == "never" || (starts_with_digit && !has_operator);
                let is_quantity = starts_with_digit || has_operator || name.contains('.');
                let quantity = offered("$number").filter(|_| is_quantity);

                named(name, &EMPTY)
                    .or(offered("$time").filter(|_| is_time))
                    .or(offered("$text"))
                    .or(quantity)
                    .ok_or_else(|| unknown("choice", name))
            }
            Data::Int(_) | Data::Float(_) => offered("$number").ok_or_else(expected),
            Data::List(_) => offered("$list").ok_or_else(expected),
            Data::Table(_) => {
                let mut found = None;
                for entry in self.entries() {
                    let choice = named(&entry.key, &entry.value)
                        .ok_or_else(|| unknown("key", &entry.key).pointing_at(entry.span))?;
                    if let Some((first, _)) = found.replace((&entry.key, choice)) {
                        let message = format!(
                            "`{first}` and `{}` cannot share a table; choose one",
                            entry.key
                        );
                        return Err(Error::other(message, None).pointing_at(entry.span));
                    }
                }

                found.map(|(_, choice)| choice).ok_or_else(expected)
            }
            _ => Err(expected()),
        }
    }
}

fn resolve(loader: &Loader<'_>, kind: &'static str, name: &str) -> Result<u32, Error> {
    loader
        .names
        .resolve(kind, name)
        .ok_or_else(|| Cause::UnknownName { kind, name: name.into() }.into())
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.value.data {
            Data::Null => visitor.visit_unit(),
            Data::Bool(value) => visitor.visit_bool(*value),
            Data::Int(number) => match i64::try_from(*number) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_u64(*number as u64),
            },
            Data::Float(number) if (*number as f32).is_finite() => visitor.visit_f64(*number),
            Data::Float(_) => Err(Error::other("this number is not finite, or is too large", None)),
            Data::Text(text) => visitor.visit_str(text),
            Data::List(items) => {
                visitor.visit_seq(Items { loader: self.loader, items: items.iter(), fixed: false })
            }
            Data::Table(_) => {
                let fields = self.entries().map(|e| (e.key.as_str(), &e.value, &[][..])).collect();
                visitor.visit_map(Fields::new(self.loader, fields))
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self.value.data, Data::Null) {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let raw = match name.split_once(':') {
            Some(("$id", kind)) => self.id(kind)?,
            Some(("$at", kind)) => self.loader.defer(kind, self.value)?,
            Some(("$state", _)) => {
                let bytes = super::state::encode_named(self.loader, self.value)?;
                return visitor
                    .visit_newtype_struct(de::value::SeqDeserializer::new(bytes.into_iter()));
            }
            _ => return visitor.visit_newtype_struct(self),
        };

        visitor.visit_newtype_struct(U32Deserializer::new(raw))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match &self.value.data {
            Data::List(items) if items.len() == length => {
                visitor.visit_seq(Items { loader: self.loader, items: items.iter(), fixed: true })
            }
            _ => Err(Error::other(format!("expected a list of {length}"), None)),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: Keys,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut fields = Vec::new();
        if !matches!(self.value.data, Data::Table(_)) {
            if !keys.contains(&"$value") {
                return Err(Error::other(
                    "expected a table, as in { key = 1 }",
                    did_you_mean("", keys.iter().copied()),
                ));
            }
            fields.push(("$value", self.value, &[][..]));
        }

        let rest = keys.contains(&"$rest");
        for entry in self.entries() {
            if keys.contains(&entry.key.as_str()) && !entry.key.starts_with('$') {
                fields.push((entry.key.as_str(), &entry.value, &[][..]));
            } else if !rest && self.loader.left_out.insert(address(&entry.value)) {
                let help = did_you_mean(&entry.key, keys.iter().chain(self.taken).copied());
                self.loader.problems.report(
                    Severity::Error,
                    entry.span,
                    format!("unknown key `{}`", entry.key),
                    help,
                );
            }
        }

        if rest {
            fields.push(("$rest", self.value, keys));
        }

        let had_problem = self.entries().any(|entry| self.loader.is_left_out(&entry.value));
        visitor.visit_map(Fields::new(self.loader, fields)).map_err(|error| match error.cause {
            // The key is there, but it was misspelt or its value was wrong.
            Cause::MissingKey(_) if had_problem && error.culprit.is_none() => {
                Cause::Reported.into()
            }
            _ => error,
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (name, value) = self.variant(name, variants)?;
        visitor.visit_enum(Variant { name, payload: Reader::new(self.loader, value) })
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.value.data {
            Data::Null | Data::Bool(true) => visitor.visit_unit(),
            Data::Table(entries) if entries.is_empty() => visitor.visit_unit(),
            _ => Err(Error::other("this takes no settings", None)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf seq map identifier ignored_any
    }
}

struct Items<'l, 'a> {
    loader: &'l mut Loader<'a>,
    items: std::slice::Iter<'a, Value>,
    /// Whether this is a tuple, which fails whole. A list goes on without a bad item.
    fixed: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(item) = self.items.find(|item| self.fixed || !self.loader.is_left_out(item))
        else {
            return Ok(None);
        };

        if self.loader.is_left_out(item) {
            return Err(Cause::Reported.into());
        }
        Reader::new(self.loader, item).read(seed).map(Some)
    }
}

/// A key, its value, and the keys that an outer struct has taken from that value.
type Field<'a> = (&'a str, &'a Value, Keys);

struct Fields<'l, 'a> {
    loader: &'l mut Loader<'a>,
    fields: std::vec::IntoIter<Field<'a>>,
    current: Field<'a>,
}

impl<'l, 'a> Fields<'l, 'a> {
    fn new(loader: &'l mut Loader<'a>, fields: Vec<Field<'a>>) -> Self {
        Self { loader, fields: fields.into_iter(), current: ("", &EMPTY, &[]) }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(field) = self.fields.find(|field| !self.loader.is_left_out(field.1)) else {
            return Ok(None);
        };

        self.current = field;
        seed.deserialize(KeyReader { loader: self.loader, key: field.0 })
            .map(Some)
            .map_err(|error| error.within(field.1))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        Reader { loader: self.loader, value: self.current.1, taken: self.current.2 }.read(seed)
    }
}

/// Reads a table's key, which may be the name of an id or of a variant.
struct KeyReader<'l, 'a> {
    loader: &'l Loader<'a>,
    key: &'a str,
}

impl<'de> Deserializer<'de> for KeyReader<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.key)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match name.strip_prefix("$id:") {
            Some(kind) => visitor.visit_newtype_struct(U32Deserializer::new(resolve(
                self.loader,
                kind,
                self.key,
            )?)),
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(StrDeserializer::<Error>::new(self.key))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}

struct Variant<'l, 'a> {
    name: &'a str,
    payload: Reader<'l, 'a>,
}

impl<'de, 'l, 'a> de::EnumAccess<'de> for Variant<'l, 'a> {
    type Error = Error;
    type Variant = Reader<'l, 'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Error> {
        let variant = seed.deserialize(StrDeserializer::<Error>::new(self.name))?;
        self.payload.unless_left_out(|payload| Ok((variant, payload)))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.read(std::marker::PhantomData::<()>)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let value = self.value;
        self.deserialize_tuple(length, visitor).map_err(|error| error.within(value))
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: Keys, visitor: V) -> Result<V::Value, Error> {
        let value = self.value;
        self.deserialize_struct("", keys, visitor).map_err(|error| error.within(value))
    }
}
