//! Which pawn is each player's, and the attributes that the two share.

use sinew_core::PawnId;

use crate::commands::holders;
use crate::tick::runner::TickRunner;
use crate::world::holder::{BodilessHolder, Setup, find_holder};
use crate::{HolderId, Role, WorldEvent, salts};

/// Gives each player what their pawn has spent or gained, and each pawn its player's attributes as they then are.
pub(crate) fn settle_all(tick: &mut TickRunner<'_>) {
    let has_players = tick.world.holders.iter().any(|holder| holder.player().is_some());
    if !has_players && tick.content.holders.player.is_none() {
        return;
    }

    // The view is searched because it is much smaller in memory than the pawns.
    for index in 0..tick.view.pawns.len() {
        let pawn = &tick.view.pawns[index];
        if pawn.player.is_some() {
            settle(tick, pawn.id);
        }
    }
}

/// As [`settle_all`], for one pawn. A player who is new is added.
pub(super) fn settle(tick: &mut TickRunner<'_>, id: PawnId) -> Option<()> {
    let index = tick.world.index_of(id)?;
    let player = tick.world.pawns[index].player;
    let key = tick.key(id, salts::PLAYER);

    if let Some(player) = player {
        seat(tick, player, index);
        while let Some((attribute, change)) = tick.world.pawns[index].actor.take_shared_change() {
            tick.change_actor(player, key, |actor| {
                actor.receive_shared_change(attribute, change, id)
            });
        }
    }

    let holder = player.and_then(|player| find_holder(&tick.world.holders, player));
    if tick.world.pawns[index].actor.share_attributes_of(holder.map(|holder| &holder.actor)) {
        tick.change_actor_at(index, key.child(0), |_| {});
    }
    Some(())
}

/// Tells a player which pawn and team are theirs, and starts them if they are new.
fn seat(tick: &mut TickRunner<'_>, player: HolderId, pawn_index: usize) {
    let index = match tick.world.holder_index(player) {
        Ok(index) => index,
        Err(index) if tick.content.holders.player.is_some() && tick.role == Role::Authority => {
            tick.world.holders.insert(index, BodilessHolder::new(player, Setup::New));
            index
        }
        Err(_) => return,
    };

    let pawn = &tick.world.pawns[pawn_index];
    let holder = &mut tick.world.holders[index];
    holder.pawn = Some(pawn.id());
    let team = pawn.team;
    let old_team = holder.team.replace(team);
    holders::set_up(tick, player);

    if old_team != Some(team) {
        tick.show_holder(player);
    }
    if old_team.is_none() {
        tick.emit(player, WorldEvent::PlayerJoined { team });
    }
}

/// Makes a pawn a player's, or no one's. Any other pawn of that player stops being theirs.
pub(super) fn assign(
    tick: &mut TickRunner<'_>,
    id: PawnId,
    player: Option<HolderId>,
) -> Option<()> {
    if let Some(old) = tick.world.pawn(id)?.player {
        release(tick, old);
    }
    if let Some(player) = player {
        release(tick, player);
    }

    tick.pawn_mut(id)?.player = player;
    settle(tick, id);
    tick.show_pawn(id);
    Some(())
}

/// Takes a player's pawn from them, once they have what it owes them.
pub(super) fn release(tick: &mut TickRunner<'_>, player: HolderId) {
    while let Some(id) =
        tick.world.pawns.iter().find(|pawn| pawn.player == Some(player)).map(|pawn| pawn.id())
    {
        settle(tick, id);
        if let Some(pawn) = tick.pawn_mut(id) {
            pawn.player = None;
            pawn.controller = None;
        }
        settle(tick, id);
    }

    if let Ok(index) = tick.world.holder_index(player) {
        tick.world.holders[index].pawn = None;
    }
}

/// Removes all that is a player's. Their pawn stays, with no controller. Returns `None` if the world has nothing of them.
pub(super) fn remove(tick: &mut TickRunner<'_>, player: HolderId) -> Option<()> {
    tick.world.holder_index(player).ok()?;
    release(tick, player);
    tick.change_actor(player, tick.key(player, salts::PLAYER), |actor| actor.retire());

    let index = tick.world.holder_index(player).ok()?;
    let team = tick.world.holders.remove(index).team;
    tick.show_holder(player);
    tick.emit(None, WorldEvent::PlayerLeft { player, team });
    Some(())
}
