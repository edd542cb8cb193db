//! One pose of a skeleton.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use crate::Transform;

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
