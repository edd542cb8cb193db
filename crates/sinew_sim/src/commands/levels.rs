//! Changing a match's level: adding and removing parts, and moving to another.

use crate::Holder;
use crate::world::holder::Setup;
use sinew_core::Key;

use crate::commands::{holders, host, objects};
use crate::replication::lag_history::LagHistory;
use crate::tick::runner::TickRunner;
use crate::{LevelId, Object, ObjectKind, Start, WorldEvent};

/// Adds a level to the world's own. Returns `None` if it is unknown, or is in the world already.
pub(super) fn add_part(tick: &mut TickRunner<'_>, level: LevelId) -> Option<()> {
    tick.content.levels().get(level).filter(|_| tick.world.level != Some(level))?;
    let index = tick.world.parts.binary_search(&level).err()?;

    tick.world.parts.insert(index, level);
    tick.view.parts.clone_from(&tick.world.parts);
    tick.emit(None, WorldEvent::PartAdded { level });
    place_objects(tick, level);
    Some(())
}

/// Takes a part out, with the props and objects that it placed. Returns `None` if it is not in the world.
pub(super) fn remove_part(tick: &mut TickRunner<'_>, level: LevelId, key: Key) -> Option<()> {
    let index = tick.world.parts.binary_search(&level).ok()?;
    remove_objects(tick, key, |object| object.level == Some(level));

    tick.world.parts.remove(index);
    tick.view.parts.clone_from(&tick.world.parts);
    tick.emit(None, WorldEvent::PartRemoved { level });
    Some(())
}

/// Moves the match to a level, which may be the one that it is in. Returns `None` if that is unknown.
pub(super) fn change(tick: &mut TickRunner<'_>, level: Option<LevelId>, key: Key) -> Option<()> {
    let starts = match level {
        Some(level) => &tick.content.levels().get(level)?.starts[..],
        None => &[],
    };

    clear(tick, key);
    tick.world.level = level;
    tick.view.level = level;
    tick.emit(None, WorldEvent::LevelChanged { level });

    move_pawns(tick, starts);
    fill(tick);
    change_mode(tick);
    Some(())
}

/// Takes every object and part out of the world, and forgets where the pawns have been. The game's colliders stay as it has left them.
pub(super) fn clear(tick: &mut TickRunner<'_>, key: Key) {
    remove_objects(tick, key, |object| !matches!(object.kind, ObjectKind::Collider(_)));
    tick.world.parts.clear();
    tick.view.parts.clear();
    tick.world.lag_history = LagHistory::up_to(tick.world.lag_history.limit);
}

/// Adds the props and the objects that the world's level starts with.
pub(super) fn fill(tick: &mut TickRunner<'_>) {
    if let Some(level) = tick.world.level {
        place_objects(tick, level);
    }
}

/// Gives the match the abilities of its new level, in place of those of the last.
fn change_mode(tick: &mut TickRunner<'_>) {
    let id = Holder::Match.id();
    if let Ok(index) = tick.world.holder_index(id)
        && tick.world.holders[index].setup == Setup::Done
    {
        tick.world.holders[index].setup = Setup::Refit;
        holders::set_up(tick, id);
    }
}

/// Puts each pawn at the next start of its team, or of any team if that has none. It respawns there from now on.
/// With no starts, each stays where it is, and lets go of whatever held it.
pub(super) fn move_pawns(tick: &mut TickRunner<'_>, starts: &[Start]) {
    let mut turns_of_teams = [0; 256];
    let mut turns_of_others = 0;

    for index in 0..tick.world.pawns.len() {
        let pawn = &mut tick.world.pawns[index];
        let id = pawn.id();
        if starts.is_empty() {
            let at = pawn.position();
            host::teleport_pawn(tick, id, at, None);
            continue;
        }

        let team = pawn.team;
        let has_own = starts.iter().any(|start| start.team == team);
        let turn =
            if has_own { &mut turns_of_teams[usize::from(team)] } else { &mut turns_of_others };
        let start = Start::in_turn(
            starts.iter().copied().filter(|start| !has_own || start.team == team),
            *turn,
        );
        *turn += 1;

        if host::teleport_pawn(tick, id, start.at, Some(start.yaw)).is_some() {
            tick.world.pawns[index].home = start.at;
        }
    }
}

/// Adds a level's props and objects, and starts their abilities once all are there.
fn place_objects(tick: &mut TickRunner<'_>, level: LevelId) {
    tick.world.place_objects_of(tick.content, level);
    let placed = tick.world.objects().filter(|object| object.level == Some(level));
    let placed: Vec<_> = placed.map(|object| (object.id, object.kind)).collect();

    for &(id, kind) in &placed {
        tick.show_object(id);
        if let ObjectKind::Typed(object_type) = kind {
            tick.emit(id, WorldEvent::ObjectSpawned { object_type, owner: None });
        }
    }
    for (id, _) in placed {
        holders::set_up(tick, id);
    }
}

fn remove_objects(tick: &mut TickRunner<'_>, key: Key, chosen: impl Fn(&Object) -> bool) {
    let ids: Vec<_> =
        tick.world.objects().filter(|object| chosen(object)).map(Object::id).collect();
    for id in ids.into_iter().rev() {
        objects::remove(tick, id, key.child(id.0.into()));
    }
}
