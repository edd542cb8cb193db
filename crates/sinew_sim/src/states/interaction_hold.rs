//! An interaction that is under way.

use serde::{Deserialize, Serialize};
use sinew_core::Time;

use crate::HolderId;

/// What a pawn is holding its input on. [`Pawn::interaction`](crate::Pawn::interaction) reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InteractionHold {
    /// The object, while there is one.
    pub object: Option<HolderId>,
    /// How long the input has been held.
    pub held: Time,
}
