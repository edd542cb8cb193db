//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`MontagePlayer`](crate::MontagePlayer).
#[deprecated(note = "renamed to `MontagePlayer`")]
pub type Director = crate::MontagePlayer;

/// The earlier name of [`Animator`](crate::Animator).
#[deprecated(note = "renamed to `Animator`")]
pub type Performer = crate::Animator;
