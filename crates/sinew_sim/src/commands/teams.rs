//! Moving pawns between teams.

use sinew_core::PawnId;

use crate::commands::players;
use crate::commands::respawning::Respawn;
use crate::tick::runner::TickRunner;
use crate::{Pawn, Start, WorldEvent};

/// Moves a pawn to a team, and its home to that team's first start. Returns `None` if it is not in the world.
pub(super) fn set(tick: &mut TickRunner<'_>, id: PawnId, team: u8) -> Option<()> {
    let start = first_start(tick, team);
    let pawn = tick.pawn_mut(id)?;
    if pawn.team == team {
        return Some(());
    }

    pawn.team = team;
    pawn.home = start.map_or(pawn.home, |start| start.at);

    tick.emit(id, WorldEvent::TeamChanged { team });
    tick.show_pawn(id);
    players::settle(tick, id)
}

fn first_start(tick: &TickRunner<'_>, team: u8) -> Option<Start> {
    let starts =
        tick.content.starts(tick.world.level).iter().copied().filter(|start| start.team == team);
    starts.clone().next().map(|_| Start::in_turn(starts, 0))
}

/// Moves players to the smallest of `[teams]` until all are in one, and no team has two more than another.
pub(super) fn balance(tick: &mut TickRunner<'_>) {
    while let Some((id, team)) = next_move(tick) {
        let yaw = first_start(tick, team).map(|start| start.yaw);
        set(tick, id, team);
        Respawn { yaw, ..Respawn::near_home() }.apply(tick, id);
    }
}

/// The pawn to move next, and its new team. It is that of the newest player who is in no team, or is in the largest.
fn next_move(tick: &TickRunner<'_>) -> Option<(PawnId, u8)> {
    let played = || tick.world.pawns.iter().filter(|pawn| pawn.player.is_some());
    let size_of = |team: u8| played().filter(|pawn| pawn.team == team).count();
    let teams = tick.content.teams().iter().map(|(_, team)| team.number);

    let smallest = teams.clone().min_by_key(|&team| (size_of(team), team))?;
    let largest = teams.clone().max_by_key(|&team| size_of(team))?;
    let is_uneven = size_of(largest) > size_of(smallest) + 1;

    let has_no_team = |pawn: &&Pawn| teams.clone().all(|team| team != pawn.team);
    let of_largest =
        || played().filter(|pawn| is_uneven && pawn.team == largest).max_by_key(|pawn| pawn.player);
    played().find(has_no_team).or_else(of_largest).map(|pawn| (pawn.id(), smallest))
}
