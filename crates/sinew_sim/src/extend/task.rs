//! The tasks and the tests that behaviours are made of.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_ability::Target;
use sinew_core::{Time, Vec3};
use sinew_input::ActionId;
use sinew_nav::Progress;

use crate::{BotTarget, BotView, Content};

/// One thing that a bot does within a behaviour. [`Extensions::add_bot_task`](crate::Extensions::add_bot_task) adds one.
///
/// The type holds the task's settings. All that changes is in [`TaskContext::memory`], which rolls back.
///
/// ```
/// use sinew_core::Vec3;
/// use sinew_nav::Progress;
/// use sinew_sim::{BotTask, Extensions, TaskContext, TaskStatus};
///
/// /// Walks so many metres east of where the bot began.
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct GoEast(f32);
///
/// impl BotTask for GoEast {
///     fn update(&self, task: &mut TaskContext) -> TaskStatus {
///         match task.go_to(task.bot.pawn.home() + Vec3::X * self.0, 0.5) {
///             Progress::Arrived => TaskStatus::Done,
///             Progress::Unreachable => TaskStatus::Failed,
///             _ => TaskStatus::Running,
///         }
///     }
/// }
///
/// Extensions::default().add_bot_task::<GoEast>("go_east");
/// ```
pub trait BotTask: Send + Sync + 'static {
    /// Runs the task for one tick.
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus;

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong, in a designer's words.
    fn check(&self, content: &Content) -> Result<(), String> {
        let _ = content;
        Ok(())
    }
}

/// A number that a bot works out about itself, a place or a holder.
/// [`Extensions::add_bot_test`](crate::Extensions::add_bot_test) adds one.
///
/// ```
/// use sinew_ability::Target;
/// use sinew_sim::{BotTest, BotView, Extensions};
///
/// /// How many metres the subject is above the bot.
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Height {}
///
/// impl BotTest for Height {
///     fn value(&self, bot: &BotView, subject: Target) -> f32 {
///         subject.point.y - bot.pawn.position().y
///     }
/// }
///
/// Extensions::default().add_bot_test::<Height>("height");
/// ```
pub trait BotTest: Send + Sync + 'static {
    /// The test's value, which passes if it is above 0. `subject` is the place or the holder that the bot is weighing, or
    /// else the bot itself.
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32;

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong, in a designer's words.
    fn check(&self, content: &Content) -> Result<(), String> {
        let _ = content;
        Ok(())
    }
}

/// How a task is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskStatus {
    /// The task goes on in the next tick.
    Running,
    /// The next task starts.
    Done,
    /// The behaviour ends, and the bot chooses another.
    Failed,
}

/// What a task keeps from tick to tick. It starts blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskMemory {
    /// How long the task has run before this tick.
    pub elapsed: Time,
    /// A time that counts down to zero, for the task to set.
    pub timer: Time,
    /// A number, for the task to set.
    pub count: u32,
    /// What [`TaskContext::follow`] has found.
    pub target: Option<Target>,
    /// A point, for the task to set.
    pub point: Option<Vec3>,
}

/// What a bot wants to do on one tick. Its brain turns this into a command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BotWishes {
    /// The place to go to, and the metres within which the bot has arrived.
    pub goal: Option<(Vec3, f32)>,
    /// The share of full speed to walk at.
    pub speed: f32,
    /// A point to look toward, unless the bot fights.
    pub look: Option<Vec3>,
    /// What to aim at in place of any enemy, and the degrees above it.
    pub aim: Option<(Target, f32)>,
    /// Whether to aim at the enemy and attack.
    pub fights: bool,
    /// Whether to drop all suspicion.
    pub forgets: bool,
    actions: ArrayVec<ActionId, 8>,
}

impl Default for BotWishes {
    fn default() -> Self {
        Self {
            goal: None,
            speed: 1.0,
            look: None,
            aim: None,
            fights: true,
            forgets: false,
            actions: ArrayVec::new(),
        }
    }
}

impl BotWishes {
    /// Holds an action down on this tick. Those after the eighth are left out.
    pub fn hold(&mut self, action: ActionId) {
        if !self.actions.is_full() {
            self.actions.push(action);
        }
    }

    /// The actions to hold down.
    pub fn held(&self) -> &[ActionId] {
        &self.actions
    }
}

/// What a [`BotTask`] can see and do.
#[non_exhaustive]
pub struct TaskContext<'a> {
    /// The bot, and the world around it. What is put in its `picked` is kept for the behaviour's later tasks.
    pub bot: BotView<'a>,
    /// What the task keeps from tick to tick.
    pub memory: &'a mut TaskMemory,
    /// What the bot is to do on this tick.
    pub wishes: &'a mut BotWishes,
}

impl<'a> TaskContext<'a> {
    /// The context of one tick of a task.
    pub fn new(bot: BotView<'a>, memory: &'a mut TaskMemory, wishes: &'a mut BotWishes) -> Self {
        Self { bot, memory, wishes }
    }

    /// Whether this is the task's first tick.
    pub fn is_first_tick(&self) -> bool {
        self.memory.elapsed == Time::ZERO
    }

    /// Heads for a place on this tick, and says how the bot has got on toward it so far.
    pub fn go_to(&mut self, goal: Vec3, within: f32) -> Progress {
        /// A goal that has moved by less than this many metres in a tick is the same goal.
        const SAME_GOAL: f32 = 0.5;

        self.wishes.goal = Some((goal, within));

        match self.bot.state.journey {
            Some((last, progress)) if !self.is_first_tick() && last.distance(goal) < SAME_GOAL => {
                progress
            }
            _ => Progress::Moving,
        }
    }

    /// Where a target is now. One that takes a search is looked for only on the ticks on which the bot decides.
    pub fn follow(&mut self, target: &BotTarget) -> Option<Target> {
        let looks_again = self.is_first_tick() || self.bot.decides() || !target.takes_search();

        self.memory.target = if looks_again {
            target.find(&self.bot)
        } else {
            self.memory.target.and_then(|known| self.bot.locate(known))
        };
        self.memory.target
    }
}
