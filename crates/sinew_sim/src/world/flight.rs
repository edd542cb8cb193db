//! The state of an object that flies.

use serde::{Deserialize, Serialize};
use sinew_core::{Time, Vec3};

use crate::HolderId;

/// The fastest that a flight can be, in metres a second.
const MAX_SPEED: f32 = 20_000.0;

/// How an object flies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flight {
    /// The object's velocity, in metres a second.
    pub velocity: Vec3,
    /// The object's acceleration, in m/s².
    pub gravity: Vec3,
    /// The time since the object set off.
    pub age: Time,
    /// The distance that the object has flown, in metres.
    pub travelled: f32,
    /// How far in the past its player saw the other pawns as it set off. It meets them that far in the past.
    pub view_delay: Time,
    /// The walls that a projectile has passed through, if any.
    #[serde(default)]
    pub penetrated: Option<Penetrated>,
    /// The object that this one has come to rest on, if that can move. It is carried along until that is gone.
    #[serde(default)]
    pub resting_on: Option<HolderId>,
}

/// The walls that a projectile has passed through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Penetrated {
    /// The number of layers.
    pub layers: u8,
    /// The share of the projectile's damage that they took, from 0 to 1.
    pub damage_lost: f32,
    /// The latest object among them, which is not hit again on the way out.
    pub object: Option<HolderId>,
}

impl Flight {
    /// A flight that has just begun.
    pub fn new(velocity: Vec3, gravity: Vec3) -> Self {
        Self {
            velocity,
            gravity,
            age: Time::ZERO,
            travelled: 0.0,
            view_delay: Time::ZERO,
            penetrated: None,
            resting_on: None,
        }
    }

    /// Whether a tick can use these numbers.
    pub(crate) fn is_sound(&self) -> bool {
        self.velocity.length() <= MAX_SPEED
            && self.gravity.length() <= MAX_SPEED
            && self.travelled.is_finite()
            && self.penetrated.is_none_or(|walls| (0.0..=1.0).contains(&walls.damage_lost))
    }
}
