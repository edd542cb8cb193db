//! The facts of a hit, and the reaction that they call for.

use crate::reaction::Reaction;
use crate::{CombatRules, Zone};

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
