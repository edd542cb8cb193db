//! Choosing a behaviour, and running its tasks.

use arrayvec::ArrayVec;
use sinew_core::Time;

use crate::{
    Activity, BehaviorDef, BotContext, BotView, BotWishes, BrainDef, TaskContext, TaskMemory,
    TaskStatus,
};

/// A behaviour that has failed on its way is not tried again for this long.
const RETRY_AFTER: Time = Time::from_millis(3000);

/// One tick of a behaviour.
struct Run {
    activity: Activity,
    wishes: BotWishes,
    /// Whether a task began on this tick.
    has_new_task: bool,
}

/// What a bot's behaviour wishes on this tick. On the ticks on which the bot decides, that may be another behaviour.
pub(super) fn run(bot: &mut BotContext<'_>, brain: &BrainDef) -> BotWishes {
    let (failed, left) = bot.state.failures;
    let left = left - bot.content.tick_rate().tick_length();
    bot.state.failures = (if left == Time::ZERO { 0 } else { failed }, left);

    let view = bot.as_view();
    let mut failure = None;
    let mut go_on = |activity: Activity| {
        let run = advance(view, activity);
        failure = run.is_none().then_some(activity.behavior);
        run
    };
    let run = if view.decides() {
        decide(view, brain, &mut go_on)
    } else {
        view.state.activity.and_then(go_on)
    };

    if let Some(index) = brain.behaviors.iter().position(|&behavior| Some(behavior) == failure) {
        bot.state.failures = (bot.state.failures.0 | 1 << index, RETRY_AFTER);
    }
    if run.as_ref().is_some_and(|run| run.has_new_task) {
        bot.state.journey = None;
    }

    bot.state.activity = run.as_ref().map(|run| run.activity);
    run.map(|run| run.wishes).unwrap_or_default()
}

/// Runs the best behaviour whose tests pass. One whose tasks fail at once is passed over, with no trace.
fn decide(
    bot: BotView<'_>,
    brain: &BrainDef,
    go_on: &mut dyn FnMut(Activity) -> Option<Run>,
) -> Option<Run> {
    let own = bot.as_target();
    let defs = bot.content.behaviors();

    let mut ranked: ArrayVec<(f32, usize), { BrainDef::MAX_CHOICES }> = ArrayVec::new();
    for (index, &behavior) in brain.behaviors.iter().enumerate() {
        let score = defs[behavior].score.map_or(1.0, |test| bot.value_of(test, own));
        if score > 0.0 && bot.state.failures.0 & 1 << index == 0 {
            ranked.insert(ranked.partition_point(|&(other, _)| other >= score), (score, index));
        }
    }

    ranked.into_iter().find_map(|(_, index)| {
        let behavior = brain.behaviors[index];
        let def = &defs[behavior];

        let is_under_way = |activity: &Activity| {
            activity.behavior == behavior && usize::from(activity.task) < def.tasks.len()
        };
        match bot.state.activity.filter(is_under_way) {
            Some(activity) => bot
                .passes(def.goes_on_while.as_ref().unwrap_or(&def.when), own)
                .then(|| go_on(activity))?,
            None => bot.passes(&def.when, own).then(|| advance(bot, Activity::new(behavior)))?,
        }
    })
}

/// Runs a behaviour's task, and each that follows one which is done. Returns `None` if one fails.
fn advance(mut bot: BotView<'_>, mut activity: Activity) -> Option<Run> {
    let def = bot.content.behaviors().get(activity.behavior)?;
    let tick_length = bot.content.tick_rate().tick_length();
    let mut wishes = wishes_of(def);
    let mut has_new_task = false;

    while let Some(&task) = def.tasks.get(usize::from(activity.task)) {
        bot.picked = activity.picked;
        let mut context = TaskContext::new(bot, &mut activity.memory, &mut wishes);
        has_new_task |= context.is_first_tick();

        let status = bot.content.bot_task(task)?.update(&mut context);
        activity.picked = context.bot.picked;

        match status {
            TaskStatus::Running => break,
            TaskStatus::Done => {
                activity.task += 1;
                activity.memory = TaskMemory::default();
                wishes.goal = None;
            }
            _ => return None,
        }
    }

    activity.memory.elapsed += tick_length;
    activity.memory.timer = activity.memory.timer - tick_length;
    Some(Run { activity, wishes, has_new_task })
}

/// What a behaviour wishes before any of its tasks has run.
fn wishes_of(def: &BehaviorDef) -> BotWishes {
    let mut wishes = BotWishes::default();
    wishes.fights = def.fights;
    wishes.speed = def.speed;

    for &action in &def.holds {
        wishes.hold(action);
    }
    wishes
}
