//! Clips that are played by name, each eased through a few postures.

use sinew_core::Vec3;

use super::RATE;
use super::figure::{Posture, both};
use crate::transform::{ease, level};
use crate::{Clip, Root, Skeleton};

fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A posture by its hips, their pitch, its feet and its hands.
fn held(hips: [f32; 3], pitch: f32, feet: [Vec3; 2], hands: [Vec3; 2]) -> Posture {
    let hips_turn = Vec3::X * pitch;
    let head_turn = Vec3::X * (-0.6 * pitch).clamp(-50.0, 0.0);
    let feet_turn = [Vec3::X * if pitch.abs() > 60.0 { pitch } else { 0.0 }; 2];

    Posture {
        hips: hips.into(),
        hips_turn,
        head_turn,
        feet,
        feet_turn,
        hands,
        ..Posture::default()
    }
}

/// A posture with its left and right limbs swapped.
fn swapped(posture: Posture) -> Posture {
    let other = |[left, right]: [Vec3; 2]| [right, left].map(|limb| limb * v(-1.0, 1.0, 1.0));
    Posture { feet: other(posture.feet), hands: other(posture.hands), ..posture }
}

/// A clip that eases from each key's posture to the next. A key is its time in seconds, and its posture.
fn clip(skeleton: &Skeleton, name: &str, keys: &[(f32, Posture)]) -> Clip {
    let poses = (0..=(keys[keys.len() - 1].0 * RATE).round() as usize).map(|frame| {
        let time = frame as f32 / RATE;
        let next = keys.partition_point(|key| key.0 <= time).min(keys.len() - 1);
        let (from, a) = keys[next - 1];
        let (to, b) = keys[next];
        a.lerp(&b, ease((time - from) / (to - from))).pose(skeleton, [false; 2])
    });

    Clip { matched: false, ..Clip::in_place(name, RATE, &poses.collect::<Vec<_>>()) }
}

/// The looping clips of movement modes other than walking.
fn modes(skeleton: &Skeleton) -> Vec<Clip> {
    let cycle = |name, seconds: f32, posture: Posture| Clip {
        looping: true,
        ..clip(
            skeleton,
            name,
            &[(0.0, posture), (seconds / 2.0, swapped(posture)), (seconds, posture)],
        )
    };

    let out = [v(-0.36, -0.2, -0.1), v(0.36, -0.26, 0.0)];
    let up = [v(0.0, 0.42, -0.24), v(0.0, 0.05, -0.3)];
    let stroke = [v(-0.05, 0.48, -0.1), v(0.3, -0.1, -0.2)];

    vec![
        cycle(
            "fall",
            1.6,
            held([0.0, 0.95, 0.0], 6.0, [v(-0.13, 0.22, -0.2), v(0.13, 0.08, 0.05)], out),
        ),
        cycle(
            "float",
            3.2,
            held([0.0, 0.95, 0.0], 15.0, [v(-0.16, 0.2, 0.1), v(0.16, 0.14, -0.1)], out),
        ),
        cycle(
            "swim",
            1.2,
            held([0.0, 1.15, 0.15], 72.0, [v(-0.1, 0.92, 1.0), v(0.1, 0.66, 0.92)], stroke),
        ),
        cycle(
            "climb",
            0.8,
            held([0.0, 0.92, 0.04], 5.0, [v(-0.14, 0.06, -0.3), v(0.14, 0.42, -0.3)], up),
        ),
        cycle(
            "hang",
            2.4,
            held(
                [0.0, 0.97, -0.1],
                0.0,
                [v(-0.1, 0.08, -0.2), v(0.1, 0.14, -0.25)],
                both([0.02, 0.47, -0.22]),
            ),
        ),
        cycle(
            "crawl",
            1.2,
            held(
                [0.0, 0.24, 0.1],
                80.0,
                [v(-0.14, 0.03, 1.0), v(0.26, 0.03, 0.94)],
                [v(-0.05, 0.36, -0.16), v(0.12, 0.16, -0.18)],
            ),
        ),
    ]
}

