//! From a hit that has landed to the damage that it does: friends, guards and armour.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::math;

use crate::CombatRules;

/// What a victim is to its attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// Of another team.
    Enemy,
    /// One who takes no side.
    Civilian,
    /// Of the same team.
    Ally,
    /// Of the same team and squad.
    Squadmate,
    /// The attacker itself, as in its own blast.
    Own,
}

/// What happens when a pawn hits one that is not its enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FriendlyFire {
    /// No harm is done.
    #[default]
    Blocked,
    /// It is hurt as an enemy is.
    Allowed,
    /// It takes a share of the damage.
    Reduced,
    /// Only the attacker's own squad is safe.
    SquadOnly,
    /// It is hurt, and the attacker loses reputation.
    HonorPenalty,
}

impl FriendlyFire {
    /// The share of the damage that is done, and the reputation that is lost.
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
    /// The friendly-fire policy forbids it.
    Friendly,
    /// The victim cannot be hurt.
    Invulnerable,
    /// The victim parried it.
    Parried,
}

/// How a victim stands against one hit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Guard {
    /// Whether nothing can hurt it.
    pub invulnerable: bool,
    /// Whether it parries swings.
    pub parrying: bool,
    /// Whether it blocks.
    pub blocking: bool,
    /// The cosine of the angle between its front and where the hit comes from.
    pub facing: f32,
    /// The armour that it has left.
    pub armor: f32,
}

/// What a hit does to a victim.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wound {
    /// The damage that gets through.
    pub damage: f32,
    /// The armour that is worn away.
    pub wear: f32,
    /// Whether it was blocked.
    pub blocked: bool,
}

impl Guard {
    /// What comes of a hit of so much damage.
    ///
    /// # Errors
    /// Why it does nothing.
    pub fn take(&self, damage: f32, melee: bool, rules: &CombatRules) -> Result<Wound, Denial> {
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
        Ok(Wound { damage: damage - wear, wear, blocked })
    }
}
