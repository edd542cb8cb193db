//! One pawn's place and speed, and one tick of its movement.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Key, Time, Vec3, math};

use crate::MoverDef;
use crate::planes::{Planes, SKIN, SLOP};

/// How a pawn is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MoveMode {
    /// On the ground.
    #[default]
    Walking,
    /// In the air.
    Falling,
}

/// What a pawn asks of one tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveInput {
    /// Where to go, level, in the world. Length 1 is full speed.
    pub wish: Vec3,
    /// Whether jump is held. A jump needs a new press.
    pub jump: bool,
    /// Whether crouch is held.
    pub crouch: bool,
    /// Multiplies the walking and crouching speeds.
    pub speed_scale: f32,
}

impl MoveInput {
    /// Walks toward `wish`.
    pub fn toward(wish: Vec3) -> Self {
        Self { wish, jump: false, crouch: false, speed_scale: 1.0 }
    }
}

/// What happened in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Whether it jumped.
    pub jumped: bool,
    /// The speed downward at which it landed, if it did.
    pub landed: Option<f32>,
}

/// A pawn's movement state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mover {
    /// Its feet.
    pub position: Vec3,
    /// Metres a second. On the ground it is level.
    pub velocity: Vec3,
    /// How it is moving.
    pub mode: MoveMode,
    /// Whether it is crouched.
    pub crouched: bool,
    /// The way that it was last asked to go.
    pub wish: Vec3,
    jump_held: bool,
    force: Option<Force>,
}

/// A level velocity that takes the place of walking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Force {
    handle: Key,
    velocity: Vec3,
    /// How long it has moved the pawn.
    age: Time,
}

impl Mover {
    /// At rest with its feet at `position`.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Puts it somewhere else, at rest and free of any force. A jump that is held stays spent.
    pub fn teleport(&mut self, position: Vec3) {
        *self = Self { crouched: self.crouched, jump_held: self.jump_held, ..Self::at(position) };
    }

    /// Its shape.
    pub fn capsule(&self, def: &MoverDef) -> Capsule {
        Capsule {
            feet: self.position,
            radius: def.radius,
            height: if self.crouched { def.crouch_height } else { def.height },
        }
    }

    /// Moves it at a level velocity, whatever its input, until [`Mover::release`] or a later force.
    pub fn force(&mut self, handle: Key, velocity: Vec3) {
        let age =
            self.forced().filter(|(own, _)| *own == handle).map_or(Time::ZERO, |(_, age)| age);
        self.force = Some(Force { handle, velocity: velocity.with_y(0.0), age })
            .filter(|_| velocity.is_finite());
    }

    /// The handle of the force that is in effect, and how long it has moved the pawn.
    pub fn forced(&self) -> Option<(Key, Time)> {
        self.force.map(|force| (force.handle, force.age))
    }

    /// Ends a force, leaving the pawn no faster than `exit_speed`. A stale handle does nothing.
    pub fn release(&mut self, handle: Key, exit_speed: f32) {
        if self.force.take_if(|force| force.handle == handle).is_some() {
            self.velocity =
                self.velocity.with_y(0.0).clamp_length_max(exit_speed).with_y(self.velocity.y);
        }
    }

    /// Advances by `dt`.
    pub fn step(
        &mut self,
        def: &MoverDef,
        input: &MoveInput,
        level: &dyn Collision,
        dt: Time,
    ) -> Moved {
        if dt == Time::ZERO {
            return Moved::default();
        }
        self.force.iter_mut().for_each(|force| force.age += dt);
        let (dt, walkable) = (dt.seconds(), math::sin_cos(def.slope_limit).1 - 1e-4);
        self.crouch(def, input.crouch, level);
        let jumped = input.jump && !self.jump_held && self.mode == MoveMode::Walking;
        self.jump_held = input.jump;
        if jumped {
            (self.velocity.y, self.mode) = (def.jump_speed, MoveMode::Falling);
        }
        let delta = self.accelerate(def, input, dt);
        let (was, falling_at) = (self.mode, -self.velocity.y);
        self.travel(def, delta, level, walkable);
        Moved {
            jumped,
            landed: (was == MoveMode::Falling && self.mode == MoveMode::Walking)
                .then_some(falling_at),
        }
    }

