//! A body that lies on the ground.

use sinew_core::Vec3;

use super::{Chain, Solved, share};
use crate::transform::{arc, at_most, ease, level, part};
use crate::{Pose, Skeleton, Terrain, Transform};

/// The most degrees that a body is tilted by.
const MAX_TILT: f32 = 50.0;
/// The fractions of its standing height between which a head takes a body from upright to lying.
const UPRIGHT: f32 = 0.7;
const LYING: f32 = 0.3;

/// Tilts and lifts a body that lies on level ground, so that it lies on `ground`, which is in the body's space.
///
/// It does so as far as the head is low, so a clip may fall and rise under it. It is valid if there is ground under the hips.
pub fn lie_on_ground(
    skeleton: &Skeleton,
    pose: &mut Pose,
    ground: &(impl Terrain + ?Sized),
    weight: f32,
) -> Solved {
    let Some((rig, &head)) = skeleton.rig().ok().and_then(|rig| Some((rig, rig.neck.last()?)))
    else {
        return Solved::nothing(Chain::Body);
    };

    let at = |joint: usize| skeleton.place(pose, joint).translation;
    let height = at(head).y / rig.upright[head].translation.y;
    let weight = share(weight) * ease((UPRIGHT - height) / (UPRIGHT - LYING));
    if weight == 0.0 {
        return Solved::nothing(Chain::Body);
    }

    let hips = level(at(rig.hips));
    let Some((hips_height, normal)) = ground.under(hips).filter(|(_, normal)| normal.y > 0.5)
    else {
        return Solved::nothing(Chain::Body);
    };

    // The slope at the hips is a first guess. Along the body, the ground under its two ends says better, as on stairs.
    let mut slope = -level(normal) / normal.y;
    let height_at = |place: Vec3| {
        let guess = hips_height + slope.dot(place - hips);
        ground.under(place.with_y(guess)).map_or(guess, |(height, _)| height)
    };

    let top = level(at(head));
    let feet = level(at(rig.legs[0].end).midpoint(at(rig.legs[1].end)));
    let [top_height, feet_height] = [top, feet].map(height_at);
    let length = top.distance(feet);
    if length > 0.5 * rig.leg() {
        let along = (top - feet) / length;
        slope += along * ((top_height - feet_height) / length - slope.dot(along));
    }

    let resting = hips_height.max(feet_height + slope.dot(hips - feet));
    let tilt = part(at_most(arc(Vec3::Y, Vec3::Y - slope), MAX_TILT), weight);
    let about_hips = Transform::new(hips + Vec3::Y * resting * weight - tilt * hips, tilt);
    skeleton.shift(pose, about_hips);

    Solved { valid: true, effector: skeleton.place(pose, rig.hips), weight, chain: Chain::Body }
}
