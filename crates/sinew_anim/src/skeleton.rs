//! Joints, and forward kinematics.

use crate::rig::Name;
use serde::{Deserialize, Serialize};
use sinew_core::{Quat, StateHash};

use crate::{Pose, Rig, RigNames, Transform};

/// One joint of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Joint {
    /// The joint's name, as its file has it.
    pub name: String,
    /// The joint's parent, which comes earlier in the list.
    pub parent: Option<usize>,
    /// The joint's transform in its parent's space, as the body stands.
    pub rest: Transform,
}

impl Joint {
    /// A joint with this name, parent and rest transform.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest }
    }
}

/// A tree of joints. At rest it stands on the ground at the origin, with Y up, facing −Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Vec<Joint>, RigNames)", into = "(Vec<Joint>, RigNames)")]
pub struct Skeleton {
    joints: Vec<Joint>,
    /// The parent of each joint, packed for the hot loops.
    parents: Vec<Option<u16>>,
    rest: Pose,
    names: RigNames,
    rig: Result<Rig, String>,
}

impl TryFrom<(Vec<Joint>, RigNames)> for Skeleton {
    type Error = String;

    fn try_from((joints, names): (Vec<Joint>, RigNames)) -> Result<Self, String> {
        Self::new(joints, &names)
    }
}

impl From<Skeleton> for (Vec<Joint>, RigNames) {
    fn from(skeleton: Skeleton) -> Self {
        (skeleton.joints, skeleton.names)
    }
}

impl Skeleton {
    /// The most joints.
    pub const MAX_JOINTS: usize = 1024;

    /// A skeleton of joints whose parents come before them. Its [`Rig`] is found by their names, with `names` for those that
    /// are not usual.
    ///
    /// # Errors
    /// If there are none or too many, one comes before its parent, or a transform is not finite.
    pub fn new(joints: Vec<Joint>, names: &RigNames) -> Result<Self, String> {
        if !(1..=Self::MAX_JOINTS).contains(&joints.len()) {
            return Err(format!(
                "a skeleton has from 1 to {} joints, not {}",
                Self::MAX_JOINTS,
                joints.len()
            ));
        }

        for (at, joint) in joints.iter().enumerate() {
            if joint.parent.is_some_and(|parent| parent >= at) {
                return Err(format!("`{}` comes before its parent", joint.name));
            } else if !joint.rest.is_sound() {
                return Err(format!("`{}` has no finite place", joint.name));
            }
        }

        let mut skeleton = Self {
            parents: joints.iter().map(|joint| joint.parent.map(|parent| parent as u16)).collect(),
            rest: Pose(joints.iter().map(|joint| joint.rest).collect()),
            names: names.clone(),
            rig: Err(String::new()),
            joints,
        };

        skeleton.rig = Rig::find(&skeleton, names);
        Ok(skeleton)
    }

    /// The skeleton's joints, parents first.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// The joint with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name.eq_ignore_ascii_case(name))
    }

    /// The pose in which the skeleton stands.
    pub fn rest(&self) -> &Pose {
        &self.rest
    }

    /// Which joints are the skeleton's legs, arms and spine.
    ///
    /// # Errors
    /// What could not be found. Such a skeleton can be sampled and blended, and can use [`ik::chain`](crate::ik::chain).
    pub fn rig(&self) -> Result<&Rig, &str> {
        self.rig.as_ref().map_err(String::as_str)
    }

    /// The joints that are parts of the body, in order. A root on the ground, IK targets and other controls are left out.
    pub fn body_joints(&self) -> Vec<usize> {
        let Ok(rig) = self.rig() else { return (0..self.len()).collect() };

        let limbs = rig.legs.iter().chain(rig.arms.iter().flatten());
        let ends: Vec<_> = limbs.map(|limb| limb.sole()).chain(rig.neck.last().copied()).collect();
        let leads_to_an_end =
            |joint| ends.iter().any(|&end| self.ancestry(end).any(|above| above == joint));

        let is_of_body = |&joint: &usize| {
            self.ancestry(joint).any(|above| above == rig.hips)
                && (!Name::is_control(&self.joints[joint].name) || leads_to_an_end(joint))
        };
        (0..self.len()).filter(is_of_body).collect()
    }

    /// A hash that is the same for skeletons whose names, tree and rest pose agree to a millimetre or so.
    pub fn hash(&self) -> StateHash {
        let coarse = |rest: Transform| {
            (
                rest.translation.to_array().map(|part| (part * 1e3).round() as i32),
                rest.rotation.to_array().map(|part| (part * 1e3).round() as i32),
            )
        };

        StateHash::of(
            &self
                .joints
                .iter()
                .map(|joint| (&joint.name, joint.parent, coarse(joint.rest)))
                .collect::<Vec<_>>(),
        )
    }

    #[inline]
    pub(crate) fn parent(&self, joint: usize) -> Option<usize> {
        self.parents[joint].map(usize::from)
    }

    /// A joint, its parent, and so on.
    pub(crate) fn ancestry(&self, joint: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(joint), |joint| self.parent(*joint))
    }

    /// Where one joint of a pose is, in the body's space.
    #[inline]
    pub fn place(&self, pose: &[Transform], joint: usize) -> Transform {
        self.ancestry(joint).skip(1).fold(pose[joint], |place, above| pose[above] * place)
    }

    /// Replaces `places` with where each joint of a pose is, in the body's space.
    pub fn places(&self, pose: &[Transform], places: &mut Vec<Transform>) {
        places.clear();
        for (local, parent) in pose.iter().zip(&self.parents) {
            places.push(parent.map_or(*local, |parent| places[usize::from(parent)] * *local));
        }
    }

    pub(crate) fn all_places(&self, pose: &[Transform]) -> Vec<Transform> {
        let mut places = Vec::with_capacity(pose.len());
        self.places(pose, &mut places);
        places
    }

    /// Where a joint's parent is.
    #[inline]
    pub(crate) fn above(&self, pose: &[Transform], joint: usize) -> Transform {
        self.parent(joint).map_or(Transform::IDENTITY, |parent| self.place(pose, parent))
    }

    /// Puts a joint somewhere in the body's space, with all that is under it.
    pub(crate) fn put(&self, pose: &mut [Transform], joint: usize, place: Transform) {
        pose[joint] = self.above(pose, joint).inverse() * place;
    }

    /// Moves a whole pose within the body's space. It is the hips that move, if there is a rig, so that it still blends.
    pub fn shift(&self, pose: &mut [Transform], by: Transform) {
        let top = self.rig().map_or(0, |rig| rig.hips);
        self.put(pose, top, by * self.place(pose, top));
    }

    /// Turns a joint about itself, by a turn in the body's space.
    pub fn turn(&self, pose: &mut [Transform], joint: usize, turn: Quat) {
        let above = self.above(pose, joint).rotation;
        pose[joint].rotation =
            (above.conjugate() * turn * above * pose[joint].rotation).normalize();
    }
}
