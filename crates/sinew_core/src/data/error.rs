//! What stops one attempt to read a value.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::Value;
use crate::{Span, did_you_mean};

/// Why a value could not be read.
#[derive(Debug)]
pub(super) enum Cause {
    /// A name that the content does not have. Saves drop what holds it.
    UnknownName {
        kind: &'static str,
        name: String,
    },
    MissingKey(&'static str),
    Other {
        message: String,
        help: Option<String>,
    },
    /// A consequence of a problem that has been reported.
    Reported,
}

/// The error of the deserializer in [`read`](super::read).
#[derive(Debug)]
pub(super) struct Error {
    pub cause: Cause,
    /// The value to leave out of the next attempt, by address.
    pub culprit: Option<usize>,
    pub span: Option<Span>,
}

/// A value's address, which identifies it while its tree lives.
pub(super) fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

impl Error {
    pub(super) fn other(message: impl Into<String>, help: Option<String>) -> Self {
        Cause::Other { message: message.into(), help }.into()
    }

    /// Blames `value`, unless something inside it has been blamed.
    pub(super) fn within(mut self, value: &Value) -> Self {
        if !std::ptr::eq(value, &super::value::EMPTY) {
            self.culprit.get_or_insert(address(value));
            self.span.get_or_insert(value.span);
        }
        self
    }

    pub(super) fn pointing_at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { cause, culprit: None, span: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::UnknownName { kind, name } if name.is_empty() => {
                write!(f, "the {kind} has an empty name")
            }
            Cause::UnknownName { kind, name } => write!(f, "unknown {kind} `{name}`"),
            Cause::MissingKey(key) => write!(f, "`{key}` is missing"),
            Cause::Other { message, .. } => f.write_str(message),
            Cause::Reported => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// Rewrites serde's Rust terms in a designer's words.
fn plain(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let plain = match expected.as_str() {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65,535",
        "i16" => "a whole number from -32,768 to 32,767",
        "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "i8" | "i32" | "i64" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list, as in [1, 2]",
        other if other == "a map" || other.starts_with("struct ") => "a table, as in { key = 1 }",
        other => other,
    };

    plain.to_owned()
}

impl de::Error for Error {
    /// Makes an error from a message. Text after a line break becomes the suggestion.
    fn custom<T: fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        match message.split_once('\n') {
            Some((message, help)) => Self::other(message, Some(help.into())),
            None => Self::other(message, None),
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("the text \"{text}\""),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Float(number) => number.to_string(),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            other => other.to_string(),
        };

        Self::other(format!("expected {}, found {found}", plain(expected)), None)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, expected: &'static [&'static str]) -> Self {
        Self::other(
            format!("unknown choice `{name}`"),
            did_you_mean(name, expected.iter().copied()),
        )
    }

    fn missing_field(key: &'static str) -> Self {
        Cause::MissingKey(key).into()
    }
}
