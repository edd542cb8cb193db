//! Turning the head.

use sinew_core::{Quat, Vec3};

use super::{Chain, Solved, is_near, share};
use crate::transform::{closing, level, part, turn, yaw_of};
use crate::{Pose, Skeleton};

/// A head's limits, and where it has got to. Keep it from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze {
    /// The most degrees to either side; 70 by default.
    pub yaw_limit: f32,
    /// The most degrees up or down; 45 by default.
    pub pitch_limit: f32,
    /// The seconds in which the head turns half of the way; 0.08 by default.
    pub half_life: f32,
    /// The head's present yaw, in degrees to the left of the chest's facing.
    pub yaw: f32,
    /// The head's present pitch, in degrees up.
    pub pitch: f32,
}

impl Default for Gaze {
    fn default() -> Self {
        Self { yaw_limit: 70.0, pitch_limit: 45.0, half_life: 0.08, yaw: 0.0, pitch: 0.0 }
    }
}

/// Turns the neck and the head toward a place, for `seconds`. The angles are eased within their limits, so the head
/// comes round by the front when its target passes behind.
pub fn look_at(
    skeleton: &Skeleton,
    pose: &mut Pose,
    gaze: &mut Gaze,
    target: Vec3,
    seconds: f32,
    weight: f32,
) -> Solved {
    let rig = skeleton.rig().ok().filter(|_| is_near(target));
    let Some((rig, &head)) = rig.and_then(|rig| Some((rig, rig.neck.last()?))) else {
        return Solved::nothing(Chain::Neck);
    };

    let turned = |pose: &Pose, joint: usize| {
        skeleton.place(pose, joint).rotation * rig.upright[joint].rotation.conjugate()
    };
    let chest =
        turn(yaw_of(Vec3::Y.cross(turned(pose, *rig.spine.last().unwrap_or(&rig.hips)) * Vec3::X)));
    let way = (chest.conjugate() * (target - skeleton.place(pose, head).translation))
        .normalize_or(Vec3::NEG_Z);
    let yaw = yaw_of(way);
    let pitch = way.y.atan2(level(way).length()).to_degrees();

    let eased = share(closing(gaze.half_life.max(1e-4), seconds));
    let weight = share(weight);

    gaze.yaw += (yaw.min(gaze.yaw_limit).max(-gaze.yaw_limit) - gaze.yaw) * eased;
    gaze.pitch += (pitch.min(gaze.pitch_limit).max(-gaze.pitch_limit) - gaze.pitch) * eased;

    let had = turned(pose, head);
    let wanted = chest * turn(gaze.yaw) * Quat::from_rotation_x(gaze.pitch.to_radians());
    let wanted = had.lerp(wanted, weight);
    for (at, &joint) in rig.neck.iter().enumerate() {
        let left = wanted * turned(pose, head).conjugate();
        skeleton.turn(pose, joint, part(left, 1.0 / (rig.neck.len() - at) as f32));
    }

    let valid = yaw.abs() <= gaze.yaw_limit && pitch.abs() <= gaze.pitch_limit;
    Solved { valid, effector: skeleton.place(pose, head), weight, chain: Chain::Neck }
}
