//! How tall a pawn stands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How tall a pawn stands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// At full height.
    #[default]
    Standing,
    /// Crouched.
    Crouching,
    /// Lying down.
    Prone,
}
