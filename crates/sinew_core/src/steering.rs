//! The rule that the mover steers by, and that animation foresees its path by.

use crate::{Vec3, math};

/// How a mover speeds up and slows down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// Metres a second, each second, toward the velocity that is wished for.
    pub acceleration: f32,
    /// The same with no wish.
    pub braking: f32,
    /// More acceleration for each metre a second that is going the wrong way.
    pub friction: f32,
    /// More braking for each metre a second.
    pub braking_friction: f32,
}

impl Default for Steering {
    fn default() -> Self {
        Self { acceleration: 20.48, braking: 20.48, friction: 8.0, braking_friction: 0.0 }
    }
}

impl Steering {
    /// One with these four numbers, in the order of its fields.
    pub fn new(acceleration: f32, braking: f32, friction: f32, braking_friction: f32) -> Self {
        Self { acceleration, braking, friction, braking_friction }
    }

    /// A velocity after some seconds of steering toward `wish`, on ground whose `grip` is 1 if it is plain.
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
