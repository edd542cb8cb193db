//! Crediting each death to a killer, a weapon and those who helped.

use sinew_ability::AbilityEvent;
use sinew_combat::WeaponId;
use sinew_core::{PawnId, Tag};
use smallvec::SmallVec;

use super::wounds::{Wound, Wounds};
use crate::{
    Content, Death, Event, EventKind, Holder, HolderId, MatchDef, PawnView, System, SystemContext,
    WorldEvent,
};

/// Credit passes through at most this many owners, as from a mine to its turret to the pawn that built that.
const MAX_OWNERS: usize = 4;

/// In a pack with a `[match]`, keeps each pawn's wounds, and reports and announces its death.
pub(super) struct Kills;

/// An event that bears on who has killed a pawn.
#[derive(Clone, Copy)]
enum Harm {
    Damage { source: HolderId, weapon: Option<WeaponId>, amount: f32 },
    Death { source: Option<HolderId> },
}

impl Harm {
    fn of(content: &Content, event: &Event) -> Option<(PawnId, Self)> {
        let Holder::Pawn(victim) = event.holder()? else { return None };

        let harm = match event.kind {
            EventKind::World(WorldEvent::Hit { source, weapon, .. }) => {
                Self::Damage { source, weapon: Some(weapon), amount: 0.0 }
            }
            EventKind::Ability(AbilityEvent::AttributeChanged {
                attribute,
                old,
                new,
                source: Some(source),
                ..
            }) if new < old && content.abilities().attributes()[attribute].is_fatal() => {
                Self::Damage { source, weapon: None, amount: old - new }
            }
            EventKind::Ability(AbilityEvent::Died { source, .. }) => Self::Death { source },
            _ => return None,
        };
        Some((victim, harm))
    }
}

impl System for Kills {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let content = tick.content;
        let Some(rules) = content.match_rules() else { return };

        let harms = tick
            .events
            .iter()
            .enumerate()
            .filter_map(|(index, event)| Some((index, Harm::of(content, event)?)));
        let mut harms: SmallVec<[_; 64]> = harms.collect();
        harms.sort_unstable_by_key(|&(index, (victim, _))| (victim, index));

        for of_one_pawn in harms.chunk_by(|(_, a), (_, b)| a.0 == b.0) {
            let (_, (victim, _)) = of_one_pawn[0];
            take_harms(tick, rules, victim, of_one_pawn.iter().map(|&(_, (_, harm))| harm));
        }
    }
}

/// Adds what has just happened to one pawn to its wounds.
fn take_harms(
    tick: &mut SystemContext<'_>,
    rules: &MatchDef,
    victim: PawnId,
    harms: impl Iterator<Item = Harm>,
) {
    let content = tick.content;
    let now = tick.world.tick();

    // The view still has a pawn that has been despawned on this tick.
    let is_there = tick.world.pawn(victim).is_some();
    let mut wounds: Wounds =
        if is_there { tick.world.state(content, victim) } else { tick.view.state(content, victim) };
    wounds.forget_older(now, content.tick_rate().ticks(rules.assist_time));

    for harm in harms {
        match harm {
            Harm::Damage { source, weapon, amount } => wounds.add(Wound {
                source,
                credit: credit_for(tick, source),
                weapon,
                tick: now,
                amount,
            }),
            Harm::Death { source } => {
                let wounds = std::mem::take(&mut wounds);
                announce(tick, rules, victim, credit_death(tick, victim, source, &wounds), &wounds);
            }
        }
    }
    tick.commands.set_state(victim, &wounds);
}

/// The pawn at the top of a source's owners. With no pawn among them, it is the source itself.
fn credit_for(tick: &SystemContext<'_>, source: HolderId) -> HolderId {
    let despawned_owner = |id| {
        tick.events.iter().find_map(|event| match event.kind {
            EventKind::World(WorldEvent::ObjectDespawned { owner, .. })
                if event.pawn == Some(id) =>
            {
                owner
            }
            _ => None,
        })
    };

    let owner_of = |&id: &HolderId| match Holder::of(id) {
        Holder::Pawn(_) => tick.world.pawn(id)?.owner(),
        Holder::Object(_) => {
            tick.world.object(id).map_or_else(|| despawned_owner(id), |object| object.owner())
        }
        _ => None,
    };

    let owners = std::iter::successors(Some(source), owner_of).take(MAX_OWNERS + 1);
    owners.filter(|&id| matches!(Holder::of(id), Holder::Pawn(_))).last().unwrap_or(source)
}

fn is_enemy(tick: &SystemContext<'_>, victim: PawnId, other: HolderId) -> bool {
    tick.view.pawn(other).is_some_and(|other| Some(other.team()) != tick.view.team_of(victim))
}

/// The killer is the pawn that did the last damage. If the victim or the level did, it is the last enemy who did any.
fn credit_death(
    tick: &SystemContext<'_>,
    victim: PawnId,
    source: Option<HolderId>,
    wounds: &Wounds,
) -> Death {
    let last_blow = wounds.iter().find(|wound| Some(wound.source) == source);
    let by_other_pawn = last_blow.filter(|wound| {
        wound.credit != victim && matches!(Holder::of(wound.credit), Holder::Pawn(_))
    });
    let by_enemies = wounds.iter().filter(|wound| is_enemy(tick, victim, wound.credit));
    let fatal = by_other_pawn.or(by_enemies.clone().next_back()).or(last_blow);

    let killer = fatal.map(|wound| wound.credit).or(source);

    let helpers = by_enemies.map(|wound| wound.credit).filter(|&helper| Some(helper) != killer);
    let mut helpers: SmallVec<[PawnId; 8]> = helpers.collect();
    helpers.sort_unstable_by(|&a, &b| {
        wounds.total_of(b).total_cmp(&wounds.total_of(a)).then(a.cmp(&b))
    });
    helpers.dedup();

    Death::new(killer, fatal.and_then(|wound| wound.weapon), helpers)
}

/// Makes a death the match's latest, reports it, and sends the gameplay events of `[match]`.
fn announce(
    tick: &mut SystemContext<'_>,
    rules: &MatchDef,
    victim: PawnId,
    death: Death,
    wounds: &Wounds,
) {
    tick.commands.set_state(Holder::Match.id(), &death);
    tick.commands.report_death(victim, death);

    let killer = death.killer.filter(|&killer| is_enemy(tick, victim, killer));
    let view = &tick.view;
    let commands = &mut *tick.commands;

    let mut send = |tag: Option<Tag>, listeners: &[Option<HolderId>], magnitude| {
        for (&listener, tag) in listeners.iter().flatten().zip(tag.into_iter().cycle()) {
            commands.send_event(listener, tag, Some(victim), magnitude);
        }
    };
    let player_of = |pawn| view.pawn(pawn).and_then(PawnView::player);
    let team_of = |pawn| view.team_of(pawn).map(|team| Holder::Team(team).id());

    if let Some(killer) = killer {
        send(
            rules.events.killed,
            &[Some(killer), player_of(killer), team_of(killer)],
            wounds.total_of(killer),
        );
    }
    for helper in death.assists.iter() {
        send(rules.events.assisted, &[Some(helper), player_of(helper)], wounds.total_of(helper));
    }
    send(
        rules.events.died,
        &[Some(victim), player_of(victim), team_of(victim), Some(Holder::Match.id())],
        0.0,
    );
}
