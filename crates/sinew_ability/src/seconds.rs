//! A time in a step.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Time;
use sinew_core::data::Shorthand;

use crate::Magnitude;

/// A fixed time, a formula, or `{ scaled = MAGNITUDE }` seconds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("fixed scaled"))]
#[non_exhaustive]
pub enum Seconds {
    /// A fixed time.
    #[serde(alias = "$number", alias = "$time")]
    Fixed(Time),
    /// A magnitude that gives the seconds.
    #[serde(alias = "$text")]
    Scaled(Magnitude),
}

impl Seconds {
    /// The time, if it is known at load.
    pub fn constant(&self) -> Option<Time> {
        if let Self::Fixed(time) = self { Some(*time) } else { None }
    }
}
