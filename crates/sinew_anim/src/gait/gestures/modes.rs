//! The looping clips of movement modes other than walking.

use sinew_core::Vec3;

use super::{held, looping, swapped, v};
use crate::gait::figure::{Posture, both};
use crate::{Clip, Skeleton};

pub(super) fn clips(skeleton: &Skeleton) -> Vec<Clip> {
    // One side leads, and then the other.
    let cycle = |name, seconds: f32, posture: Posture| {
        let keys = [(0.0, posture), (seconds / 2.0, swapped(posture)), (seconds, posture)];
        looping(skeleton, name, &keys)
    };

    let out = [v(-0.36, -0.2, -0.1), v(0.36, -0.26, 0.0)];
    let falling = held([0.0, 0.95, 0.0], 6.0, [v(-0.13, 0.22, -0.2), v(0.13, 0.08, 0.05)], out);

    let up = [v(0.0, 0.42, -0.24), v(0.0, 0.05, -0.3)];
    let climbing = held([0.0, 0.92, 0.04], 5.0, [v(-0.14, 0.06, -0.3), v(0.14, 0.42, -0.3)], up);

    let dangling = [v(-0.1, 0.08, -0.2), v(0.1, 0.14, -0.25)];
    let hanging = held([0.0, 0.97, -0.1], 0.0, dangling, both([0.02, 0.47, -0.22]));

    let trailing = [v(-0.14, 0.03, 1.0), v(0.26, 0.03, 0.94)];
    let pulling = [v(-0.05, 0.36, -0.16), v(0.12, 0.16, -0.18)];
    let crawling = held([0.0, 0.24, 0.1], 80.0, trailing, pulling);

    let rest = Posture::default();
    let ducked = Posture {
        hips: rest.hips + v(0.0, -0.07, 0.02),
        chest_turn: v(14.0, 0.0, 0.0),
        head_turn: v(8.0, 0.0, 0.0),
        hands: both([0.04, -0.26, -0.3]),
        ..rest
    };

    vec![
        cycle("fall", 1.6, falling),
        cycle("climb", 0.8, climbing),
        cycle("hang", 2.4, hanging),
        cycle("crawl", 1.2, crawling),
        cycle("rest", 1.0, rest),
        cycle("cover", 1.0, ducked),
        front_crawl(skeleton),
        treading(skeleton),
        drifting(skeleton),
    ]
}

/// Each arm pulls under the chest and comes forward over the water, while the legs flutter.
fn front_crawl(skeleton: &Skeleton) -> Clip {
    let swimming = |hands: [Vec3; 2], roll: f32, kick: f32| {
        let feet = [v(-0.09, 0.98 + kick, 1.06), v(0.09, 0.98 - kick, 1.06)];
        Posture {
            chest_turn: v(-6.0, roll, 0.0),
            feet_turn: [Vec3::X * 130.0; 2],
            ..held([0.0, 1.2, 0.15], 80.0, feet, hands)
        }
    };

    let reaching = swimming([v(0.03, 0.52, -0.05), v(0.06, -0.5, -0.02)], -18.0, 0.13);
    let pulling = swimming([v(0.06, 0.05, -0.44), v(0.3, 0.04, 0.2)], -26.0, -0.13);
    let mirrored = |posture: Posture| Posture {
        chest_turn: posture.chest_turn * v(1.0, -1.0, 1.0),
        feet: posture.feet,
        ..swapped(posture)
    };

    let keys = [reaching, pulling, mirrored(reaching), mirrored(pulling), reaching];
    let keys: Vec<_> =
        keys.into_iter().enumerate().map(|(at, key)| (at as f32 * 0.3, key)).collect();
    looping(skeleton, "swim", &keys)
}

/// Upright in the water, with the arms sculling and the legs pedalling.
fn treading(skeleton: &Skeleton) -> Clip {
    let feet = [v(-0.2, 0.42, -0.14), v(0.16, 0.14, 0.1)];
    let wide = held([0.0, 0.98, 0.04], 14.0, feet, both([0.44, -0.14, -0.14]));
    let narrow = swapped(held([0.0, 0.94, 0.04], 14.0, feet, both([0.06, -0.16, -0.42])));
    looping(skeleton, "tread", &[(0.0, wide), (0.7, narrow), (1.4, wide)])
}

/// The posture that a body takes with no weight: knees drawn up, toes down, and arms adrift before the chest.
fn drifting(skeleton: &Skeleton) -> Clip {
    let adrift = |height: f32, tilt: Vec3, feet: [Vec3; 2], hands: [Vec3; 2]| Posture {
        hips_turn: tilt,
        chest_turn: v(12.0, 0.0, 0.0),
        feet_turn: [Vec3::X * 50.0; 2],
        ..held([0.0, height, 0.0], 0.0, feet, hands)
    };

    let feet = [v(-0.17, 0.3, 0.04), v(0.15, 0.18, -0.04)];
    let hands = [v(-0.2, -0.04, -0.34), v(0.24, -0.14, -0.3)];
    let one = adrift(0.98, v(-8.0, 0.0, 5.0), feet, hands);
    let other = swapped(adrift(1.04, v(4.0, 0.0, -5.0), feet, hands));
    looping(skeleton, "float", &[(0.0, one), (2.4, other), (4.8, one)])
}
