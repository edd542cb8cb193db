//! Clips, and sampling them.

use serde::{Deserialize, Serialize};
use sinew_core::Vec3;

use crate::transform::{turn, wrap};
use crate::{Pose, Side, Skeleton, Transform};

/// A body's place on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// The body's position, whose height is 0.
    pub at: Vec3,
    /// Degrees to the left of −Z. Along a clip it does not wrap.
    pub yaw: f32,
}

impl Root {
    /// A root at `at` that faces `yaw`.
    pub fn new(at: Vec3, yaw: f32) -> Self {
        Self { at, yaw }
    }

    /// The same place as a transform.
    pub fn transform(self) -> Transform {
        Transform::facing(self.at, self.yaw)
    }

    /// The step from here to another, as this one sees it.
    pub fn to(self, other: Self) -> Self {
        Self::new(turn(-self.yaw) * (other.at - self.at), other.yaw - self.yaw)
    }

    /// Where a step from here ends. This undoes [`Root::to`].
    pub fn then(self, step: Self) -> Self {
        Self::new(self.at + turn(self.yaw) * step.at, self.yaw + step.yaw)
    }
}

/// Poses of one skeleton at an even rate, with the path of the body apart from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clip {
    /// The clip's name.
    pub name: String,
    /// Whether the clip starts again at its end. Its last frame is then its first.
    pub looping: bool,
    /// Words that a search can ask for, or rule out.
    pub tags: Vec<String>,
    /// Whether motion matching may choose the clip. One that is only played by name is not.
    pub matched: bool,
    pub(crate) rate: f32,
    /// The joints of each frame, one frame after another.
    pub(crate) joints: Vec<Transform>,
    pub(crate) roots: Vec<Root>,
    /// Whether each foot is on the ground.
    pub(crate) contacts: Vec<[bool; 2]>,
}

/// A moment between two frames.
#[derive(Clone, Copy)]
pub(crate) struct FrameBlend<'a> {
    frames: [&'a [Transform]; 2],
    share: f32,
}

impl FrameBlend<'_> {
    #[inline]
    pub(crate) fn joint(&self, joint: usize) -> Transform {
        self.frames[0][joint].lerp(&self.frames[1][joint], self.share)
    }
}

impl Clip {
    pub(crate) fn in_place(name: impl Into<String>, rate: f32, poses: &[Pose]) -> Self {
        let poses = poses.iter().cycle().take(if poses.len() == 1 { 2 } else { poses.len() });
        Self {
            name: name.into(),
            looping: false,
            tags: Vec::new(),
            matched: true,
            rate,
            roots: poses.clone().map(|_| Root::default()).collect(),
            contacts: poses.clone().map(|_| [false; 2]).collect(),
            joints: poses.flat_map(|pose| pose.iter().copied()).collect(),
        }
    }

    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<(), String> {
        let frames = self.frames();
        let flaw = if frames < 2 {
            "has no frames"
        } else if !(1.0..=1000.0).contains(&self.rate) {
            "does not have from 1 to 1,000 frames a second"
        } else if self.joints.len() != frames * skeleton.len() || self.contacts.len() != frames {
            "is of another skeleton"
        } else if !self.joints.iter().all(Transform::is_sound)
            || !self.roots.iter().all(|root| root.at.length() < 1e6 && root.yaw.abs() < 1e7)
        {
            "has a place that is not finite, or is over 1,000 km away"
        } else {
            return Ok(());
        };

        Err(format!("the clip `{}` {flaw}", self.name))
    }

    /// How many frames the clip has; two or more.
    pub fn frames(&self) -> usize {
        self.roots.len()
    }

    /// The clip's frames a second.
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// The seconds from the clip's first frame to its last.
    pub fn seconds(&self) -> f32 {
        (self.frames() - 1) as f32 / self.rate
    }

    pub(crate) fn width(&self) -> usize {
        self.joints.len() / self.frames()
    }

    pub(crate) fn frame(&self, frame: usize) -> &[Transform] {
        &self.joints[frame * self.width()..][..self.width()]
    }

    pub(crate) fn frames_mut(&mut self) -> impl Iterator<Item = &mut [Transform]> {
        let width = self.width();
        self.joints.chunks_exact_mut(width)
    }

    /// A time within it. Past an end, a loop goes round and any other clip stays.
    pub(crate) fn within(&self, time: f32) -> f32 {
        match self.seconds() {
            _ if !time.is_finite() => 0.0,
            seconds if self.looping => time.rem_euclid(seconds),
            seconds => time.clamp(0.0, seconds),
        }
    }

    /// The frame before a time, and the fraction of the way to the next, which past an end is not from 0 to 1.
    fn split(&self, time: f32) -> (usize, f32) {
        let frame = ((time * self.rate) as usize).min(self.frames() - 2);
        (frame, time * self.rate - frame as f32)
    }

