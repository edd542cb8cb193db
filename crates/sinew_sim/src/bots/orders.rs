//! How a bot carries out its orders.

use sinew_nav::Progress;

use super::{aiming, steering};
use crate::{BotContext, BotWishes, BrainDef, Order, from_plan, to_plan};

/// An order to go somewhere is done within this many metres of the place.
const ARRIVAL_RADIUS: f32 = 0.5;

/// Drops the orders that are done, and returns the next.
///
/// An order to stay lasts until there is another. So does one whose place cannot be reached, since a way may open,
/// unless the bot has behaviours to go back to.
pub(super) fn current(bot: &mut BotContext<'_>, brain: &BrainDef) -> Option<Order> {
    while let Some(&order) = bot.state.orders().first() {
        let has_more = bot.state.orders().len() > 1;
        let is_done = match (order, bot.state.journey) {
            (Order::Hold | Order::Watch(..), _) => has_more,
            (_, Some((_, Progress::Arrived))) => true,
            (_, Some((_, Progress::Unreachable))) => has_more || !brain.behaviors.is_empty(),
            (Order::Go(place) | Order::Attack(place), _) => {
                place.distance(to_plan(bot.pawn.position())) < ARRIVAL_RADIUS
            }
            _ => false,
        };
        if !is_done {
            bot.state.activity = None;
            return Some(order);
        }

        bot.state.finish_order();
        bot.state.journey = None;
    }
    None
}

/// What an order asks of a bot on this tick.
pub(super) fn wishes(bot: &BotContext<'_>, brain: &BrainDef, order: Order) -> BotWishes {
    let mut wishes = BotWishes::default();

    match order {
        Order::Attack(_) if aiming::enemy_aim_point(bot).is_some() => {}
        Order::Go(place) | Order::Attack(place) => {
            wishes.goal = Some((steering::on_floor(bot, brain, place), ARRIVAL_RADIUS))
        }
        Order::GoTo(point) => wishes.goal = Some((point, ARRIVAL_RADIUS)),
        Order::Watch(place, _) => wishes.look = Some(from_plan(place)),
        _ => {}
    }
    wishes
}
