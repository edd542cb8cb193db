//! How fast a weapon kills.

use sinew_core::Time;

use crate::{CombatRules, Guard, WeaponDef, Zone};

/// The most shots that are counted.
const MAX_SHOTS: u32 = 10_000;

/// What a weapon needs to kill one target, from [`time_to_kill`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kill {
    /// How many shots or swings the kill takes.
    pub shots: u32,
    /// The time from the first pull of the trigger to the last hit.
    pub time: Time,
}

/// How fast a weapon kills a target that stands `distance` metres away, with this health and armour.
///
/// Every pellet hits `zone`, and the trigger is pulled as fast as it can be. Reloads, windup and flight count. Returns
/// `None` if the target is out of range, or the ammunition runs out first.
pub fn time_to_kill(
    weapon: &WeaponDef,
    distance: f32,
    zone: Zone,
    [mut health, armor]: [f32; 2],
    rules: &CombatRules,
) -> Option<Kill> {
    let each = match weapon.damage_at(distance) {
        damage if damage <= 0.0 => return None,
        _ if weapon.blast > 0.0 => weapon.damage,
        damage if weapon.is_melee() => damage,
        damage => damage * rules.zone_scale(zone),
    };

    let mut guard = Guard { armor, ..Guard::default() };
    let mut time = Time::ZERO;
    let mut loaded = weapon.magazine;
    let rounds = weapon
        .reserve
        .filter(|_| weapon.magazine > 0)
        .map_or(MAX_SHOTS, |reserve| u32::from(reserve) + u32::from(weapon.magazine));

    let flight = Time::from_seconds(if weapon.speed > 0.0 {
        f64::from(distance / weapon.speed)
    } else {
        0.0
    });

    let delay = if weapon.is_melee() { weapon.windup } else { weapon.fuse.unwrap_or(flight) };
    for shots in 1..=rounds.min(MAX_SHOTS) {
        if weapon.magazine > 0 && loaded == 0 {
            time += weapon.reload;
            loaded = if weapon.reload_each { 1 } else { weapon.magazine };
        }

        loaded = loaded.saturating_sub(1);
        let wound = guard.take(each * f32::from(weapon.pellets), false, rules).ok()?;
        health -= wound.damage;
        guard.armor -= wound.wear;
        if health <= 1e-3 {
            return Some(Kill { shots, time: time + delay });
        }

        time += weapon.interval(1.0);
    }

    None
}
