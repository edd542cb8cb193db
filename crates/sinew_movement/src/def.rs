//! The numbers that make one type of pawn move as it does.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Loader, Value};
use sinew_core::{Tag, Time, Vec3, math};

use crate::Stance;

/// What a walking pawn does at a drop that is deeper than a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ledges {
    /// The pawn walks off.
    #[default]
    Fall,
    /// The pawn stops, or slides along the edge.
    Stop,
    /// The pawn stops while it is crouched or prone.
    StopWhenLow,
}

/// How a pawn moves. Units are metres, seconds and degrees.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MoverDef {
    /// The capsule's radius; 0.34 by default.
    pub radius: f32,
    /// The capsule's height; 1.76 by default.
    pub height: f32,
    /// The capsule's height when crouched; 1.2 by default, or the nearest that the capsule can be.
    pub crouch_height: f32,
    /// The capsule's height when prone; 0.7 by default, or the nearest that the capsule can be.
    pub prone_height: f32,
    /// The top speed when walking; 6 by default.
    pub walk_speed: f32,
    /// The top speed when sprinting; 9 by default.
    pub sprint_speed: f32,
    /// The top speed when crouched; 3 by default.
    pub crouch_speed: f32,
    /// The top speed when prone; 1 by default.
    pub prone_speed: f32,
    /// The top speed when flying; 6 by default.
    pub fly_speed: f32,
    /// Multipliers of every speed, each while the pawn has its tag.
    pub speed_by_tag: BTreeMap<Tag, f32>,
    /// The acceleration toward the speed that is asked for; 20.48 by default.
    pub acceleration: f32,
    /// The deceleration toward rest, with no input; 20.48 by default.
    pub braking: f32,
    /// Tightens turns: more acceleration, for each m/s that is not the way asked for; 8 by default.
    pub friction: f32,
    /// More braking, for each m/s; 0 by default.
    pub braking_friction: f32,
    /// The fraction of `acceleration` that works in the air; 0.35 by default.
    pub air_control: f32,
    /// Braking in the air, with no input; 0 by default.
    pub air_braking: f32,
    /// The acceleration of gravity; 9.8 by default.
    pub gravity: f32,
    /// Which way is down; −Y by default.
    #[schemars(with = "[f32; 3]")]
    pub gravity_direction: Vec3,
    /// Multiplies gravity on the way down; 1 by default.
    pub fall_gravity: f32,
    /// The speed at which a fall stops gaining; 40 by default.
    pub fall_speed: f32,
    /// The upward speed of a jump; 4.2 by default, which reaches 0.9 m.
    pub jump_speed: f32,
    /// How high a jump goes, in place of `jump_speed`.
    pub jump_height: Option<f32>,
    /// The seconds that a jump takes to reach `jump_height`, in place of `gravity`.
    pub jump_time: Option<f32>,
    /// Once jump is let go, the pawn rises at most this much more. By default, letting go changes nothing.
    pub short_jump_height: Option<f32>,
    /// How many jumps the pawn has until it lands; 1 by default. Walking off a ledge spends the first.
    pub jumps: u8,
    /// How long after a ledge the pawn can still make its first jump; 0.1 by default.
    pub coyote_time: Time,
    /// How long a press of jump waits for the ground; 0.1 by default.
    pub jump_buffer: Time,
    /// The steepest ground that the pawn can stand on; 45 by default.
    pub slope_limit: f32,
    /// The highest step that the pawn walks up, and down without falling; 0.45 by default.
    pub step_height: f32,
    /// What the pawn does at a deeper drop.
    pub ledges: Ledges,
    /// An axis that the pawn never moves along, for a 2D game.
    #[schemars(with = "Option<[f32; 3]>")]
    pub plane_lock: Option<Vec3>,
    /// Whether it blocks, and is blocked by, other pawns that do; true by default.
    pub blocks_pawns: bool,
    /// Above 0, it blocks no pawn. It and each that it overlaps are pushed apart at this speed instead; 0 by default.
    pub soft_push: f32,
}

impl Default for MoverDef {
    fn default() -> Self {
        Self {
            radius: 0.34,
            height: 1.76,
            crouch_height: 1.2,
            prone_height: 0.7,
            walk_speed: 6.0,
            sprint_speed: 9.0,
            crouch_speed: 3.0,
            prone_speed: 1.0,
            fly_speed: 6.0,
            speed_by_tag: BTreeMap::new(),
            acceleration: 20.48,
            braking: 20.48,
            friction: 8.0,
            braking_friction: 0.0,
            air_control: 0.35,
            air_braking: 0.0,
            gravity: 9.8,
            gravity_direction: Vec3::NEG_Y,
            fall_gravity: 1.0,
            fall_speed: 40.0,
            jump_speed: 4.2,
            jump_height: None,
            jump_time: None,
            short_jump_height: None,
            jumps: 1,
            coyote_time: Time::from_millis(100),
            jump_buffer: Time::from_millis(100),
            slope_limit: 45.0,
            step_height: 0.45,
            ledges: Ledges::Fall,
            plane_lock: None,
            blocks_pawns: true,
            soft_push: 0.0,
        }
    }
}

