//! Bots that take the seats of a match which no player has.

use std::ops::Range;

use sinew_core::{Key, PawnId};

use super::{players, spawning};
use crate::tick::runner::TickRunner;
use crate::{ControllerId, Holder, HolderId, Pawn, PawnDefId, Spawn, Start};

/// The controllers whose players are the bots in seats.
const BOT_CONTROLLERS: Range<u32> = 1_000_000..1_001_000;

/// Adds or removes bots until there are `seats` players, or no bot is left. Returns `None` if there are too many seats,
/// or a type is unknown.
pub(super) fn fill(
    tick: &mut TickRunner<'_>,
    seats: u16,
    types: &[PawnDefId],
    key: Key,
) -> Option<()> {
    let are_known = types.iter().all(|&pawn_type| tick.content.pawns.get(pawn_type).is_some());
    if !are_known || usize::from(seats) > BOT_CONTROLLERS.len() {
        return None;
    }

    let taken = seated(tick).count();
    for count in usize::from(seats)..taken {
        remove_bot(tick, key.child(count as u64));
    }
    for count in taken..seats.into() {
        add_bot(tick, types, key.child(count as u64))?;
    }
    Some(())
}

/// The pawns that are players', whether a person or a bot plays them.
fn seated<'t>(tick: &'t TickRunner<'_>) -> impl Iterator<Item = &'t Pawn> + Clone {
    tick.world.pawns.iter().filter(|pawn| pawn.player.is_some())
}

fn size_of_team(tick: &TickRunner<'_>, team: u8) -> usize {
    seated(tick).filter(|pawn| pawn.team == team).count()
}

fn is_seat_of_bot(player: HolderId) -> bool {
    matches!(Holder::of(player), Holder::Player(controller) if BOT_CONTROLLERS.contains(&controller.0))
}

/// Removes the newest bot of the largest team that has one.
fn remove_bot(tick: &mut TickRunner<'_>, key: Key) -> Option<()> {
    let bots = seated(tick)
        .filter(|pawn| pawn.controller.is_none() && pawn.player.is_some_and(is_seat_of_bot));
    let bot = bots.max_by_key(|pawn| (size_of_team(tick, pawn.team), pawn.id()))?;
    let player = bot.player?;

    spawning::despawn(tick, bot.id(), key);
    players::remove(tick, player)
}

/// Adds a bot to the smallest team that has a start, with the first of the types that this team has fewest of.
fn add_bot(tick: &mut TickRunner<'_>, types: &[PawnDefId], key: Key) -> Option<()> {
    let starts = tick.content.starts(tick.world.level).iter().copied();
    let has_untagged = starts.clone().any(|start| start.tag.is_none());
    let teams =
        starts.clone().filter(|start| !has_untagged || start.tag.is_none()).map(|start| start.team);

    let team = teams.min_by_key(|&team| size_of_team(tick, team)).unwrap_or(0);
    let start = Start::in_turn(starts.filter(|start| start.team == team), size_of_team(tick, team));

    let share_of = |pawn_type: PawnDefId| {
        let playing =
            seated(tick).filter(|pawn| pawn.team == team && pawn.pawn_type == pawn_type).count();
        playing as f32 / types.iter().filter(|&&listed| listed == pawn_type).count() as f32
    };
    let pawn_type = types.iter().copied().min_by(|&a, &b| share_of(a).total_cmp(&share_of(b)))?;

    let mut free_players = BOT_CONTROLLERS.map(|number| Holder::Player(ControllerId(number)).id());
    let player =
        free_players.find(|&player| seated(tick).all(|pawn| pawn.player != Some(player)))?;

    let id = PawnId(tick.world.next_pawn);
    let spawn = Spawn { yaw: start.yaw, ..Spawn::new(pawn_type, start.at).in_team(team) };
    spawning::add(tick, id, &spawn, key)?;
    spawning::move_to_free_place(tick, id);
    players::assign(tick, id, Some(player))?;
    spawning::set_up(tick, id, None, key)
}
