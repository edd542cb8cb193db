//! Attributes, effects, abilities and cues, as data that can be rolled back. It needs no other part
//! of Sinew.
//!
//! [`AbilityRules`] holds the definitions, and an [`Actor`] is one pawn's state. Changes go through
//! [`Acting`]. What one actor does to another comes out as an [`Intent`]; a [`Troupe`] holds several
//! actors and delivers those, for games that have their own world.
//!
//! ```
//! use sinew_ability::{AbilityRules, Troupe};
//! use sinew_core::Time;
//!
//! let rules = AbilityRules::from_toml(r#"
//!     attributes.Health = { default = 100, min = 0 }
//!     attribute_sets.Vitals = ["Health"]
//!     effects.Bleed = { duration = 6, period = 1, modifiers = [{ attribute = "Health", add = -3 }] }
//! "#)?;
//! let names = rules.names();
//! let mut troupe = Troupe::new(rules.clone(), 0);
//! let hero = troupe.spawn(&[names.find("Vitals").unwrap()], &[]);
//!
//! troupe.apply(hero, hero, names.find("Bleed").unwrap()).unwrap();
//! for _ in 0..600 {
//!     troupe.tick(Time::from_frames(1));
//! }
//! assert_eq!(troupe.actor(hero).unwrap().value(names.find("Health").unwrap()), Some(79.0));
//! # Ok::<(), sinew_core::Diagnostics>(())
//! ```

mod ability;
mod acting;
mod actor;
mod aggregate;
mod attribute;
mod check;
mod cue;
mod effect;
mod event;
mod extension;
mod formula;
mod host;
mod magnitude;
mod rules;
mod shown;
mod step;
mod troupe;

pub use ability::{AbilityDef, AbilityId, AbilitySetId, Activation, NetPolicy};
pub use acting::{Acting, CellSwap, Stage};
pub use actor::{ActiveEffect, Actor, Cooldown};
pub use aggregate::{Breakdown, Contribution, Operation};
pub use attribute::{AttributeDef, AttributeId, AttributeSetId};
pub use cue::{Cue, CueAction, CuePlayer};
pub use effect::{EffectDef, EffectId, EffectSpec};
pub use event::{
    AbilityEvent, EndReason, GameplayEvent, Intent, IntentQueue, Outbox, Refusal, Removal,
};
pub use extension::{AbilityExtensions, CustomMagnitude, CustomStep, Flow, StepContext};
pub use host::{Host, NoWorld, Shape, Target, TargetQuery, Teams};
pub use magnitude::{CurveId, Magnitude, MagnitudeInput, MagnitudeInputs};
pub use rules::{AbilityRules, Capacities};
pub use troupe::Troupe;
