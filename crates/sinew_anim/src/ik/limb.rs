//! Two bones and a hinge.

use sinew_core::Vec3;

use super::is_near;
use crate::transform::{arc, ease, part};
use crate::{Limb, Skeleton, Transform};

/// The fraction of its length past which a limb eases toward straight, since the last millimetres would snap its hinge.
pub(crate) const SOFT: f32 = 0.985;
/// The cosine of the most that a hinge bends, 155°.
const TIGHTEST: f32 = -0.906;

/// Takes a limb's end to a place and a rotation in the body's space, or as near as it goes, and returns where it is.
///
/// The hinge bends from 0° to 155°, and only its own way. It keeps pointing as it did, or with a `pole` it points
/// at that place; a pole in line with the limb has no say.
pub fn two_bone(
    skeleton: &Skeleton,
    pose: &mut [Transform],
    limb: &Limb,
    goal: Transform,
    pole: Option<Vec3>,
) -> Transform {
    let above = skeleton.above(pose, limb.upper);
    // Each joint is found with its parent's rotation, since twist joints may lie between.
    let under = |top: Transform, from: usize, to: usize| {
        let between = skeleton.ancestry(to).skip(1).take_while(|joint| *joint != from);
        let parent = between
            .map(|joint| pose[joint])
            .reduce(|inner, outer| outer * inner)
            .map_or(top, |between| top * between);

        (parent.rotation, parent * pose[to])
    };

    let upper = above * pose[limb.upper];
    let (over_lower, lower) = under(upper, limb.upper, limb.lower);
    let (over_end, end) = under(lower, limb.lower, limb.end);

    let first = lower.translation - upper.translation;
    let second = end.translation - lower.translation;
    let lengths = (first.length_squared() * second.length_squared()).sqrt();
    if !is_near(goal.translation) || !goal.rotation.is_normalized() || lengths < 1e-10 {
        return end;
    }

    // A bent limb shows its own plane. A straight one uses the rig's hinge.
    let hinge = lower.rotation * limb.hinge;
    let plane = first.cross(second) / lengths;
    let axis = (hinge + (plane - hinge * plane.dot(hinge).min(0.0)) * 8.0).normalize_or(hinge);
    let flat_first = first.reject_from_normalized(axis);
    let flat_second = second.reject_from_normalized(axis);
    let flat = 2.0 * (flat_first.length_squared() * flat_second.length_squared()).sqrt();
    let fixed =
        first.length_squared() + second.length_squared() + 2.0 * first.dot(axis) * second.dot(axis);
    let longest = (fixed + flat).sqrt();
    let shortest = (fixed + flat * TIGHTEST).max(0.0).sqrt();

    let wanted = goal.translation - upper.translation;
    let had = first + second;
    let distance = wanted.length();
    let soft = had.length().max(SOFT * longest).min(longest);
    let over = (distance - soft).max(0.0);
    let room = longest - soft;
    let reach = distance.min(soft) + over * room / (over + room).max(1e-9);
    let cos = ((reach * reach - fixed) / flat.max(1e-12)).clamp(TIGHTEST, 1.0);
    let bend =
        arc(flat_second, flat_first * cos + axis.cross(flat_first) * (1.0 - cos * cos).sqrt());

    // A goal on the hip has no direction, so there the limb keeps its own.
    let bent = first + bend * second;
    let way = wanted + had.normalize_or_zero() * (shortest - distance).max(0.0);
    let mut swing = arc(bent, way);

    if let Some((pole, way)) = pole.filter(|pole| is_near(*pole)).zip(way.try_normalize()) {
        let aside = (pole - upper.translation).normalize_or_zero().reject_from_normalized(way);
        let pointing = way.cross(swing * axis);
        let turn = pointing.cross(aside).dot(way).atan2(pointing.dot(aside));

        // A pole in line with the limb has no effect. Nor has one right behind the hinge, which would flip it.
        let say = ease(aside.length() / 0.3) * ease((std::f32::consts::PI - turn.abs()) / 1.2);
        swing = part(sinew_core::Quat::from_axis_angle(way, turn), say) * swing;
    }

    pose[limb.upper].rotation = (above.rotation.conjugate() * swing * upper.rotation).normalize();
    pose[limb.lower].rotation = (over_lower.conjugate() * bend * lower.rotation).normalize();
    pose[limb.end].rotation = ((swing * bend * over_end).conjugate() * goal.rotation).normalize();
    Transform::new(upper.translation + swing * bent, goal.rotation)
}

/// How far a hip must come down for its ankle to be within `reach` of it.
pub(crate) fn shortfall(hip: Vec3, ankle: Vec3, reach: f32) -> f32 {
    let apart = hip - ankle;
    apart.y - (reach * reach - apart.x * apart.x - apart.z * apart.z).max(0.0).sqrt()
}
