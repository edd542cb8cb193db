//! Hit reactions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a pawn reacts to a hit. It is the first of these whose condition holds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reaction {
    /// A knockout: 75 damage or more to the head.
    Ko,
    /// A slam backward: the hit broke the armour.
    WallSlam,
    /// A bleeding knockout: 55 damage or more, in a cell that is `bloody`.
    KoBleed,
    /// A spinning fall: 90 damage or more.
    SpinFall,
    /// A knockdown: 65 damage or more.
    Knockdown,
    /// A heavy stagger: 35 damage or more.
    HeavyStagger,
    /// A brace: the hit was blocked.
    Brace,
    /// A snap of the head: 15 damage or more to the head.
    HeadSnap,
    /// A buckling of the knees: 15 damage or more to the legs.
    Buckle,
    /// A stagger: 20 damage or more.
    Stagger,
    /// A flinch: 5 damage or more.
    Flinch,
    /// A twitch: any lighter hit.
    Twitch,
}

impl Reaction {
    /// Whether the reaction cuts short a reload or a swing. A heavy stagger and all before it do.
    pub fn interrupts(self) -> bool {
        self <= Self::HeavyStagger
    }
}
