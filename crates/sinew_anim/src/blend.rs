//! Blending poses, and the masks that limit a blend to some joints.

use crate::Skeleton;
use crate::pose::Pose;
use crate::transform::part;

/// How much of a blend each joint takes, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask(Vec<f32>);

impl Mask {
    /// These joints and all under them, and no others.
    pub fn under(skeleton: &Skeleton, joints: impl IntoIterator<Item = usize>) -> Self {
        joints
            .into_iter()
            .fold(Self(vec![0.0; skeleton.len()]), |mask, top| mask.with(skeleton, top, 1.0))
    }

    /// Gives a joint, and all under it, another weight.
    pub fn with(mut self, skeleton: &Skeleton, top: usize, weight: f32) -> Self {
        for (joint, joint_weight) in self.0.iter_mut().enumerate() {
            if skeleton.ancestry(joint).any(|above| above == top) {
                *joint_weight = weight;
            }
        }
        self
    }

    fn of(mask: Option<&Self>, joint: usize) -> f32 {
        mask.map_or(1.0, |mask| mask.0.get(joint).copied().unwrap_or(0.0))
    }
}

impl Pose {
    /// Goes `weight` of the way to another pose, from 0 to 1.
    pub fn blend(&mut self, to: &Self, weight: f32, mask: Option<&Mask>) {
        for (joint, (local, to)) in self.iter_mut().zip(to.iter()).enumerate() {
            *local = local.lerp(to, weight * Mask::of(mask, joint));
        }
    }

    /// Adds `weight` of the way in which `pose` differs from `base`, as a flinch is added to any stance.
    pub fn add(&mut self, pose: &Self, base: &Self, weight: f32, mask: Option<&Mask>) {
        for (joint, (local, (pose, base))) in
            self.iter_mut().zip(pose.iter().zip(base.iter())).enumerate()
        {
            let weight = weight * Mask::of(mask, joint);
            local.translation += (pose.translation - base.translation) * weight;
            local.rotation *= part(base.rotation.conjugate() * pose.rotation, weight);
        }
    }
}
