//! Tasks that go to a target, or along a route.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Time, Vec3, math};

use super::super::check_length;
use super::{has_ended, status_of};
use crate::{BotTarget, BotTask, Content, TaskContext, TaskStatus};

fn half_metre() -> f32 {
    0.5
}

/// Goes to a target, which may move. It fails if that is not there, or cannot be reached.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "GoToTask", transform = Shorthand("to"))]
pub(super) struct GoTo {
    /// The target.
    #[serde(alias = "$value")]
    to: BotTarget,
    /// The bot has arrived within this many metres; 0.5 by default.
    #[serde(default = "half_metre")]
    within: f32,
}

impl BotTask for GoTo {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        task.follow(&self.to)
            .map_or(TaskStatus::Failed, |target| status_of(task.go_to(target.point, self.within)))
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("within", self.within).and(self.to.check())
    }
}

/// Keeps close to the enemy, and once that is out of sight goes to where it was last known. It is done there, and
/// fails if the bot has no contact.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("within"))]
pub(super) struct Chase {
    /// The bot stops within this many metres of an enemy that it sees.
    #[serde(alias = "$value")]
    within: f32,
}

impl BotTask for Chase {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let Some(contact) = task.bot.state.contact else { return TaskStatus::Failed };

        if task.bot.state.enemy.is_none() {
            return status_of(task.go_to(contact.at, 1.0));
        }

        // A bot with no goal starts a new journey when the enemy is out of range again.
        if contact.at.distance(task.bot.pawn.position()) > self.within {
            task.go_to(contact.at, 0.8 * self.within);
        }
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("within", self.within)
    }
}

/// Walks round some points for ever, starting with the nearest. A point that cannot be reached is approached.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Patrol {
    /// The points, in order.
    #[schemars(with = "Vec<[f32; 3]>")]
    points: Vec<Vec3>,
    /// Whether the points are offsets from where the bot began, so that many bots can share the behaviour.
    #[serde(default)]
    from_home: bool,
    /// How long the bot stands at each point.
    #[serde(default)]
    wait: Time,
}

impl BotTask for Patrol {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let pawn = task.bot.pawn;
        let origin = if self.from_home { pawn.home() } else { Vec3::ZERO };
        let point = |index: u32| origin + self.points[index as usize % self.points.len()];

        if task.is_first_tick() {
            let distance = |index: u32| point(index).distance(pawn.position());
            let indices = 0..self.points.len() as u32;
            task.memory.count =
                indices.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        }

        if task.memory.timer == Time::ZERO
            && has_ended(task.go_to(point(task.memory.count), half_metre()))
        {
            task.memory.count = task.memory.count.wrapping_add(1);
            task.memory.timer = self.wait;
        }
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        if !(1..=1024).contains(&self.points.len()) {
            return Err("a patrol has from 1 to 1,024 `points`".into());
        }

        if self.points.iter().all(|&point| math::in_world(point)) {
            Ok(())
        } else {
            Err("each point must be in the world".into())
        }
    }
}
