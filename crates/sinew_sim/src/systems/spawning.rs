//! Adding pawns, removing them, and starting dead ones again.

use sinew_ability::EffectSpec;
use sinew_core::{CellId, Key, PawnId, Time, math};

use crate::pawn::Pawn;
use crate::salts;
use crate::tick::runner::TickRunner;
use crate::world::event::WorldEvent;
use crate::world::spawn::Spawn;

/// The most pawns in a world.
const MAX_PAWNS: usize = 1 << 20;

/// Adds a pawn. Returns `None` if the id has been used, the world is full, or `spawn` names something unknown or
/// is outside the world.
pub(super) fn spawn(tick: &mut TickRunner<'_>, id: PawnId, spawn: &Spawn, key: Key) -> Option<()> {
    let content = tick.content;
    content.pawns.get(spawn.pawn_type)?;
    if let Some(cell) = spawn.cell {
        content.cells.get(cell)?;
    }

    let is_new_id = (tick.world.next_pawn..u32::MAX).contains(&id.0);
    if !is_new_id || tick.world.pawns.len() >= MAX_PAWNS || !math::in_world(spawn.at) {
        return None;
    }

    let index = tick.world.insert(Pawn::new(content, id, spawn, tick.world.tick));
    tick.emit(id, WorldEvent::Spawned { pawn_type: spawn.pawn_type });
    set_up(tick, index, spawn, key);
    Some(())
}

/// Removes a pawn. Returns `None` if it is not in the world.
pub(super) fn despawn(tick: &mut TickRunner<'_>, id: PawnId, key: Key) -> Option<()> {
    let index = tick.world.index_of(id)?;
    retire(tick, index, key);
    tick.world.pawns.remove(index);
    tick.emit(id, WorldEvent::Despawned);
    Some(())
}

/// Replaces each pawn that has been dead for its `respawn` time with a new one.
pub(crate) fn respawn_dead_pawns(tick: &mut TickRunner<'_>) {
    // The view is searched because it is much smaller in memory than the pawns.
    for view_index in 0..tick.view.pawns.len() {
        let seen = &tick.view.pawns[view_index];
        if !seen.dead {
            continue;
        }

        // A client's world has only its own pawn.
        let Some(index) = tick.world.index_of(seen.id) else { continue };
        let pawn = &tick.world.pawns[index];
        let wait = tick.content.pawns[pawn.pawn_type].respawn;
        if pawn.dead_for > Time::ZERO && wait.is_some_and(|wait| pawn.dead_for >= wait) {
            respawn(tick, index);
        }
    }
}

/// The new pawn keeps the old one's id, team, squad, yaw, cell and player.
fn respawn(tick: &mut TickRunner<'_>, index: usize) {
    let old = &tick.world.pawns[index];
    let id = old.id();
    let spawn = Spawn {
        pawn_type: old.pawn_type,
        at: old.home,
        yaw: old.aim.yaw(),
        team: old.team,
        controller: old.controller,
        cell: old.actor.cell(),
        squad: old.squad,
    };

    let key = tick.world.seed.at(id, tick.world.tick).child(salts::RESPAWN);
    retire(tick, index, key);

    tick.world.pawns[index] = Pawn::new(tick.content, id, &spawn, tick.world.tick);
    tick.emit(id, WorldEvent::Respawned);
    set_up(tick, index, &spawn, key.child(0));
}

/// Ends all that a pawn is doing, so that nothing of it is left behind.
fn retire(tick: &mut TickRunner<'_>, index: usize, key: Key) {
    let content = tick.content;
    let pawn = &mut tick.world.pawns[index];
    let def = pawn.movement(content);
    pawn.features(content).end(&mut pawn.mover, def, &tick.view.world_collision(content));

    tick.change_actor_at(index, key, |actor| actor.retire());
}

/// Gives a new pawn the tags, cell and effects of its type.
fn set_up(tick: &mut TickRunner<'_>, index: usize, spawn: &Spawn, key: Key) {
    let content = tick.content;
    let def = &content.pawns[spawn.pawn_type];

    tick.change_actor_at(index, key, |actor| {
        for &tag in &def.tags {
            actor.add_tag(tag);
        }
    });

    mount(tick, index, spawn.cell.or(def.cell), key);

    tick.change_actor_at(index, key.child(salts::STARTING_EFFECTS), |actor| {
        for (&effect, salt) in def.effects.iter().zip(salts::FIRST_STARTING_EFFECT..) {
            let spec = EffectSpec::new(effect, key.child(salt))
                .from_source(&content.abilities, actor.actor());
            // A refusal is reported as an event.
            let _ = actor.apply(spec);
        }
    });
}

/// Mounts the pawn at `index` in a cell, or in none.
pub(super) fn mount(tick: &mut TickRunner<'_>, index: usize, cell: Option<CellId>, key: Key) {
    let (pawn, context, out) = tick.borrow_pawn(index);
    pawn.mount(context, key, cell, out);

    // An empty change carries out what the cell's passive abilities have asked for.
    tick.change_actor_at(index, key.child(salts::CELL_MOUNT), |_| {});
}
