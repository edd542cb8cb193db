//! The damage that a hit does, after friendly fire, guards and armour.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::math;

use crate::CombatRules;

/// What a victim is to its attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// The victim is of another team.
    Enemy,
    /// The victim takes no side.
    Civilian,
    /// The victim is of the same team.
    Ally,
    /// The victim is of the same team and squad.
    Squadmate,
    /// The victim is the attacker itself, as in its own blast.
    Own,
}

/// What happens when a pawn hits one that is not its enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FriendlyFire {
    /// The hit does no damage.
    #[default]
    Blocked,
    /// The hit does full damage.
    Allowed,
    /// The hit does the share of its damage that `friendly_share` gives.
    Reduced,
    /// The hit does no damage to the attacker's own squad, and full damage to others.
    SquadOnly,
    /// The hit does full damage, and the attacker loses reputation.
    HonorPenalty,
}

impl FriendlyFire {
    /// Returns the share of the damage that is done, and the reputation that the attacker loses.
    pub fn judge(self, relation: Relation, rules: &CombatRules) -> (f32, f32) {
        let [civilian, ally, squadmate] = rules.reputation;
        match (self, relation) {
            (_, Relation::Enemy) => (1.0, 0.0),
            (Self::Blocked, _) | (Self::SquadOnly, Relation::Squadmate | Relation::Own) => {
                (0.0, 0.0)
            }
            (Self::Reduced, _) => (rules.friendly_share, 0.0),
            (Self::HonorPenalty, Relation::Civilian) => (1.0, civilian),
            (Self::HonorPenalty, Relation::Ally) => (1.0, ally),
            (Self::HonorPenalty, Relation::Squadmate) => (1.0, squadmate),
            _ => (1.0, 0.0),
        }
    }
}

/// Why a hit did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Denial {
    /// The friendly-fire policy forbids the hit.
    Friendly,
    /// The victim cannot be hurt.
    Invulnerable,
    /// The victim parried the swing.
    Parried,
}

/// A victim's defences against one hit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Guard {
    /// Whether nothing can hurt the victim.
    pub invulnerable: bool,
    /// Whether the victim parries swings from the front.
    pub parrying: bool,
    /// Whether the victim blocks hits from the front.
    pub blocking: bool,
    /// The cosine of the angle between the victim's front and where the hit comes from.
    pub facing: f32,
    /// The armour that the victim has left.
    pub armor: f32,
}

/// The result of a hit, after the victim's guard and armour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DamageResult {
    /// The damage that gets through.
    pub damage: f32,
    /// The armour that is worn away.
    pub wear: f32,
    /// Whether the hit was blocked.
    pub blocked: bool,
}

impl Guard {
    /// Resolves a hit of so much damage against these defences.
    ///
    /// # Errors
    /// Why the hit does nothing.
    pub fn take(
        &self,
        damage: f32,
        melee: bool,
        rules: &CombatRules,
    ) -> Result<DamageResult, Denial> {
        let in_front =
            (self.parrying || self.blocking) && self.facing >= math::sin_cos(rules.guard_angle).1;
        if self.invulnerable {
            return Err(Denial::Invulnerable);
        } else if self.parrying && melee && in_front {
            return Err(Denial::Parried);
        }

        let blocked = self.blocking && in_front;
        let damage = damage * if blocked { rules.block_share } else { 1.0 };
        let wear = math::between(self.armor, 0.0, damage * rules.armor_share);
        Ok(DamageResult { damage: damage - wear, wear, blocked })
    }
}
