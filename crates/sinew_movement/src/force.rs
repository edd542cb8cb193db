//! Forces that last: velocities that something else gives a pawn.

use serde::{Deserialize, Serialize};
use sinew_core::{Key, Time, Vec3};

/// What a [`Force`] does to a pawn's own movement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForceKind {
    /// The force replaces the level velocity. The pawn still follows the ground, and falls.
    #[default]
    Level,
    /// The force replaces the whole velocity, gravity too.
    Whole,
    /// The force carries the pawn along on top of all else, as wind does.
    Added,
}

/// A velocity that something else gives a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Force {
    /// What the force does to the pawn's own movement.
    pub kind: ForceKind,
    /// The force's velocity, in metres a second.
    pub velocity: Vec3,
    /// Of forces that replace velocity, the highest priority rules while the others' time runs on. A new force ends an earlier one of equal priority.
    pub priority: i8,
}

impl Force {
    /// A force of priority 0.
    pub fn new(kind: ForceKind, velocity: Vec3) -> Self {
        Self { kind, velocity, priority: 0 }
    }

    /// This force with another priority.
    pub fn with_priority(self, priority: i8) -> Self {
        Self { priority, ..self }
    }

    pub(crate) fn replaces(&self) -> bool {
        self.kind != ForceKind::Added
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveForce {
    pub handle: Key,
    pub force: Force,
    pub age: Time,
}
