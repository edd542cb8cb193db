//! glTF 2, as text or binary.

mod accessor;
mod draco;
mod extensions;
mod file;
mod json;
mod mesh;
mod meshopt;
pub(crate) mod motion;
pub(crate) mod scene;
