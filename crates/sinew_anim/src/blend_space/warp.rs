//! Orientation and stride warping, which fit one clip to other headings and speeds.

use sinew_core::Vec3;

use crate::ik::{SOFT, shortfall, two_bone};
use crate::transform::turn;
use crate::{Pose, Rig, Skeleton, Transform};

/// The share of the warp's angle that the hips turn by. The legs make up the rest.
const HIPS_SHARE: f32 = 0.7;
/// How far the hips sink to let the legs reach a longer stride, in leg lengths.
const MAX_SINK: f32 = 0.08;

/// How a pose's legs are warped on one frame.
pub(super) struct LegWarp {
    /// The degrees to the left that the stride is turned by.
    pub angle: f32,
    /// The direction of the stride once it is turned, in the body's space.
    pub along: Vec3,
    /// What the stride's length is multiplied by.
    pub stride: f32,
    /// The metres that each foot is raised by.
    pub lift: [f32; 2],
}

impl LegWarp {
    /// Turns and scales the stride. The chest keeps its facing.
    pub(super) fn apply(&self, skeleton: &Skeleton, rig: &Rig, pose: &mut Pose) {
        let turned = Transform::facing(Vec3::ZERO, self.angle);
        let goals = [0, 1].map(|side| {
            let leg = &rig.legs[side];
            let ankle = turned * skeleton.place(pose, leg.end);

            // The ball of the foot is what stays on the ground, so its path is the one that is scaled.
            let sole = turned.point(skeleton.place(pose, leg.sole()).translation);
            let standing = turned.point(rig.upright[leg.sole()].translation);
            let longer = self.along * (sole - standing).dot(self.along) * (self.stride - 1.0);
            Transform::new(ankle.translation + longer + Vec3::Y * self.lift[side], ankle.rotation)
        });

        let hips_angle = self.angle * HIPS_SHARE;
        skeleton.shift(pose, Transform::facing(Vec3::ZERO, hips_angle));
        for &joint in &rig.spine {
            skeleton.turn(pose, joint, turn(-hips_angle / rig.spine.len() as f32));
        }

        let shortfalls = rig.legs.iter().zip(goals).map(|(leg, goal)| {
            let hip = skeleton.place(pose, leg.upper).translation;
            shortfall(hip, goal.translation, leg.length * SOFT)
        });
        let sink = shortfalls.fold(0.0, f32::max).min(MAX_SINK * rig.leg());
        skeleton.shift(pose, Transform::facing(Vec3::NEG_Y * sink, 0.0));

        for (leg, goal) in rig.legs.iter().zip(goals) {
            two_bone(skeleton, pose, leg, goal, None);
        }
    }
}
