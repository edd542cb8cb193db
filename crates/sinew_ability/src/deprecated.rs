//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`ActorMut`](crate::ActorMut).
#[deprecated(note = "renamed to `ActorMut`")]
pub type Acting<'a> = crate::ActorMut<'a>;

/// The earlier name of [`AbilityContext`](crate::AbilityContext).
#[deprecated(note = "renamed to `AbilityContext`")]
pub type Stage<'a> = crate::AbilityContext<'a>;

/// The earlier name of [`AbilityWorld`](crate::AbilityWorld).
#[deprecated(note = "renamed to `AbilityWorld`")]
pub type Troupe = crate::AbilityWorld;
