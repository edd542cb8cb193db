//! The pose that all rigs have in common. A T-pose, an A-pose and a frame of a capture all become it, which is
//! what lets a turn of one rig's joint mean the same on another.

use sinew_core::Vec3;

use super::{Limb, Rig, across};
use crate::transform::{arc, level};
use crate::{Skeleton, Transform};

pub(super) fn straighten(skeleton: &Skeleton, rig: &mut Rig) {
    let rest = skeleton.all_places(skeleton.rest());
    let at = |joint: usize| rest[joint].translation;
    let seat = rig.seat(&rest);
    let leg = rig.leg();

    rig.four_legged = rig.arms.is_some_and(|[arm, _]| {
        let back = at(arm.upper) - seat;
        level(back).length() > back.y.abs() && at(arm.end).y - at(rig.legs[0].end).y < 0.35 * leg
    });

    let mut pose = skeleton.rest().clone();
    if !rig.four_legged {
        skeleton.turn(&mut pose, rig.hips, arc(across(&rig.legs, &rest), Vec3::X));
        if let Some((arms, &chest)) = rig.arms.zip(rig.spine.last()) {
            let shoulders = across(&arms, &skeleton.all_places(&pose));
            skeleton.turn(&mut pose, chest, arc(shoulders, Vec3::X));
        }

        for limb in rig.arms.iter().flatten().chain(&rig.legs) {
            hang(skeleton, &mut pose, limb);
        }
        for limb in rig.legs.iter() {
            point_forward(skeleton, &mut pose, limb, &rest);
        }

        let now = skeleton.all_places(&pose);
        let mut hips = skeleton.place(&pose, rig.hips);
        let risen: f32 =
            rig.legs.iter().map(|limb| now[limb.end].translation.y - at(limb.end).y).sum();
        hips.translation -= rig.seat(&now).with_y(risen / 2.0);
        skeleton.put(&mut pose, rig.hips, hips);
    }

    rig.upright = skeleton.all_places(&pose);
    rig.neutral = pose;

    // Knees point forward and elbows back, unless the rig shows that it bends another way.
    let arms = rig.arms.iter_mut().flatten().map(|limb| (limb, Vec3::X));
    for (limb, usual) in arms.chain(rig.legs.iter_mut().map(|limb| (limb, Vec3::NEG_X))) {
        let [a, b, c] = [limb.upper, limb.lower, limb.end].map(at);
        let bend = (b - a).normalize_or_zero().cross((c - b).normalize_or_zero());
        let least_bend = if rig.four_legged { 0.15 } else { 0.35 };
        limb.hinge = if bend.length() > least_bend {
            rest[limb.lower].rotation.conjugate() * bend.normalize()
        } else {
            rig.upright[limb.lower].rotation.conjugate() * usual
        };
    }
}

fn bone(skeleton: &Skeleton, pose: &[Transform], from: usize, to: usize) -> Vec3 {
    skeleton.place(pose, to).translation - skeleton.place(pose, from).translation
}

fn hang(skeleton: &Skeleton, pose: &mut [Transform], limb: &Limb) {
    for (from, to) in [(limb.upper, limb.lower), (limb.lower, limb.end)] {
        skeleton.turn(pose, from, arc(bone(skeleton, pose, from, to), Vec3::NEG_Y));
    }
}

/// Twists a straight leg until its foot points forward, as flat as it was at rest.
fn point_forward(skeleton: &Skeleton, pose: &mut [Transform], limb: &Limb, rest: &[Transform]) {
    let Some(tip) = limb.tip else { return };
    let was = rest[tip].translation - rest[limb.end].translation;
    let foot = bone(skeleton, pose, limb.end, tip);

    if foot.z < -0.2 * foot.length() {
        skeleton.turn(pose, limb.upper, arc(level(foot), Vec3::NEG_Z));
        let flat = Vec3::new(0.0, was.y, -level(was).length());
        skeleton.turn(pose, limb.end, arc(bone(skeleton, pose, limb.end, tip), flat));
    }
}
