//! The rules of a fight, as tables and pure functions: weapons, penetration, hit zones, stances,
//! reactions and friendly fire. Nothing here knows of attributes or of a world.
//!
//! ```
//! use sinew_combat::{CombatRules, Layer, penetrate};
//!
//! let rules = CombatRules::default();
//! let rifle = 0.5;
//! let concrete = Layer::new(0.5, 40.0, true);
//! let plank = Layer::new(1.5, 5.0, false);
//! assert_eq!(penetrate(concrete, rifle, &rules), None);
//! assert_eq!(penetrate(plank, rifle, &rules), Some(0.75));
//! ```

mod balance;
mod damage;
mod deprecated;
mod flight;
mod hit_info;
mod layers;
mod loadout;
mod penetration;
mod reaction;
mod rules;
mod stance;
mod weapon;

pub use balance::{Kill, time_to_kill};
pub use damage::{DamageResult, Denial, FriendlyFire, Guard, Relation};
pub use deprecated::*;
pub use flight::{Projectile, Swing, scatter};
pub use hit_info::HitInfo;
pub use loadout::{Carried, FireRefusal, Loadout, TriggerInput, WeaponEvent};
pub use penetration::{Layer, PenetrationTrace, penetrate};
pub use reaction::Reaction;
pub use rules::CombatRules;
pub use stance::{CoverExposure, Posture, StanceDef, Zone};
pub use weapon::{FireMode, RecoilId, RecoilPattern, WeaponClass, WeaponDef, WeaponId};
