//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`CrowdMember`](crate::CrowdMember).
#[deprecated(note = "renamed to `CrowdMember`")]
pub type Member = crate::CrowdMember;

/// The earlier name of [`VisibleFeatureStates`](crate::VisibleFeatureStates).
#[doc(hidden)]
#[deprecated(note = "renamed to `VisibleFeatureStates`")]
pub type Shown = crate::VisibleFeatureStates;
