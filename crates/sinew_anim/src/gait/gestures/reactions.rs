//! What a hit does to a body: a flinch from each side, the twelve reactions, and a death.

use sinew_core::Vec3;

use super::{clip, held, v};
use crate::gait::figure::{Posture, both};
use crate::{Clip, Skeleton};

pub(super) fn clips(skeleton: &Skeleton) -> Vec<Clip> {
    [flinches(skeleton), standing(skeleton), falling(skeleton)].concat()
}

fn flinches(skeleton: &Skeleton) -> Vec<Clip> {
    let rest = Posture::default();
    let quarters = [
        ("front", v(-22.0, 0.0, 0.0)),
        ("back", v(22.0, 0.0, 0.0)),
        ("left", v(0.0, -12.0, 20.0)),
        ("right", v(0.0, 12.0, -20.0)),
    ];

    let flinch = |(name, away): (&str, Vec3)| {
        let hit = Posture {
            hips: rest.hips + v(away.z, -8.0, -away.x) * 0.003,
            chest_turn: away,
            head_turn: away * 0.6,
            hands: both([0.14, -0.42, -0.12]),
            ..rest
        };
        clip(skeleton, &format!("hit {name}"), &[(0.0, rest), (0.1, hit), (0.5, rest)])
    };
    quarters.map(flinch).into()
}

/// The reactions that leave a body on its feet. All but the last are added to any pose.
fn standing(skeleton: &Skeleton) -> Vec<Clip> {
    let rest = Posture::default();
    let bent = |hips: Vec3, chest_turn: Vec3, head_turn: Vec3| Posture {
        hips: rest.hips + hips,
        chest_turn,
        head_turn,
        ..rest
    };
    let and_back = |name, peak: f32, seconds: f32, posture: Posture| {
        clip(skeleton, name, &[(0.0, rest), (peak, posture), (seconds, rest)])
    };

    let twitch = bent(Vec3::ZERO, v(0.0, 16.0, 5.0), v(0.0, -8.0, 0.0));
    let flinch = bent(v(0.0, -0.03, 0.03), v(26.0, -10.0, 0.0), v(16.0, 0.0, 0.0));
    let head_snap = bent(Vec3::ZERO, v(-8.0, 0.0, 0.0), v(-55.0, 15.0, 0.0));
    let buckle = bent(v(0.07, -0.3, 0.04), v(22.0, 0.0, 16.0), v(10.0, 0.0, 0.0));
    let brace = Posture {
        hands: both([-0.1, 0.1, -0.22]),
        ..bent(v(0.0, -0.12, 0.12), v(20.0, 0.0, 0.0), v(14.0, 0.0, 0.0))
    };

    let rocked = Posture {
        hands: both([0.26, -0.36, -0.16]),
        ..bent(v(0.0, -0.05, 0.15), v(-22.0, -25.0, 0.0), v(10.0, 10.0, 0.0))
    };
    let recovering = bent(v(0.0, -0.06, 0.04), v(14.0, 8.0, 0.0), Vec3::ZERO);

    let stepping = [rest.feet[0], v(0.16, 0.16, 0.22)];
    let stepped = [rest.feet[0], v(0.18, 0.02, 0.46)];
    let thrown = held([0.0, 0.88, 0.2], -24.0, stepping, both([0.3, -0.05, -0.36]));
    let doubled = Posture {
        chest_turn: Vec3::X * 26.0,
        ..held([0.0, 0.74, 0.36], 24.0, stepped, both([-0.08, -0.3, -0.16]))
    };
    let returning = held([0.0, 0.86, 0.14], 12.0, stepping, rest.hands);

    vec![
        and_back("twitch", 0.067, 0.233, twitch),
        and_back("flinch", 0.1, 0.4, flinch),
        and_back("head snap", 0.067, 0.5, head_snap),
        and_back("buckle", 0.167, 0.7, buckle),
        and_back("brace", 0.067, 0.433, brace),
        clip(skeleton, "stagger", &[(0.0, rest), (0.133, rocked), (0.4, recovering), (0.7, rest)]),
        clip(
            skeleton,
            "heavy stagger",
            &[
                (0.0, rest),
                (0.133, thrown),
                (0.333, doubled),
                (0.6, doubled),
                (0.8, returning),
                (1.0, rest),
            ],
        ),
    ]
}

