//! The vocabulary that every Sinew crate shares: time, ids, gameplay tags, seeded random numbers,
//! state hashes, the collision trait, and the reader that turns named data into dense ids.
//!
//! ```
//! use sinew_core::{TagCounts, TagTree};
//!
//! let tree = TagTree::new(["State.Debuff.Stun", "State.Dead"])?;
//! let stun = tree.find("state.debuff.stun").unwrap();
//! let debuff = tree.find("State.Debuff").unwrap();
//!
//! let mut tags = TagCounts::default();
//! tags.add(stun);
//! assert!(tags.has(debuff));
//! assert!(!tags.has_exact(debuff));
//! # Ok::<(), sinew_core::TagError>(())
//! ```

pub mod collision;
pub mod cover;
pub mod data;
mod deprecated;
mod diagnostic;
mod feature_command;
#[doc(hidden)]
pub mod file;
#[doc(hidden)]
pub mod graph;
mod hash;
mod id;
pub mod level;
mod list;
pub mod math;
mod names;
mod problems;
mod random;
mod source_file;
mod span;
mod steering;
mod suggestion;
mod tag;
mod time;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use feature_command::FeatureCommand;
pub use glam::{Quat, Vec2, Vec3};
pub use hash::StateHash;
pub use id::{CellId, Id, MotionId, PawnId, Table};
pub use list::List;
pub use names::Names;
pub use problems::{FileId, Problems, Span};
pub use random::{Key, Rng};
pub use schemars;
pub use serde;
pub use steering::Steering;
pub use suggestion::did_you_mean;
pub use tag::{Tag, TagCounts, TagError, TagQuery, TagTree};
pub use time::{Tick, TickRate, Time, TimeScale};
