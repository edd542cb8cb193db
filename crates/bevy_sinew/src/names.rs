//! Finding the ids of the names that a game gives.

use bevy::prelude::*;
use sinew::core::{Id, Names, did_you_mean};

/// The id of a name, or a message that suggests one.
pub(crate) fn lookup<I: Id>(names: &Names, name: &str) -> Result<I, String> {
    names.find(name).ok_or_else(|| unknown(names, I::KIND, name))
}

/// The message for a name that the pack lacks, with the nearest name that it has.
pub(crate) fn unknown(names: &Names, kind: &str, name: &str) -> String {
    match did_you_mean(name, names.all(kind)) {
        Some(help) => format!("the pack has no {kind} `{name}`; {help}"),
        None => format!("the pack has no {kind} `{name}`"),
    }
}