    pub(crate) fn nearest_frame(&self, time: f32) -> usize {
        ((self.within(time) * self.rate + 0.5) as usize).min(self.frames() - 1)
    }

    pub(crate) fn between(&self, time: f32) -> FrameBlend<'_> {
        let (frame, share) = self.split(self.within(time));
        FrameBlend { frames: [self.frame(frame), self.frame(frame + 1)], share }
    }

    /// Replaces `pose` with the one at a time. Past an end, a loop goes round and any other clip stays.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        let FrameBlend { frames: [from, to], share } = self.between(time);
        pose.0.clear();
        pose.0.extend(from.iter().zip(to).map(|(from, to)| from.lerp(to, share)));
    }

    /// Whether a foot is on the ground at a time.
    pub fn is_planted(&self, side: Side, time: f32) -> bool {
        self.contacts[self.nearest_frame(time)][side as usize]
    }

    /// Where the body is at a time. Past an end, a loop goes on from there, and any other clip coasts.
    pub fn root(&self, time: f32) -> Root {
        let inside = self.within(time);
        let (frame, share) =
            self.split(if self.looping || !time.is_finite() { inside } else { time });

        let from = self.roots[frame];
        let to = self.roots[frame + 1];
        let root = Root::new(
            from.at.lerp(to.at, share),
            from.yaw + (to.yaw - from.yaw) * share.clamp(0.0, 1.0),
        );

        let laps = if self.looping { ((time - inside) / self.seconds()).round() } else { 0.0 };
        if laps == 0.0 || !laps.is_finite() {
            return root;
        }

        let first = self.roots[0];
        let last = self.roots[self.frames() - 1];
        let mut lap = if laps > 0.0 { first.to(last) } else { last.to(first) };
        let mut start = first;

        // Whole laps are added by doubling, so that a distant time costs little.
        let lap_count = laps.abs() as u32;
        for bit in 0..u32::BITS - lap_count.leading_zeros() {
            if (lap_count >> bit) & 1 == 1 {
                start = start.then(lap);
            }
            lap = lap.then(lap);
        }

        start.then(first.to(root))
    }

    /// The body's step from one time to another, as the clip faces at the first. It is whole across a loop's seam.
    pub fn root_motion(&self, from: f32, to: f32) -> Root {
        self.root(from).to(self.root(to))
    }

    /// The clip's mean speed along its path, in metres a second.
    pub fn speed(&self) -> f32 {
        self.roots.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum::<f32>()
            / self.seconds()
    }

    /// The same motion at `speed` times the pace, from a quarter to 4, and at about the same rate of frames.
    pub fn at_speed(&self, speed: f32) -> Self {
        let speed = if speed > 0.0 { speed.clamp(0.25, 4.0) } else { 1.0 };
        let gaps = (((self.frames() - 1) as f32 / speed).round() as usize).max(1);
        let mut pose = Pose::default();
        let mut paced =
            Self { joints: Vec::new(), roots: Vec::new(), contacts: Vec::new(), ..self.clone() };
        paced.rate = (gaps as f32 * speed / self.seconds()).clamp(1.0, 1000.0);

        for time in (0..=gaps).map(|frame| self.seconds() * frame as f32 / gaps as f32) {
            self.sample(time, &mut pose);
            paced.joints.extend(pose.iter());
            paced.roots.push(self.root(time));
            paced.contacts.push(self.contacts[self.nearest_frame(time)]);
        }

        paced
    }

    /// The clip's mirror image, with left and right swapped. A skeleton with no rig has no sides, and gets a copy.
    pub fn mirrored(&self, skeleton: &Skeleton) -> Self {
        let mut mirrored = self.clone();
        let Some(rig) = skeleton.rig().ok().filter(|_| self.width() == skeleton.len()) else {
            return mirrored;
        };

        mirrored.name = self
            .name
            .strip_suffix(Self::MIRRORED)
            .map_or(self.name.clone() + Self::MIRRORED, Into::into);

        for root in mirrored.roots.iter_mut() {
            root.at.x = -root.at.x;
            root.yaw = -root.yaw;
        }

        for contacts in mirrored.contacts.iter_mut() {
            contacts.reverse();
        }
        for pose in mirrored.frames_mut() {
            crate::mirror::mirror(skeleton, rig, pose);
        }
        mirrored
    }

    /// What the name of a mirror image ends with.
    #[doc(hidden)]
    pub const MIRRORED: &str = " (mirrored)";

    /// What comes between a clip's name and its pace, in the name of a copy at another.
    pub(crate) const PACED: &str = " at pace ";

    /// Adds a steady velocity, in the body's space, to a clip that stays where it is.
    pub(crate) fn add_root_velocity(&mut self, velocity: Vec3) {
        let way = turn(wrap(self.roots[0].yaw)) * velocity / self.rate;
        for (root, frame) in self.roots.iter_mut().zip(0..) {
            root.at += way * frame as f32;
        }
    }
}
