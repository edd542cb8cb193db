//! A path with starts, stops and turns, and how well a body follows it.

use sinew_anim::{Database, Drive, Matcher, Side};
use sinew_core::{Vec3, math};

/// The seconds of a frame.
pub(in crate::cli) const FRAME: f32 = 1.0 / 60.0;
/// The seconds, the metres a second and the heading of each stretch: a walk, and then a run.
const STRETCHES: [[f32; 3]; 16] = [
    [1.5, 0.0, 0.0],
    [3.5, 1.5, 0.0],
    [2.5, 1.5, 90.0],
    [2.5, 1.5, 45.0],
    [2.0, 0.0, 0.0],
    [3.0, 1.5, -90.0],
    [3.0, 1.5, 90.0],
    [2.0, 0.0, 0.0],
    [3.0, 4.8, 90.0],
    [2.0, 4.8, 180.0],
    [2.0, 4.8, -135.0],
    [2.5, 0.0, 0.0],
    [2.5, 4.8, -90.0],
    [2.0, 4.8, 45.0],
    [2.5, 1.5, 0.0],
    [2.5, 0.0, 0.0],
];

/// The velocity that is wished for on each frame.
pub(in crate::cli) fn wishes() -> impl Iterator<Item = Vec3> + Clone {
    STRETCHES.into_iter().flat_map(|[seconds, speed, heading]| {
        std::iter::repeat_n(
            math::direction(heading, 0.0) * speed,
            (seconds / FRAME).round() as usize,
        )
    })
}

/// A pawn at the start, with the default mover's steering.
pub(in crate::cli) fn pawn(database: &Database) -> Drive {
    let mut drive = Drive::at(Vec3::ZERO);
    drive.filter = database.filter(["stand"], ["air"]);
    drive
}

/// Measures how well a body follows its pawn.
#[derive(Default)]
pub(in crate::cli) struct FollowMeter {
    /// Each foot on the frame before, if its clip had it down.
    feet: [Option<Vec3>; 2],
    slid: f32,
    down: f32,
    /// The furthest that the hips have been from the pawn, level.
    pub stray: f32,
}

impl FollowMeter {
    pub(in crate::cli) fn note(&mut self, matcher: &Matcher, pawn: &Drive) {
        let skeleton = matcher.database().skeleton();
        let (clip, time) = matcher.playing();
        let Ok(rig) = skeleton.rig() else { return };
        let at = |joint| {
            matcher
                .root()
                .transform()
                .point(skeleton.place(matcher.pose(), joint).translation)
                .with_y(0.0)
        };

        for ((side, limb), before) in Side::BOTH.into_iter().zip(rig.legs).zip(&mut self.feet) {
            let now = clip.is_planted(side, time).then(|| at(limb.sole()));
            if let Some((before, now)) = std::mem::replace(before, now).zip(now) {
                self.slid += before.distance(now);
                self.down += FRAME;
            }
        }

        self.stray = self.stray.max(at(rig.hips).distance(pawn.position.with_y(0.0)));
    }

    /// The mean metres a second of the ball of a foot, while its clip has it down.
    pub(in crate::cli) fn slide(&self) -> f32 {
        self.slid / self.down.max(FRAME)
    }
}
