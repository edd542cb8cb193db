//! The `presses` of a brain, which it makes whatever its behaviour is.

use sinew_ability::Target;
use sinew_core::Time;

use crate::{BotContext, BotView, BotWishes, BrainDef, PressDef};

/// Holds the press that is under way. With none, starts the next whose tests pass, so that each gets its turn.
pub(super) fn run(bot: &mut BotContext<'_>, brain: &BrainDef, wishes: &mut BotWishes) {
    match bot.state.pressing {
        // The action is let go for a tick, so that the next press is a new one.
        Some((Time::ZERO, _)) => bot.state.pressing = None,
        None if !brain.presses.is_empty() && bot.as_view().decides() => start_next(bot, brain),
        _ => {}
    }

    let Some((left, target)) = bot.state.pressing else { return };
    let Some(press) = brain.presses.get(usize::from(bot.state.latest_press)) else {
        return bot.state.pressing = None;
    };

    hold(&bot.as_view(), press, target, wishes);
    bot.state.pressing = Some((left - bot.content.tick_rate().tick_length(), target));
}

fn start_next(bot: &mut BotContext<'_>, brain: &BrainDef) {
    let first = usize::from(bot.state.latest_press) + 1;
    let mut turns = (first..first + brain.presses.len()).map(|turn| turn % brain.presses.len());

    let view = bot.as_view();
    if let Some((index, target)) =
        turns.find_map(|index| Some((index, begin(&view, &brain.presses[index])?)))
    {
        bot.state.latest_press = index as u8;
        bot.state.pressing = Some((brain.presses[index].hold, target));
    }
}

/// What a press is aimed at, if anything. Returns `None` if the press is not to be made.
pub(super) fn begin(bot: &BotView<'_>, press: &PressDef) -> Option<Option<Target>> {
    if !bot.passes(&press.when, bot.as_target()) {
        return None;
    }

    let Some(at) = &press.at else { return Some(None) };

    let target = at.find(bot)?;
    let is_surprised = target.pawn == bot.state.enemy && bot.state.reacts_in > Time::ZERO;
    (!is_surprised).then_some(Some(target))
}

/// Holds a press for one tick.
pub(super) fn hold(
    bot: &BotView<'_>,
    press: &PressDef,
    target: Option<Target>,
    wishes: &mut BotWishes,
) {
    wishes.hold(press.action);

    if let Some(target) = target.and_then(|target| bot.locate(target)) {
        wishes.aim = Some((target, press.pitch));
    }
}
