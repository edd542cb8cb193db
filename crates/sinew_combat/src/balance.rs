//! How fast a weapon kills.

use sinew_core::Time;

use crate::{CombatRules, Guard, WeaponDef, Zone};

/// The most shots that are counted.
const MAX_SHOTS: u32 = 10_000;

/// One kill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kill {
    /// How many shots or swings it takes.
    pub shots: u32,
    /// From the first pull of the trigger to the last hit.
    pub time: Time,
}

/// A kill of a target that stands at `distance` with this health and armour, if every pellet hits one zone and the
/// trigger is pulled as fast as it can be. Reloads, windup and flight count. `None` if it is out of range or rounds.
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
    let (mut guard, mut time, mut loaded) =
        (Guard { armor, ..Guard::default() }, Time::ZERO, weapon.magazine);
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
            (time, loaded) =
                (time + weapon.reload, if weapon.reload_each { 1 } else { weapon.magazine });
        }
        loaded = loaded.saturating_sub(1);
        let wound = guard.take(each * f32::from(weapon.pellets), false, rules).ok()?;
        (health, guard.armor) = (health - wound.damage, guard.armor - wound.wear);
        if health <= 1e-3 {
            return Some(Kill { shots, time: time + delay });
        }
        time += weapon.interval(1.0);
    }
    None
}
