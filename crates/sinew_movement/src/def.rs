//! The numbers that make one sort of pawn move as it does.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};

/// How a pawn moves. Units are metres, seconds and degrees.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MoverDef {
    /// The capsule's radius; 0.34 by default.
    pub radius: f32,
    /// The capsule's height; 1.76 by default.
    pub height: f32,
    /// Its height when crouched; 1.2 by default.
    pub crouch_height: f32,
    /// 6 by default.
    pub walk_speed: f32,
    /// 3 by default.
    pub crouch_speed: f32,
    /// Toward the speed asked for; 20.48 by default.
    pub acceleration: f32,
    /// Toward rest, on the ground with no input; 20.48 by default.
    pub braking: f32,
    /// The share of `acceleration` that works in the air; 0.35 by default.
    pub air_control: f32,
    /// 9.8 by default.
    pub gravity: f32,
    /// The upward speed of a jump; 4.2 by default, which reaches 0.9 m.
    pub jump_speed: f32,
    /// The steepest ground that it can stand on; 45 by default.
    pub slope_limit: f32,
}

impl Default for MoverDef {
    fn default() -> Self {
        Self {
            radius: 0.34,
            height: 1.76,
            crouch_height: 1.2,
            walk_speed: 6.0,
            crouch_speed: 3.0,
            acceleration: 20.48,
            braking: 20.48,
            air_control: 0.35,
            gravity: 9.8,
            jump_speed: 4.2,
            slope_limit: 45.0,
        }
    }
}

impl MoverDef {
    /// The fastest that a pawn can go, in metres a second.
    pub const MAX_SPEED: f32 = 200.0;

    /// Reports each number that is out of range. `node` is where this was written.
    pub fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let ranges = [
            ("radius", self.radius, 0.05..=10.0),
            ("height", self.height, self.radius * 2.0..=50.0),
            ("crouch_height", self.crouch_height, self.radius * 2.0..=self.height),
            ("walk_speed", self.walk_speed, 0.0..=Self::MAX_SPEED),
            ("crouch_speed", self.crouch_speed, 0.0..=Self::MAX_SPEED),
            ("jump_speed", self.jump_speed, 0.0..=Self::MAX_SPEED),
            ("acceleration", self.acceleration, 0.0..=1e5),
            ("braking", self.braking, 0.0..=1e5),
            ("air_control", self.air_control, 0.0..=1.0),
            ("gravity", self.gravity, 0.0..=1e3),
            ("slope_limit", self.slope_limit, 0.0..=85.0),
        ];
        for (key, value, range) in ranges {
            loader.require_within(node, key, value, range);
        }
    }
}
