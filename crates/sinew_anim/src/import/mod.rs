//! Reading BVH and glTF. A [`Capture`] is a file as it is, and [`import`] makes skeletons and clips of some.

mod body;
mod bvh;
mod convert;
mod gltf;
pub mod gltf_file;
mod stance;
mod track;

use std::path::Path;

use glam::{DAffine3, DQuat, DVec3};
use sinew_core::{Diagnostic, Vec3, file};

pub use self::convert::{ImportOptions, Imported, Up, import};
use self::track::Track;

/// The most bytes in a capture.
const MAX_BYTES: u64 = gltf_file::MAX_BYTES;
/// The longest take, in seconds.
const MAX_SECONDS: f64 = 3600.0;

/// Scale, rotation and translation.
type Parts = (DVec3, DQuat, DVec3);

#[derive(Clone, Debug)]
struct Node {
    name: String,
    /// The node's parent, which comes earlier in the list.
    parent: Option<usize>,
    rest: Parts,
}

/// One animation of a [`Capture`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Take {
    /// A BVH file's own name, or a glTF animation's. One with no name has its number.
    pub name: String,
    /// The number of the take's rows, or of the keys of its fullest track.
    pub frames: usize,
    /// The mean seconds from one frame to the next.
    pub frame_time: f64,
    /// The take's length, in seconds.
    pub seconds: f64,
    tracks: Vec<Track>,
}

/// A BVH or glTF file's joints and animations, in its own units and axes.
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
    /// Whether the format says that Y is up and that units are metres.
    is_gltf: bool,
    nodes: Vec<Node>,
    /// The nodes that are joints, in the file's order.
    joints: Vec<usize>,
    takes: Vec<Take>,
}

impl Capture {
    /// Reads a `.bvh`, `.gltf` or `.glb` file. Textures are not read.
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
        let ending = Path::new(file).extension().unwrap_or_default().to_ascii_lowercase();
        if bytes.starts_with(b"version https://git-lfs") {
            Err(Diagnostic::error(file, "it is a Git LFS pointer; run `git lfs pull`"))
        } else if ending == "fbx" || bytes.starts_with(b"Kaydara FBX") {
            Err(Diagnostic::error(file, "FBX is not read").with_help("export it as glTF or BVH"))
        } else if ending == "gltf" || ending == "glb" || bytes.starts_with(b"glTF") {
            gltf::parse(file, bytes, beside).map_err(|why| Diagnostic::error(file, why))
        } else {
            bvh::parse(file, &file::decode(file, bytes)?)
        }
    }

    /// Whether a file's name ends as a capture's does.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|ending| {
            ["bvh", "gltf", "glb"].iter().any(|known| ending.eq_ignore_ascii_case(known))
        })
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
        named.or_else(|| self.takes.get(name.parse::<usize>().ok()?)).ok_or_else(|| {
            Diagnostic::error(&self.file, format!("it has no clip `{name}`"))
                .suggesting(name, self.takes.iter().map(|take| take.name.as_str()))
        })
    }

    /// Each joint's name and place at a time in one of its takes, or at rest. The joints of a glTF file are those
    /// of its first skin, or with no skin all its nodes.
    pub fn positions(&self, take: Option<&Take>, time: f64) -> Vec<(&str, Vec3)> {
        let places = self.places(take, time);
        self.joints
            .iter()
            .map(|&node| (self.nodes[node].name.as_str(), places[node].translation.as_vec3()))
            .collect()
    }

    /// Where each node is in the scene.
    fn places(&self, take: Option<&Take>, time: f64) -> Vec<DAffine3> {
        let mut parts: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for track in take.iter().flat_map(|take| &take.tracks) {
            track.apply(time, &mut parts);
        }

        let mut places = Vec::with_capacity(parts.len());
        for (node, (scale, rotation, translation)) in self.nodes.iter().zip(parts) {
            let local = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
            places.push(node.parent.map_or(local, |parent| places[parent] * local));
        }
        places
    }
}
