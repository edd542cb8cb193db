//! What hits do to their victims. All damage lands through effects.

use sinew_ability::{Actor, EffectId, EffectSpec};
use sinew_combat::{DamageResult, Denial, Guard, HitInfo, Relation};
use sinew_core::{Id, Key, Tag};

use crate::commands::holders;
use crate::commands::queue::WorldCommand;
use crate::tick::runner::TickRunner;
use crate::world::holder::Setup;
use crate::{Attacker, Content, Hit, Holder, HolderId, Pawn, WorldEvent};

/// The roll for a critical hit takes the target's id times this as its salt.
const CRITICAL_SALT_STRIDE: u64 = 256;

/// One hit, while it lands.
struct Landing<'a> {
    attacker: &'a Attacker,
    hit: Hit,
    critical: bool,
    /// The key of this hit on this victim.
    key: Key,
}

/// Lands the command at `index` of the queue, if it is a hit. An attacker who has died or gone still lands its own.
pub(crate) fn land_if_hit(tick: &mut TickRunner<'_>, index: usize) {
    let WorldCommand::Hit { attacker, hit } = &tick.out.commands.queue[index] else { return };
    let attacker = attacker.clone();
    let hit = *hit;

    if super::late_hits::put_off(tick, &attacker, hit).is_none() {
        land_now(tick, &attacker, hit, index);
    }
}

/// Lands a hit that follows the first `index` commands of the queue.
pub(super) fn land_now(tick: &mut TickRunner<'_>, attacker: &Attacker, hit: Hit, index: usize) {
    // The roll has a stream of its own, apart from the hit's key.
    let target_salt = u64::from(hit.target.0);
    let critical =
        hit.key.child(target_salt * CRITICAL_SALT_STRIDE).rng().chance(attacker.critical_chance);
    land(tick, &Landing { attacker, hit, critical, key: hit.key.child(target_salt) }, index);
}

/// Puts one hit through the friendly-fire policy and the victim's guard. Returns `None` if there is no one to hit.
fn land(tick: &mut TickRunner<'_>, landing: &Landing<'_>, index: usize) -> Option<()> {
    let Landing { attacker, hit, critical, key } = *landing;
    let content = tick.content;
    let combat = &content.weapon_table.def;
    let weapon = content
        .weapons()
        .get(hit.weapon)
        .filter(|_| hit.damage.is_finite() && hit.direction.is_finite())?;

    if let Holder::Object(id) = Holder::of(hit.target) {
        tick.setup_of(id).filter(|&setup| setup != Setup::Proxy)?;
        holders::set_up(tick, id);
        report_if_driven(tick, landing);
    }
    let pawn = tick.world.pawn(hit.target);
    let victim = tick.world.actor(hit.target).filter(|actor| !actor.is_dead())?;

    let relation = match pawn {
        Some(pawn) => relation(content, attacker, pawn),
        None if attacker.team.is_some() && tick.world.object(hit.target)?.team == attacker.team => {
            Relation::Ally
        }
        None => Relation::Enemy,
    };
    let cell = attacker.cell.and_then(|cell| content.cells.get(cell));
    let policy = cell.and_then(|cell| cell.friendly_fire).unwrap_or(combat.friendly_fire);
    let (damage_scale, reputation_loss) = policy.judge(relation, &combat.rules);
    if damage_scale == 0.0 {
        return deny(tick, landing, Denial::Friendly);
    }

    let critical_scale = if critical { attacker.critical_multiplier } else { 1.0 };
    let damage =
        hit.damage * attacker.power * content.combat().zone_scale(hit.zone) * critical_scale;
    let is_on_pawn = pawn.is_some();
    match guard(content, victim, pawn, &hit).take(
        damage * damage_scale,
        weapon.is_melee(),
        &combat.rules,
    ) {
        Ok(result) => apply_damage(tick, landing, result, cell.is_some_and(|cell| cell.bloody)),
        Err(reason) => return deny(tick, landing, reason),
    }

    // Reputation is lost once for each victim and tick, so that pellets do not add up.
    if reputation_loss > 0.0
        && is_on_pawn
        && !has_hit(&tick.out.commands.queue[..index], attacker.source, hit.target)
    {
        let spec =
            effect_spec(tick, combat.reputation_loss?, reputation_loss, attacker.source, key);
        tick.change_actor(attacker.source, spec.key, |actor| actor.apply(spec));
    }
    Some(())
}

/// Tells the game's physics of a hit on an object that it moves.
fn report_if_driven(tick: &mut TickRunner<'_>, landing: &Landing<'_>) {
    let Hit { target, weapon, damage, direction, point, .. } = landing.hit;
    let Some(object) = tick.world.object(target).filter(|object| object.driven.is_some()) else {
        return;
    };

    let at = point.unwrap_or_else(|| object.centre(tick.content));
    let source = landing.attacker.source;
    tick.emit(target, WorldEvent::Struck { source, weapon, damage, at, direction });
}

/// Whether one of these commands is a hit by `source` on `target`.
fn has_hit(commands: &[WorldCommand], source: HolderId, target: HolderId) -> bool {
    commands.iter().any(|command| {
        matches!(command, WorldCommand::Hit { attacker, hit } if attacker.source == source && hit.target == target)
    })
}

