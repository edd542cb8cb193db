//! Triggers: small state machines that decide when a value fires its action.

pub(crate) mod built_in;

use sinew_core::{Id, Time, Vec3};

use crate::firing::Firing;
use crate::{ActionId, ActionState};

sinew_core::define_site!(
    /// One use of a [`Trigger`].
    TriggerId, "$at:trigger"
);

/// How a trigger combines with those beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerKind {
    /// One of these must fire.
    Explicit,
    /// All of these must fire.
    Implicit,
    /// None of these may fire.
    Blocker,
}

/// What one use of a trigger remembers for one player. It is cleared when its input is taken away.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TriggerMemory {
    /// A timer.
    pub time: Time,
    /// A counter.
    pub count: u32,
}

/// What a trigger sees on one tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TriggerContext<'a> {
    /// The value, after modifiers.
    pub value: Vec3,
    /// Whether the input is down.
    pub down: bool,
    /// Whether the input was down on the tick before.
    pub was_down: bool,
    /// The time since the input went down: 0 on that tick, and the whole press on the tick of release.
    pub held: Time,
    /// The length of this tick.
    pub dt: Time,
    pub(crate) actions: &'a [ActionState],
}

impl TriggerContext<'_> {
    /// Whether the input went down on this tick.
    pub fn pressed(&self) -> bool {
        self.down && !self.was_down
    }

    /// Whether the input came up on this tick.
    pub fn released(&self) -> bool {
        !self.down && self.was_down
    }

    /// The state on this tick of an action that [`Trigger::reads`] names.
    pub fn action(&self, action: ActionId) -> ActionState {
        self.actions.get(action.index()).copied().unwrap_or_default()
    }
}

/// Decides when a value fires. Add one with [`InputExtensions::add_trigger`](crate::InputExtensions::add_trigger).
///
/// It is not called while its input is zero and its memory is clear, unless it is explicit and
/// reads other actions.
pub trait Trigger: Send + Sync + 'static {
    /// How far the trigger has got on this tick.
    fn update(&self, input: &TriggerContext<'_>, memory: &mut TriggerMemory) -> Firing;

    /// How the trigger combines with others.
    fn kind(&self) -> TriggerKind {
        TriggerKind::Explicit
    }

    /// The actions that the trigger looks at. They are evaluated first.
    fn reads(&self) -> &[ActionId] {
        &[]
    }

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong with them, in a designer's words.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}
