//! Impulses, and forces that last.

use serde::{Deserialize, Serialize};
use sinew_core::{Key, Time, Vec3};

use crate::{Mover, MoverDef};

/// What a [`Force`] does to a pawn's own movement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForceKind {
    /// It replaces the level velocity. The pawn still follows the ground, and falls.
    #[default]
    Level,
    /// It replaces the whole velocity, gravity too.
    Whole,
    /// It carries the pawn along on top of all else, as wind does.
    Added,
}

/// A velocity that something else gives a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Force {
    /// What it does to the pawn's own movement.
    pub kind: ForceKind,
    /// Metres a second.
    pub velocity: Vec3,
    /// Of forces that replace, the highest rules while the others' time runs on. One ends an earlier equal.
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

    fn replaces(&self) -> bool {
        self.kind != ForceKind::Added
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveForce {
    handle: Key,
    force: Force,
    pub age: Time,
}

impl Mover {
    /// Adds to its velocity. An upward impulse takes it off the ground.
    pub fn impulse(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.velocity = (self.velocity + velocity.clamp_length_max(1e4))
                .clamp_length_max(MoverDef::MAX_SPEED);
            self.shoved = true;
        }
    }

    /// Starts a force, or changes the one with this handle. It lasts until [`Mover::release`].
    /// False if it is not finite, or the pawn has four already.
    pub fn force(&mut self, handle: Key, mut force: Force) -> bool {
        if !force.velocity.length().is_finite() {
            return false;
        }

        force.velocity = force.velocity.clamp_length_max(MoverDef::MAX_SPEED);
        if let Some(own) = self.forces.iter_mut().find(|active| active.handle == handle) {
            own.force = force;
            return true;
        }

        self.forces.retain(|other| {
            !(force.replaces() && other.force.replaces() && other.force.priority == force.priority)
        });
        self.forces.try_push(ActiveForce { handle, force, age: Time::ZERO }).is_ok()
    }

    /// Each force by its handle, with how long it has lasted.
    pub fn forces(&self) -> impl Iterator<Item = (Key, Time)> {
        self.forces.iter().map(|active| (active.handle, active.age))
    }

    /// Ends a force. If it ruled, what it leaves of its velocity is at most `exit_speed`. A stale handle does nothing.
    pub fn release(&mut self, handle: Key, exit_speed: f32) {
        if let Some(ruling) = self.ruler().filter(|ruling| ruling.handle == handle) {
            let own = if ruling.force.kind == ForceKind::Level {
                self.level(self.velocity)
            } else {
                self.velocity
            };

            self.velocity = self.velocity - own + own.clamp_length_max(exit_speed.abs());
        }

        self.forces.retain(|active| active.handle != handle);
    }

    fn ruler(&self) -> Option<&ActiveForce> {
        self.forces
            .iter()
            .filter(|active| active.force.replaces())
            .max_by_key(|active| active.force.priority)
    }

    /// The force that takes the place of its own movement.
    pub fn ruling_force(&self) -> Option<Force> {
        self.ruler().map(|active| active.force)
    }

    pub(crate) fn added_velocity(&self) -> Vec3 {
        self.forces
            .iter()
            .filter(|active| !active.force.replaces())
            .map(|active| active.force.velocity)
            .sum()
    }
}
