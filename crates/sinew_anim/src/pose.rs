//! Poses, and mixing them.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use crate::transform::part;
use crate::{Skeleton, Transform};

/// Each joint of a skeleton, in its parent's space. Joints with no parent are in the body's: on the ground under
/// the hips, with Y up, facing −Z.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose(pub(crate) Vec<Transform>);

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl Deref for Pose {
    type Target = [Transform];

    fn deref(&self) -> &[Transform] {
        &self.0
    }
}

impl DerefMut for Pose {
    fn deref_mut(&mut self) -> &mut [Transform] {
        &mut self.0
    }
}

impl Pose {
    /// Goes `weight` of the way to another pose, from 0 to 1.
    pub fn blend(&mut self, to: &Self, weight: f32, mask: Option<&Mask>) {
        for (joint, (own, to)) in self.iter_mut().zip(to.iter()).enumerate() {
            *own = own.lerp(to, weight * Mask::of(mask, joint));
        }
    }

    /// Adds `weight` of the way in which `pose` differs from `base`, as a flinch is added to any stance.
    pub fn add(&mut self, pose: &Self, base: &Self, weight: f32, mask: Option<&Mask>) {
        for (joint, (own, (pose, base))) in
            self.iter_mut().zip(pose.iter().zip(base.iter())).enumerate()
        {
            let weight = weight * Mask::of(mask, joint);
            own.translation += (pose.translation - base.translation) * weight;
            own.rotation *= part(base.rotation.conjugate() * pose.rotation, weight);
        }
    }
}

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
        for (joint, own) in self.0.iter_mut().enumerate() {
            *own = if skeleton.ancestry(joint).any(|above| above == top) { weight } else { *own };
        }
        self
    }

    fn of(mask: Option<&Self>, joint: usize) -> f32 {
        mask.map_or(1.0, |mask| mask.0.get(joint).copied().unwrap_or(0.0))
    }
}
