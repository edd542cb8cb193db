//! Rigid transforms, and the little maths that the rest shares.

use std::ops::Mul;

use serde::{Deserialize, Serialize};
use sinew_core::{Quat, Vec3};

/// A turn and then a shift, in metres. Scale is baked into a skeleton as it is imported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Where the transform puts the origin.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A transform that rotates and then translates.
    pub const fn new(translation: Vec3, rotation: Quat) -> Self {
        Self { translation, rotation }
    }

    /// A transform that is upright at a place, and turned `yaw` degrees to the left of −Z.
    pub fn facing(at: Vec3, yaw: f32) -> Self {
        Self::new(at, turn(yaw))
    }

    /// Where the transform takes a point.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation * point
    }

    /// The transform that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * -self.translation, rotation)
    }

    /// The transform `share` of the way to another, by the short way round.
    #[inline]
    pub fn lerp(&self, to: &Self, share: f32) -> Self {
        Self::new(
            self.translation.lerp(to.translation, share),
            self.rotation.lerp(to.rotation, share),
        )
    }

    /// Whether the transform is finite, within a million metres, and has a unit rotation.
    pub(crate) fn is_sound(&self) -> bool {
        self.translation.length() < 1e6 && (self.rotation.length_squared() - 1.0).abs() < 0.01
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self::new(self.point(inner.translation), self.rotation * inner.rotation)
    }
}

/// A rotation of `yaw` degrees to the left.
#[inline]
pub(crate) fn turn(yaw: f32) -> Quat {
    let (sin, cos) = (yaw.to_radians() / 2.0).sin_cos();
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

/// The same angle, from −180° to 180°.
pub fn wrap(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees / 360.0).round()
}

/// The yaw that faces along a vector, from −180° to 180°.
pub(crate) fn yaw_of(way: Vec3) -> f32 {
    (-way.x).atan2(-way.z).to_degrees()
}

pub(crate) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// The least turn from one direction to another, or none if either has no length.
#[inline]
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    match lengths + from.dot(to) {
        _ if !lengths.is_normal() || lengths < 1e-12 => Quat::IDENTITY,
        w if w < 1e-6 * lengths => {
            Quat::from_vec4(from.normalize().any_orthonormal_vector().extend(0.0))
        }
        w => Quat::from_vec4(from.cross(to).extend(w) / lengths).normalize(),
    }
}

/// A fraction of a rotation.
#[inline]
pub(crate) fn part(turn: Quat, share: f32) -> Quat {
    Quat::IDENTITY.lerp(turn, share)
}

/// A rotation, limited to `degrees`.
pub(crate) fn at_most(turn: Quat, degrees: f32) -> Quat {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    let sign = turn.w.signum();
    match turn.xyz().try_normalize().filter(|_| turn.w.abs() < cos) {
        Some(axis) => Quat::from_vec4((axis * sin * sign).extend(cos)),
        None => turn,
    }
}

/// The fraction of a gap that closes in `seconds`, if half does in `half_life`.
pub(crate) fn closing(half_life: f32, seconds: f32) -> f32 {
    1.0 - (-seconds / half_life).exp2()
}

/// A smooth step from 0 to 1, with no speed at either end.
pub(crate) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// One step of a critically damped spring toward zero.
#[derive(Clone, Copy)]
pub(crate) struct Spring {
    stiffness: f32,
    seconds: f32,
    left: f32,
}

impl Spring {
    pub(crate) fn new(half_life: f32, seconds: f32) -> Self {
        let stiffness = 2.0 * std::f32::consts::LN_2 / half_life.max(1e-3);
        Self { stiffness, seconds, left: (-stiffness * seconds).exp() }
    }

    /// Moves an offset and its velocity.
    #[inline]
    pub(crate) fn step(&self, [offset, velocity]: &mut [Vec3; 2]) {
        let push = (*velocity + *offset * self.stiffness) * self.seconds;
        *offset = (*offset + push) * self.left;
        *velocity = (*velocity - push * self.stiffness) * self.left;
    }
}
