//! Inertialisation: a transition plays only its new clip, with an offset that starts as the difference from what was
//! shown, and dies away.

use sinew_core::{Quat, Vec3};

use crate::Transform;
use crate::clip::FrameBlend;
use crate::transform::Spring;

/// An offset is dropped after this many half-lives, when it is a ten-thousandth of what it was.
const LIVES: f32 = 9.0;

/// A rotation as modified Rodrigues parameters, which need no sines to get to or from.
fn flatten(turn: Quat) -> Vec3 {
    turn.xyz() * turn.w.signum() / (1.0 + turn.w.abs())
}

#[inline]
fn inflate(flat: Vec3) -> Quat {
    let square = flat.length_squared();
    Quat::from_vec4((flat * 2.0).extend(1.0 - square) * (1.0 / (1.0 + square)))
}

#[derive(Clone, Debug)]
pub(super) struct Inertializer {
    /// For each joint, its shift and its turn, each with its velocity.
    offsets: Vec<[[Vec3; 2]; 2]>,
    /// The half-lives that are left.
    left: f32,
}

impl Inertializer {
    pub(super) fn new(joints: usize) -> Self {
        Self { offsets: vec![Default::default(); joints], left: 0.0 }
    }

    pub(super) fn clear(&mut self) {
        self.offsets.fill(Default::default());
        self.left = 0.0;
    }

    /// Goes from one clip to another. Each is given now, and `seconds` later. An offset that has not died away is
    /// part of what was shown, so a transition can interrupt another.
    pub(super) fn begin(
        &mut self,
        from: [FrameBlend<'_>; 2],
        to: [FrameBlend<'_>; 2],
        seconds: f32,
    ) {
        for (joint, [shift, turn]) in self.offsets.iter_mut().enumerate() {
            let [now, later] = [0, 1].map(|at| {
                let from = from[at].joint(joint);
                let to = to[at].joint(joint);
                let ahead = seconds * at as f32;
                let rotation =
                    inflate(turn[0] + turn[1] * ahead) * from.rotation * to.rotation.conjugate();
                [from.translation + shift[0] + shift[1] * ahead - to.translation, flatten(rotation)]
            });

            *shift = [now[0], (later[0] - now[0]) / seconds];

            // Half a turn has two names, and going from one to the other is no speed.
            *turn = [
                now[1],
                if later[1].distance(now[1]) < 1.0 {
                    (later[1] - now[1]) / seconds
                } else {
                    Vec3::ZERO
                },
            ];
        }

        self.left = LIVES;
    }

    pub(super) fn apply(&mut self, pose: &mut [Transform], half_life: f32, seconds: f32) {
        if self.left <= 0.0 {
            return;
        }

        self.left -= seconds / half_life;
        if self.left <= 0.0 {
            return self.clear();
        }

        let spring = Spring::new(half_life, seconds);
        for (joint, [shift, turn]) in pose.iter_mut().zip(&mut self.offsets) {
            spring.step(shift);
            spring.step(turn);
            *joint =
                Transform::new(joint.translation + shift[0], inflate(turn[0]) * joint.rotation);
        }
    }
}