impl MoverDef {
    /// The fastest that a pawn can go, in metres a second.
    pub const MAX_SPEED: f32 = 200.0;

    /// Whether the pawn and others that block stop each other.
    pub fn is_solid(&self) -> bool {
        self.blocks_pawns && self.soft_push == 0.0
    }

    /// How the pawn speeds up and slows down.
    pub fn steering(&self) -> sinew_core::Steering {
        sinew_core::Steering::new(
            self.acceleration,
            self.braking,
            self.friction,
            self.braking_friction,
        )
    }

    /// The top speed on foot, before surfaces, attributes and features change it.
    pub fn speed_in(&self, stance: Stance, sprinting: bool) -> f32 {
        match stance {
            Stance::Standing if sprinting => self.sprint_speed,
            Stance::Standing => self.walk_speed,
            Stance::Crouching => self.crouch_speed,
            Stance::Prone => self.prone_speed,
        }
    }

    /// The capsule's height in a stance.
    pub fn height_in(&self, stance: Stance) -> f32 {
        let wanted = match stance {
            Stance::Standing => self.height,
            Stance::Crouching => self.crouch_height,
            Stance::Prone => self.prone_height,
        };

        math::at_least(math::at_most(wanted, self.height), 2.0 * self.radius)
    }

    /// The gravity in effect: 2h/t² if the jump is given by height and time.
    pub fn pull(&self) -> f32 {
        self.jump_height
            .zip(self.jump_time)
            .map_or(self.gravity, |(height, time)| 2.0 * height / (time * time))
    }

    /// The upward speed that reaches `height`.
    pub fn speed_to_rise(&self, height: f32) -> f32 {
        (2.0 * self.pull() * height).sqrt()
    }

    /// The upward speed of a jump, however it is given.
    pub fn takeoff_speed(&self) -> f32 {
        self.jump_height.map_or(self.jump_speed, |height| self.speed_to_rise(height))
    }

    /// The least upward part of a normal that can be stood on.
    pub fn walkable(&self) -> f32 {
        math::sin_cos(self.slope_limit).1 - 1e-4
    }

    /// Reports each number that is out of range. `node` is where this was written.
    pub fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let speed = 0.0..=Self::MAX_SPEED;
        let rate = 0.0..=1e5;
        let stance = self.radius * 2.0..=self.height;
        let ranges = [
            ("soft_push", self.soft_push, speed.clone()),
            ("radius", self.radius, 0.05..=10.0),
            ("crouch_height", self.crouch_height, stance.clone()),
            ("prone_height", self.prone_height, stance),
            ("walk_speed", self.walk_speed, speed.clone()),
            ("sprint_speed", self.sprint_speed, speed.clone()),
            ("crouch_speed", self.crouch_speed, speed.clone()),
            ("prone_speed", self.prone_speed, speed.clone()),
            ("fly_speed", self.fly_speed, speed.clone()),
            ("fall_speed", self.fall_speed, speed.clone()),
            ("jump_speed", self.jump_speed, speed),
            ("acceleration", self.acceleration, rate.clone()),
            ("braking", self.braking, rate.clone()),
            ("air_braking", self.air_braking, rate),
            ("friction", self.friction, 0.0..=1e3),
            ("braking_friction", self.braking_friction, 0.0..=1e3),
            ("air_control", self.air_control, 0.0..=1.0),
            ("gravity", self.gravity, 0.0..=1e3),
            ("fall_gravity", self.fall_gravity, 0.0..=100.0),
            ("jump_height", self.jump_height.unwrap_or(0.0), 0.0..=100.0),
            ("jump_time", self.jump_time.unwrap_or(1.0), 0.05..=60.0),
            ("short_jump_height", self.short_jump_height.unwrap_or(0.0), 0.0..=100.0),
            ("slope_limit", self.slope_limit, 0.0..=85.0),
            ("step_height", self.step_height, 0.0..=self.height),
        ];

        for (key, value, range) in ranges.into_iter().filter(|(key, ..)| node.get(key).is_some()) {
            loader.require_within(node, key, value, range);
        }

        loader.require_within(node, "height", self.height, self.radius * 2.0..=50.0);

        for (key, other) in [("jump_height", "jump_speed"), ("jump_time", "gravity")] {
            if node.get(key).is_some() && node.get(other).is_some() {
                loader.error(node.at(other), format!("`{key}` sets this; give only one of them"));
            }
        }

        let paired = self.jump_time.is_none() || self.jump_height.is_some();
        loader.require(paired, node.at("jump_time"), "`jump_time` needs a `jump_height`");

        let scales = self.speed_by_tag.values().all(|scale| (0.0..=100.0).contains(scale));
        loader.require(scales, node.at("speed_by_tag"), "a multiplier must be from 0 to 100");

        let down = self.gravity_direction.try_normalize();
        loader.require(down.is_some(), node.at("gravity_direction"), "this needs a length");

        let level = |axis: Vec3| {
            axis.try_normalize().zip(down).is_some_and(|(axis, down)| axis.dot(down).abs() < 1e-3)
        };

        loader.require(
            self.plane_lock.is_none_or(level),
            node.at("plane_lock"),
            "the locked axis must be at right angles to gravity",
        );
    }
}
