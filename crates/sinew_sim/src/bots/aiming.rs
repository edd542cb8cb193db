//! Where a bot looks, and whether it attacks.

use sinew_combat::{FireMode, WeaponDef};
use sinew_core::{Rng, Time, Vec3, math};
use sinew_input::Aim;

use super::steering::Course;
use crate::{BotContext, BotWishes, BrainDef, PawnView, from_plan, to_plan};

/// A bot aims this many metres above the middle of its enemy.
const AIM_ABOVE_CENTRE: f32 = 0.15;
/// With a weapon that is not automatic, a bot presses the trigger once in this many ticks.
const TRIGGER_PERIOD: u32 = 8;
/// A bot checks its line of fire once in this many ticks.
const CHECK_PERIOD: u32 = 4;
/// A friend is in the way within this many metres of the line of fire.
const SAFE_GAP: f32 = 0.15;

/// The bot's aim for this tick, and whether it holds its attack down.
pub(super) fn aim(
    bot: &mut BotContext<'_>,
    brain: &BrainDef,
    wishes: &BotWishes,
    course: &Course,
    rng: &mut Rng,
) -> (Aim, bool) {
    let pawn = bot.pawn;
    let eyes = pawn.capsule(bot.content).axis()[1];
    let mut error =
        || [rng.between(-brain.error, brain.error), rng.between(-brain.error, brain.error)];

    if let Some(facing) = course.controls.facing {
        return (pawn.aim_along(facing, [0.0; 2]), false);
    }

    if let Some((target, pitch)) = wishes.aim {
        let [yaw_error, pitch_error] = if target.pawn.is_some() && target.pawn == bot.state.enemy {
            error()
        } else {
            [0.0; 2]
        };
        return (
            pawn.aim_along(
                bot.as_view().middle_of(target) - eyes,
                [yaw_error, pitch_error + pitch],
            ),
            false,
        );
    }

    if let Some(enemy) =
        living_enemy(bot).filter(|_| wishes.fights && bot.state.reacts_in == Time::ZERO)
    {
        let point = if brain.lead { lead(bot, eyes, enemy) } else { aim_point(enemy) };
        let aim = pawn.aim_along(point - eyes, error());

        let distance = aim_point(enemy).distance(eyes);
        let is_in_reach = brain.attack.is_some() && distance <= brain.reach.unwrap_or(brain.sight);
        return (
            aim,
            is_in_reach && has_clear_shot(bot, brain, aim, distance) && holds_trigger(bot),
        );
    }

    let level_way = |point: Vec3| from_plan(to_plan(point) - to_plan(pawn.position()));
    let way = wishes.look.or(course.ahead).map(level_way);
    (way.map_or(pawn.aim(), |way| pawn.aim_along(way, [0.0; 2])), false)
}

fn living_enemy<'v>(bot: &BotContext<'v>) -> Option<&'v PawnView> {
    bot.view.pawn(bot.state.enemy?).filter(|enemy| !enemy.is_dead())
}

fn aim_point(enemy: &PawnView) -> Vec3 {
    let body = enemy.capsule();
    body.centre() + body.up * AIM_ABOVE_CENTRE
}

/// The point to aim at on the bot's enemy, while that lives.
pub(super) fn enemy_aim_point(bot: &BotContext<'_>) -> Option<Vec3> {
    living_enemy(bot).map(aim_point)
}

fn weapon_in_hand<'c>(bot: &BotContext<'c>) -> Option<&'c WeaponDef> {
    bot.pawn.loadout().in_hand().map(|held| &bot.content.weapons()[held.weapon])
}

/// The point to aim at, so that a projectile meets an enemy who keeps their velocity over the ground.
fn lead(bot: &BotContext<'_>, eyes: Vec3, enemy: &PawnView) -> Vec3 {
    let now = aim_point(enemy);
    let Some(weapon) = weapon_in_hand(bot).filter(|weapon| weapon.speed > 0.0) else { return now };

    let mover = bot.pawn.mover();
    let velocity = mover.level(enemy.velocity());

    // Each pass takes the time of flight to the last one's point. It settles quickly unless the enemy is out of range.
    (0..3).fold(now, |point, _| {
        let seconds = math::at_most(point.distance(eyes) / weapon.speed, 3.0);
        now + velocity * seconds + mover.up() * (weapon.gravity * seconds * seconds / 2.0)
    })
}

/// Whether no ally and no civilian is in the way of a shot. A swing is never held back.
fn has_clear_shot(bot: &mut BotContext<'_>, brain: &BrainDef, aim: Aim, distance: f32) -> bool {
    if !brain.hold_fire || weapon_in_hand(bot).is_some_and(WeaponDef::is_melee) {
        return true;
    }

    if bot.as_view().own_tick().is_multiple_of(CHECK_PERIOD) {
        bot.state.holds_fire = is_friend_in_way(bot, aim, distance);
    }
    !bot.state.holds_fire
}

fn is_friend_in_way(bot: &BotContext<'_>, aim: Aim, distance: f32) -> bool {
    let BotContext { content, view, pawn, .. } = *bot;
    let eyes = pawn.capsule(content).axis()[1];
    let way = pawn.mover().frame() * aim.direction();
    let end = eyes + way * distance;
    let until_next_check = content.tick_rate().tick_length().seconds() * CHECK_PERIOD as f32;

    let mut is_in_way = false;
    view.crowd().sample_within([eyes.min(end), eyes.max(end)], |member| {
        let along = (member.capsule.centre() - eyes).dot(way);
        if along <= 0.0 || along >= distance {
            return;
        }

        let on_line = eyes + way * along;
        let gap = member.capsule.nearest_on_axis(on_line).distance(on_line) - member.capsule.radius;
        let closing =
            (member.velocity - pawn.mover().velocity).reject_from_normalized(way).length()
                * until_next_check;

        let is_friend = |other: &PawnView| {
            other.id() != pawn.id() && (other.team() == pawn.team() || other.is_civilian())
        };
        is_in_way |= gap < SAFE_GAP + closing && view.pawn(member.id).is_some_and(is_friend);
    });
    is_in_way
}

fn holds_trigger(bot: &BotContext<'_>) -> bool {
    let is_automatic = weapon_in_hand(bot).is_some_and(|weapon| weapon.fire == FireMode::Auto);
    is_automatic || bot.as_view().own_tick() % TRIGGER_PERIOD < TRIGGER_PERIOD / 2
}
