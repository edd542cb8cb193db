//! Working out how a capture stands: which pose, which way up, and in what units.

use sinew_core::Vec3;

use crate::rig::across;
use crate::transform::{level, yaw_of};
use crate::{Rig, Transform};

/// The metres in each unit that exporters use: metres, decimetres, CMU's, inches, centimetres and millimetres.
const UNITS: [f32; 6] = [1.0, 0.1, 0.056_444, 0.0254, 0.01, 0.001];
/// A usual leg, in metres.
const LEG: f32 = 0.85;

/// The unit that makes a leg's length most usual. In a file that says that it is in metres, that has to be far out.
pub(super) fn units(leg: f32, is_in_metres: bool) -> f32 {
    let off = |unit: &f32| (leg * unit / LEG).ln().abs();
    let known = UNITS.into_iter().filter(|unit| !is_in_metres || [1.0, 0.01, 0.001].contains(unit));
    known.min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(1.0)
}

/// From the feet to the hips.
pub(super) fn rise(rig: &Rig, places: &[Transform]) -> Vec3 {
    rig.seat(places)
        - places[rig.legs[0].end].translation.midpoint(places[rig.legs[1].end].translation)
}

/// How far a pose is from standing straight with level hips, in leg lengths. Under 0.5 is upright.
pub(super) fn distance_from_standing(rig: &Rig, places: &[Transform], up: Vec3) -> f32 {
    let at = |joint: usize| places[joint].translation;
    let right = across(&rig.legs, places).normalize_or_zero();
    let legs = rig.legs.iter().map(|limb| {
        let off = at(limb.upper) - at(limb.end) - up * limb.length;
        // Feet that are apart are still standing.
        (off - right * off.dot(right) * 0.8).length() / limb.length
    });

    let top = rig.neck.last().or(rig.spine.last());
    let back = top.map_or(0.0, |top| (at(*top) - rig.seat(places)).normalize_or(up).distance(up));
    let twist =
        rig.arms.map_or(0.0, |arms| across(&arms, places).normalize_or(right).distance(right));
    legs.sum::<f32>() + back + twist + right.dot(up).abs()
}

/// Where a body that stands with Y up has its feet, and which way it faces.
pub(crate) fn footing(rig: &Rig, places: &[Transform]) -> Transform {
    let sole = |(limb, _): (&crate::Limb, _)| {
        places[limb.sole()].translation.y
            - rig.leg() * if limb.tip.is_some() { 0.025 } else { 0.09 }
    };

    let ground = rig.feet().map(sole).fold(f32::MAX, f32::min);
    // A model that stands about on 0 was made to stand exactly there.
    let ground = if ground.abs() < 0.06 * rig.leg() { 0.0 } else { ground };
    let front = rig
        .arms
        .filter(|_| rig.four_legged)
        .map(|arms| places[arms[0].upper].translation.midpoint(places[arms[1].upper].translation));

    let middle = front.map_or(rig.seat(places), |front| front.midpoint(rig.seat(places)));
    Transform::facing(
        level(middle).with_y(ground),
        yaw_of(Vec3::Y.cross(across(&rig.legs, places))),
    )
}

/// How many of the first few poses of a take come before its motion: a reference pose, and any frames that an
/// exporter has blended from it. The last two poses are taken to be motion.
pub(super) fn lead_in(rig: &Rig, poses: &[Vec<Transform>], up: Vec3) -> usize {
    let moved = |pair: &[Vec<Transform>]| {
        let each = pair[0].iter().zip(&pair[1]).map(|(a, b)| a.translation.distance(b.translation));
        each.sum::<f32>() / pair[0].len() as f32
    };

    let steps: Vec<_> = poses.windows(2).map(moved).collect();
    let sudden = steps
        .iter()
        .take_while(|step| **step > (6.0 * steps[steps.len() - 1]).max(0.02 * rig.leg()))
        .count();

    if steps[0] > 0.08 * rig.leg() && distance_from_standing(rig, &poses[0], up) < 0.5 {
        sudden
    } else {
        0
    }
}
