//! How what a bot sees, hears and is told becomes its enemy and its suspicion.

use sinew_core::{Time, math};

use super::{hearing, sight};
use crate::{BotContext, BotState, BrainDef, Contact, Noises, Order};

/// A bot looks and listens once in this many ticks, which is as long as a noise is kept.
pub(super) const PERIOD: u32 = Noises::TICKS;
/// The least suspicion of a bot that has heard an enemy, or been told of one.
const HEARSAY_SUSPICION: f32 = 0.75;

/// Looks and listens. A bot that is blind, or has been ordered to go and not to fight, sees no one.
pub(super) fn sense(bot: &mut BotContext<'_>, brain: &BrainDef, order: Option<Order>) {
    let seconds = bot.content.tick_rate().tick_length().seconds() * PERIOD as f32;
    let suspicion = bot.state.contact.map_or(0.0, |contact| contact.suspicion);

    let is_hurrying = matches!(order, Some(Order::Go(_) | Order::GoTo(_)));
    let is_blind = brain.blind_when.iter().any(|&tag| bot.pawn.actor().tags().has(tag));
    let sighting =
        if is_hurrying || is_blind { None } else { sight::look_for_enemy(bot, brain, order) };

    if let Some(sighting) = sighting {
        let rise = seconds * (1.0 + 2.0 * sighting.nearness)
            / math::at_least(brain.notice.seconds(), 1e-6);
        let suspicion = math::at_most(suspicion + rise, 1.0);

        if bot.state.enemy.is_none() {
            bot.state.reacts_in = brain.reaction;
            bot.state.holds_fire = false;
        }
        bot.state.enemy = (suspicion >= 1.0).then_some(sighting.enemy.id());
        bot.state.contact = Some(Contact::new(sighting.enemy.capsule().feet, suspicion));
        return;
    }

    bot.state.enemy = None;
    let faded = suspicion - seconds / math::at_least(brain.memory.seconds(), 1e-6);
    let view = bot.as_view();

    match (
        hearing::ask_squad(&view, brain).or_else(|| hearing::listen(&view, brain)),
        bot.state.contact,
    ) {
        (Some(at), _) => {
            bot.state.contact = Some(Contact::new(at, math::at_least(faded, HEARSAY_SUSPICION)))
        }
        (None, Some(contact)) if faded > 0.0 => {
            bot.state.contact = Some(Contact::new(contact.at, faded))
        }
        (None, Some(_)) if !brain.behaviors.is_empty() => forget(bot.state),
        (None, _) => bot.state.contact = None,
    }
}

/// Keeps the contact on the enemy that the bot sees, and drops both once that has died.
pub(super) fn track_enemy(bot: &mut BotContext<'_>) {
    let Some(enemy) = bot.state.enemy else { return };

    match bot.view.pawn(enemy).filter(|enemy| !enemy.is_dead()) {
        Some(enemy) => {
            bot.state.contact = Some(Contact::new(enemy.capsule().feet, 1.0));
            bot.state.reacts_in = bot.state.reacts_in - bot.content.tick_rate().tick_length();
        }
        None => {
            bot.state.enemy = None;
            bot.state.contact = None;
            bot.state.reacts_in = Time::ZERO;
        }
    }
}

/// Drops a bot's suspicion, and has it look only ahead again.
pub(super) fn forget(state: &mut BotState) {
    state.enemy = None;
    state.contact = None;
    state.alert = false;
}
