//! Spread, projectiles and melee swings.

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
    let (sin, cos) = math::sin_cos(rng.unit() * 360.0);
    let (x, y) = aim.any_orthonormal_pair();
    (aim * along + (x * cos + y * sin) * across).normalize()
}

/// A projectile in flight. It is part of its shooter's state, so it is predicted with the shooter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The weapon that fired the projectile.
    pub weapon: WeaponId,
    /// An id that is the same each time that the shot is simulated.
    pub key: Key,
    /// The projectile's position in the world.
    pub position: Vec3,
    /// The projectile's velocity, in metres a second.
    pub velocity: Vec3,
    /// The time since the projectile was fired.
    pub age: Time,
    /// The distance that the projectile has flown, in metres.
    pub travelled: f32,
}

impl Projectile {
    /// Makes a projectile that has just been fired.
    pub fn new(weapon: WeaponId, key: Key, position: Vec3, velocity: Vec3) -> Self {
        Self { weapon, key, position, velocity, age: Time::ZERO, travelled: 0.0 }
    }

    /// Applies gravity for `dt`, and returns the displacement. That uses the mean velocity, so the path is the same at
    /// any tick rate.
    pub fn accelerate(&mut self, gravity: Vec3, dt: Time) -> Vec3 {
        let before = self.velocity;
        self.velocity = before + gravity * dt.seconds();
        self.age += dt;
        before.midpoint(self.velocity) * dt.seconds()
    }

    /// Bounces the projectile off a face, with a third of its speed.
    pub fn bounce(&mut self, normal: Vec3) {
        self.position += normal * 0.02;
        self.velocity = self.velocity.reflect(normal) / 3.0;
    }
}

/// A melee swing, which goes from right to left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Swing {
    /// The weapon that is swung.
    pub weapon: WeaponId,
    /// The time since the swing began.
    pub age: Time,
    /// The pawns that the swing has hit, so that it hits none twice.
    struck: ArrayVec<PawnId, 8>,
}

impl Swing {
    pub(crate) fn new(weapon: WeaponId) -> Self {
        Self { weapon, age: Time::ZERO, struck: ArrayVec::new() }
    }

    /// Advances the swing by `dt`. While it can hit, returns the two angles that it sweeps between, in degrees to the
    /// left of the front.
    pub fn advance(&mut self, def: &WeaponDef, dt: Time) -> Option<[f32; 2]> {
        let ages = [self.age, self.age + dt];
        self.age += dt;

        let angle = |age: Time| {
            def.arc
                * (math::at_most((age - def.windup).seconds() / def.active.seconds(), 1.0) - 0.5)
        };
        (ages[1] > def.windup && ages[0] < def.windup + def.active).then(|| ages.map(angle))
    }

    /// Whether the swing can no longer hit.
    pub fn is_over(&self, def: &WeaponDef) -> bool {
        self.age >= def.windup + def.active
    }

    /// Whether a sweep between two angles reaches `body`. The attacker has the capsule `own`, and faces `front`.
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

    /// Records a hit. Returns false if the swing has hit that pawn already, or eight others.
    pub fn strike(&mut self, pawn: PawnId) -> bool {
        !self.struck.contains(&pawn) && self.struck.try_push(pawn).is_ok()
    }
}