fn relation(content: &Content, attacker: &Attacker, victim: &Pawn) -> Relation {
    if attacker.source == victim.id() {
        Relation::Own
    } else if content.pawns[victim.pawn_type].civilian {
        Relation::Civilian
    } else if attacker.team != Some(victim.team) {
        Relation::Enemy
    } else if attacker.squad.is_some() && attacker.squad == victim.squad {
        Relation::Squadmate
    } else {
        Relation::Ally
    }
}

/// The victim's defences against a hit. Only a pawn can block or parry.
fn guard(content: &Content, victim: &Actor, pawn: Option<&Pawn>, hit: &Hit) -> Guard {
    let def = &content.weapon_table.def;
    let has = |tag: Option<Tag>| tag.is_some_and(|tag| victim.tags().has(tag));

    let mut guard = Guard::default();
    guard.invulnerable = has(def.invulnerable);
    guard.armor = def.armor.and_then(|armor| victim.value(armor)).unwrap_or(0.0);

    if let Some(pawn) = pawn {
        guard.parrying = has(def.parrying);
        guard.blocking = has(def.blocking);
        if guard.parrying || guard.blocking {
            let incoming = pawn.mover.level(hit.direction).normalize_or_zero();
            guard.facing = -pawn.front().dot(incoming);
        }
    }
    guard
}

/// Reports a hit that did nothing. A parry also interrupts the attacker.
fn deny(tick: &mut TickRunner<'_>, landing: &Landing<'_>, reason: Denial) -> Option<()> {
    let source = landing.attacker.source;
    let Hit { target, weapon, .. } = landing.hit;
    tick.emit(target, WorldEvent::HitDenied { source, weapon, reason });

    if reason == Denial::Parried {
        tick.pawn_mut(source)?.loadout.interrupt();
        let spec =
            effect_spec(tick, tick.content.weapon_table.def.parried?, 0.0, target, landing.key);
        tick.change_actor(source, spec.key, |actor| actor.apply(spec));
    }
    Some(())
}

/// Wears the victim's armour, makes a pawn react, and deals the damage.
fn apply_damage(
    tick: &mut TickRunner<'_>,
    landing: &Landing<'_>,
    result: DamageResult,
    bloody: bool,
) {
    let content = tick.content;
    let combat = &content.weapon_table.def;
    let Hit { target, weapon, zone, direction, .. } = landing.hit;
    let damage = result.damage;
    if result.wear > 0.0 {
        affect_victim(tick, landing, combat.armor_wear, result.wear);
    }

    let armor_left = combat.armor.and_then(|armor| tick.world.actor(target)?.value(armor));
    let mut info = HitInfo::new(damage, zone);
    info.broke_armor = result.wear > 0.0 && armor_left.is_none_or(|armor| armor <= 0.0);
    info.blocked = result.blocked;
    info.bloody = bloody;
    let reaction = info.reaction(&combat.rules);
    let reaction_def = combat.reactions.get(&reaction).copied().unwrap_or_default();

    let mut reaction_effect = None;
    if let Some(victim) = tick.pawn_mut(target) {
        if reaction.interrupts() {
            victim.loadout.interrupt();
        }
        if reaction_def.push > 0.0 {
            let away = victim.mover.level(direction).normalize_or_zero();
            victim.mover.impulse(away * reaction_def.push);
        }
        if content.pawns[victim.pawn_type].brain.is_some() {
            victim.bot_state.alert = true;
        }
        reaction_effect = reaction_def.effect;
    }

    let source = landing.attacker.source;
    tick.emit(
        target,
        WorldEvent::Hit { source, weapon, damage, zone, reaction, critical: landing.critical },
    );
    if damage > 0.0 {
        affect_victim(tick, landing, combat.damage, damage);
    }
    affect_victim(tick, landing, reaction_effect, damage);

    let Some(damage_tag) = content.weapons()[weapon].damage_tag else { return };
    for (_, effects) in combat.on_hit.iter().filter(|(tag, _)| damage_tag.matches(**tag)) {
        for &effect in effects {
            affect_victim(tick, landing, Some(effect), damage);
        }
    }
}

/// Applies an effect from the attacker to the victim, if the pack names one.
fn affect_victim(
    tick: &mut TickRunner<'_>,
    landing: &Landing<'_>,
    effect: Option<EffectId>,
    amount: f32,
) {
    if let Some(effect) = effect {
        let spec = effect_spec(tick, effect, amount, landing.attacker.source, landing.key);
        let spec = spec.with_source_values(&landing.attacker.values);
        tick.change_actor(landing.hit.target, spec.key, |actor| actor.apply(spec));
    }
}

/// An effect from `source`, which may have gone. `amount` is passed to it under the tag `[combat] amount`.
fn effect_spec(
    tick: &TickRunner<'_>,
    effect: EffectId,
    amount: f32,
    source: HolderId,
    key: Key,
) -> EffectSpec {
    let mut spec = EffectSpec::new(effect, key.child(effect.index() as u64));
    spec.source = Some(source);

    if let Some(actor) = tick.world.actor(source) {
        spec = spec.from_source(&tick.content.abilities, actor);
    }
    if let Some(tag) = tick.content.weapon_table.def.amount {
        spec = spec.with(tag, amount);
    }
    spec
}
