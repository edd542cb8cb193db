//! Naming the first field in which two states differ.

use std::fmt;

use serde::Serialize;

use super::{Data, Value, to_value};
use crate::Names;

/// One field with two values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The path to the field, such as `pawns[0].mover.position[2]` or `actor.attributes[Health].base`.
    pub path: String,
    /// The field's value in the first state.
    pub expected: String,
    /// The field's value in the second state.
    pub actual: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` was {}, and then {}", self.path, self.expected, self.actual)
    }
}

/// The first field that differs by so much as a bit, with ids shown by name.
pub fn first_difference<T: Serialize + ?Sized>(
    expected: &T,
    actual: &T,
    names: &Names,
) -> Option<Difference> {
    let named = |state| to_value(state, names).unwrap_or_else(|problem| Data::Text(problem).into());
    let mut difference = compare(Some(&named(expected)), Some(&named(actual)))?;
    difference.path = difference.path.trim_start_matches('.').to_owned();
    Some(difference)
}

/// The name of the attribute, effect, ability or item that an entry of a list is about.
fn name_of(entry: &Value) -> Option<&str> {
    ["attribute", "effect", "ability", "item", "id"]
        .into_iter()
        .find_map(|key| entry.get(key)?.as_text())
}

fn compare(expected: Option<&Value>, actual: Option<&Value>) -> Option<Difference> {
    let under = |step: String, inner: Difference| Difference { path: step + &inner.path, ..inner };
    let same = match expected.zip(actual).map(|(a, b)| (&a.data, &b.data)) {
        Some((Data::List(a), Data::List(b))) => {
            return (0..a.len().max(b.len())).find_map(|i| {
                let inner = compare(a.get(i), b.get(i))?;
                let label =
                    a.get(i).or(b.get(i)).and_then(name_of).map_or(i.to_string(), String::from);
                Some(under(format!("[{label}]"), inner))
            });
        }
        Some((Data::Table(a), Data::Table(b)))
            if a.iter().map(|e| &e.key).eq(b.iter().map(|e| &e.key)) =>
        {
            return a.iter().zip(b).find_map(|(a, b)| {
                compare(Some(&a.value), Some(&b.value))
                    .map(|inner| under(format!(".{}", a.key), inner))
            });
        }
        Some((Data::Int(a), Data::Int(b))) => a == b,
        _ => expected.map(Value::fingerprint) == actual.map(Value::fingerprint),
    };

    let show = |value: Option<&Value>| value.map_or("absent".into(), Value::to_string);
    (!same).then(|| Difference {
        path: String::new(),
        expected: show(expected),
        actual: show(actual),
    })
}
