//! Motion matching.

mod builder;
mod database;
mod foot_locks;
mod inertializer;
mod matcher;
mod schema;
mod store;
mod tags;
mod trajectory;

pub use builder::{BuildSettings, Built};
pub use database::Database;
pub use foot_locks::{Flat, Terrain};
pub(crate) use foot_locks::{FootLockInputs, FootLocks};
pub(crate) use matcher::frame_length;
pub use matcher::{Choice, MatchSettings, Matcher};
pub use schema::{Schema, Weights};
pub use trajectory::Drive;
