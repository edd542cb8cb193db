//! How fast a weapon kills.

use sinew_core::{Time, math};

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
/// `None` if the target is out of reach, or the ammunition runs out first. A projectile that falls short hurts only by
/// its blast.
pub fn time_to_kill(
    weapon: &WeaponDef,
    distance: f32,
    zone: Zone,
    [mut health, armor]: [f32; 2],
    rules: &CombatRules,
) -> Option<Kill> {
    let each = Some(pellet_damage(weapon, distance, zone, rules)).filter(|damage| *damage > 0.0)?;

    let mut guard = Guard { armor, ..Guard::default() };
    let mut time = Time::ZERO;
    let mut loaded = weapon.magazine;
    let rounds = weapon
        .reserve
        .filter(|_| weapon.magazine > 0)
        .map_or(MAX_SHOTS, |reserve| u32::from(reserve) + u32::from(weapon.magazine));

    let flight = Time::from_seconds(if weapon.speed > 0.0 {
        f64::from(math::at_most(distance, furthest_flight(weapon)) / weapon.speed)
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

/// The damage that one pellet or swing does to a target `distance` metres away.
fn pellet_damage(weapon: &WeaponDef, distance: f32, zone: Zone, rules: &CombatRules) -> f32 {
    let direct = weapon.damage_at(distance);
    if distance > weapon.range || weapon.is_melee() {
        return direct;
    }

    let shortfall = math::at_least(distance - furthest_flight(weapon), 0.0);
    if weapon.blast > 0.0 {
        weapon.blast_at(shortfall)
    } else if shortfall > 0.0 || weapon.fuse.is_some() {
        // A projectile with a fuse passes through pawns.
        0.0
    } else {
        direct * rules.zone_scale(zone)
    }
}

/// How far a projectile can fly, in metres, to a point as high as its start. A ray has no limit but its range.
fn furthest_flight(weapon: &WeaponDef) -> f32 {
    if weapon.speed == 0.0 {
        return f32::INFINITY;
    }

    // A throw at 45° goes furthest. With less time than that takes, the best throw lands as its time runs out.
    let seconds = weapon.fuse.unwrap_or(WeaponDef::LONGEST_FLIGHT).seconds();
    let gravity = weapon.gravity.abs();
    let rise_speed = gravity * seconds / 2.0;
    if rise_speed >= weapon.speed * std::f32::consts::FRAC_1_SQRT_2 {
        weapon.speed * weapon.speed / gravity
    } else {
        (weapon.speed * weapon.speed - rise_speed * rise_speed).sqrt() * seconds
    }
}
