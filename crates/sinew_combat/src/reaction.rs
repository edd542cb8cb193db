//! How a body takes a hit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CombatRules, Zone};

/// A reaction to a hit. The first that fits is the one.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reaction {
    /// 75 or more to the head.
    Ko,
    /// The armour broke.
    WallSlam,
    /// 55 or more, in a cell that is `bloody`.
    KoBleed,
    /// 90 or more.
    SpinFall,
    /// 65 or more.
    Knockdown,
    /// 35 or more.
    HeavyStagger,
    /// It was blocked.
    Brace,
    /// 15 or more to the head.
    HeadSnap,
    /// 15 or more to the legs.
    Buckle,
    /// 20 or more.
    Stagger,
    /// 5 or more.
    Flinch,
    /// Anything less.
    Twitch,
}

/// All that decides a [`Reaction`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Blow {
    /// The damage that was taken.
    pub damage: f32,
    /// Where.
    pub zone: Zone,
    /// Whether it broke the armour.
    pub broke_armor: bool,
    /// Whether it was blocked.
    pub blocked: bool,
    /// Whether the fight is in a cell where heavy hits draw blood.
    pub bloody: bool,
}

impl Blow {
    /// A plain hit.
    pub fn new(damage: f32, zone: Zone) -> Self {
        Self { damage, zone, broke_armor: false, blocked: false, bloody: false }
    }

    /// The reaction to it.
    pub fn reaction(&self, rules: &CombatRules) -> Reaction {
        let (head, legs) = (self.zone == Zone::Head, self.zone == Zone::Legs);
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
    /// Whether it cuts short a reload or a swing.
    pub fn interrupts(self) -> bool {
        self <= Self::HeavyStagger
    }
}
