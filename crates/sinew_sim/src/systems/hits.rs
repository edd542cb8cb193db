//! What hits do to their victims. All damage lands through effects.

use sinew_ability::{EffectId, EffectSpec};
use sinew_combat::{DamageResult, Denial, Guard, HitInfo, Relation};
use sinew_core::{Id, Key, Tag, Vec3};

use crate::content::Content;
use crate::pawn::Pawn;
use crate::tick::output::PendingHit;
use crate::tick::runner::TickRunner;
use crate::world::event::WorldEvent;

/// The places in the world's list of the two pawns in a hit or an effect.
#[derive(Clone, Copy)]
struct PawnPair {
    source: usize,
    target: usize,
}

/// Lands each hit, in the order of the attackers. An attacker who has died on this tick still lands its own.
pub(crate) fn resolve(tick: &mut TickRunner<'_>) {
    for index in 0..tick.out.pending_hits.len() {
        let hit = tick.out.pending_hits[index];
        let Some(source) = tick.world.index_of(hit.source) else { continue };
        let Some(target) = tick.world.index_of(hit.target) else { continue };
        land(tick, &hit, PawnPair { source, target });
    }
    tick.out.pending_hits.clear();
}

/// Puts one hit through the friendly-fire policy and the victim's guard.
fn land(tick: &mut TickRunner<'_>, hit: &PendingHit, pawns: PawnPair) {
    let content = tick.content;
    let combat = &content.weapon_table.def;
    let attacker = &tick.world.pawns[pawns.source];
    let victim = &tick.world.pawns[pawns.target];
    if victim.actor.is_dead() {
        return;
    }

    let cell = attacker.actor.cell().map(|cell| &content.cells[cell]);
    let policy = cell.and_then(|cell| cell.friendly_fire).unwrap_or(combat.friendly_fire);
    let (damage_scale, reputation_loss) =
        policy.judge(relation(content, attacker, victim), &combat.rules);
    if damage_scale == 0.0 {
        return deny(tick, hit, pawns, Denial::Friendly);
    }

    let is_melee = content.weapons()[hit.weapon].is_melee();
    let guard = guard(content, victim, hit.direction);
    let result = match guard.take(hit.damage * damage_scale, is_melee, &combat.rules) {
        Ok(result) => result,
        Err(reason) => return deny(tick, hit, pawns, reason),
    };
    apply_damage(tick, hit, pawns, result, cell.is_some_and(|cell| cell.bloody));

    // Reputation is lost once for each victim and tick, so that pellets do not add up.
    if reputation_loss > 0.0 && is_first_on_victim(&tick.out.pending_hits, hit) {
        let on_attacker = PawnPair { source: pawns.source, target: pawns.source };
        apply_effect(tick, combat.reputation_loss, reputation_loss, on_attacker, hit.key);
    }
}

fn is_first_on_victim(hits: &[PendingHit], hit: &PendingHit) -> bool {
    let mut earlier = hits.iter().take_while(|other| *other != hit);
    !earlier.any(|other| other.source == hit.source && other.target == hit.target)
}

fn relation(content: &Content, attacker: &Pawn, victim: &Pawn) -> Relation {
    if attacker.id() == victim.id() {
        Relation::Own
    } else if content.pawns[victim.pawn_type].civilian {
        Relation::Civilian
    } else if attacker.team != victim.team {
        Relation::Enemy
    } else if attacker.squad.is_some() && attacker.squad == victim.squad {
        Relation::Squadmate
    } else {
        Relation::Ally
    }
}

/// The victim's defences against a hit that travels along `direction`.
fn guard(content: &Content, victim: &Pawn, direction: Vec3) -> Guard {
    let def = &content.weapon_table.def;
    let mut guard = Guard::default();
    let has = |tag: Option<Tag>| tag.is_some_and(|tag| victim.actor.tags().has(tag));
    guard.invulnerable = has(def.invulnerable);
    guard.parrying = has(def.parrying);
    guard.blocking = has(def.blocking);
    if guard.parrying || guard.blocking {
        let incoming = victim.mover.level(direction).normalize_or_zero();
        guard.facing = -victim.front().dot(incoming);
    }

    guard.armor = def.armor.and_then(|armor| victim.actor.value(armor)).unwrap_or(0.0);
    guard
}

/// Reports a hit that did nothing. A parry also interrupts the attacker.
fn deny(tick: &mut TickRunner<'_>, hit: &PendingHit, pawns: PawnPair, reason: Denial) {
    tick.emit(hit.target, WorldEvent::HitDenied { source: hit.source, weapon: hit.weapon, reason });

    if reason == Denial::Parried {
        tick.world.pawns[pawns.source].loadout.interrupt();
        let on_attacker = PawnPair { source: pawns.target, target: pawns.source };
        apply_effect(tick, tick.content.weapon_table.def.parried, 0.0, on_attacker, hit.key);
    }
}

/// Wears the victim's armour, makes it react, and deals the damage.
fn apply_damage(
    tick: &mut TickRunner<'_>,
    hit: &PendingHit,
    pawns: PawnPair,
    result: DamageResult,
    bloody: bool,
) {
    let content = tick.content;
    let combat = &content.weapon_table.def;
    let &PendingHit { source, weapon, zone, critical, key, .. } = hit;
    let damage = result.damage;

    if result.wear > 0.0 {
        apply_effect(tick, combat.armor_wear, result.wear, pawns, key);
    }

    let victim = &mut tick.world.pawns[pawns.target];
    let armor_left = combat.armor.and_then(|armor| victim.actor.value(armor));
    let mut info = HitInfo::new(damage, zone);
    info.broke_armor = result.wear > 0.0 && armor_left.is_none_or(|armor| armor <= 0.0);
    info.blocked = result.blocked;
    info.bloody = bloody;

    let reaction = info.reaction(&combat.rules);
    let reaction_def = combat.reactions.get(&reaction).copied().unwrap_or_default();
    if reaction.interrupts() {
        victim.loadout.interrupt();
    }
    if reaction_def.push > 0.0 {
        let away = victim.mover.level(hit.direction).normalize_or_zero();
        victim.mover.impulse(away * reaction_def.push);
    }
    victim.bot_state.alert = true;
    tick.emit(hit.target, WorldEvent::Hit { source, weapon, damage, zone, reaction, critical });

    if damage > 0.0 {
        apply_effect(tick, combat.damage, damage, pawns, key);
    }
    apply_effect(tick, reaction_def.effect, damage, pawns, key);

    let Some(damage_tag) = content.weapons()[weapon].damage_tag else { return };
    for (_, effects) in combat.on_hit.iter().filter(|(tag, _)| damage_tag.matches(**tag)) {
        for &effect in effects {
            apply_effect(tick, Some(effect), damage, pawns, key);
        }
    }
}

/// Applies an effect, if the pack names one. `amount` is passed to it under the tag `[combat] amount`.
fn apply_effect(
    tick: &mut TickRunner<'_>,
    effect: Option<EffectId>,
    amount: f32,
    pawns: PawnPair,
    key: Key,
) {
    let Some(effect) = effect else { return };
    let key = key.child(effect.index() as u64);

    let source = &tick.world.pawns[pawns.source].actor;
    let mut spec = EffectSpec::new(effect, key).from_source(&tick.content.abilities, source);
    if let Some(tag) = tick.content.weapon_table.def.amount {
        spec = spec.with(tag, amount);
    }

    tick.change_actor_at(pawns.target, key, |actor| actor.apply(spec));
}
