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

mod arms;
mod balance;
mod flight;
mod penetration;
mod reaction;
mod rules;
mod stance;
mod weapon;
mod wound;

pub use arms::{Act, Arms, Carried, Jam, Pull};
pub use balance::{Kill, time_to_kill};
pub use flight::{Projectile, Swing, scatter};
pub use penetration::{Layer, Passage, penetrate};
pub use reaction::{Blow, Reaction};
pub use rules::CombatRules;
pub use stance::{Posture, Shelter, StanceDef, Zone};
pub use weapon::{FireMode, RecoilId, RecoilPattern, WeaponClass, WeaponDef, WeaponId};
pub use wound::{Denial, FriendlyFire, Guard, Relation, Wound};
