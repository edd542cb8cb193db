//! What is under way after the trigger: a spread ray, a projectile, a swing.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::collision::Capsule;
use sinew_core::{Key, PawnId, Rng, Time, Vec2, Vec3, math};

use crate::{WeaponDef, WeaponId};

/// A direction drawn evenly from the disc of `spread` degrees around the unit vector `aim`.
pub fn scatter(aim: Vec3, spread: f32, rng: &mut Rng) -> Vec3 {
    if spread <= 0.0 {
        return aim;
    }
    let (across, along) = math::sin_cos(math::at_most(spread, 180.0) * rng.unit().sqrt());
    let ((sin, cos), (x, y)) = (math::sin_cos(rng.unit() * 360.0), aim.any_orthonormal_pair());
    (aim * along + (x * cos + y * sin) * across).normalize()
}

/// Something in flight. It is part of its shooter's state, so it is predicted with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// What fired it.
    pub weapon: WeaponId,
    /// The same each time that its shot is simulated.
    pub key: Key,
    /// Where it is.
    pub position: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// How long it has flown.
    pub age: Time,
    /// How far it has flown.
    pub travelled: f32,
}

impl Projectile {
    /// One that has just been fired.
    pub fn new(weapon: WeaponId, key: Key, position: Vec3, velocity: Vec3) -> Self {
        Self { weapon, key, position, velocity, age: Time::ZERO, travelled: 0.0 }
    }

    /// Speeds it for `dt`, and returns its move: the mean of old and new, which is the same at any tick rate.
    pub fn accelerate(&mut self, gravity: Vec3, dt: Time) -> Vec3 {
        let before = self.velocity;
        (self.velocity, self.age) = (before + gravity * dt.seconds(), self.age + dt);
        before.midpoint(self.velocity) * dt.seconds()
    }

    /// Bounces it off a face, with a third of its speed.
    pub fn bounce(&mut self, normal: Vec3) {
        self.position += normal * 0.02;
        self.velocity = self.velocity.reflect(normal) / 3.0;
    }
}

/// A swing from right to left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Swing {
    /// What is swung.
    pub weapon: WeaponId,
    /// How long ago it began.
    pub age: Time,
    /// Whom it has hit, so that it hits none twice.
    struck: ArrayVec<PawnId, 8>,
}

impl Swing {
    pub(crate) fn new(weapon: WeaponId) -> Self {
        Self { weapon, age: Time::ZERO, struck: ArrayVec::new() }
    }

    /// Goes on by `dt`. Returns the degrees to the left of the front that it sweeps between, if it is active.
    pub fn advance(&mut self, def: &WeaponDef, dt: Time) -> Option<[f32; 2]> {
        let ages = [self.age, self.age + dt];
        self.age += dt;
        let angle = |age: Time| {
            def.arc
                * (math::at_most((age - def.windup).seconds() / def.active.seconds(), 1.0) - 0.5)
        };
        (ages[1] > def.windup && ages[0] < def.windup + def.active).then(|| ages.map(angle))
    }

    /// Whether its active time is past.
    pub fn is_over(&self, def: &WeaponDef) -> bool {
        self.age >= def.windup + def.active
    }

    /// Whether a sweep by `own`, who faces `front`, reaches a body.
    pub fn reaches(
        def: &WeaponDef,
        [from, to]: [f32; 2],
        own: &Capsule,
        front: Vec3,
        body: &Capsule,
    ) -> bool {
        let offset = body.nearest_on_axis(own.centre()) - own.centre();
        let level = Vec2::new(offset.dot(front), offset.dot(own.up.cross(front)));
        let width = math::angle_of(Vec2::new(level.length(), body.radius));
        let off_middle =
            (math::angle_of(level) - from.midpoint(to) + 180.0).rem_euclid(360.0) - 180.0;
        offset.length() - body.radius <= def.range && off_middle.abs() <= (to - from) / 2.0 + width
    }

    /// Notes a hit. False if it has hit that pawn already, or eight others.
    pub fn strike(&mut self, pawn: PawnId) -> bool {
        !self.struck.contains(&pawn) && self.struck.try_push(pawn).is_ok()
    }
}
