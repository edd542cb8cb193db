//! Walking and running along any path: steps are planned on the ground, and the body is posed over them.

use std::f32::consts::{PI, TAU};

use sinew_core::{Steering, Vec3, math};

use super::RATE;
use super::figure::{Posture, both};
use crate::transform::{closing, ease, turn, wrap, yaw_of};
use crate::{Clip, Drive, Root, Skeleton};

/// The seconds of two steps, by speed.
const CYCLE: [[f32; 2]; 6] =
    [[0.0, 0.93], [0.7, 1.13], [1.5, 1.0], [2.3, 0.8], [4.6, 0.67], [9.0, 0.53]];
/// The most that the body goes while one foot is down, in metres.
const CARRY: f32 = 0.85;

/// A stretch of a path.
#[derive(Clone, Copy)]
pub(super) struct PathSegment {
    velocity: Vec3,
    yaw: f32,
}

impl PathSegment {
    pub(super) fn new(speed: f32, heading: f32, yaw: f32) -> Self {
        Self { velocity: turn(heading) * Vec3::NEG_Z * speed, yaw }
    }
}

/// The body on one frame.
#[derive(Clone, Copy)]
struct PathFrame {
    root: Root,
    /// The body's velocity in its own space, smoothed.
    velocity: Vec3,
    /// The body's acceleration in its own space, smoothed.
    push: Vec3,
    /// Whether the body needs to step.
    busy: bool,
    /// Cycles so far. The left foot lifts on whole numbers.
    phase: f32,
}

impl PathFrame {
    /// The fraction of a cycle that a foot is in the air.
    fn swing(&self) -> f32 {
        1.0 - (CARRY / (self.velocity.length() * cycle(self.velocity.length()) / RATE)).min(0.6)
    }

    /// How the hips turn to a sideways heading, so that the legs need not cross.
    fn hip_yaw(&self) -> f32 {
        let heading = yaw_of(self.velocity);
        let from_line = if heading.abs() > 100.0 { wrap(heading - 180.0) } else { heading };
        from_line * 0.75 * ease(self.velocity.length())
    }
}

/// The length of two steps in frames. It is even, so that a steady gait closes on itself.
fn cycle(speed: f32) -> f32 {
    (math::piecewise(&CYCLE, speed) * RATE / 2.0).round() * 2.0
}

/// The body on each frame of a path that is made of stretches, each with its seconds.
fn path(segments: &[(f32, PathSegment)]) -> Vec<PathFrame> {
    let mut steering = Steering::default();
    steering.acceleration = 12.0;
    steering.braking = 12.0;

    let mut drive = Drive { velocity: segments[0].1.velocity, steering, ..Drive::default() };
    let mut yaw = 0.0;
    let mut spin = 0.0;
    let mut smooth = drive.velocity;
    let mut push = Vec3::ZERO;

    let frames = segments
        .iter()
        .flat_map(|(seconds, leg)| std::iter::repeat_n(leg, (seconds * RATE).round() as usize));
    let frames = frames.map(|leg| {
        let before = smooth;
        drive.wish = leg.velocity;
        drive.advance(1.0 / RATE);
        spin += ((leg.yaw - yaw) * 4.5 - spin) * closing(0.03, 1.0 / RATE);
        yaw += spin / RATE;
        smooth = smooth.lerp(drive.velocity, 0.4);
        push = push.lerp((smooth - before) * RATE, 0.3);

        let busy = drive.velocity != Vec3::ZERO || spin.abs() > 25.0;
        PathFrame {
            root: Root::new(drive.position, yaw),
            velocity: turn(-yaw) * smooth,
            push: turn(-yaw) * push,
            busy,
            phase: 0.0,
        }
    });

    let mut path = frames.collect::<Vec<_>>();
    let mut phase = 0.0f32;
    for frame in 0..path.len() {
        // The body takes one more step after it has stopped, to bring its feet together.
        let near = &path[frame.saturating_sub(9)..path.len().min(frame + 3)];
        let speed = near[near.len().saturating_sub(5)..]
            .iter()
            .map(|frame| frame.velocity.length())
            .fold(0.0, f32::max);

        let goes_on = near.iter().any(|frame| frame.busy);
        path[frame].phase = phase;
        phase = (phase + 1.0 / cycle(speed)).min(if goes_on {
            f32::MAX
        } else {
            (phase * 2.0 - 1e-3).ceil() / 2.0
        });
    }

    path
}

pub(super) struct Gait<'a> {
    skeleton: &'a Skeleton,
    /// The posture at rest.
    still: Posture,
}

impl<'a> Gait<'a> {
    pub(super) fn new(skeleton: &'a Skeleton, crouched: bool) -> Self {
        let low = Posture {
            hips: Vec3::new(0.0, 0.6, 0.1),
            hips_turn: Vec3::X * 28.0,
            chest_turn: Vec3::X * 14.0,
            feet: both([0.16, 0.02, -0.13]),
            hands: both([0.05, -0.3, -0.26]),
            ..Posture::default()
        };

        Self { skeleton, still: if crouched { low } else { Posture::default() } }
    }

