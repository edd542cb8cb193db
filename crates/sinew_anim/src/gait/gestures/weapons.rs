//! Plain clips of the arms with a weapon. A grip's motions take their place where there is a weapon to hold.

use sinew_core::Vec3;

use super::{clip, v};
use crate::gait::figure::Posture;
use crate::{Clip, Skeleton};

/// The clips of the arms: holding, firing, reloading, drawing and swinging a weapon.
pub(super) fn clips(skeleton: &Skeleton) -> Vec<Clip> {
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
        clip(skeleton, "draw", &[(0.0, rest), (0.13, wound), (0.33, ready)]),
        clip(skeleton, "swing", &[(0.0, rest), (0.13, wound), (0.27, struck), (0.6, rest)]),
    ]
}
