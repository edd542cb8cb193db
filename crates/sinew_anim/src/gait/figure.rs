//! The generator's body, and the few numbers that pose it.

use sinew_core::{Quat, Vec3};

use crate::ik::{SOFT, shortfall, two_bone};
use crate::transform::turn;
use crate::{Joint, Pose, RigNames, Side, Skeleton, Transform};

/// From an ankle to the ball of its foot.
const FOOT: Vec3 = Vec3::new(0.0, -0.06, -0.13);
/// The hips' height, standing straight.
const HIPS: f32 = 0.95;

pub(super) fn skeleton() -> Skeleton {
    let mut joints = Vec::new();
    let mut add = |name: String, parent: Option<usize>, at: [f32; 3]| {
        joints.push(Joint::new(name, parent, Transform::facing(at.into(), 0.0)));
        Some(joints.len() - 1)
    };

    let hips = add("Hips".into(), None, [0.0, HIPS, 0.0]);
    let spine = add("Spine".into(), hips, [0.0, 0.12, 0.0]);
    let chest = add("Chest".into(), spine, [0.0, 0.18, 0.0]);
    let neck = add("Neck".into(), chest, [0.0, 0.23, 0.0]);
    add("Head".into(), neck, [0.0, 0.08, 0.0]);

    let arm = [
        ("Shoulder", [0.04, 0.17, 0.0]),
        ("Arm", [0.15, 0.0, 0.0]),
        ("ForeArm", [0.0, -0.28, 0.0]),
        ("Hand", [0.0, -0.26, 0.0]),
    ];

    let leg = [
        ("UpLeg", [0.09, -0.03, 0.0]),
        ("Leg", [0.0, -0.42, 0.0]),
        ("Foot", [0.0, -0.42, 0.0]),
        ("Toe", FOOT.into()),
    ];

    for (top, limb) in [(chest, arm), (hips, leg)] {
        for side in Side::BOTH {
            limb.into_iter().fold(top, |parent, (part, [x, y, z])| {
                add(format!("{side:?}{part}"), parent, [x * side.sign(), y, z])
            });
        }
    }

    Skeleton::new(joints, &RigNames::default()).expect("the figure is sound")
}

/// The numbers that pose the figure. Angles are degrees of (pitch forward, yaw left, roll right). Pairs are left and then right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Posture {
    pub hips: Vec3,
    pub hips_turn: Vec3,
    /// The turn of the chest from the hips.
    pub chest_turn: Vec3,
    /// The turn of the head from the chest.
    pub head_turn: Vec3,
    /// The balls of the feet, in the body's space.
    pub feet: [Vec3; 2],
    pub feet_turn: [Vec3; 2],
    /// Each wrist from its shoulder, as the chest is turned.
    pub hands: [Vec3; 2],
}

/// The same on both sides, given the right.
pub(super) fn both(right: [f32; 3]) -> [Vec3; 2] {
    Side::BOTH.map(|side| Vec3::from(right) * Vec3::new(side.sign(), 1.0, 1.0))
}

impl Default for Posture {
    fn default() -> Self {
        let feet = both([0.12, 0.02, -0.11]);
        let hands = both([0.06, -0.51, -0.04]);

        Self {
            hips: Vec3::Y * (HIPS - 0.02),
            hips_turn: Vec3::ZERO,
            chest_turn: Vec3::ZERO,
            head_turn: Vec3::ZERO,
            feet,
            feet_turn: [Vec3::ZERO; 2],
            hands,
        }
    }
}

fn rotation(angles: Vec3) -> Quat {
    turn(angles.y)
        * Quat::from_rotation_x(-angles.x.to_radians())
        * Quat::from_rotation_z(-angles.z.to_radians())
}

impl Posture {
    pub(super) fn lerp(&self, to: &Self, share: f32) -> Self {
        let pair =
            |from: [Vec3; 2], to: [Vec3; 2]| [0, 1].map(|side| from[side].lerp(to[side], share));
        Self {
            hips: self.hips.lerp(to.hips, share),
            hips_turn: self.hips_turn.lerp(to.hips_turn, share),
            chest_turn: self.chest_turn.lerp(to.chest_turn, share),
            head_turn: self.head_turn.lerp(to.head_turn, share),
            feet: pair(self.feet, to.feet),
            feet_turn: pair(self.feet_turn, to.feet_turn),
            hands: pair(self.hands, to.hands),
        }
    }

    /// The posture as a pose. The hips sink as far as it takes for the feet that are `down` to be reached.
    pub(super) fn pose(&self, skeleton: &Skeleton, down: [bool; 2]) -> Pose {
        let rig = skeleton.rig().expect("the figure has a rig");
        let mut pose = skeleton.rest().clone();

        pose[rig.hips] = Transform::new(self.hips, rotation(self.hips_turn));
        for joint in rig.spine.iter() {
            pose[*joint].rotation = rotation(self.chest_turn / 2.0);
        }
        for joint in rig.neck.iter() {
            pose[*joint].rotation = rotation(self.head_turn / 2.0);
        }

        let ankles = [0, 1].map(|side| {
            let turn = rotation(self.feet_turn[side]);
            Transform::new(self.feet[side] - turn * FOOT, turn)
        });

        let short = |side: usize| {
            shortfall(
                skeleton.place(&pose, rig.legs[side].upper).translation,
                ankles[side].translation,
                rig.leg() * SOFT,
            )
        };

        let sunk = (0..2).filter(|side| down[*side]).map(short).fold(0.0, f32::max);
        pose[rig.hips].translation.y -= sunk.min(0.1);

        for (limb, ankle) in rig.legs.iter().zip(ankles) {
            two_bone(skeleton, &mut pose, limb, ankle, None);
        }

        for (limb, hand) in rig.arms.iter().flatten().zip(self.hands) {
            let goal = skeleton.place(&pose, limb.upper) * Transform::facing(hand, 0.0);
            two_bone(skeleton, &mut pose, limb, goal, None);
            pose[limb.end].rotation = Quat::IDENTITY;
        }
        pose
    }
}
