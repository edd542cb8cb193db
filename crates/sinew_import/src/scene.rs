//! A file's nodes and meshes.

use std::collections::BTreeMap;

use glam::DAffine3;
use sinew_core::Vec3;

use crate::{Beside, Format, gltf};

/// The most materials that [`Scene::materials`] gives.
pub(crate) const MAX_LISTED_MATERIALS: usize = 16;

/// One node of a [`Scene`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneNode {
    /// The node's name, which may be empty.
    pub name: String,
    /// The node's parent, which comes earlier in the list.
    pub parent: Option<usize>,
    /// From the node's space to the world's.
    pub place: DAffine3,
    /// The node's mesh, for [`Scene::mesh`].
    pub mesh: Option<usize>,
    /// From the mesh's space to the world's, for each copy of it. There is one, unless the node has instances.
    pub copies: Vec<DAffine3>,
    /// The node's custom properties that are a text, a number or a truth value, by their names in lower case.
    pub properties: BTreeMap<String, String>,
}

/// The triangles of a mesh that have one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Primitive {
    /// Points in the mesh's own space.
    pub vertices: Vec<Vec3>,
    /// Three indices of `vertices` for each triangle. They run anticlockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The material's name.
    pub material: Option<String>,
}

/// The meshes of a file, by their numbers.
pub(crate) trait Meshes {
    fn primitives(&self, mesh: usize) -> Result<Vec<Primitive>, String>;
    fn materials(&self, mesh: usize) -> Vec<&str>;
}

/// The nodes of a glTF or FBX file's scene, in metres with Y up.
pub struct Scene<'a> {
    /// Every node, each before its children and after the children of its earlier siblings.
    pub nodes: Vec<SceneNode>,
    /// What may make the scene differ from the one that its author saw.
    pub warnings: Vec<String>,
    pub(crate) meshes: Box<dyn Meshes + 'a>,
}

impl<'a> Scene<'a> {
    /// Reads a file's bytes. A mesh is read only when it is asked for, and textures never are.
    ///
    /// # Errors
    /// What is wrong with the file.
    pub fn read(name: &str, bytes: &'a [u8], beside: &Beside<'_>) -> Result<Self, String> {
        match Format::of_file(name, bytes)?.unwrap_or(Format::Gltf) {
            Format::Bvh => Err("a BVH file has no meshes".into()),
            Format::Gltf => gltf::scene::read(bytes, beside),
            #[cfg(feature = "fbx")]
            Format::Fbx => crate::fbx::scene::read(bytes),
            #[cfg(not(feature = "fbx"))]
            Format::Fbx => Err(crate::format::NO_FBX.into()),
        }
    }

    /// Reads a mesh. Points and lines are left out. Each call counts toward the limit of memory, so keep the result.
    ///
    /// # Errors
    /// What is wrong with the mesh.
    pub fn mesh(&self, mesh: usize) -> Result<Vec<Primitive>, String> {
        self.meshes.primitives(mesh)
    }

    /// The names of a mesh's first few materials. Its triangles are not read.
    pub fn materials(&self, mesh: usize) -> Vec<&str> {
        self.meshes.materials(mesh)
    }
}
