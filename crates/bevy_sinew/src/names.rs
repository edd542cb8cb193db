//! Finding the ids of the names that a game gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::ability::CuePlayer;
use sinew::core::collision::Collision;
use sinew::core::{Diagnostic, Diagnostics, Id, Names, did_you_mean};
use sinew::prelude::{Content, Pack, PawnId, Simulation};
use sinew::sim;

use crate::history::Timeline;
use crate::role::{ClientStep, Role};
use crate::simulation::QueuedCommand;
use crate::{ToSinew, collider};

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
