//! The rule that the mover steers by, and that animation predicts its path by.

use crate::{Vec3, math};

/// How a mover speeds up and slows down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// The acceleration toward the wished velocity, in m/s².
    pub acceleration: f32,
    /// The deceleration when no direction is wished for, in m/s².
    pub braking: f32,
    /// Extra acceleration for each m/s of velocity that is going the wrong way.
    pub friction: f32,
    /// Extra braking for each m/s of speed.
    pub braking_friction: f32,
}

impl Default for Steering {
    fn default() -> Self {
        Self { acceleration: 20.48, braking: 20.48, friction: 8.0, braking_friction: 0.0 }
    }
}

impl Steering {
    /// Makes a rule from its four numbers.
    pub fn new(acceleration: f32, braking: f32, friction: f32, braking_friction: f32) -> Self {
        Self { acceleration, braking, friction, braking_friction }
    }

    /// Returns `velocity` after steering toward `wish` for `seconds`. `grip` is 1 on plain ground.
    #[inline]
    pub fn steer(&self, velocity: Vec3, wish: Vec3, grip: f32, seconds: f32) -> Vec3 {
        let rate = match wish.try_normalize() {
            Some(way) => {
                self.acceleration
                    + self.friction
                        * (velocity - way * math::at_least(velocity.dot(way), 0.0)).length()
            }
            None => self.braking + self.braking_friction * velocity.length(),
        };

        velocity.move_towards(wish, rate * grip * seconds)
    }
}
