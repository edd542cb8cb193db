//! Inverse kinematics. Each solver changes a pose toward a goal in the body's space, and says how it went.
//!
//! They only turn joints, so bones keep their lengths; [`mount`] and [`lie_on_ground`] also move the hips. A goal that is not finite, or a
//! skeleton that lacks the chain, leaves the pose as it was.
//!
//! ```
//! use sinew_anim::{Database, Side, ik};
//! use sinew_core::Vec3;
//!
//! let skeleton = Database::built_in().skeleton().clone();
//! let mut pose = skeleton.rest().clone();
//! // A step 0.2 m high, under the left foot.
//! let solved = ik::foot_to_ground(&skeleton, &mut pose, Side::Left, 0.2, Vec3::Y, 1.0);
//! assert!(solved.valid && (solved.effector.translation.y - 0.28).abs() < 1e-3);
//! ```

mod chain;
mod hands;
mod lie;
mod limb;
mod look;
mod seat;

use sinew_core::Vec3;

pub use self::chain::chain;
pub use self::hands::{
    COVER_GAP, COVER_REACH, Ladder, hand_to_cover, hand_to_grip, hand_to_ladder,
};
pub use self::lie::lie_on_ground;
pub use self::limb::two_bone;
pub(crate) use self::limb::{SOFT, shortfall};
pub use self::look::{Gaze, look_at};
pub use self::seat::{Seat, mount};
use crate::transform::{arc, at_most, part};
use crate::{Pose, Side, Skeleton, Transform};

/// The most that a foot tilts to the ground, in degrees.
const TILT: f32 = 35.0;
/// An effector that is within so many metres of its goal has reached it.
const NEAR: f32 = 0.02;

/// The joints that a solver moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chain {
    /// From a hip to its ankle.
    Leg(Side),
    /// From a shoulder to its wrist.
    Arm(Side),
    /// The neck and the head.
    Neck,
    /// The hips and all four limbs.
    Body,
    /// The joints that the caller named.
    Custom,
}

/// What a solver did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solved {
    /// Whether the goal is in reach and within the limits. If not, the pose may still lean toward it.
    pub valid: bool,
    /// Where the chain's last joint is now, in the body's space.
    pub effector: Transform,
    /// How much of the solution is in the pose, from 0 to 1.
    pub weight: f32,
    /// The joints that the solver moved.
    pub chain: Chain,
}

impl Solved {
    fn nothing(chain: Chain) -> Self {
        Self { valid: false, effector: Transform::IDENTITY, weight: 0.0, chain }
    }
}

/// A weight held from 0 to 1. NaN counts as 0.
fn share(weight: f32) -> f32 {
    if weight > 0.0 { weight.min(1.0) } else { 0.0 }
}

/// Whether a point is finite, and within 1,000 km.
fn is_near(point: Vec3) -> bool {
    point.length() < 1e6
}

/// The turn that lays a foot on ground with this normal.
pub(crate) fn tilt(normal: Vec3) -> sinew_core::Quat {
    if normal == Vec3::Y { sinew_core::Quat::IDENTITY } else { at_most(arc(Vec3::Y, normal), TILT) }
}

/// Raises or lowers a foot to ground that is `height` above the body's own, and tilts it by up to 35°. It keeps its
/// lift. The hips do not move; [`Matcher`](crate::Matcher) lowers those too.
pub fn foot_to_ground(
    skeleton: &Skeleton,
    pose: &mut Pose,
    side: Side,
    height: f32,
    normal: Vec3,
    weight: f32,
) -> Solved {
    let (Ok(rig), true) = (skeleton.rig(), is_near(normal * height)) else {
        return Solved::nothing(Chain::Leg(side));
    };

    let limb = &rig.legs[side as usize];
    let weight = share(weight);
    let ankle = skeleton.place(pose, limb.end);
    let goal = Transform::new(
        ankle.translation + Vec3::Y * height * weight,
        part(tilt(normal), weight) * ankle.rotation,
    );

    let effector = two_bone(skeleton, pose, limb, goal, None);
    Solved {
        valid: effector.translation.distance(goal.translation) < NEAR,
        effector,
        weight,
        chain: Chain::Leg(side),
    }
}
