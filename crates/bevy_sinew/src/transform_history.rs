//! The two latest ticks of a pawn or a prop, which its `Transform` is interpolated between.

use bevy::prelude::*;

/// The place and rotation of a pawn or a prop on one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct TransformSample {
    /// A pawn's feet, or the point that a prop turns about.
    pub at: Vec3,
    /// The rotation of the body.
    pub body: Quat,
    /// The frame of a pawn's gravity.
    pub frame: Quat,
    /// A pawn's aim, in that frame.
    pub aim: Quat,
    /// From a pawn's feet to its eyes.
    pub eyes: Vec3,
}

/// Where a pawn or a prop was on the latest two ticks.
#[derive(Component, Default)]
pub(crate) struct TransformHistory {
    pub samples: Option<[TransformSample; 2]>,
    /// Where a prop's pivot is in its definition.
    pub pivot: Vec3,
    /// Whether a pawn's body turns with its aim.
    pub faces_aim: bool,
}

impl TransformHistory {
    /// Adds the latest tick. After a jump, such as a teleport, nothing is interpolated from the tick before.
    pub(crate) fn push(&mut self, sample: TransformSample, jumped: bool) {
        let previous = match self.samples {
            Some([_, latest]) if !jumped => latest,
            _ => sample,
        };
        self.samples = Some([previous, sample]);
    }

    /// The sample at `tick_fraction` of the way from the tick before the latest to the latest.
    pub(crate) fn between(&self, tick_fraction: f32) -> Option<TransformSample> {
        let [from, to] = self.samples?;
        let slerp =
            |from: Quat, to: Quat| if from == to { to } else { from.slerp(to, tick_fraction) };
        let lerp = |from: Vec3, to: Vec3| from + (to - from) * tick_fraction;

        Some(TransformSample {
            at: lerp(from.at, to.at),
            body: slerp(from.body, to.body),
            frame: slerp(from.frame, to.frame),
            aim: slerp(from.aim, to.aim),
            eyes: lerp(from.eyes, to.eyes),
        })
    }
}
