//! Hit reactions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CombatRules, Zone};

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

/// The facts about a hit that decide its [`Reaction`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HitInfo {
    /// The damage that was taken.
    pub damage: f32,
    /// The part of the body that was hit.
    pub zone: Zone,
    /// Whether the hit broke the armour.
    pub broke_armor: bool,
    /// Whether the hit was blocked.
    pub blocked: bool,
    /// Whether the fight is in a cell where heavy hits draw blood.
    pub bloody: bool,
}

impl HitInfo {
    /// Makes a hit that was not blocked and broke no armour.
    pub fn new(damage: f32, zone: Zone) -> Self {
        Self { damage, zone, broke_armor: false, blocked: false, bloody: false }
    }

    /// The reaction that the hit causes.
    pub fn reaction(&self, rules: &CombatRules) -> Reaction {
        let head = self.zone == Zone::Head;
        let legs = self.zone == Zone::Legs;
        let table = [
            (Reaction::Ko, head, 75.0),
            (Reaction::WallSlam, self.broke_armor, 0.0),
            (Reaction::KoBleed, self.bloody, 55.0),
            (Reaction::SpinFall, true, 90.0),
            (Reaction::Knockdown, true, 65.0),
            (Reaction::HeavyStagger, true, 35.0),
            (Reaction::Brace, self.blocked, 0.0),
            (Reaction::HeadSnap, head, 15.0),
            (Reaction::Buckle, legs, 15.0),
            (Reaction::Stagger, true, 20.0),
            (Reaction::Flinch, true, 5.0),
        ];

        let fits = |(reaction, applies, least): &(Reaction, bool, f32)| {
            *applies && self.damage >= *rules.thresholds.get(reaction).unwrap_or(least)
        };
        table.into_iter().find(fits).map_or(Reaction::Twitch, |row| row.0)
    }
}

impl Reaction {
    /// Whether the reaction cuts short a reload or a swing. A heavy stagger and all before it do.
    pub fn interrupts(self) -> bool {
        self <= Self::HeavyStagger
    }
}
