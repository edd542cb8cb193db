//! A file's joints and animations.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use sinew_core::{Diagnostic, file};

use crate::track::Track;
use crate::{Beside, Format, bvh, gltf};

/// The longest animation, in seconds.
pub(crate) const MAX_SECONDS: f64 = 3600.0;

/// Scale, rotation and translation.
pub(crate) type Parts = (DVec3, DQuat, DVec3);

/// A joint, or any other node of a file.
#[derive(Clone, Debug)]
pub struct MotionNode {
    /// The node's name.
    pub name: String,
    /// The node's parent, which comes earlier in the list.
    pub parent: Option<usize>,
    pub(crate) rest: Parts,
}

/// One animation of a file.
#[derive(Clone, Debug)]
pub struct Animation {
    /// A BVH file's own name, or the name that the file gives. One with no name has its number.
    pub name: String,
    /// The number of the animation's frames, or of the keys of its fullest track.
    pub frames: usize,
    /// The mean seconds from one frame to the next.
    pub frame_time: f64,
    /// The time of the first key, in seconds.
    pub start: f64,
    /// The seconds from the first key to the last.
    pub seconds: f64,
    pub(crate) tracks: Arc<[Track]>,
}

impl Animation {
    /// An animation that lasts from the first key of its tracks to the last.
    pub(crate) fn of_tracks(name: String, tracks: Vec<Track>) -> Self {
        // A track that never changes may have its one key at any time.
        let frames = tracks.iter().map(|track| track.times.len()).max().unwrap_or(1);
        let changing = || tracks.iter().filter(|track| track.times.len() > 1 || frames == 1);
        let start = changing().map(|track| track.times[0]).reduce(f64::min).unwrap_or(0.0).max(0.0);
        let end =
            tracks.iter().filter_map(|track| track.times.last().copied()).fold(start, f64::max);

        let seconds = end - start;
        let frame_time = seconds / (frames - 1).max(1) as f64;
        Self { name, frames, frame_time, start, seconds, tracks: tracks.into() }
    }
}

/// A file's joints and animations. BVH and glTF keep their own units and axes, and FBX is in metres with Y up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Motion {
    /// The file's format.
    pub format: Format,
    /// Every node, with parents first.
    pub nodes: Vec<MotionNode>,
    /// The nodes that are joints, in the file's order: those of a glTF file's first skin, or an FBX file's bones.
    /// A file that marks none has all its nodes here.
    pub joints: Vec<usize>,
    /// The file's animations.
    pub animations: Vec<Animation>,
}

impl Motion {
    /// The most joints in a BVH file.
    pub const MAX_JOINTS: usize = 1024;

    /// Reads a file's bytes. Its meshes and textures are not read.
    ///
    /// # Errors
    /// What is wrong with the file, and for BVH on which line.
    pub fn read(name: &str, bytes: &[u8], beside: &Beside<'_>) -> Result<Self, Diagnostic> {
        let problem = |why: String| Diagnostic::error(name, why);

        match Format::of_file(name, bytes).map_err(problem)?.unwrap_or(Format::Bvh) {
            Format::Bvh => bvh::parse(name, &file::decode(name, bytes)?),
            Format::Gltf => gltf::motion::read(bytes, beside).map_err(problem),
            #[cfg(feature = "fbx")]
            Format::Fbx => crate::fbx::motion::read(bytes).map_err(problem),
            #[cfg(not(feature = "fbx"))]
            Format::Fbx => Err(problem(crate::format::NO_FBX.into())),
        }
    }

    /// Where each node is in the scene, at a time on the file's own clock. With no animation, that is at rest.
    pub fn places(&self, animation: Option<&Animation>, time: f64) -> Vec<DAffine3> {
        let mut parts: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for track in animation.iter().flat_map(|animation| animation.tracks.iter()) {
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
