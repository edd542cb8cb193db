//! The whole body on a mount.

use sinew_core::{Quat, Vec3};

use super::{Chain, NEAR, Solved, is_near, share, two_bone};
use crate::{Pose, Side, Skeleton, Transform};

/// Where a rider's hips, feet and hands go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// The hips, in the body's space. With no rotation they are upright, and face −Z.
    pub hips: Transform,
    /// The left ankle and the right, from the hips.
    pub feet: [Vec3; 2],
    /// The left wrist and the right, from the hips.
    pub hands: [Vec3; 2],
}

impl Seat {
    fn even(at: Vec3, lean: f32, foot: [f32; 3], hand: [f32; 3]) -> Self {
        let both = |right: [f32; 3]| {
            Side::BOTH.map(|side| Vec3::from(right) * Vec3::new(side.sign(), 1.0, 1.0))
        };

        Self {
            hips: Transform::new(at, Quat::from_rotation_x(-lean.to_radians())),
            feet: both(foot),
            hands: both(hand),
        }
    }

    /// A seat that leans back, with feet on pedals and hands on a yoke.
    pub fn cockpit(at: Vec3) -> Self {
        Self::even(at, -12.0, [0.15, -0.42, -0.5], [0.18, 0.28, -0.35])
    }

    /// A seat in which the rider stands braced, with hands on a wheel.
    pub fn airlock(at: Vec3) -> Self {
        Self::even(at, 5.0, [0.22, -0.72, 0.0], [0.22, 0.4, -0.4])
    }

    /// A saddle, with feet in stirrups and hands on reins.
    pub fn horse(at: Vec3) -> Self {
        Self::even(at, 8.0, [0.36, -0.58, -0.12], [0.1, 0.2, -0.32])
    }
}

/// Puts the hips on a seat, and each foot and hand in its place. It is valid if all four get there.
pub fn mount(skeleton: &Skeleton, pose: &mut Pose, seat: &Seat, weight: f32) -> Solved {
    let sound = seat.hips.is_sound() && seat.feet.into_iter().chain(seat.hands).all(is_near);
    let (Ok(rig), true) = (skeleton.rig(), sound) else { return Solved::nothing(Chain::Body) };
    let weight = share(weight);
    let upright = rig.upright[rig.hips];

    let limbs = || rig.legs.iter().zip(seat.feet).chain(rig.arms.iter().flatten().zip(seat.hands));
    let mut before = [Transform::IDENTITY; 4];
    for (saved, (limb, _)) in before.iter_mut().zip(limbs()) {
        *saved = skeleton.place(pose, limb.end);
    }

    let seated =
        seat.hips * Transform::new(upright.translation - rig.seat(&rig.upright), upright.rotation);
    let effector = skeleton.place(pose, rig.hips).lerp(&seated, weight);
    skeleton.put(pose, rig.hips, effector);

    let mut valid = true;
    for (at, ((limb, place), before)) in limbs().zip(before).enumerate() {
        let goal = before
            .lerp(&(seat.hips * Transform::new(place, rig.upright[limb.end].rotation)), weight);
        let end_before = pose[limb.end];
        valid &= two_bone(skeleton, pose, limb, goal, None).translation.distance(goal.translation)
            < NEAR;

        // Feet lie flat on their rests, and wrists stay as they were.
        if at >= 2 {
            pose[limb.end] = end_before;
        }
    }

    Solved { valid, effector, weight, chain: Chain::Body }
}