/// The reactions that take a body to the ground, from which it gets up, and a death, from which it does not.
fn falling(skeleton: &Skeleton) -> Vec<Clip> {
    let rest = Posture::default();
    let limp = both([0.33, -0.38, 0.03]);
    let flung = both([0.42, 0.12, -0.2]);
    let squatting = held([0.0, 0.44, 0.14], 40.0, rest.feet, both([0.06, -0.3, -0.36]));

    let sagging = held([0.0, 0.5, 0.2], -25.0, rest.feet, both([0.25, -0.3, -0.2]));
    let on_back = held([0.0, 0.12, 0.3], -88.0, both([0.2, 0.16, -0.56]), limp);
    let sitting = Posture {
        chest_turn: Vec3::X * 35.0,
        ..held([0.0, 0.15, 0.3], -20.0, both([0.16, 0.04, -0.36]), both([0.14, -0.46, 0.1]))
    };
    let die = [(0.0, rest), (0.3, sagging), (0.6, on_back), (0.7, on_back)];

    // A knockdown takes the feet from under a body.
    let airborne = held([0.0, 0.7, 0.2], -62.0, [v(-0.14, 0.62, -0.6), v(0.14, 0.86, -0.5)], flung);
    let landed = held([0.0, 0.13, 0.3], -86.0, [v(-0.14, 0.5, -0.4), v(0.14, 0.66, -0.3)], flung);
    let knockdown =
        [(0.167, airborne), (0.367, landed), (0.6, on_back), (0.9, sitting), (1.2, squatting)];

    // A slam throws a body back spread-eagled, and it slides down to sit.
    let spread = held([0.0, 1.02, 0.34], -8.0, both([0.3, 0.16, 0.1]), both([0.48, 0.2, 0.04]));
    let slumped = Posture { head_turn: v(40.0, 0.0, 15.0), ..sitting };
    let wall_slam =
        [(0.1, spread), (0.3, spread), (0.667, slumped), (1.0, slumped), (1.3, squatting)];

    // A knockout topples a body as stiff as a plank.
    let stiff = |hips: [f32; 3], pitch: f32| Posture {
        head_turn: Vec3::X * -20.0,
        ..held(hips, pitch, both([0.1, if pitch < -60.0 { 0.16 } else { 0.02 }, -0.11]), rest.hands)
    };
    let flat = Posture { head_turn: v(0.0, 50.0, 0.0), ..stiff([0.0, 0.12, 0.8], -89.0) };
    let ko = [
        (0.3, stiff([0.0, 0.86, 0.32], -22.0)),
        (0.567, flat),
        (1.5, flat),
        (1.9, sitting),
        (2.2, squatting),
    ];

    // A bloody one brings a body to its knees, clutching itself, and then onto its face.
    let clutching = both([-0.13, -0.26, -0.14]);
    let kneeling = Posture {
        chest_turn: Vec3::X * 28.0,
        head_turn: Vec3::X * 25.0,
        feet_turn: [Vec3::X * 70.0; 2],
        ..held([0.0, 0.5, -0.06], 6.0, both([0.12, 0.03, 0.36]), clutching)
    };
    let on_face = Posture {
        head_turn: v(0.0, 60.0, 0.0),
        ..held([0.0, 0.14, -0.36], 87.0, both([0.16, 0.03, 0.52]), both([0.24, 0.2, -0.06]))
    };
    let ko_bleed = [
        (0.3, kneeling),
        (0.7, kneeling),
        (1.0, on_face),
        (1.6, on_face),
        (1.9, kneeling),
        (2.2, squatting),
    ];

    // A spin takes a body half round, and onto its face. It turns on round as it rises.
    let spun = |yaw: f32, posture: Posture| {
        let turn = crate::transform::turn(yaw);
        Posture {
            hips: turn * posture.hips,
            hips_turn: posture.hips_turn + Vec3::Y * yaw,
            feet: posture.feet.map(|foot| turn * foot),
            feet_turn: posture.feet_turn.map(|foot| foot + Vec3::Y * yaw),
            ..posture
        }
    };
    let whirling = held([0.0, 0.92, 0.0], 16.0, [v(-0.1, 0.08, -0.05), v(0.2, 0.3, 0.2)], flung);
    let spin_fall = [
        (0.0, rest),
        (0.167, spun(110.0, whirling)),
        (0.467, spun(200.0, on_face)),
        (0.9, spun(200.0, on_face)),
        (1.2, spun(250.0, kneeling)),
        (1.5, spun(330.0, squatting)),
        (1.8, spun(360.0, rest)),
    ];

    let down_and_up = |name, keys: &[(f32, Posture)]| {
        let risen = (keys[keys.len() - 1].0 + 0.3, rest);
        clip(skeleton, name, &[&[(0.0, rest)], keys, &[risen]].concat())
    };

    vec![
        clip(skeleton, "die", &die),
        clip(skeleton, "spin fall", &spin_fall),
        down_and_up("knockdown", &knockdown),
        down_and_up("wall slam", &wall_slam),
        down_and_up("ko", &ko),
        down_and_up("ko bleed", &ko_bleed),
    ]
}
