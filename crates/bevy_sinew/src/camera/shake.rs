//! Camera shake.

use bevy::math::ops::sin;
use bevy::prelude::*;

/// The degrees that the hardest shake turns the camera by, about each axis.
const MAX_DEGREES: f32 = 2.5;
/// How much of a shake's strength dies away in a second.
const DECAY: f32 = 1.8;
/// The radians a second of the swaying about each axis. They have no common beat.
const RATES: [f32; 3] = [71.0, 53.0, 37.0];

#[derive(Clone, Debug, Default)]
pub(super) struct Shake {
    strength: f32,
    /// The seconds since the camera was last still.
    age: f32,
}

impl Shake {
    pub(super) fn add(&mut self, strength: f32) {
        if strength > 0.0 {
            self.strength = (self.strength + strength).min(1.0);
        }
    }

    /// The camera's turn on this frame. It goes by the square of the strength, so that light shakes stay slight.
    pub(super) fn advance(&mut self, seconds: f32, scale: f32) -> Transform {
        self.age = if self.strength > 0.0 { self.age + seconds } else { 0.0 };
        let most = (MAX_DEGREES * self.strength * self.strength * scale).to_radians();
        self.strength = (self.strength - DECAY * seconds).max(0.0);

        let [pitch, yaw, roll] = RATES.map(|rate| most * sin(rate * self.age));
        Transform::from_rotation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }
}
