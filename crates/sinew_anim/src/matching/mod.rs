//! Motion matching.

mod builder;
mod database;
mod inertia;
mod matcher;
mod planting;
mod schema;
mod store;
mod tags;
mod trajectory;

pub use builder::{BuildSettings, Built};
pub use database::Database;
pub(crate) use matcher::frame_length;
pub use matcher::{Choice, MatchSettings, Matcher};
pub use planting::{Flat, Terrain};
pub use schema::{Schema, Weights};
pub use trajectory::Drive;