/// The clips of the arms: holding, firing, reloading and swinging a weapon.
fn handling(skeleton: &Skeleton) -> Vec<Clip> {
    let arms = |hands: [Vec3; 2], twist: f32| Posture {
        hands,
        chest_turn: Vec3::Y * twist,
        head_turn: Vec3::Y * -twist,
        ..Posture::default()
    };

    let rest = Posture::default();
    let ready = arms([v(0.16, -0.2, -0.36), v(-0.1, -0.2, -0.34)], 0.0);
    let kicked = arms([v(0.16, -0.13, -0.3), v(-0.1, -0.13, -0.27)], -4.0);
    let fetching = arms([v(0.0, -0.46, -0.02), v(-0.08, -0.16, -0.26)], 8.0);
    let wound = arms([v(0.05, -0.1, -0.25), v(0.14, 0.05, 0.08)], -35.0);
    let struck = arms([v(0.0, -0.25, -0.1), v(0.1, 0.0, -0.5)], 35.0);

    vec![
        Clip { looping: true, ..clip(skeleton, "ready", &[(0.0, ready), (1.0, ready)]) },
        clip(skeleton, "fire", &[(0.0, ready), (0.07, kicked), (0.2, ready), (0.5, ready)]),
        clip(
            skeleton,
            "reload",
            &[(0.0, ready), (0.35, fetching), (0.55, fetching), (0.9, kicked), (1.2, ready)],
        ),
        clip(skeleton, "swing", &[(0.0, rest), (0.13, wound), (0.27, struck), (0.6, rest)]),
    ]
}

/// A flinch from a hit on each side, and a death.
fn hurts(skeleton: &Skeleton) -> Vec<Clip> {
    let rest = Posture::default();
    let quarters = [
        ("front", v(-22.0, 0.0, 0.0)),
        ("back", v(22.0, 0.0, 0.0)),
        ("left", v(0.0, -12.0, 20.0)),
        ("right", v(0.0, 12.0, -20.0)),
    ];

    let flinches = quarters.map(|(name, away)| {
        let hips = rest.hips + v(away.z, -8.0, -away.x) * 0.003;
        let hit = Posture {
            hips,
            chest_turn: away,
            head_turn: away * 0.6,
            hands: both([0.14, -0.42, -0.12]),
            ..rest
        };

        clip(skeleton, &format!("hit {name}"), &[(0.0, rest), (0.1, hit), (0.5, rest)])
    });

    let sagging = held([0.0, 0.5, 0.2], -25.0, rest.feet, both([0.25, -0.3, -0.2]));
    let lying = held([0.0, 0.12, 0.3], -88.0, both([0.2, 0.16, -0.56]), both([0.33, -0.38, 0.03]));
    flinches
        .into_iter()
        .chain([clip(skeleton, "die", &[(0.0, rest), (0.3, sagging), (0.6, lying), (0.7, lying)])])
        .collect()
}

/// Over an edge that is 0.7 m ahead: 1 m up in a vault, and 1.7 m in a mantle.
fn crossings(skeleton: &Skeleton) -> Vec<Clip> {
    let down = both([0.05, -0.36, -0.36]);
    let high = both([0.03, 0.42, -0.3]);
    let vault = [
        (
            0.0,
            held(
                [0.0, 0.88, 0.0],
                15.0,
                [v(-0.1, 0.02, -0.25), v(0.1, 0.08, 0.2)],
                both([0.05, -0.2, -0.4]),
            ),
        ),
        (0.23, held([0.0, 1.2, -0.38], 58.0, both([0.1, 0.62, -0.25]), down)),
        (0.43, held([0.0, 1.42, -0.85], 45.0, both([0.12, 1.12, -1.0]), both([0.05, -0.5, -0.12]))),
        (0.6, held([0.0, 1.62, -1.5], 12.0, both([0.1, 1.02, -1.72]), both([0.3, -0.35, 0.05]))),
    ];

    let mantle = [
        (0.0, held([0.0, 0.88, 0.0], 8.0, Posture::default().feet, high)),
        (0.3, held([0.0, 1.15, -0.38], 10.0, [v(-0.12, 0.35, -0.62), v(0.12, 0.6, -0.65)], high)),
        (0.6, held([0.0, 1.78, -0.48], 52.0, [v(-0.12, 1.0, -0.62), v(0.2, 1.35, -0.66)], down)),
        (0.9, held([0.0, 2.3, -0.72], 28.0, both([0.16, 1.72, -0.92]), both([0.05, -0.3, -0.26]))),
    ];

    let travelling = |mut clip: Clip| {
        let length = level(clip.frame(clip.frames() - 1)[0].translation);
        let last = (clip.frames() - 1) as f32;
        clip.roots =
            (0..clip.frames()).map(|frame| Root::new(length * frame as f32 / last, 0.0)).collect();
        for (pose, frame) in clip.frames_mut().zip(0..) {
            pose[0].translation -= length * frame as f32 / last;
        }

        clip
    };

    vec![travelling(clip(skeleton, "vault", &vault)), travelling(clip(skeleton, "mantle", &mantle))]
}

pub(super) fn all(skeleton: &Skeleton) -> impl Iterator<Item = Clip> {
    [modes, handling, hurts, crossings].into_iter().flat_map(|make| make(skeleton))
}
