//! A vault and a mantle.

use super::{clip, held, v};
use crate::gait::figure::{Posture, both};
use crate::transform::level;
use crate::{Clip, Root, Skeleton};

/// Over an edge that is 0.7 m ahead: 1 m up in a vault, and 1.7 m in a mantle.
pub(super) fn clips(skeleton: &Skeleton) -> Vec<Clip> {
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
