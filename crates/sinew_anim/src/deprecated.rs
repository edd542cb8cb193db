//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`AnimationLibrary`](crate::AnimationLibrary).
#[deprecated(note = "renamed to `AnimationLibrary`")]
pub type Repertoire = crate::AnimationLibrary;
