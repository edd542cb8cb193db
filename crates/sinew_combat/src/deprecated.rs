//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`WeaponEvent`](crate::WeaponEvent).
#[deprecated(note = "renamed to `WeaponEvent`")]
pub use crate::WeaponEvent as Act;

/// The earlier name of [`Loadout`](crate::Loadout).
#[deprecated(note = "renamed to `Loadout`")]
pub type Arms = crate::Loadout;

/// The earlier name of [`FireRefusal`](crate::FireRefusal).
#[deprecated(note = "renamed to `FireRefusal`")]
pub use crate::FireRefusal as Jam;

/// The earlier name of [`TriggerInput`](crate::TriggerInput).
#[deprecated(note = "renamed to `TriggerInput`")]
pub type Pull = crate::TriggerInput;

/// The earlier name of [`PenetrationTrace`](crate::PenetrationTrace).
#[deprecated(note = "renamed to `PenetrationTrace`")]
pub type Passage = crate::PenetrationTrace;

/// The earlier name of [`HitInfo`](crate::HitInfo).
#[deprecated(note = "renamed to `HitInfo`")]
pub type Blow = crate::HitInfo;

/// The earlier name of [`CoverExposure`](crate::CoverExposure).
#[deprecated(note = "renamed to `CoverExposure`")]
pub use crate::CoverExposure as Shelter;

/// The earlier name of [`DamageResult`](crate::DamageResult).
#[deprecated(note = "renamed to `DamageResult`")]
pub type Wound = crate::DamageResult;