    fn crouch(&mut self, def: &MoverDef, wanted: bool, level: &dyn Collision) {
        let standing = Capsule {
            feet: self.position + Vec3::Y * SKIN,
            radius: def.radius,
            height: def.height,
        };
        self.crouched =
            wanted || self.crouched && Planes::gather(level, &standing, 0.0, 1.0).overlaps();
    }

    /// Updates the velocity, and returns the move: the mean of old and new, which is exact at any tick rate.
    fn accelerate(&mut self, def: &MoverDef, input: &MoveInput, dt: f32) -> Vec3 {
        self.wish = if input.wish.is_finite() {
            input.wish.with_y(0.0).clamp_length_max(1.0)
        } else {
            Vec3::ZERO
        };
        let scale =
            if input.speed_scale > 0.0 { math::at_most(input.speed_scale, 1e3) } else { 0.0 };
        let goal =
            self.wish * scale * if self.crouched { def.crouch_speed } else { def.walk_speed };
        let (rate, gravity) = match (self.mode, self.wish == Vec3::ZERO) {
            (MoveMode::Walking, idle) => (if idle { def.braking } else { def.acceleration }, 0.0),
            (MoveMode::Falling, idle) => {
                (if idle { 0.0 } else { def.acceleration * def.air_control }, def.gravity)
            }
        };
        let before =
            self.force.map_or(self.velocity, |force| force.velocity.with_y(self.velocity.y));
        let level = if self.force.is_some() {
            before
        } else {
            before.with_y(0.0).move_towards(goal, rate * dt)
        };
        self.velocity = level.with_y(before.y - gravity * dt).clamp_length_max(MoverDef::MAX_SPEED);
        before.clamp_length_max(MoverDef::MAX_SPEED).midpoint(self.velocity) * dt
    }

    /// Moves in pieces of at most half the radius, so that the planes are true to curved corners.
    fn travel(&mut self, def: &MoverDef, delta: Vec3, level: &dyn Collision, walkable: f32) {
        let pieces = ((delta.length() / (def.radius / 2.0)).ceil() as u32).clamp(1, 256);
        let piece = delta / pieces as f32;
        // The drop of the steepest ground over one piece.
        let snap =
            piece.with_y(0.0).length() * (1.0 - walkable * walkable).sqrt() / walkable + 0.02;
        for _ in 0..pieces {
            let grounded = self.mode == MoveMode::Walking;
            let reach = if grounded { snap } else { SKIN };
            let gather =
                |mover: &Self, reach| Planes::gather(level, &mover.capsule(def), reach, walkable);
            let (start, before) = (self.position, gather(self, piece.length()));
            self.position += before.slide(
                if grounded { piece.with_y(0.0) } else { piece },
                &mut self.velocity,
                grounded,
            );

            // A piece that was taken for a seam may rise out of it, and a sharp wedge may not settle.
            let mut after = gather(self, reach);
            if after.overlaps() {
                self.position += after.slide(Vec3::ZERO, &mut self.velocity, grounded);
                after = gather(self, reach);
            }
            if after.overlaps() && after.gap() < before.gap() {
                (self.position, self.velocity) = (start, Vec3::ZERO);
                after = gather(self, reach);
            }

            let drop =
                after.drop_to_ground().filter(|drop| *drop <= reach && self.velocity.y <= 0.0);
            self.mode = if drop.is_some() { MoveMode::Walking } else { MoveMode::Falling };
            if let Some(drop) = drop {
                self.position.y -= if drop > SLOP { drop } else { 0.0 };
                self.velocity.y = 0.0;
            }
        }
        self.position =
            self.position.clamp(Vec3::splat(-math::WORLD_LIMIT), Vec3::splat(math::WORLD_LIMIT));
    }
}
