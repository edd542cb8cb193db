//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`DisconnectReason`](crate::DisconnectReason).
#[deprecated(note = "renamed to `DisconnectReason`")]
pub use crate::DisconnectReason as Parting;
