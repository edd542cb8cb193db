//! The state of a list of triggers.

use sinew_core::Time;

use crate::TriggerId;

/// Whether a binding or an action is down, for how long, and which trigger holds it back.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TriggerGate {
    pub down: bool,
    pub held: Time,
    pub unmet_trigger: Option<TriggerId>,
}
