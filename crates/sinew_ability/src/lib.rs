//! Attributes, effects, abilities and cues, as data that can be rolled back. It needs no other part
//! of Sinew.
//!
//! [`AbilityRules`] holds the definitions, and an [`Actor`] is one pawn's state. Changes go through
//! [`ActorMut`]. What one actor does to another comes out as an [`Intent`]; an [`AbilityWorld`] holds several
//! actors and delivers those, for games that have their own world.
//!
//! ```
//! use sinew_ability::{AbilityRules, AbilityWorld};
//! use sinew_core::Time;
//!
//! let rules = AbilityRules::from_toml(r#"
//!     attributes.Health = { default = 100, min = 0 }
//!     attribute_sets.Vitals = ["Health"]
//!     effects.Bleed = { duration = 6, period = 1, modifiers = [{ attribute = "Health", add = -3 }] }
//! "#)?;
//! let names = rules.names();
//! let mut world = AbilityWorld::new(rules.clone(), 0);
//! let hero = world.spawn(&[names.find("Vitals").unwrap()], &[]);
//!
//! world.apply(hero, hero, names.find("Bleed").unwrap()).unwrap();
//! for _ in 0..600 {
//!     world.tick(Time::from_frames(1));
//! }
//! assert_eq!(world.actor(hero).unwrap().value(names.find("Health").unwrap()), Some(79.0));
//! # Ok::<(), sinew_core::Diagnostics>(())
//! ```

mod ability;
mod ability_world;
mod actor;
mod actor_mut;
mod aggregate;
mod attribute;
mod check;
mod cue;
mod cue_player;
mod deprecated;
mod effect;
mod effect_spec;
mod event;
mod extension;
mod find;
mod formula;
mod function;
mod host;
mod ids;
mod magnitude;
mod replication;
mod routine;
mod rules;
mod seconds;
mod shared;
mod step;
mod step_failure;

pub use ability::{AbilityDef, Activation, NetPolicy};
pub use ability_world::AbilityWorld;
pub use actor::{ActiveEffect, Actor, Capacities, Cooldown};
pub use actor_mut::{AbilityContext, ActorMut, CellSwap};
pub use aggregate::{Breakdown, Contribution, Operation};
pub use attribute::AttributeDef;
pub use cue::Cue;
pub use cue_player::{CueAction, CuePlayer};
pub use deprecated::*;
pub use effect::EffectDef;
pub use effect_spec::{EffectSpec, SourceValues};
pub use event::{
    AbilityEvent, EndReason, GameplayEvent, Intent, IntentQueue, Outbox, Refusal, Removal,
};
pub use extension::{AbilityExtensions, CustomMagnitude, CustomStep, Flow, StepContext};
pub use function::FormulaFunction;
pub use host::{Findable, Host, NoWorld, Shape, Target, TargetQuery, Teams};
pub use ids::{AbilityId, AbilitySetId, AttributeId, AttributeSetId, EffectId};
pub use magnitude::{CurveId, Magnitude, MagnitudeInput, MagnitudeInputs};
pub use routine::expand_calls;
pub use rules::AbilityRules;
pub use seconds::Seconds;
pub use step::Recipient;
pub use step_failure::{StepFailure, StepNameId};
