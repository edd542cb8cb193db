//! The settings under `[input]`.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Time;

use crate::CursorDef;

/// The settings under `[input]`.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InputSettings {
    /// How long a press waits for its ability, unless its binding says; none by default.
    pub buffer: Time,
    /// How soon a second button must follow a press to give it another try; off by default.
    pub plink: Time,
    /// How old a step of a motion may be; 16 frames by default.
    pub motion_window: Time,
    /// How long a charge is held; 10 frames by default.
    pub motion_charge: Time,
    /// How far a stick's axis must go to count in a motion; 0.35 by default.
    pub motion_dead_zone: f32,
    /// How far a stick must go to point at a spoke; 0.35 by default.
    pub wheel_dead_zone: f32,
    /// How far up or down a player can look, in degrees; 89 by default.
    pub pitch_limit: f32,
    /// The plan cursor.
    pub cursor: CursorDef,
}

impl Default for InputSettings {
    fn default() -> Self {
        Self {
            buffer: Time::ZERO,
            plink: Time::ZERO,
            motion_window: Time::from_frames(16),
            motion_charge: Time::from_frames(10),
            motion_dead_zone: 0.35,
            wheel_dead_zone: 0.35,
            pitch_limit: 89.0,
            cursor: CursorDef::default(),
        }
    }
}
