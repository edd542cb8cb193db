//! Leaning into starts, stops and turns.

use sinew_core::{Quat, Vec3};

use crate::transform::{closing, level, turn};
use crate::{Pose, Skeleton};

/// The most degrees that a body leans.
const MAX_LEAN: f32 = 14.0;
/// The seconds in which the lean makes up half of the way to the acceleration.
const HALF_LIFE: f32 = 0.1;

/// Tilts a trunk toward its body's acceleration. Keep it from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lean {
    /// The velocity, lagging behind. How far it lags gives an acceleration that does not jump with the ticks.
    lagging: Option<Vec3>,
    /// The acceleration that is leaned into, in the world.
    acceleration: Vec3,
}

impl Lean {
    /// Follows a body's velocity in the world for `seconds`.
    pub fn follow(&mut self, velocity: Vec3, seconds: f32) {
        let velocity = level(velocity);
        let eased = closing(HALF_LIFE / 2.0, seconds);
        let lagging = self.lagging.filter(|lagging| lagging.is_finite()).unwrap_or(velocity);
        let change = (velocity - lagging) * eased;
        self.lagging = Some(lagging + change);

        if seconds > 0.0 && change.is_finite() {
            self.acceleration += (change / seconds - self.acceleration) * eased;
        }
    }

    /// Leans the pose of a body that faces `yaw`, by `degrees` for each m/s².
    pub fn apply(&self, skeleton: &Skeleton, pose: &mut Pose, yaw: f32, degrees: f32) {
        let lean = (self.acceleration * degrees).clamp_length_max(MAX_LEAN);
        let waist = skeleton.rig().ok().and_then(|rig| rig.spine.first());

        if let Some(&waist) = waist.filter(|_| lean.length_squared() > 0.01) {
            let axis = Vec3::Y.cross(turn(-yaw) * lean);
            skeleton.turn(pose, waist, Quat::from_scaled_axis(axis * 1f32.to_radians()));
        }
    }
}