    /// One foot on each frame: its ball in the world, its yaw, and how far through a swing it is.
    fn footsteps(&self, path: &[PathFrame], side: usize) -> Vec<(Root, Option<f32>)> {
        let up = |frame: usize| {
            let phase = (path[frame].phase + 0.5 * side as f32 + 1e-3).fract();
            phase > 2e-3 && phase < path[frame].swing()
        };

        let put = |frame: usize| {
            let state = path[frame.min(path.len() - 1)];
            let narrow = Vec3::new(1.0 - 0.35 * ease(state.velocity.length()), 1.0, 1.0);
            state
                .root
                .then(Root::new(Vec3::ZERO, state.hip_yaw()))
                .then(Root::new(self.still.feet[side] * narrow, 0.0))
        };

        let mut steps = Vec::new();
        let mut held = put(0);
        while steps.len() < path.len() {
            let lifts = (steps.len()..path.len()).find(|frame| up(*frame)).unwrap_or(path.len());
            let lands = (lifts..path.len()).find(|frame| !up(*frame)).unwrap_or(path.len());
            let stays = (lands..path.len()).take(18).take_while(|frame| !up(*frame)).count();
            let next = put(lands + stays * 2 / 5);

            steps.resize(lifts, (held, None));
            steps.extend((lifts..lands).map(|frame| {
                let share = (frame + 1 - lifts) as f32 / (lands + 1 - lifts) as f32;
                let eased = ease(share);
                (
                    Root::new(
                        held.at.lerp(next.at, eased),
                        held.yaw + (next.yaw - held.yaw) * eased,
                    ),
                    Some(share),
                )
            }));
            held = next;
        }

        steps
    }

    fn posture(&self, now: &PathFrame, feet: [(Root, Option<f32>); 2]) -> Posture {
        let speed = now.velocity.length();
        let hip_yaw = now.hip_yaw();
        let mut posture = self.still;
        let running = ease((speed - 1.6) / 1.6);
        let upright = ease((self.still.hips.y - 0.6) / 0.3);
        let forward = turn(hip_yaw) * Vec3::NEG_Z;

        let mut ahead = [0.0; 2];

        for (side, (place, swing)) in feet.into_iter().enumerate() {
            let place = now.root.to(place);
            ahead[side] = (place.at - turn(hip_yaw) * self.still.feet[side]).dot(forward);

            let (arch, early) = swing
                .map_or((0.0, 0.0), |share| ((PI * share).sin(), (PI * share.powf(0.7)).sin()));
            posture.feet[side] = place.at
                + Vec3::Y * (0.05 * arch + (0.045 * speed).min(0.3) * running * early * upright);
            posture.feet_turn[side] =
                Vec3::new(((-ahead[side] - 0.1) * 130.0).clamp(0.0, 65.0), place.yaw, 0.0);
        }

        let swing = ((ahead[0] - ahead[1]) / (0.7 + 0.6 * running)).clamp(-1.0, 1.0);
        let bounce = (2.0 * TAU * (now.phase - 0.5 - now.swing() / 2.0)).cos();
        posture.hips.y -= (0.02 * ease(speed) + running * (0.03 + 0.025 * bounce)) * upright;
        posture.hips_turn += Vec3::new(
            -1.8 * now.velocity.z - 0.7 * now.push.z,
            hip_yaw - 7.0 * swing,
            0.7 * now.push.x,
        );

        posture.chest_turn.y = 14.0 * swing - 0.85 * hip_yaw;
        posture.head_turn = Vec3::new(
            -0.7 * (posture.hips_turn.x + posture.chest_turn.x),
            -7.0 * swing - 0.15 * hip_yaw,
            0.0,
        );

        for (side, swing) in [(0, -swing), (1, swing)] {
            let pumped = both([0.03, -0.27, -0.14])[side] + Vec3::new(0.0, 0.07, -0.22) * swing;
            posture.hands[side] = (posture.hands[side]
                + Vec3::new(0.0, 0.03 * swing.abs(), -0.19 * swing) * upright)
                .lerp(pumped, running * upright);
        }

        posture
    }

    fn clip(&self, name: String, path: &[PathFrame], frames: std::ops::Range<usize>) -> Clip {
        let steps = [0, 1].map(|side| self.footsteps(path, side));
        let feet = |frame: usize| [steps[0][frame], steps[1][frame]];
        let contacts: Vec<_> =
            frames.clone().map(|frame| feet(frame).map(|foot| foot.1.is_none())).collect();
        let poses = frames.clone().zip(&contacts).map(|(frame, down)| {
            self.posture(&path[frame], feet(frame)).pose(self.skeleton, *down)
        });
        let clip = Clip::in_place(name, RATE, &poses.collect::<Vec<_>>());

        Clip {
            roots: path[frames.clone()]
                .iter()
                .map(|frame| path[frames.start].root.to(frame.root))
                .collect(),
            contacts,
            ..clip
        }
    }

    /// A clip along stretches of a path, each with its seconds.
    pub(super) fn course(&self, name: String, segments: &[(f32, PathSegment)]) -> Clip {
        // The steps at each end need a path to have come from, and to go on to.
        let first = segments[0].1;
        let last = segments[segments.len() - 1].1;
        let path = path(&[&[(2.0, first)], segments, &[(2.0, last)]].concat());
        self.clip(name, &path, 60..path.len() - 60)
    }

    /// A loop of one cycle at a steady velocity.
    pub(super) fn steady(&self, name: String, leg: PathSegment) -> Clip {
        let frames = cycle(leg.velocity.length()) as usize;
        Clip { looping: true, ..self.clip(name, &path(&[(6.0, leg)]), 2 * frames..3 * frames + 1) }
    }

    /// A loop of standing and breathing.
    pub(super) fn idle(&self, name: String) -> Clip {
        let poses = (0..=120).map(|frame| {
            let breath = (TAU * frame as f32 / 120.0).sin();
            let mut posture = self.still;
            posture.hips.y -= 0.003 * breath;
            posture.chest_turn.x += 1.2 * breath;
            posture.head_turn.x = -0.7 * (posture.hips_turn.x + posture.chest_turn.x);
            posture.pose(self.skeleton, [true; 2])
        });

        Clip {
            looping: true,
            contacts: vec![[true; 2]; 121],
            ..Clip::in_place(name, RATE, &poses.collect::<Vec<_>>())
        }
    }
}
