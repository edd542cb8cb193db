//! What the tests share.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use sinew_anim::{
    Capture, Clip, Database, Drive, Flat, Joint, Matcher, Pose, RigNames, Side, Skeleton, Transform,
};
use sinew_core::{Diagnostic, Vec3};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const WALK: &str = "stand 1.5 m/s at 0";

/// The folder of real motion.
pub(crate) fn motion() -> PathBuf {
    PathBuf::from(std::env::var_os("SINEW_TEST_DATA").expect("SINEW_TEST_DATA is set"))
        .join("motion")
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Capture, Diagnostic> {
    Capture::from_bytes(name, text.as_bytes(), |name| Err(format!("there is no `{name}`")))
}

pub(crate) fn figure() -> Skeleton {
    Database::built_in().skeleton().clone()
}

pub(crate) fn built_in(name: &str) -> Clip {
    Database::built_in().clip(name).unwrap().clone()
}

/// The figure, with each joint changed.
pub(crate) fn altered(change: impl FnMut(&mut Joint)) -> Skeleton {
    let mut joints = figure().joints().to_vec();
    joints.iter_mut().for_each(change);
    Skeleton::standing(joints, &RigNames::default()).unwrap()
}

pub(crate) fn sample(clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    clip.sample(time, &mut pose);
    pose
}

pub(crate) fn places(skeleton: &Skeleton, pose: &Pose, root: Transform) -> Vec<Vec3> {
    (0..pose.len()).map(|joint| root.point(skeleton.place(pose, joint).translation)).collect()
}

pub(crate) fn in_world(skeleton: &Skeleton, clip: &Clip, time: f32) -> Vec<Vec3> {
    places(skeleton, &sample(clip, time), clip.root(time).transform())
}

pub(crate) fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.distance(*b))
        .fold(0.0, |most, own| if own.is_nan() { f32::MAX } else { own.max(most) })
}

/// The mean speed of the balls of the feet while the clip has them down.
pub(crate) fn slide(skeleton: &Skeleton, clip: &Clip) -> f32 {
    let mut slid = 0.0;
    let mut frames = 0.0;
    for (side, leg) in Side::BOTH.into_iter().zip(skeleton.rig().unwrap().legs) {
        for times in (1..clip.frames())
            .map(|frame| [frame - 1, frame].map(|frame| frame as f32 / clip.rate()))
        {
            if times.iter().all(|time| clip.is_planted(side, *time)) {
                let [from, to] =
                    times.map(|time| in_world(skeleton, clip, time)[leg.sole()].with_y(0.0));
                slid += from.distance(to);
                frames += 1.0;
            }
        }
    }

    slid / frames * clip.rate()
}

/// A clip of the figure as a BVH file, with so many frames a second and units in a metre.
pub(crate) fn to_bvh(
    clip: &Clip,
    seconds: f32,
    [rate, units]: [f32; 2],
    z_up: bool,
    in_place: bool,
) -> String {
    let skeleton = figure();
    let mut text = "HIERARCHY\n".to_owned();
    let mut open = Vec::new();

    for (at, joint) in skeleton.joints().iter().enumerate() {
        while open.pop_if(|last| Some(*last) != joint.parent).is_some() {
            text += "}\n";
        }

        let [x, y, z] = (joint.rest.translation * units).to_array();
        let word = if at == 0 { "ROOT" } else { "JOINT" };
        let channels = if at == 0 { "6 Xposition Yposition Zposition" } else { "3" };

        writeln!(
            text,
            "{word} {}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {channels} Yrotation Xrotation Zrotation",
            joint.name
        )
        .unwrap();
        open.push(at);
    }

    let frames = (seconds * rate) as usize + 1;
    writeln!(
        text,
        "{}MOTION\nFrames: {frames}\nFrame Time: {}",
        "}\n".repeat(open.len()),
        1.0 / rate
    )
    .unwrap();

    for time in (0..frames).map(|frame| frame as f32 / rate) {
        let mut pose = sample(clip, time);
        let upright = sinew_core::math::rotation(0.0, if z_up { 90.0 } else { 0.0 });
        pose[0] = Transform::new(Vec3::ZERO, upright)
            * if in_place { pose[0] } else { clip.root(time).transform() * pose[0] };

        let turns = pose.iter().flat_map(|own| {
            <[f32; 3]>::from(own.rotation.to_euler(glam::EulerRot::YXZ)).map(f32::to_degrees)
        });

        text.extend(
            (pose[0].translation * units)
                .to_array()
                .into_iter()
                .chain(turns)
                .map(|value| format!("{value} ")),
        );
        text += "\n";
    }

    text
}

/// A pawn and its body.
pub(crate) struct Walker {
    pub matcher: Matcher,
    pub pawn: Drive,
    /// Each transition's clip and time.
    pub jumps: Vec<(String, f32)>,
}

impl Walker {
    pub(crate) fn new(database: &Arc<Database>) -> Self {
        let mut pawn = Drive::at(Vec3::ZERO);
        pawn.filter = database.filter(["stand"], ["air"]);
        Self {
            matcher: Matcher::new(database.clone(), Default::default(), 0),
            pawn,
            jumps: Vec::new(),
        }
    }

    pub(crate) fn step(&mut self, seconds: f32) -> &mut Self {
        self.pawn.advance(seconds);
        self.matcher.update(&self.pawn, &Flat, seconds);

        let (clip, time) = self.matcher.playing();
        self.jumps.extend(
            self.matcher.choice().filter(|own| own.jumped).map(|_| (clip.name.clone(), time)),
        );
        self
    }

    pub(crate) fn go(&mut self, wish: Vec3, seconds: f32) -> &mut Self {
        self.pawn.wish = wish;
        for _ in 0..(seconds / DT).round() as u32 {
            _ = self.step(DT);
        }
        self
    }

    pub(crate) fn joints(&self) -> Vec<Vec3> {
        places(
            self.matcher.database().skeleton(),
            self.matcher.pose(),
            self.matcher.root().transform(),
        )
    }

    pub(crate) fn toe(&self, side: Side) -> Vec3 {
        self.joints()[self.matcher.database().skeleton().rig().unwrap().legs[side as usize].sole()]
    }
}
