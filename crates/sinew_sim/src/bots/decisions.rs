//! How a bot turns its orders, its behaviours and what it perceives into a command.

use sinew_core::{Rng, Tick, Vec3, math};
use sinew_input::{Command, Firing, Handler};
use sinew_nav::Progress;

use super::{aiming, behaviors, orders, perception, presses, steering};
use crate::{BotContext, BotWishes, Brain, BrainDef, Order, to_plan};

/// Keeps a bot's random numbers apart from the others of its pawn and tick.
const RANDOM_STREAM: u64 = 5 << 40;
/// A roaming bot picks its next place within this many metres of the last.
const ROAM_ARRIVAL_RADIUS: f32 = 2.0;
/// A roaming bot that is slower than this is stuck, in metres a second.
const STUCK_SPEED: f32 = 0.5;

/// Follows orders, runs behaviours, and fights the nearest enemy that it sees, as the pawn's `brain` says.
pub(super) struct Soldier;

impl Brain for Soldier {
    fn command(&self, bot: &mut BotContext<'_>) -> Option<Command> {
        let BotContext { content, view, pawn, .. } = *bot;
        let brain = content.pawns()[pawn.pawn_type()].brain.as_ref()?;

        let own_tick = bot.as_view().own_tick();
        let period = Tick(own_tick / perception::PERIOD);
        let mut rng = view.seed().at(pawn.id(), period).child(RANDOM_STREAM).rng();

        let order = orders::current(bot, brain);
        if own_tick.is_multiple_of(perception::PERIOD) {
            perception::sense(bot, brain, order);
            update_roaming(bot, brain, &mut rng);
        }
        perception::track_enemy(bot);

        let mut wishes = match order {
            Some(order) => orders::wishes(bot, brain, order),
            None if brain.behaviors.is_empty() => chase_or_roam(bot, brain),
            None => behaviors::run(bot, brain),
        };
        presses::run(bot, brain, &mut wishes);
        if wishes.forgets {
            perception::forget(bot.state);
        }

        let may_use_any_action =
            !brain.behaviors.is_empty() || matches!(order, Some(Order::GoTo(_)));
        let walk = brain
            .walk
            .or_else(|| may_use_any_action.then(|| steering::action_of(bot, Handler::Move))?);
        let course = steering::steer(bot, brain, &wishes, walk.is_some());

        let (aim, attacks) = aiming::aim(bot, brain, &wishes, &course, &mut rng);
        let mut command = Command::looking(aim);
        course.add_to(&mut command, bot, walk);
        for &action in brain.attack.iter().filter(|_| attacks).chain(wishes.held()) {
            command.set(action, Firing::Triggered, Vec3::X);
        }
        Some(command)
    }
}

/// What a bot with no orders and no behaviours does, by its `chase` and `roam`.
fn chase_or_roam(bot: &mut BotContext<'_>, brain: &BrainDef) -> BotWishes {
    let eyes = bot.pawn.capsule(bot.content).axis()[1];
    let enemy = aiming::enemy_aim_point(bot).zip(bot.state.contact);

    let mut wishes = BotWishes::default();
    wishes.goal = match (brain.chase, enemy, bot.state.contact) {
        (Some(near), Some((point, contact)), _) if point.distance(eyes) > near => {
            Some((contact.at, near / 2.0))
        }
        (Some(near), None, Some(contact)) if brain.navigate => Some((contact.at, near)),
        _ => bot.state.roaming.map(|place| (steering::on_floor(bot, brain, place), 0.0)),
    };
    wishes
}

/// Picks a new place around the bot's home, if it has none, has reached the last, or is stuck.
fn update_roaming(bot: &mut BotContext<'_>, brain: &BrainDef, rng: &mut Rng) {
    let here = to_plan(bot.pawn.position());
    let is_stuck = bot.pawn.mover().velocity.length() < STUCK_SPEED
        && bot.state.navigator.progress() != Progress::Riding;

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
