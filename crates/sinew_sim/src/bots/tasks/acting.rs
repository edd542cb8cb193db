//! Tasks that a bot does where it stands.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Time;
use sinew_core::data::Shorthand;

use super::super::presses;
use crate::{BotTarget, BotTask, Content, PressDef, TaskContext, TaskStatus};

/// Presses an action, and lets it go. It fails if a test does not pass, or `at` is not there.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Press(PressDef);

impl BotTask for Press {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        if task.is_first_tick() {
            let Some(target) = presses::begin(&task.bot, &self.0) else {
                return TaskStatus::Failed;
            };
            task.memory.target = target;
        } else if task.memory.elapsed >= self.0.hold {
            // The action is up for one tick, so that a press of the next task is a new one.
            task.memory.count += 1;
            return if task.memory.count > 1 { TaskStatus::Done } else { TaskStatus::Running };
        }

        presses::hold(&task.bot, &self.0, task.memory.target, task.wishes);
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        self.0.check()
    }
}

/// Stands for a time.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "WaitTask", transform = Shorthand("time"))]
pub(super) struct Wait {
    /// How long the bot stands; for ever by default.
    #[serde(alias = "$value")]
    time: Option<Time>,
    /// What the bot looks toward meanwhile, if that is there.
    facing: Option<BotTarget>,
}

impl BotTask for Wait {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        if self.time.is_some_and(|time| task.memory.elapsed >= time) {
            return TaskStatus::Done;
        }

        task.wishes.look =
            self.facing.as_ref().and_then(|facing| task.follow(facing)).map(|target| target.point);
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        self.facing.as_ref().map_or(Ok(()), BotTarget::check)
    }
}

/// Drops the bot's contact, and ends its alert.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ForgetTask")]
pub(super) struct Forget {}

impl BotTask for Forget {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        task.wishes.forgets = true;
        TaskStatus::Done
    }
}
