//! The parts of a glTF file's JSON that Sinew reads.
//!
//! The `gltf` crate's types refuse an empty scene and a channel with no node, which are both valid. They also keep every
//! material and image, at several hundred bytes each.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde::Deserialize;
use serde_json::value::RawValue;
use sinew_core::Vec3;

use crate::motion::Parts;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Root {
    pub asset: Asset,
    pub scene: Option<usize>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub materials: Vec<Material>,
    #[serde(default)]
    pub skins: Vec<Skin>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffer_views: Vec<View>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub extensions_used: Vec<Box<str>>,
    #[serde(default)]
    pub extensions_required: Vec<Box<str>>,
}

#[derive(Deserialize)]
pub(super) struct Asset {
    pub version: String,
    #[serde(default)]
    pub generator: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub name: Option<String>,
    #[serde(default)]
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub matrix: Option<Box<[f32; 16]>>,
    pub scale: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub translation: Option<[f32; 3]>,
    pub extras: Option<Box<RawValue>>,
    pub extensions: Option<Box<NodeExtensions>>,
}

impl Node {
    fn matrix(&self) -> Option<DMat4> {
        self.matrix.as_deref().map(|matrix| DMat4::from_cols_array(&matrix.map(f64::from)))
    }

    /// The node's scale, rotation and translation.
    pub(super) fn parts(&self) -> Parts {
        let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
        let rotation = |rotation: [f32; 4]| DQuat::from_array(rotation.map(f64::from)).normalize();

        match self.matrix() {
            Some(matrix) => matrix.to_scale_rotation_translation(),
            None => (
                self.scale.map_or(DVec3::ONE, wide),
                self.rotation.map_or(DQuat::IDENTITY, rotation),
                self.translation.map_or(DVec3::ZERO, wide),
            ),
        }
    }

    /// From the node's space to its parent's. A matrix may shear, which its parts cannot.
    pub(super) fn transform(&self) -> DAffine3 {
        self.matrix().map(DAffine3::from_mat4).unwrap_or_else(|| {
            let (scale, rotation, translation) = self.parts();
            DAffine3::from_scale_rotation_translation(scale, rotation, translation)
        })
    }
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    /// The weight of each morph target.
    #[serde(default)]
    pub weights: Vec<f32>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u8>,
    #[serde(default)]
    pub targets: Vec<Attributes>,
    pub extensions: Option<Box<PrimitiveExtensions>>,
}

#[derive(Deserialize)]
pub(super) struct Attributes {
    #[serde(rename = "POSITION")]
    pub position: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "draco"), expect(dead_code, reason = "only the decoder reads them"))]
pub(super) struct Draco {
    pub buffer_view: usize,
    /// Draco's own ids of the attributes.
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Skin {
    pub joints: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<usize>,
    pub path: String,
    pub extensions: Option<Box<TargetExtensions>>,
}

#[derive(Deserialize)]
pub(super) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub(super) struct Pointer {
    pub pointer: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: usize,
    pub output: usize,
    pub interpolation: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: Option<Box<Meshopt<Compressed>>>,
}

/// The extension of meshoptimizer, under either of its names.
#[derive(Deserialize)]
pub(super) struct Meshopt<T> {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub extensions: Option<Meshopt<Fallback>>,
}

#[derive(Deserialize)]
pub(super) struct Fallback {
    /// Whether the buffer is only for programs that cannot decompress.
    #[serde(default)]
    pub fallback: bool,
}
