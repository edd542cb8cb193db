//! The numbers that all weapons share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, math};

use crate::stance::DEFAULTS;
use crate::{Posture, Reaction, StanceDef, Zone};

/// The rules of a fight, as `[combat.rules]` sets them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CombatRules {
    /// The factor on damage to the head; 2 by default.
    pub head: f32,
    /// The factor on damage to the legs; 0.75 by default.
    pub legs: f32,
    /// Hard cover stops a shot if its resistance, less the shot's penetration, is above this; 0.85 by default.
    pub hard_limit: f32,
    /// A layer stops a shot unless more than this share of its damage is left; 0.12 by default.
    pub through: f32,
    /// The share of a hit that armour takes, while it lasts; 0.5 by default.
    pub armor_share: f32,
    /// The share of a hit that gets through a block; 0.25 by default.
    pub block_share: f32,
    /// A block or a parry covers this many degrees to each side of the front; 70 by default.
    pub guard_angle: f32,
    /// The share of damage to a friend under the policy `reduced`; 0.5 by default.
    pub friendly_share: f32,
    /// The reputation lost for hurting a civilian, an ally and a squadmate; 25, 10 and 35 by default.
    pub reputation: [f32; 3],
    /// The least damage that causes each reaction, in place of its default.
    pub thresholds: BTreeMap<Reaction, f32>,
    /// The numbers of each stance, in place of its defaults.
    pub stances: BTreeMap<Posture, StanceDef>,
    /// The field of view when not aiming, in degrees; 70 by default.
    pub fov: f32,
    /// How fast the field of view changes. Each tick closes this share of the gap for each second; 12 by default.
    pub zoom_rate: f32,
    /// How fast recoil settles. Each tick takes away this share of it for each second; 7 by default.
    pub recoil_recovery: f32,
    /// The factor on spread while aiming; 0.4 by default.
    pub aim_spread: f32,
    /// The factor on speed while aiming; 0.6 by default.
    pub aim_speed: f32,
    /// The share by which each m/s of speed widens spread; 0.15 by default.
    pub speed_penalty: f32,
    /// The share by which each degree of recoil widens spread; 0.2 by default.
    pub recoil_penalty: f32,
}

impl Default for CombatRules {
    fn default() -> Self {
        Self {
            head: 2.0,
            legs: 0.75,
            hard_limit: 0.85,
            through: 0.12,
            armor_share: 0.5,
            block_share: 0.25,
            guard_angle: 70.0,
            friendly_share: 0.5,
            reputation: [25.0, 10.0, 35.0],
            thresholds: BTreeMap::new(),
            stances: BTreeMap::new(),
            fov: 70.0,
            zoom_rate: 12.0,
            recoil_recovery: 7.0,
            aim_spread: 0.4,
            aim_speed: 0.6,
            speed_penalty: 0.15,
            recoil_penalty: 0.2,
        }
    }
}

impl CombatRules {
    /// The factor on damage to a zone.
    pub fn zone_scale(&self, zone: Zone) -> f32 {
        match zone {
            Zone::Head => self.head,
            Zone::Body => 1.0,
            Zone::Legs => self.legs,
        }
    }

    /// The field of view after so many seconds on its way to `goal`.
    pub fn zoom(&self, fov: f32, goal: f32, seconds: f32) -> f32 {
        if (goal - fov).abs() < 0.01 {
            goal
        } else {
            fov + (goal - fov) * math::between(seconds * self.zoom_rate, 0.0, 1.0)
        }
    }

    /// The share of recoil that is left after so many seconds.
    pub fn recoil_left(&self, seconds: f32) -> f32 {
        math::at_least(1.0 - seconds * self.recoil_recovery, 0.0)
    }

    /// The number that a weapon's spread is divided by. It is 1 for a pawn that stands still with no recoil.
    pub fn accuracy(&self, stance: &StanceDef, speed: f32, recoil: f32, aiming: bool) -> f32 {
        stance.accuracy
            / (1.0 + speed * self.speed_penalty + recoil * self.recoil_penalty)
            / if aiming { self.aim_spread } else { 1.0 }
    }

    /// Reports each number that is out of range. `node` is where the rules were written.
    pub fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let shares = [
            ("through", self.through),
            ("armor_share", self.armor_share),
            ("block_share", self.block_share),
            ("friendly_share", self.friendly_share),
        ];

        for (key, value) in shares {
            loader.require_within(node, key, value, 0.0..=1.0);
        }

        let sizes = [
            ("head", self.head),
            ("legs", self.legs),
            ("hard_limit", self.hard_limit),
            ("guard_angle", self.guard_angle),
            ("fov", self.fov),
            ("zoom_rate", self.zoom_rate),
            ("recoil_recovery", self.recoil_recovery),
            ("aim_speed", self.aim_speed),
            ("speed_penalty", self.speed_penalty),
            ("recoil_penalty", self.recoil_penalty),
        ];

        for (key, value) in sizes {
            loader.require_within(node, key, value, 0.0..=180.0);
        }
        loader.require_within(node, "aim_spread", self.aim_spread, 0.01..=100.0);

        let sound = |stance: &StanceDef| {
            [stance.accuracy, stance.profile].iter().all(|n| (0.01..=100.0).contains(n))
                && [stance.recoil, stance.speed].iter().all(|n| (0.0..=100.0).contains(n))
        };

        loader.require(
            self.stances.values().all(sound),
            node.at("stances"),
            "a stance's numbers are at most 100, and its accuracy and profile at least 0.01",
        );
    }
}

impl CombatRules {
    /// A stance's numbers, for a pawn in a cell.
    pub fn stance(&self, posture: Posture, cell: Option<CellId>) -> &StanceDef {
        let of =
            |posture: Posture| self.stances.get(&posture).unwrap_or(&DEFAULTS[posture as usize]);
        let stance = of(posture);

        if stance.cells.is_empty() || cell.is_some_and(|cell| stance.cells.contains(&cell)) {
            stance
        } else {
            of(Posture::Standing)
        }
    }
}
