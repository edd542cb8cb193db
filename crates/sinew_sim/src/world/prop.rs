//! The state of a level's props.

use serde::{Deserialize, Serialize};
use sinew_core::Time;

use crate::content::level::{PropDef, PropId};

/// One prop in a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PropState {
    pub prop: PropId,
    pub on: bool,
    /// Whether the prop is following its route.
    pub running: bool,
    /// How far along its route the prop is.
    pub clock: Time,
    /// The time until a pickup that was taken comes back.
    pub back_in: Option<Time>,
}

impl PropState {
    /// A prop as its level starts it.
    pub(crate) fn new(prop: PropId, def: &PropDef) -> Self {
        let running = def.route.as_ref().is_some_and(|route| !route.paused);
        Self { prop, on: !def.off, running, clock: Time::ZERO, back_in: None }
    }
}
