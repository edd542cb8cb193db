//! Giving bots their orders and their paths.

use sinew_core::PawnId;

use super::queue::PathAnswer;
use crate::tick::runner::TickRunner;
use crate::{Order, WorldEvent};

/// Returns `None` if the pawn is not in the world, has all the orders that it can, or a number cannot be used.
pub(super) fn give_order(
    tick: &mut TickRunner<'_>,
    unit: PawnId,
    order: Order,
    replace: bool,
) -> Option<()> {
    let state = &mut tick.pawn_mut(unit).filter(|_| order.is_sound())?.bot_state;
    if replace {
        state.orders.clear();
    }

    // How the bot was getting on toward another goal must not end this order.
    if state.orders.is_empty() {
        state.journey = None;
    }
    state.orders.try_push(order).ok()?;

    tick.emit(unit, WorldEvent::Ordered { order });
    Some(())
}

/// Gives a bot the result of a search for its path. Returns `None` if it is not in the world.
pub(super) fn answer(tick: &mut TickRunner<'_>, bot: PawnId, answer: PathAnswer) -> Option<()> {
    let index = tick.world.index_of(bot)?;
    let navigator = &mut tick.world.pawns[index].bot_state.navigator;

    match answer {
        PathAnswer::Work(work) => navigator.note_work(work),
        PathAnswer::Found { points, is_reached, mesh } => {
            navigator.take_points(&tick.out.commands.waypoints[points], is_reached, mesh);
        }
    }
    Some(())
}
