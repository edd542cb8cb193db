//! Who gives a pawn its commands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A player or a bot. It sends commands to the pawn that it possesses.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
pub struct ControllerId(pub u32);
