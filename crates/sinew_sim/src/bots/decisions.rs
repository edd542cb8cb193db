//! How a bot turns its orders and what it sees into a command.

use sinew_combat::FireMode;
use sinew_core::{Rng, Tick, Vec2, Vec3, math};
use sinew_input::{Aim, Command};

use super::perception::look_for_enemy;
use crate::{BotContext, BotState, Brain, BrainDef, Order, Pawn, from_plan, to_plan};

/// Keeps a bot's random numbers apart from the others of its pawn and tick.
const RANDOM_STREAM: u64 = 5 << 40;
/// A bot looks for enemies once in this many ticks.
const PERCEPTION_PERIOD: u32 = 16;
/// An order to go somewhere is done within this many metres of the place.
const ARRIVAL_RADIUS: f32 = 0.5;
/// A roaming bot picks its next place within this many metres of the last.
const ROAM_ARRIVAL_RADIUS: f32 = 2.0;
/// A roaming bot that is slower than this is stuck, in metres a second.
const STUCK_SPEED: f32 = 0.5;
/// A bot aims this many metres above the middle of its enemy.
const AIM_ABOVE_CENTRE: f32 = 0.15;
/// With a weapon that is not automatic, a bot presses the trigger once in this many ticks.
const TRIGGER_PERIOD: u32 = 8;

/// Follows orders, roams, and fights the nearest enemy that it sees, as the pawn's `brain` says.
pub(super) struct Soldier;

impl Brain for Soldier {
    fn command(&self, bot: &mut BotContext<'_>) -> Option<Command> {
        let BotContext { content, view, pawn, .. } = *bot;
        let brain = content.pawns()[pawn.pawn_type()].brain.as_ref()?;

        // Each bot's count is offset by its id, so that they do not all look on the same tick.
        let own_tick = view.tick().0.wrapping_add(pawn.id().0);
        let period = Tick(own_tick / PERCEPTION_PERIOD);
        let mut rng = view.seed().at(pawn.id(), period).child(RANDOM_STREAM).rng();

        let here = to_plan(pawn.position());
        let eyes = pawn.capsule(content).axis()[1];
        let order = current_order(bot.state, here);
        if own_tick.is_multiple_of(PERCEPTION_PERIOD) {
            bot.state.enemy = look_for_enemy(bot, brain, order, eyes);
            update_roaming(bot, brain, here, &mut rng);
        }

        let enemy = enemy_aim_point(bot);
        let goal = match (order, enemy) {
            (Some(Order::Go(place)), _) | (Some(Order::Attack(place)), None) => Some(place),
            (None, Some(enemy)) if brain.chase.is_some_and(|near| enemy.distance(eyes) > near) => {
                Some(to_plan(enemy))
            }
            (None, _) => bot.state.roaming,
            _ => None,
        };

        let watched = if let Some(Order::Watch(place, _)) = order { Some(place) } else { None };
        let aim = if let Some(enemy) = enemy {
            let yaw_error = rng.between(-brain.error, brain.error);
            let pitch_error = rng.between(-brain.error, brain.error);
            pawn.aim_along(enemy - eyes, [yaw_error, pitch_error])
        } else if let Some(place) = goal.or(watched) {
            pawn.aim_along(from_plan(place - here), [0.0; 2])
        } else {
            pawn.aim()
        };

        let mut command = Command::looking(aim);
        if let Some((walk, place)) = brain.walk.zip(goal) {
            let stick = stick_toward(pawn, place - here, command.aim);
            command = command.with(walk, stick.extend(0.0));
        }

        let reach = brain.reach.unwrap_or(brain.sight);
        if let Some((attack, enemy)) = brain.attack.zip(enemy)
            && enemy.distance(eyes) <= reach
            && holds_trigger(bot, own_tick)
        {
            command = command.with(attack, Vec3::X);
        }

        Some(command)
    }
}

/// Drops the orders that are done, and returns the next. An order to stay lasts until there is another.
fn current_order(state: &mut BotState, here: Vec2) -> Option<Order> {
    while let Some(&order) = state.orders().first() {
        let is_done = match order {
            Order::Go(place) | Order::Attack(place) => place.distance(here) < ARRIVAL_RADIUS,
            _ => state.orders().len() > 1,
        };
        if !is_done {
            return Some(order);
        }
        state.finish_order();
    }

    None
}

/// Picks a new place around the bot's home, if it has none, has reached the last, or is stuck.
fn update_roaming(bot: &mut BotContext<'_>, brain: &BrainDef, here: Vec2, rng: &mut Rng) {
    let is_stuck = bot.pawn.mover().velocity.length() < STUCK_SPEED;
    let needs_place = bot
        .state
        .roaming
        .is_none_or(|place| is_stuck || place.distance(here) < ROAM_ARRIVAL_RADIUS);
    if !needs_place {
        return;
    }

    // The square root spreads places evenly over the disc.
    let direction = to_plan(math::direction(rng.between(0.0, 360.0), 0.0));
    let place = to_plan(bot.pawn.home()) + direction * brain.roam * rng.unit().sqrt();
    bot.state.roaming = (brain.roam > 0.0).then_some(place);
}

/// The point to aim at on the bot's enemy, while that lives.
fn enemy_aim_point(bot: &BotContext<'_>) -> Option<Vec3> {
    let enemy = bot.view.pawn(bot.state.enemy?).filter(|enemy| !enemy.is_dead())?;
    let body = enemy.capsule();
    Some(body.centre() + body.up * AIM_ABOVE_CENTRE)
}

/// The stick that walks along a vector of the plan while looking along `aim`.
fn stick_toward(pawn: &Pawn, offset: Vec2, aim: Aim) -> Vec2 {
    let way = from_plan(offset).clamp_length_max(1.0);
    let right = pawn.mover().frame() * math::stick_to_world(Vec2::X, aim.yaw());
    let forward = pawn.mover().frame() * math::stick_to_world(Vec2::Y, aim.yaw());
    Vec2::new(right.dot(way), forward.dot(way))
}

fn holds_trigger(bot: &BotContext<'_>, own_tick: u32) -> bool {
    let held = bot.pawn.loadout().in_hand();
    let is_automatic =
        held.is_some_and(|held| bot.content.weapons()[held.weapon].fire == FireMode::Auto);
    is_automatic || own_tick % TRIGGER_PERIOD < TRIGGER_PERIOD / 2
}
