//! Adding pawns, and removing them.

use sinew_core::collision::Capsule;
use sinew_core::{CellId, Key, PawnId, Vec3, math};

use crate::commands::{holders, items, players};
use crate::tick::runner::TickRunner;
use crate::world::holder::PAWN_ID_LIMIT;
use crate::{Channel, Filter, Pawn, Spawn, WorldEvent, salts};

/// The most pawns in a world.
const MAX_PAWNS: usize = 1 << 20;

/// Adds a pawn with its tags and its player, for [`set_up`] to start. Returns `None` if the id has been used, the world
/// is full, or `spawn` names something unknown or is outside the world.
pub(super) fn add(tick: &mut TickRunner<'_>, id: PawnId, spawn: &Spawn, key: Key) -> Option<()> {
    let content = tick.content;
    content.pawns.get(spawn.pawn_type)?;
    if let Some(cell) = spawn.cell {
        content.cells.get(cell)?;
    }

    let world = &mut *tick.world;
    let is_reserved = world.reserved_pawns.contains(&id.0) && world.pawn(id).is_none();
    let is_new_id = is_reserved || (world.next_pawn..PAWN_ID_LIMIT).contains(&id.0);
    if !is_new_id || world.pawns.len() >= MAX_PAWNS || !math::in_world(spawn.at) {
        return None;
    }
    if is_reserved {
        world.reserved_pawns.start = id.0 + 1;
    }

    let mut pawn = Pawn::new(content, id, spawn, tick.world.tick);
    pawn.make_room(content);
    if let Some(player) = pawn.player {
        players::release(tick, player);
    }

    let index = tick.world.insert(pawn);
    tick.world.make_room_for_projectiles(content);
    tick.emit(id, WorldEvent::Spawned { pawn_type: spawn.pawn_type });
    introduce(tick, index, key);
    Some(())
}

/// Sets the next `count` pawn ids aside. Returns `None` if there are not so many left.
pub(super) fn reserve_ids(tick: &mut TickRunner<'_>, count: u32) -> Option<()> {
    let first = tick.world.next_pawn;
    let end = first.checked_add(count).filter(|&end| end <= PAWN_ID_LIMIT)?;
    tick.world.reserved_pawns = first..end;
    tick.world.next_pawn = end;
    Some(())
}

/// Removes a pawn. Returns `None` if it is not in the world.
pub(super) fn despawn(tick: &mut TickRunner<'_>, id: PawnId, key: Key) -> Option<()> {
    let index = tick.world.index_of(id)?;
    retire(tick, index, key);
    if let Some(player) = tick.world.pawns[index].player {
        players::release(tick, player);
    }

    tick.world.pawns.remove(index);
    tick.emit(id, WorldEvent::Despawned);
    Some(())
}

/// The nearest place to `at` where a pawn fits.
pub(super) fn free_place(tick: &TickRunner<'_>, id: PawnId, at: Vec3) -> Option<Vec3> {
    let pawn = tick.world.pawn(id).filter(|_| math::in_world(at))?;
    let body = Capsule { feet: at, ..pawn.capsule(tick.content) };
    tick.view.nearest_free_place(
        tick.content,
        body,
        Filter::new(Channel::Pawns).of_team(Some(pawn.team)).ignoring(id),
    )
}

/// Moves a pawn that has just appeared to the nearest place where it fits, if there is one.
pub(super) fn move_to_free_place(tick: &mut TickRunner<'_>, id: PawnId) -> Option<()> {
    let place = free_place(tick, id, tick.world.pawn(id)?.position())?;
    tick.pawn_mut(id)?.mover.position = place;
    tick.show_pawn(id);
    Some(())
}

/// Ends all that a pawn is doing, so that nothing of it is left behind.
pub(super) fn retire(tick: &mut TickRunner<'_>, index: usize, key: Key) {
    let content = tick.content;
    let pawn = &mut tick.world.pawns[index];
    let def = pawn.movement(content);

    pawn.features(content).end(&mut pawn.mover, def, &tick.view.world_collision(content));
    tick.change_actor_at(index, key, |actor| actor.retire());
}

/// Gives a new pawn the tags of its type and its player's attributes, and shows it to the others.
pub(super) fn introduce(tick: &mut TickRunner<'_>, index: usize, key: Key) {
    let pawn = &tick.world.pawns[index];
    let id = pawn.id();
    let def = &tick.content.pawns[pawn.pawn_type];

    tick.change_actor_at(index, key, |actor| {
        for &tag in &def.tags {
            actor.add_tag(tag);
        }
    });
    tick.show_pawn(id);
    players::settle(tick, id);
}

/// Gives a new pawn the cell, the effects and the items of its type.
pub(super) fn set_up(
    tick: &mut TickRunner<'_>,
    id: PawnId,
    cell: Option<CellId>,
    key: Key,
) -> Option<()> {
    start(tick, id, cell, key)?;
    items::give_starting_items(tick, id, key.child(salts::ITEMS))
}

/// Gives a new pawn the cell and the effects of its type, which starts its passive abilities.
pub(super) fn start(
    tick: &mut TickRunner<'_>,
    id: PawnId,
    cell: Option<CellId>,
    key: Key,
) -> Option<()> {
    let index = tick.world.index_of(id)?;
    let def = &tick.content.pawns[tick.world.pawns[index].pawn_type];

    mount(tick, index, cell.or(def.cell), key);
    holders::apply_starting_effects(tick, id, &def.effects, key);
    tick.show_pawn(id);
    Some(())
}

/// Mounts the pawn at `index` in a cell, or in none.
pub(super) fn mount(tick: &mut TickRunner<'_>, index: usize, cell: Option<CellId>, key: Key) {
    let (pawn, context, out) = tick.borrow_pawn(index);
    let first_command = out.commands.queue.len();

    pawn.mount(context, key, cell, out);
    pawn.carry_out_own_commands(context, key.child(salts::CELL_MOUNT), first_command, out);
}
