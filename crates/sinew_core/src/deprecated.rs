//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`VolumeKind`](crate::level::VolumeKind).
#[deprecated(note = "renamed to `VolumeKind`")]
pub use crate::level::VolumeKind as Filling;
