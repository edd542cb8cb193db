//! Closing a hand.

use sinew_core::{Quat, Vec3};

use crate::rig::Name;
use crate::{Limb, Pose, Rig, Side, Skeleton};

/// The degrees that each joint of a finger bends around a handle.
const CURL: f32 = 62.0;

/// The joints of one hand's fingers, each with its rotation around a handle. It is empty on a rig with no fingers.
#[derive(Clone, Debug)]
pub(super) struct Fist(Vec<(usize, Quat)>);

impl Fist {
    pub(super) fn new(skeleton: &Skeleton, rig: &Rig, arm: &Limb, side: Side) -> Self {
        let is_finger = |&joint: &usize| {
            let name = Name::read(&skeleton.joints()[joint].name);
            skeleton.ancestry(joint).skip(1).any(|above| above == arm.end)
                && name.has(&["index", "middle", "ring", "pinky", "little"])
                && !name.has(&["metacarpal"])
        };

        // On a hanging arm the fingers point down, and the palm faces the thigh.
        let curled = |joint: usize| {
            let axis = rig.upright[joint].rotation.conjugate() * Vec3::NEG_Z * side.sign();
            let curl = Quat::from_axis_angle(axis.normalize(), CURL.to_radians());
            (joint, rig.neutral[joint].rotation * curl)
        };
        Self((0..skeleton.len()).filter(is_finger).map(curled).collect())
    }

    pub(super) fn close(&self, pose: &mut Pose, weight: f32) {
        for &(joint, curled) in &self.0 {
            pose[joint].rotation = pose[joint].rotation.lerp(curled, weight);
        }
    }
}
