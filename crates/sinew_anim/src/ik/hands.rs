//! Hands on ladders, cover and weapons.

use sinew_core::{Quat, Vec3};

use super::{Chain, NEAR, Solved, is_near, share, two_bone};
use crate::transform::ease;
use crate::{Pose, Side, Skeleton, Transform};

/// How far off cover a hand rests, in metres.
pub const COVER_GAP: f32 = 0.08;
/// How far a hand goes to rest on cover, in metres.
pub const COVER_REACH: f32 = 0.45;

/// A ladder's rungs, in the body's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ladder {
    /// The middle of any one rung.
    pub rung: Vec3,
    /// The vector from one rung up to the next.
    pub step: Vec3,
    /// The vector from the middle of a rung to where the right hand goes.
    pub aside: Vec3,
}

impl Ladder {
    /// An upright ladder for a body that faces −Z, with this rung and others 0.3 m apart.
    pub fn through(rung: Vec3) -> Self {
        Self { rung, step: Vec3::Y * 0.3, aside: Vec3::X * 0.2 }
    }
}

/// Where a hand is to go: its place, any rotation, and a weight, which is 0 for not at all.
type Plan = (Vec3, Option<Quat>, f32);

fn reach(
    skeleton: &Skeleton,
    pose: &mut Pose,
    side: Side,
    weight: f32,
    plan: impl FnOnce(Vec3) -> Plan,
) -> Solved {
    let Some(arms) = skeleton.rig().ok().and_then(|rig| rig.arms) else {
        return Solved::nothing(Chain::Arm(side));
    };

    let limb = &arms[side as usize];
    let chain = Chain::Arm(side);
    let hand = skeleton.place(pose, limb.end);
    let (place, rotation, say) = plan(hand.translation);
    let weight = share(weight) * share(say);
    if weight == 0.0
        || !is_near(place)
        || rotation.is_some_and(|rotation| !rotation.is_normalized())
    {
        return Solved { effector: hand, ..Solved::nothing(chain) };
    }

    let goal = hand.lerp(&Transform::new(place, rotation.unwrap_or(hand.rotation)), weight);
    let wrist = pose[limb.end];
    let reached = two_bone(skeleton, pose, limb, goal, None).translation;
    if rotation.is_none() {
        pose[limb.end] = wrist;
    }

    Solved {
        valid: reached.distance(goal.translation) < NEAR,
        effector: skeleton.place(pose, limb.end),
        weight,
        chain,
    }
}

/// Puts a hand on the rung that is nearest to it. Between two rungs it passes from one to the other.
pub fn hand_to_ladder(
    skeleton: &Skeleton,
    pose: &mut Pose,
    side: Side,
    ladder: Ladder,
    weight: f32,
) -> Solved {
    reach(skeleton, pose, side, weight, |hand| {
        let along = (hand - ladder.rung).dot(ladder.step) / ladder.step.length_squared();
        let rung = along.floor() + ease((along - along.floor() - 0.35) / 0.3);
        (ladder.rung + ladder.step * rung + ladder.aside * side.sign(), None, 1.0)
    })
}

/// Rests a hand [`COVER_GAP`] off a point of a surface, if that is within [`COVER_REACH`] of it. Its weight fades over
/// the last 0.1 m, so that it does not snap.
pub fn hand_to_cover(
    skeleton: &Skeleton,
    pose: &mut Pose,
    side: Side,
    point: Vec3,
    normal: Vec3,
    weight: f32,
) -> Solved {
    reach(skeleton, pose, side, weight, |hand| {
        let place = point + normal.normalize_or_zero() * COVER_GAP;
        (place, None, ease((COVER_REACH - hand.distance(place)) / 0.1))
    })
}

/// Takes a hand to a weapon's grip, and turns it as the grip is turned.
pub fn hand_to_grip(
    skeleton: &Skeleton,
    pose: &mut Pose,
    side: Side,
    grip: Transform,
    weight: f32,
) -> Solved {
    reach(skeleton, pose, side, weight, |_| (grip.translation, Some(grip.rotation), 1.0))
}
