//! Rounds, deaths and the end of a match, and the start of the next.

use sinew_core::{Key, PawnId};

use crate::commands::respawning::Respawn;
use crate::commands::{holders, levels, spawning};
use crate::tick::runner::TickRunner;
use crate::{Death, Holder, HolderId, LevelId, MatchResult, Pawn, WorldEvent};

/// Reports who killed a pawn, and shows it as dead. Its place in the view stays that of the tick's start.
pub(super) fn report_death(tick: &mut TickRunner<'_>, id: PawnId, death: Death) {
    if let Some(view) = tick.view.pawns.iter_mut().find(|view| view.id == id) {
        match tick.world.pawn(id) {
            Some(pawn) => view.update_actor(tick.content, pawn),
            None => view.dead = true,
        }
    }

    let Death { killer, weapon, assists } = death;
    tick.emit(id, WorldEvent::Killed { killer, weapon, assists });
}

/// Puts the level back as it began, and starts each pawn that no step has added again.
pub(super) fn reset_world(tick: &mut TickRunner<'_>, key: Key) {
    tick.emit(None, WorldEvent::WorldReset);
    despawn_pawns(tick, key, |pawn| pawn.owner.is_some() && pawn.player.is_none());
    levels::clear(tick, key);

    respawn_all(tick, Respawn::near_home());
    levels::fill(tick);
}

/// Ends the match. A pawn wins for its player, or with none for its team. Returns `None` if it has ended already.
pub(super) fn end(tick: &mut TickRunner<'_>, winner: Option<HolderId>) -> Option<()> {
    if tick.world.result.is_some() {
        return None;
    }

    let for_pawn = |pawn: &Pawn| pawn.player.unwrap_or(Holder::Team(pawn.team).id());
    let winner = winner.map(|id| tick.world.pawn(id).map_or(id, for_pawn));

    tick.world.result = Some(MatchResult { tick: tick.world.tick, winner });
    tick.emit(None, WorldEvent::MatchEnded { winner });
    Some(())
}

/// Starts a new match with the players' pawns. Each player joins it afresh. Returns `None` if the level is unknown.
pub(super) fn restart(tick: &mut TickRunner<'_>, level: Option<LevelId>, key: Key) -> Option<()> {
    let content = tick.content;
    if let Some(level) = level {
        content.levels().get(level)?;
    }

    tick.emit(None, WorldEvent::MatchRestarted);
    despawn_pawns(tick, key, |pawn| pawn.player.is_none());
    levels::clear(tick, key);

    while let Some(id) = tick.world.holders.last().map(|holder| holder.id()) {
        tick.change_actor(id, key, |actor| actor.retire());
        tick.world.holders.pop();
    }
    tick.view.holders.clear();
    tick.world.result = None;

    if std::mem::replace(&mut tick.world.level, level) != level {
        tick.view.level = level;
        tick.emit(None, WorldEvent::LevelChanged { level });
    }

    levels::move_pawns(tick, content.starts(level));
    respawn_all(tick, Respawn { keeps_nothing: true, ..Respawn::near_home() });
    levels::fill(tick);
    holders::start_new(tick);
    Some(())
}

/// Despawns the pawns that `chosen` picks, and takes them out of the view, so that they are in no one's way.
fn despawn_pawns(tick: &mut TickRunner<'_>, key: Key, chosen: impl Fn(&Pawn) -> bool) {
    let ids: Vec<_> = tick.world.pawns.iter().filter(|pawn| chosen(pawn)).map(Pawn::id).collect();
    for &id in ids.iter().rev() {
        spawning::despawn(tick, id, key.child(id.0.into()));
    }

    for view in tick.view.pawns.iter_mut() {
        view.dead |= ids.binary_search(&view.id).is_ok();
    }
}

fn respawn_all(tick: &mut TickRunner<'_>, respawn: Respawn) {
    // A pawn that has still to respawn takes no one's place.
    for view in tick.view.pawns.iter_mut() {
        view.dead = true;
    }

    for index in 0..tick.world.pawns.len() {
        let pawn = &tick.world.pawns[index];
        let start =
            tick.content.starts(tick.world.level).iter().find(|start| start.at == pawn.home);
        Respawn { yaw: start.map(|start| start.yaw), ..respawn }.apply(tick, pawn.id());
    }
}
