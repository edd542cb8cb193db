//! Cues: the sounds and sights of gameplay.

use serde::{Deserialize, Serialize};
use sinew_core::{Key, PawnId, Tag, Vec3};

/// One cue. It is cosmetic, and never feeds back into the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    /// The tag that says what to play.
    pub tag: Tag,
    /// An id that is the same each time that the cue's tick is simulated, on any machine.
    pub id: Key,
    /// The pawn that caused the cue.
    pub source: Option<PawnId>,
    /// The cue's strength, such as the amount of the effect's first modifier.
    pub magnitude: f32,
    /// Where the cue plays, in the world. A looping cue has no place, and follows its pawn.
    pub at: Option<Vec3>,
    /// Whether the cue is for the pawn's owner alone.
    pub local: bool,
}
