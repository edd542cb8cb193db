//! Reads glTF, FBX and BVH files: as a [`Scene`] of meshes for a level, or as the [`Motion`] of a skeleton.
//!
//! Every index and range in a file is checked, and reading takes at most 20 times the file's size in memory, plus 100 MiB.
//!
//! ```
//! use sinew_import::Scene;
//!
//! let text = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
//!     "nodes": [{ "translation": [0, 2, 0], "children": [1] }, { "name": "Start_A", "translation": [3, 0, 0] }] }"#;
//! let scene = Scene::read("yard.gltf", text.as_bytes(), &|_| Err("it has no other files".into()))?;
//! assert_eq!(scene.nodes[1].place.translation.to_array(), [3.0, 2.0, 0.0]);
//! # Ok::<(), String>(())
//! ```

mod budget;
mod bvh;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
mod gltf;
mod motion;
mod scene;
mod track;

pub use format::Format;
pub use motion::{Animation, Motion, MotionNode};
pub use scene::{Primitive, Scene, SceneNode};

/// The most bytes in a file, and in all its buffers.
pub const MAX_BYTES: u64 = 256 << 20;

/// Gives the bytes of a file that another names, such as a glTF file's buffer, or says why it cannot.
pub type Beside<'a> = dyn Fn(&str) -> Result<Vec<u8>, String> + 'a;
