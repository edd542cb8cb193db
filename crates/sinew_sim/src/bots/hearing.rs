//! What a bot hears, and what its squad tells it.

use sinew_ability::Target;
use sinew_core::{Vec3, math};

use super::sight::is_enemy;
use crate::{BotView, BrainDef, Holder, Noises};

/// The share of its range that a noise carries through a wall.
const THROUGH_WALLS: f32 = 0.5;

/// The place of the nearest noise or step of an enemy that the bot hears.
pub(super) fn listen(bot: &BotView<'_>, brain: &BrainDef) -> Option<Vec3> {
    if brain.hearing <= 0.0 {
        return None;
    }

    let BotView { content, view, pawn, .. } = *bot;
    let ears = pawn.capsule(content).axis()[1];
    let mut nearest = None;
    let mut least = brain.hearing;

    let mut hear = |at: Vec3, range: f32| {
        let distance = at.distance(pawn.position());
        let carries =
            || distance <= range * THROUGH_WALLS || bot.is_in_sight(ears, Target::new(None, at));

        if distance < math::at_most(least, range) && carries() {
            least = distance;
            nearest = Some(at);
        }
    };

    let noises: Noises = view.state(content, Holder::Match.id());
    for noise in noises.heard_on(view.tick()).filter(|noise| noise.team != Some(pawn.team())) {
        hear(noise.at, noise.range);
    }

    view.crowd().sample_within([ears - brain.hearing, ears + brain.hearing], |member| {
        if let Some(other) = view.pawn(member.id).filter(|other| is_enemy(pawn, other)) {
            hear(other.capsule().feet, other.step_noise());
        }
    });
    nearest
}

/// The place of the nearest enemy that a bot of the same team and squad sees.
pub(super) fn ask_squad(bot: &BotView<'_>, brain: &BrainDef) -> Option<Vec3> {
    if brain.share <= 0.0 {
        return None;
    }

    let BotView { view, pawn, .. } = *bot;
    let position = pawn.position();
    let mut nearest: Option<Vec3> = None;

    view.crowd().sample_within([position - brain.share, position + brain.share], |member| {
        let is_in_range =
            member.id != pawn.id() && member.capsule.feet.distance(position) <= brain.share;
        let mate = view.pawn(member.id).filter(|other| {
            is_in_range && (other.team(), other.squad()) == (pawn.team(), pawn.squad())
        });
        let Some(enemy) =
            mate.and_then(|mate| view.pawn(mate.enemy()?)).filter(|enemy| !enemy.is_dead())
        else {
            return;
        };

        let at = enemy.capsule().feet;
        if nearest.is_none_or(|known| at.distance(position) < known.distance(position)) {
            nearest = Some(at);
        }
    });
    nearest
}
