//! The source of an attack, and one hit of it.

use serde::{Deserialize, Serialize};
use sinew_ability::{Actor, SourceValues};
use sinew_combat::{WeaponId, Zone};
use sinew_core::{CellId, Key, Vec3};

use crate::content::scale_by::ScaleBy;
use crate::{Allegiance, Content, HolderId};

/// The multiplier of a critical hit, for an attacker with no `crit_multiplier` attribute.
const DEFAULT_CRITICAL_MULTIPLIER: f32 = 1.5;

/// The source of an attack, as it was when the attack began. So a projectile lands the same, whatever has become of
/// its shooter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attacker {
    pub(crate) source: HolderId,
    pub(crate) team: Option<u8>,
    pub(crate) squad: Option<u8>,
    /// The cell whose friendly-fire policy holds.
    pub(crate) cell: Option<CellId>,
    /// The multiplier of all its damage.
    pub(crate) power: f32,
    /// From 0 to 1.
    pub(crate) critical_chance: f32,
    pub(crate) critical_multiplier: f32,
    /// What the effects of a hit read from their source. Any that is missing is read as the hit lands.
    pub(crate) values: SourceValues,
}

impl Attacker {
    /// A holder as an attacker, with the power and the critical hits that its attributes give it.
    pub fn of(content: &Content, actor: &Actor, team: Option<u8>) -> Self {
        Self::new(content, actor, Allegiance { team, ..Allegiance::default() })
            .remembering(content, actor)
    }

    /// The holder that gets the credit.
    pub fn source(&self) -> HolderId {
        self.source
    }

    /// An attacker whose hits land on this tick.
    pub(crate) fn new(content: &Content, actor: &Actor, allegiance: Allegiance) -> Self {
        let combat = &content.weapon_table.def;
        let value = |attribute: Option<_>| actor.value(attribute?);

        Self {
            source: actor.id(),
            team: allegiance.team,
            squad: allegiance.squad,
            cell: actor.cell(),
            power: ScaleBy::read(combat.power, actor),
            critical_chance: value(combat.crit_chance).unwrap_or(0.0),
            critical_multiplier: value(combat.crit_multiplier)
                .unwrap_or(DEFAULT_CRITICAL_MULTIPLIER),
            values: SourceValues::default(),
        }
    }

    /// This attacker, keeping what the effects of its hits will read from `actor`.
    pub(crate) fn remembering(self, content: &Content, actor: &Actor) -> Self {
        let effects = content.weapon_table.def.victim_effects();
        Self { values: SourceValues::capture(&content.abilities, actor, effects), ..self }
    }
}

/// Where and how hard an attack met a pawn or an object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The pawn or the object that was hit.
    pub target: HolderId,
    /// The weapon that hit it.
    pub weapon: WeaponId,
    /// The weapon's damage at that distance, before the attacker's power, the zone and a critical hit.
    pub damage: f32,
    /// The part of the target that was hit.
    pub zone: Zone,
    /// The unit vector that the attack travels along.
    pub direction: Vec3,
    /// Where the attack met an object, if that is known.
    #[serde(default)]
    pub point: Option<Vec3>,
    /// The seed of the hit's random draws and handles, together with the target's id.
    pub key: Key,
}

impl Hit {
    /// A hit on the target's body.
    pub fn new(target: HolderId, weapon: WeaponId, damage: f32, direction: Vec3, key: Key) -> Self {
        Self { target, weapon, damage, zone: Zone::Body, direction, point: None, key }
    }
}
