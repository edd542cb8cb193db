//! Giving a pawn impulses and forces.

use sinew_core::{Key, Time, Vec3};

use crate::force::{ActiveForce, Force, ForceKind};
use crate::{Mover, MoverDef};

impl Mover {
    /// Adds to the pawn's velocity. An upward impulse takes it off the ground.
    pub fn impulse(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.velocity = (self.velocity + velocity.clamp_length_max(1e4))
                .clamp_length_max(MoverDef::MAX_SPEED);
            self.shoved = true;
        }
    }

    /// Starts a force, or changes the one with this handle. It lasts until [`Mover::release`].
    /// Returns false if it is not finite, or the pawn has four already.
    pub fn force(&mut self, handle: Key, mut force: Force) -> bool {
        if !force.velocity.length().is_finite() {
            return false;
        }

        force.velocity = force.velocity.clamp_length_max(MoverDef::MAX_SPEED);
        if let Some(active) = self.forces.iter_mut().find(|active| active.handle == handle) {
            active.force = force;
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
        if let Some(ruling) = self.ruling().filter(|ruling| ruling.handle == handle) {
            let from_force = if ruling.force.kind == ForceKind::Level {
                self.level(self.velocity)
            } else {
                self.velocity
            };

            self.velocity =
                self.velocity - from_force + from_force.clamp_length_max(exit_speed.abs());
        }

        self.forces.retain(|active| active.handle != handle);
    }

    fn ruling(&self) -> Option<&ActiveForce> {
        self.forces
            .iter()
            .filter(|active| active.force.replaces())
            .max_by_key(|active| active.force.priority)
    }

    /// The force that takes the place of the pawn's own movement.
    pub fn ruling_force(&self) -> Option<Force> {
        self.ruling().map(|active| active.force)
    }

    pub(crate) fn added_velocity(&self) -> Vec3 {
        self.forces
            .iter()
            .filter(|active| !active.force.replaces())
            .map(|active| active.force.velocity)
            .sum()
    }
}
