//! What hits do to their victims. All damage lands through effects.

use serde::Serialize;
use sinew_ability::{EffectId, EffectSpec};
use sinew_combat::{Blow, Denial, Guard, Relation, WeaponId, Wound, Zone};
use sinew_core::{Key, PawnId, Tag, Vec3, math};

use crate::pawn_host::Turn;
use crate::tick::Ticking;
use crate::{Content, Event, Pawn, WorldEvent};

/// A hit, as its attacker worked it out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Strike {
    pub source: PawnId,
    pub target: PawnId,
    pub weapon: WeaponId,
    pub damage: f32,
    pub zone: Zone,
    pub critical: bool,
    /// The unit vector that it travels along.
    pub direction: Vec3,
    pub key: Key,
}

fn relation(content: &Content, attacker: &Pawn, victim: &Pawn) -> Relation {
    match () {
        () if attacker.id() == victim.id() => Relation::Own,
        () if content.pawns[victim.pawn_type].civilian => Relation::Civilian,
        () if attacker.team != victim.team => Relation::Enemy,
        () if attacker.squad.is_some() && attacker.squad == victim.squad => Relation::Squadmate,
        () => Relation::Ally,
    }
}

fn guard(content: &Content, victim: &Pawn, direction: Vec3) -> Guard {
    let def = &content.armoury.def;
    let mut guard = Guard::default();
    let has = |tag: Option<Tag>| tag.is_some_and(|tag| victim.actor.tags().has(tag));
    guard.invulnerable = has(def.invulnerable);
    guard.parrying = has(def.parrying);
    guard.blocking = has(def.blocking);
    if guard.parrying || guard.blocking {
        guard.facing = -(victim.mover.frame() * math::direction(victim.aim.yaw(), 0.0))
            .dot(victim.mover.level(direction).normalize_or_zero());
    }

    guard.armor = def.armor.and_then(|armor| victim.actor.value(armor)).unwrap_or(0.0);
    guard
}

impl Ticking<'_> {
    /// Lands each hit, in the order of the attackers. One who has died on this tick still lands its own.
    pub(crate) fn resolve_strikes(&mut self) {
        for index in 0..self.out.strikes.len() {
            let strike = self.out.strikes[index];
            if let Some((source, target)) =
                self.world.index_of(strike.source).zip(self.world.index_of(strike.target))
            {
                self.land(&strike, source, target);
            }
        }

        self.out.strikes.clear();
    }

    /// Applies an effect from the pawn at `source` to the one at `target`, with a number.
    fn inflict(
        &mut self,
        effect: Option<EffectId>,
        amount: f32,
        [source, target]: [usize; 2],
        key: Key,
    ) {
        let Some(effect) = effect else { return };
        let turn = Turn::new(self.content, self.around, self.role);
        let key = key.child(sinew_core::Id::index(effect) as u64);
        let spec = EffectSpec::new(effect, key)
            .from_source(&self.content.abilities, &self.world.pawns[source].actor);
        let spec = self
            .content
            .armoury
            .def
            .amount
            .into_iter()
            .fold(spec, |spec, tag| spec.with(tag, amount));

        self.world.pawns[target].act(turn, key, self.out, |acting, _| _ = acting.apply(spec));
    }

    fn land(&mut self, strike: &Strike, source: usize, target: usize) {
        let content = self.content;
        let attacker = &self.world.pawns[source];
        let victim = &self.world.pawns[target];
        let def = &content.armoury.def;
        let cell = attacker.actor.cell().map(|cell| &content.cells[cell]);
        if victim.actor.is_dead() {
            return;
        }

        let policy = cell.and_then(|cell| cell.friendly_fire).unwrap_or(def.friendly_fire);
        let (share, shame) = policy.judge(relation(content, attacker, victim), &def.rules);
        let taken = guard(content, victim, strike.direction).take(
            strike.damage * share,
            content.armoury.weapons[strike.weapon].is_melee(),
            &def.rules,
        );

        match if share == 0.0 { Err(Denial::Friendly) } else { taken } {
            Ok(wound) => {
                self.wound(strike, wound, cell.is_some_and(|cell| cell.bloody), [source, target]);

                // Once for each victim and tick, so that pellets do not add up.
                let shamed = shame > 0.0
                    && self.out.strikes.iter().take_while(|other| *other != strike).any(|other| {
                        (other.source, other.target) == (strike.source, strike.target)
                    });

                self.inflict(
                    def.reputation_loss.filter(|_| shame > 0.0 && !shamed),
                    shame,
                    [source, source],
                    strike.key,
                );
            }
            Err(reason) => {
                self.out.events.push(Event::world(
                    strike.target,
                    WorldEvent::HitDenied { source: strike.source, weapon: strike.weapon, reason },
                ));

                if reason == Denial::Parried {
                    self.world.pawns[source].arms.interrupt();
                    self.inflict(def.parried, 0.0, [target, source], strike.key);
                }
            }
        }
    }

    fn wound(&mut self, strike: &Strike, wound: Wound, bloody: bool, both: [usize; 2]) {
        let def = &self.content.armoury.def;
        let &Strike { source, weapon, zone, critical, key, .. } = strike;
        self.inflict(def.armor_wear.filter(|_| wound.wear > 0.0), wound.wear, both, key);

        let victim = &mut self.world.pawns[both[1]];
        let mut blow = Blow::new(wound.damage, zone);
        blow.broke_armor =
            wound.wear > 0.0 && def.armor.and_then(|armor| victim.actor.value(armor)) <= Some(0.0);
        blow.blocked = wound.blocked;
        blow.bloody = bloody;

        let reaction = blow.reaction(&def.rules);
        let outcome = def.reactions.get(&reaction).copied().unwrap_or_default();
        if reaction.interrupts() {
            victim.arms.interrupt();
        }

        if outcome.push > 0.0 {
            victim
                .mover
                .impulse(victim.mover.level(strike.direction).normalize_or_zero() * outcome.push);
        }

        victim.mind.provoke();
        self.out.events.push(Event::world(
            strike.target,
            WorldEvent::Hit { source, weapon, damage: wound.damage, zone, reaction, critical },
        ));
        self.inflict(def.damage.filter(|_| wound.damage > 0.0), wound.damage, both, key);

        let kind = self.content.armoury.weapons[weapon].damage_tag;
        let more = def
            .on_hit
            .iter()
            .filter(|(tag, _)| kind.is_some_and(|kind| kind.matches(**tag)))
            .flat_map(|(_, effects)| effects);

        for &effect in outcome.effect.iter().chain(more) {
            self.inflict(Some(effect), wound.damage, both, key);
        }
    }
}
