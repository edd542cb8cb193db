//! Telling the formats apart.

use std::path::Path;

/// What a program says when it is given an FBX file, and was built with no reader for it.
#[cfg(not(feature = "fbx"))]
pub(crate) const NO_FBX: &str =
    "this program reads no FBX; build it with the feature `fbx`, or export the file as glTF";

/// A format of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A Biovision hierarchy, which states neither its units nor its axes.
    Bvh,
    /// glTF 2, as text or binary.
    Gltf,
    /// FBX, as text or binary. It is converted to metres with Y up.
    Fbx,
}

impl Format {
    /// The format that a file's name ends in, in any letter case.
    pub fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "bvh" => Some(Self::Bvh),
            "gltf" | "glb" => Some(Self::Gltf),
            "fbx" => Some(Self::Fbx),
            _ => None,
        }
    }

    /// The format that a file's first bytes show, or else its name.
    pub(crate) fn of_file(name: &str, bytes: &[u8]) -> Result<Option<Self>, String> {
        if bytes.starts_with(b"version https://git-lfs") {
            Err("it is a Git LFS pointer; run `git lfs pull`".into())
        } else if bytes.starts_with(b"BLENDER") {
            Err("it is Blender's own file; export it as glTF".into())
        } else if bytes.starts_with(b"Kaydara FBX") {
            Ok(Some(Self::Fbx))
        } else if bytes.starts_with(b"glTF") {
            Ok(Some(Self::Gltf))
        } else {
            Ok(Self::of_name(Path::new(name)))
        }
    }
}
