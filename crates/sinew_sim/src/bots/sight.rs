//! Which enemy a bot sees.

use arrayvec::ArrayVec;
use sinew_combat::Posture;
use sinew_core::collision::Collision;
use sinew_core::{Vec3, math};

use crate::{BotContext, BrainDef, Channel, Filter, Order, Pawn, PawnView, from_plan, to_plan};

/// A bot checks its line of sight to this many of the nearest enemies in each range.
const CANDIDATES: usize = 3;
/// The ranges that are searched, as fractions of the bot's sight. Near ones come first, so that a crowd costs no
/// more than an empty field.
const RANGE_FRACTIONS: [f32; 3] = [0.125, 0.35, 1.0];

/// The part of the world that a bot looks at.
struct ViewCone {
    eyes: Vec3,
    /// The level unit vector along the middle of the cone.
    front: Vec3,
    /// The degrees to each side.
    half_angle: f32,
    /// In metres.
    range: f32,
}

/// An enemy in view.
pub(super) struct Sighting<'v> {
    pub enemy: &'v PawnView,
    /// From 0 at the furthest that this enemy could be seen, to 1 at the bot's eyes.
    pub nearness: f32,
}

/// The nearest enemy that the bot can see.
pub(super) fn look_for_enemy<'v>(
    bot: &BotContext<'v>,
    brain: &BrainDef,
    order: Option<Order>,
) -> Option<Sighting<'v>> {
    let pawn = bot.pawn;
    let eyes = pawn.capsule(bot.content).axis()[1];
    let cone = view_cone(bot, brain, order, eyes);
    let filter = Filter::new(Channel::Sight).of_team(Some(pawn.team())).ignoring(pawn.id());
    let collision = bot.view.collision_for(bot.content, filter);

    for fraction in RANGE_FRACTIONS {
        for (_, enemy) in nearest_enemies(bot, brain, &cone, fraction * cone.range) {
            let (way, distance) = (enemy.capsule().axis()[1] - eyes).normalize_and_length();
            if collision.cast_ray(eyes, way, distance).is_none() {
                let nearness = math::at_least(1.0 - distance / range_of_sight(brain, enemy), 0.0);
                return Some(Sighting { enemy, nearness });
            }
        }
    }

    None
}

fn view_cone(bot: &BotContext<'_>, brain: &BrainDef, order: Option<Order>, eyes: Vec3) -> ViewCone {
    if let Some(Order::Watch(place, half_angle)) = order {
        let (front, distance) = from_plan(place - to_plan(eyes)).normalize_and_length();
        return ViewCone { eyes, front, half_angle, range: math::at_most(distance, brain.sight) };
    }

    ViewCone {
        eyes,
        front: bot.pawn.mover().level(bot.pawn.look()).normalize_or_zero(),
        half_angle: if bot.state.alert { 180.0 } else { brain.half_angle },
        range: brain.sight,
    }
}

/// The nearest enemies in the cone and within `range` metres, each with its distance, nearest first.
fn nearest_enemies<'v>(
    bot: &BotContext<'v>,
    brain: &BrainDef,
    cone: &ViewCone,
    range: f32,
) -> ArrayVec<(f32, &'v PawnView), { CANDIDATES + 1 }> {
    let BotContext { view, pawn, .. } = *bot;
    let (_, cos) = math::sin_cos(cone.half_angle);
    let min_cos = cos - 1e-4;
    let is_in_cone = |offset: Vec3| {
        cone.half_angle >= 180.0
            || pawn.mover().level(offset).normalize_or(cone.front).dot(cone.front) >= min_cos
    };

    let mut nearest: ArrayVec<(f32, &PawnView), _> = ArrayVec::new();
    view.crowd().sample_within([cone.eyes - range, cone.eyes + range], |member| {
        // The test with no square root comes first, since most members fail it.
        let offset = member.capsule.centre() - cone.eyes;
        let limit = nearest.get(CANDIDATES - 1).map_or(range, |&(distance, _)| distance);
        if offset.length_squared() > limit * limit * 1.001 {
            return;
        }

        let distance = offset.length();
        if distance <= range
            && is_in_cone(offset)
            && let Some(other) = view.pawn(member.id)
            && is_enemy(pawn, other)
            && distance <= range_of_sight(brain, other)
            && brain.sees.as_ref().is_none_or(|query| query.matches(other.tags().iter()))
        {
            let index = nearest
                .partition_point(|(known, seen)| (*known, seen.id()) < (distance, other.id()));
            nearest.insert(index, (distance, other));
            nearest.truncate(CANDIDATES);
        }
    });

    nearest
}

/// The metres within which a pawn is seen, in its light and its stance.
fn range_of_sight(brain: &BrainDef, other: &PawnView) -> f32 {
    let is_lit = brain.lit.as_ref().is_none_or(|query| query.matches(other.tags().iter()));
    let by_stance = match other.posture() {
        Posture::Crouching => brain.crouching_sight,
        Posture::Prone => brain.prone_sight,
        _ => 1.0,
    };

    brain.sight * by_stance * if is_lit { 1.0 } else { brain.dark_sight }
}

pub(super) fn is_enemy(pawn: &Pawn, other: &PawnView) -> bool {
    other.team() != pawn.team() && !other.is_civilian()
}
