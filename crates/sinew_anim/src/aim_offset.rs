//! Poses that are added to an action by where its pawn aims.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Vec2;

use crate::{Mask, Pose};

/// One pose of an aim offset.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AimPose {
    /// The clip whose first frame is the pose.
    pub clip: String,
    /// The degrees to the left at which the pose aims.
    #[serde(default)]
    pub yaw: f32,
    /// The degrees up at which the pose aims.
    #[serde(default)]
    pub pitch: f32,
}

/// Poses that aim in several directions. How they differ from the one that aims ahead is added to any other pose.
///
/// ```
/// use sinew_anim::{AimOffset, Database};
/// use sinew_core::{Quat, Vec2};
///
/// let ahead = Database::built_in().skeleton().rest().clone();
/// let mut up = ahead.clone();
/// up[1].rotation = Quat::from_rotation_x(1.0);
/// let offset = AimOffset::new(ahead.clone(), [(Vec2::new(0.0, 60.0), up)]);
///
/// let mut pose = ahead;
/// offset.add_to(&mut pose, Vec2::new(0.0, 30.0), 1.0, None);
/// assert!(pose[1].rotation.abs_diff_eq(Quat::from_rotation_x(0.5), 1e-4));
/// ```
#[derive(Clone, Debug)]
pub struct AimOffset {
    /// The yaw and the pitch of each pose. The first is straight ahead.
    angles: Vec<Vec2>,
    poses: Vec<Pose>,
}

impl AimOffset {
    /// The most poses, besides the one that aims ahead.
    pub const MAX_POSES: usize = 24;

    /// An offset from the pose that aims `ahead`, with others by their yaw and pitch in degrees. Those past
    /// [`AimOffset::MAX_POSES`] are left out.
    pub fn new(ahead: Pose, others: impl IntoIterator<Item = (Vec2, Pose)>) -> Self {
        let others = others.into_iter().take(Self::MAX_POSES);
        let (angles, poses) = [(Vec2::ZERO, ahead)].into_iter().chain(others).unzip();
        Self { angles, poses }
    }

    /// Whether any pose aims to a side, and whether any aims up or down.
    pub fn axes(&self) -> [bool; 2] {
        [0, 1].map(|axis| self.angles.iter().any(|angles| angles[axis] != 0.0))
    }

    /// Adds the offset for an aim, given as its yaw and its pitch in degrees. Past the outermost poses it goes no further.
    pub fn add_to(&self, pose: &mut Pose, aim: Vec2, weight: f32, mask: Option<&Mask>) {
        let influences = self.angles.iter().map(|&angles| self.influence(angles, aim));
        let total: f32 = influences.clone().sum();

        for (other, influence) in self.poses.iter().zip(influences).skip(1) {
            if influence > 0.0 {
                pose.add(other, &self.poses[0], weight * influence / total, mask);
            }
        }
    }

    /// Gradient band interpolation: a pose counts for less as the aim goes from it toward any other.
    fn influence(&self, own: Vec2, aim: Vec2) -> f32 {
        let others = self.angles.iter().filter(|other| **other != own);
        let gone = others.map(|&other| (aim - own).dot(other - own) / own.distance_squared(other));
        (1.0 - gone.fold(0.0, f32::max)).max(0.0)
    }
}
