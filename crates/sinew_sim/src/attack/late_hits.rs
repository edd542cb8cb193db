//! Hits on a player who is behind, which wait until that player has seen the attack.
//!
//! A player sees others some tenths of a second late, so a parry that is timed by eye reaches the server after the blow.
//! The hit is therefore judged as much later, against the guard that the player has then.

use serde::{Deserialize, Serialize};
use sinew_core::Time;

use super::landing;
use crate::content::weapon_table::Favor;
use crate::tick::runner::TickRunner;
use crate::{Attacker, Hit};

/// The most hits that wait. Any more land at once.
const MAX_WAITING: usize = 4096;

/// One hit that waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LateHit {
    attacker: Attacker,
    hit: Hit,
    /// The ticks until the hit lands.
    ticks_left: u32,
    /// The victim's age by then. One who is younger has respawned, and is spared.
    victim_age: Time,
}

/// Puts a hit off, if its victim has yet to see it coming and could guard against it. Returns `None` if it is to land now.
pub(super) fn put_off(tick: &mut TickRunner<'_>, attacker: &Attacker, hit: Hit) -> Option<()> {
    let &(_, delay) = tick.out.view_delays.iter().find(|(pawn, _)| *pawn == hit.target)?;
    let combat = &tick.content.weapon_table.def;
    let weapon = tick.content.weapons().get(hit.weapon)?;
    let victim = tick.world.pawn(hit.target)?;

    let is_by_player =
        tick.world.pawn(attacker.source).is_some_and(|pawn| pawn.controller.is_some());
    let favors_defender =
        attacker.source != hit.target && (!is_by_player || combat.favor == Favor::Defender);

    // A ray cannot be seen coming, and a guard that is up already needs no more time.
    let guards =
        [combat.invulnerable, combat.blocking, combat.parrying.filter(|_| weapon.is_melee())];
    let can_be_seen = weapon.is_melee() || weapon.speed > 0.0;
    let may_guard = guards.iter().any(Option::is_some)
        && !guards.iter().flatten().any(|&tag| victim.actor.tags().has(tag));

    let tick_units = tick.content.tick_rate().tick_length().units();
    let ticks = delay.min(combat.max_defense_delay()).units().div_ceil(tick_units);
    let has_room = tick.world.late_hits.len() < MAX_WAITING;
    if !(favors_defender && can_be_seen && may_guard && ticks > 0 && has_room) {
        return None;
    }

    let victim_age = victim.age + Time::from_units(ticks * tick_units);
    tick.world.late_hits.push(LateHit {
        attacker: attacker.clone(),
        hit,
        ticks_left: ticks as u32,
        victim_age,
    });
    Some(())
}

/// Counts one tick off each hit that waits, and lands those whose time has come.
pub(crate) fn land_those_due(tick: &mut TickRunner<'_>) {
    let mut index = 0;

    while let Some(late) = tick.world.late_hits.get_mut(index) {
        late.ticks_left = late.ticks_left.saturating_sub(1);
        if late.ticks_left > 0 {
            index += 1;
            continue;
        }

        let late = tick.world.late_hits.remove(index);
        if tick.world.pawn(late.hit.target).is_some_and(|victim| victim.age >= late.victim_age) {
            landing::land_now(tick, &late.attacker, late.hit, 0);
        }
    }
}
