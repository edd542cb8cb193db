//! Clips for abilities: blows with no weapon, a guard, a throw, a spell, a roll and a reach.

use sinew_core::Vec3;

use super::{clip, held, looping, v};
use crate::gait::figure::{Posture, both};
use crate::{Clip, Skeleton};

pub(super) fn clips(skeleton: &Skeleton) -> Vec<Clip> {
    [blows(skeleton), gestures(skeleton), vec![roll(skeleton)]].concat()
}

/// Each blow lands a third of the way through its clip.
fn blows(skeleton: &Skeleton) -> Vec<Clip> {
    let rest = Posture::default();
    let guard = Posture {
        hands: [v(0.07, 0.0, -0.3), v(-0.08, -0.02, -0.2)],
        chest_turn: v(8.0, -18.0, 0.0),
        head_turn: v(-4.0, 18.0, 0.0),
        ..rest
    };
    let turned = |twist: f32, lean: f32, hands: [Vec3; 2]| Posture {
        hands,
        chest_turn: v(lean, twist, 0.0),
        head_turn: v(-lean / 2.0, -twist, 0.0),
        ..rest
    };
    let blow = |name, landed: Posture| {
        clip(skeleton, name, &[(0.0, guard), (0.133, landed), (0.2, landed), (0.4, guard)])
    };

    let jab = turned(-45.0, 10.0, [v(-0.31, 0.12, -0.42), guard.hands[1]]);
    let cross = turned(40.0, 14.0, [v(0.08, -0.02, -0.2), v(0.28, 0.14, -0.44)]);
    let uppercut = Posture {
        hips: rest.hips + Vec3::Y * 0.02,
        ..turned(35.0, -12.0, [v(0.05, -0.2, -0.2), v(0.08, 0.42, -0.28)])
    };
    let kick = Posture {
        hips: v(0.0, 0.92, -0.06),
        hips_turn: v(-24.0, 20.0, 0.0),
        feet: [rest.feet[0], v(0.05, 1.14, -0.92)],
        feet_turn: [Vec3::ZERO, Vec3::X * -70.0],
        ..turned(-15.0, 12.0, [guard.hands[0], v(0.2, -0.36, 0.14)])
    };
    let sweep = Posture {
        hips: v(0.0, 0.42, 0.08),
        feet: [rest.feet[0], v(0.08, 0.1, -0.84)],
        feet_turn: [Vec3::ZERO, Vec3::X * -40.0],
        ..turned(10.0, 24.0, [v(-0.16, -0.46, 0.0), guard.hands[1]])
    };

    let covered = turned(0.0, 18.0, both([-0.12, 0.14, -0.2]));
    vec![
        looping(skeleton, "guard", &[(0.0, guard), (1.0, guard)]),
        looping(skeleton, "block", &[(0.0, covered), (1.0, covered)]),
        blow("jab", jab),
        blow("cross", cross),
        blow("uppercut", uppercut),
        blow("kick", kick),
        blow("sweep", sweep),
    ]
}

/// `throw` and `cast` are of the left arm, so that the right can keep its weapon.
fn gestures(skeleton: &Skeleton) -> Vec<Clip> {
    let rest = Posture::default();
    let left = |hand: Vec3| Posture { hands: [hand, rest.hands[1]], ..rest };

    let cocked = left(v(-0.16, 0.26, 0.14));
    let released = left(v(0.0, 0.16, -0.5));
    let followed = left(v(0.12, -0.3, -0.36));
    let pushed = left(v(0.06, 0.04, -0.53));
    let bent = Posture { chest_turn: v(32.0, 0.0, 0.0), ..left(v(0.08, -0.02, -0.5)) };

    let gathered = Posture { hands: both([-0.02, -0.32, -0.08]), ..rest };
    let thrust =
        Posture { hands: both([-0.12, 0.08, -0.5]), chest_turn: v(16.0, 0.0, 0.0), ..rest };

    vec![
        clip(
            skeleton,
            "throw",
            &[(0.0, cocked), (0.13, released), (0.3, followed), (0.5, followed)],
        ),
        clip(skeleton, "cast", &[(0.0, left(v(0.02, -0.1, -0.2))), (0.1, pushed), (0.5, pushed)]),
        clip(skeleton, "push", &[(0.0, gathered), (0.2, thrust), (0.6, thrust)]),
        clip(skeleton, "reach", &[(0.0, rest), (0.23, bent), (0.4, bent), (0.7, rest)]),
    ]
}

/// A forward roll, in place.
fn roll(skeleton: &Skeleton) -> Clip {
    const SECONDS: f32 = 0.6;
    const KEYS: u8 = 12;

    let tucked = |key: u8| {
        let share = f32::from(key) / f32::from(KEYS);
        let pitch = 40.0 + 330.0 * share;
        let turn = sinew_core::Quat::from_rotation_x(-pitch.to_radians());

        // The body turns about the middle of its tuck.
        let middle = Vec3::Y * 0.46;
        let hips = middle + turn * v(0.0, -0.16, 0.24);
        let feet = both([0.12, -0.52, -0.26]).map(|foot| hips + turn * foot);
        let posture = Posture {
            hips_turn: Vec3::X * pitch,
            chest_turn: Vec3::X * 60.0,
            head_turn: Vec3::X * 35.0,
            feet_turn: [Vec3::X * pitch; 2],
            ..held(
                hips.into(),
                0.0,
                feet.map(|foot| foot.max(v(-1.0, 0.02, -1.0))),
                both([0.0, -0.2, -0.3]),
            )
        };
        (SECONDS * share, posture)
    };
    clip(skeleton, "roll", &(0..=KEYS).map(tucked).collect::<Vec<_>>())
}
