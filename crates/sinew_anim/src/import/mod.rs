//! Making skeletons and clips of files. A [`Capture`] is a file as it is, and [`import`] converts some.

mod body;
mod clip_names;
mod convert;
mod stance;

use std::path::Path;

use sinew_core::{Diagnostic, Vec3, file};
use sinew_import::{Animation, Format, MAX_BYTES, Motion};

pub use self::convert::{ImportOptions, Imported, Up, import};

/// One animation of a [`Capture`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Take {
    /// The name that the file gives. A BVH take or one of Mixamo's has its file's name, and one with no name has its number.
    pub name: String,
    /// The number of the take's frames, or of the keys of its fullest track.
    pub frames: usize,
    /// The mean seconds from one frame to the next.
    pub frame_time: f64,
    /// The time of the take's first key, in seconds. Only in a glTF file can it be above 0.
    pub start: f64,
    /// The seconds from the take's first key to its last.
    pub seconds: f64,
    animation: Animation,
}

impl Take {
    /// The time of a frame, on the file's own clock.
    pub fn time_of(&self, frame: usize) -> f64 {
        self.start + frame as f64 * self.frame_time
    }
}

/// A file's joints and animations. BVH and glTF keep their own units and axes, and FBX is in metres with Y up.
///
/// ```
/// use sinew_anim::Capture;
///
/// let text = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 2 Yposition Zrotation
///     JOINT Head { OFFSET 0 50 0 CHANNELS 0 End Site { OFFSET 0 20 0 } } }
///     MOTION
///     Frames: 1
///     Frame Time: 0.04
///     90 -90";
/// let capture = Capture::from_bytes("bow.bvh", text.as_bytes(), |_| Err("no other files".into()))?;
/// let (name, at) = capture.positions(capture.takes().first(), 0.0)[1];
/// assert!(name == "Head" && at.distance([50.0, 90.0, 0.0].into()) < 1e-4);
/// # Ok::<(), sinew_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Capture {
    file: String,
    /// The file's nodes. Its animations are in `takes`.
    motion: Motion,
    takes: Vec<Take>,
}

impl Capture {
    /// Reads a `.bvh`, `.gltf` or `.glb` file, or with the feature `fbx` an `.fbx` file. Textures are not read.
    ///
    /// # Errors
    /// What is wrong with it, and on which line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let read = |path: &Path| file::read_bytes(path, MAX_BYTES);
        let path = path.as_ref();
        Self::from_bytes(&path.display().to_string(), &read(path)?, |name| {
            let beside = path.parent().unwrap_or(path).join(name);
            read(&beside).map_err(|problem| format!("`{}`: {}", problem.file, problem.message))
        })
    }

    /// Reads a capture from bytes. `beside` gives the bytes of a glTF file's buffer by its name.
    ///
    /// # Errors
    /// As [`Capture::read`].
    pub fn from_bytes(
        file: &str,
        bytes: &[u8],
        beside: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, Diagnostic> {
        let mut motion = Motion::read(file, bytes, &beside)?;
        let animations = std::mem::take(&mut motion.animations);
        let names = clip_names::within_file(file, &animations);

        let take = |(animation, name): (Animation, String)| {
            let Animation { frames, frame_time, start, seconds, .. } = animation;
            Take { name, frames, frame_time, start, seconds, animation }
        };
        Ok(Self {
            file: file.into(),
            motion,
            takes: animations.into_iter().zip(names).map(take).collect(),
        })
    }

    /// Whether a file's name ends as a capture's does.
    pub fn is_named(path: &Path) -> bool {
        Format::of_name(path).is_some()
    }

    /// The name that the capture was read by.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The capture's animations.
    pub fn takes(&self) -> &[Take] {
        &self.takes
    }

    /// The animation with this name, in any letter case, or else with this number.
    ///
    /// # Errors
    /// If it has none.
    pub fn take(&self, name: &str) -> Result<&Take, Diagnostic> {
        let named = self.takes.iter().find(|take| take.name.eq_ignore_ascii_case(name));
        let named_in_file =
            || self.takes.iter().find(|take| take.animation.name.eq_ignore_ascii_case(name));
        let numbered = || self.takes.get(name.parse::<usize>().ok()?);

        named.or_else(named_in_file).or_else(numbered).ok_or_else(|| {
            Diagnostic::error(&self.file, format!("it has no clip `{name}`"))
                .suggesting(name, self.takes.iter().map(|take| take.name.as_str()))
        })
    }

    /// Each joint's name and place in one of its takes, at a time on the file's own clock, or at rest. The joints of a glTF file
    /// are those of its first skin, and those of an FBX file are its bones. A file with neither has all its nodes.
    pub fn positions(&self, take: Option<&Take>, time: f64) -> Vec<(&str, Vec3)> {
        let Motion { nodes, joints, .. } = &self.motion;
        let places = self.places(take, time);
        joints
            .iter()
            .map(|&node| (nodes[node].name.as_str(), places[node].translation.as_vec3()))
            .collect()
    }

    /// Where each node is in the scene.
    fn places(&self, take: Option<&Take>, time: f64) -> Vec<glam::DAffine3> {
        self.motion.places(take.map(|take| &take.animation), time)
    }

    /// Whether the format says which way is up, and what the units are.
    fn has_known_space(&self) -> bool {
        self.motion.format != Format::Bvh
    }
}
