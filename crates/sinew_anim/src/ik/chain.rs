//! IK for a chain of any number of bones.

use sinew_core::Vec3;

use super::{Chain, NEAR, Solved, is_near, share};
use crate::transform::{arc, at_most, part};
use crate::{Pose, Skeleton};

/// The most joints that turn.
const MAX_LINKS: usize = 64;
const PASSES: usize = 48;

/// Bends a tail, a tentacle or a spine so that the joint `end` reaches a place. Each joint from `top` down, of at most
/// 64, turns by up to `limit` degrees from where the pose had it.
pub fn chain(
    skeleton: &Skeleton,
    pose: &mut Pose,
    [top, end]: [usize; 2],
    target: Vec3,
    limit: f32,
    weight: f32,
) -> Solved {
    let links = (end < skeleton.len())
        .then(|| skeleton.ancestry(end).position(|joint| joint == top))
        .flatten();
    let Some(links @ 1..=MAX_LINKS) = links.filter(|_| is_near(target) && limit >= 0.0) else {
        return Solved::nothing(Chain::Custom);
    };

    let joints = || skeleton.ancestry(end).skip(1).take(links);
    let weight = share(weight);
    let mut before = [sinew_core::Quat::IDENTITY; MAX_LINKS];
    for (saved, joint) in before.iter_mut().zip(joints()) {
        *saved = pose[joint].rotation;
    }

    let miss = |pose: &Pose| skeleton.place(pose, end).translation.distance(target);

    // Cyclic coordinate descent. Early passes turn by a part, which spreads the bend along the chain.
    for pass in 0..PASSES {
        let mut tip = pose[end].translation;
        let mut inner = skeleton.above(pose, end);
        for (joint, before) in joints().zip(before) {
            let above = inner * pose[joint].inverse();
            let turn =
                part(arc(tip, inner.inverse().point(target)), ((pass + 1) as f32 / 8.0).min(1.0));
            pose[joint].rotation = (before
                * at_most(before.conjugate() * pose[joint].rotation * turn, limit.min(180.0)))
            .normalize();
            tip = pose[joint].point(tip);
            inner = above;
        }

        if miss(pose) < 1e-3 {
            break;
        }
    }

    let valid = miss(pose) < NEAR;
    for (joint, before) in joints().zip(before) {
        pose[joint].rotation = before.lerp(pose[joint].rotation, weight);
    }
    Solved { valid, effector: skeleton.place(pose, end), weight, chain: Chain::Custom }
}
