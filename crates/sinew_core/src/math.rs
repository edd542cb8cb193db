//! Maths that gives the same bits on every platform. Angles are degrees.
//!
//! Y is up and the frame is right-handed. Yaw 0 faces −Z, and yaw grows to the left, as in Bevy.

use glam::{Quat, Vec2, Vec3};

/// How far from the origin anything may be placed, in metres. An `f32` there counts in millimetres.
pub const WORLD_LIMIT: f32 = 16_000.0;

/// The sine and cosine of an angle. Quarter turns are exact.
#[inline]
pub fn sin_cos(degrees: f32) -> (f32, f32) {
    let quarters = round(degrees / 90.0);
    let (sin, cos) = libm::sincosf((degrees - quarters * 90.0).to_radians());
    match (quarters as i64).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// [`f32::round`], with the same bits. That calls the C library on x86-64, and this is a few instructions.
#[inline]
#[doc(hidden)]
pub fn round(value: f32) -> f32 {
    /// From here up, every `f32` is a whole number.
    const ALL_WHOLE: f32 = 8_388_608.0;

    if value.abs() < ALL_WHOLE {
        ((value.abs() + 0.5f32.next_down()) as i32 as f32).copysign(value)
    } else {
        value
    }
}

/// The angle of `vector` from +X toward +Y, in [0, 360).
pub fn angle_of(vector: Vec2) -> f32 {
    let degrees = libm::atan2(f64::from(vector.y), f64::from(vector.x)).to_degrees();
    let turned = if degrees < 0.0 { degrees + 360.0 } else { degrees } as f32;
    at_most(turned, 360f32.next_down())
}

/// `base` to the power `exponent`.
pub fn pow(base: f32, exponent: f32) -> f32 {
    libm::powf(base, exponent)
}

/// The larger of two numbers. `f32::max` may give either zero for 0 and −0; this gives `value`.
#[inline]
pub fn at_least(value: f32, floor: f32) -> f32 {
    if value < floor { floor } else { value }
}

/// The smaller of two numbers. `f32::min` may give either zero for 0 and −0; this gives `value`.
#[inline]
pub fn at_most(value: f32, ceiling: f32) -> f32 {
    if value > ceiling { ceiling } else { value }
}

/// Clamps `value` between two numbers. Unlike `f32::clamp`, it does not panic if they are the wrong way round.
#[inline]
pub fn between(value: f32, floor: f32, ceiling: f32) -> f32 {
    at_most(at_least(value, floor), ceiling)
}

/// The yaw that faces along `vector`, in [0, 360).
pub fn yaw_of(vector: Vec3) -> f32 {
    angle_of(Vec2::new(-vector.z, -vector.x))
}

/// The offset from the nearest point of segment `b` to that of segment `a`, and how far along `b`
/// that point is, from 0 to 1. Each segment is its start and the vector to its end.
#[inline]
pub fn between_segments([a, along_a]: [Vec3; 2], [b, along_b]: [Vec3; 2]) -> (Vec3, f32) {
    let apart = a - b;
    let aa = along_a.length_squared();
    let bb = along_b.length_squared();
    let ab = along_a.dot(along_b);
    let on_a = along_a.dot(apart);
    let on_b = along_b.dot(apart);
    let share =
        |part: f32, whole: f32| if whole > 0.0 { between(part / whole, 0.0, 1.0) } else { 0.0 };
    let skew = aa * bb - ab * ab;

    // Of parallel segments, this takes the far end of `a`.
    let s = if skew > aa * bb * 1e-6 { share(ab * on_b - bb * on_a, skew) } else { 1.0 };
    let t = share(ab * s + on_b, bb);
    let from_b = apart - along_b * t;
    (from_b + along_a * share(-from_b.dot(along_a), aa), t)
}

/// The unit vector that looks along `yaw` and `pitch`. Positive pitch looks up.
pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    let (sin_yaw, cos_yaw) = sin_cos(yaw);
    let (sin_pitch, cos_pitch) = sin_cos(pitch);
    Vec3::new(-sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch)
}

/// A stick's (right, forward) as a level vector in the world, for someone who faces `yaw`.
pub fn stick_to_world(stick: Vec2, yaw: f32) -> Vec3 {
    let (sin, cos) = sin_cos(yaw);
    Vec3::new(stick.x * cos - stick.y * sin, 0.0, -stick.x * sin - stick.y * cos)
}

/// The rotation that pitches about X and then yaws about Y.
pub fn rotation(yaw: f32, pitch: f32) -> Quat {
    let (sy, cy) = sin_cos(yaw / 2.0);
    let (sp, cp) = sin_cos(pitch / 2.0);
    Quat::from_xyzw(cy * sp, sy * cp, -sy * sp, cy * cp)
}

/// Whether `point` is finite and within [`WORLD_LIMIT`] on each axis.
pub fn in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(WORLD_LIMIT)).all()
}

/// The value at `x` of the line through `points`, which are in order of x. It is flat past the ends.
pub fn piecewise(points: &[[f32; 2]], x: f32) -> f32 {
    let after = points.partition_point(|point| point[0] <= x);
    match (after.checked_sub(1).map(|i| points[i]), points.get(after)) {
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
        (Some([_, y]), None) | (None, Some(&[_, y])) => y,
        (None, None) => 0.0,
    }
}

/// Whether [`piecewise`] can use `points`: there is one or more, and x rises.
pub fn is_piecewise(points: &[[f32; 2]]) -> bool {
    !points.is_empty() && points.windows(2).all(|pair| pair[0][0] < pair[1][0])
}
