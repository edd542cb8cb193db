//! Tasks that go to a target, or along a route.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Time, Vec3, math};

use super::super::check_length;
use super::{has_ended, status_of};
use crate::{BotTarget, BotTask, Content, LevelDef, TaskContext, TaskStatus};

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
    /// The points, in order. With none, they are those of one of the level's `routes`.
    #[serde(default)]
    #[schemars(with = "Vec<[f32; 3]>")]
    points: Vec<Vec3>,
    /// The name of that route. By default it is the one that passes nearest to where the bot began.
    route: Option<String>,
    /// Whether the points are offsets from where the bot began, so that many bots can share the behaviour.
    #[serde(default)]
    from_home: bool,
    /// How long the bot stands at each point.
    #[serde(default)]
    wait: Time,
}

impl Patrol {
    /// The routes of a level that the task may take.
    fn routes<'c>(&self, level: &'c LevelDef) -> impl Iterator<Item = &'c [Vec3]> {
        let is_wanted =
            |name: &str| self.route.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
        level.routes.iter().filter(move |(name, _)| is_wanted(name)).map(|(_, points)| &points[..])
    }

    /// The points for a bot that began at `home`. There are none if its level has no such route.
    fn points_for<'c>(&'c self, level: Option<&'c LevelDef>, home: Vec3) -> Option<&'c [Vec3]> {
        if !self.points.is_empty() {
            return Some(&self.points);
        }

        let distance = |points: &[Vec3]| {
            points.iter().map(|point| point.distance(home)).fold(f32::MAX, math::at_most)
        };
        self.routes(level?).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl BotTask for Patrol {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let pawn = task.bot.pawn;
        let content = task.bot.content;
        let level = task.bot.view.level().map(|level| &content.levels()[level]);
        let Some(points) = self.points_for(level, pawn.home()) else { return TaskStatus::Failed };

        let origin = if self.from_home { pawn.home() } else { Vec3::ZERO };
        let point = |index: u32| origin + points[index as usize % points.len()];

        if task.is_first_tick() {
            let distance = |index: u32| point(index).distance(pawn.position());
            let indices = 0..points.len() as u32;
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

    fn check(&self, content: &Content) -> Result<(), String> {
        let has_route =
            content.levels().iter().any(|(_, level)| self.routes(level).next().is_some());
        if let Some(name) = &self.route {
            if !self.points.is_empty() {
                return Err("a patrol has `points` or a `route`, not both".into());
            }
            if !has_route {
                return Err(format!("no level has a route `{name}`"));
            }
        }
        if self.points.is_empty() && has_route {
            return if self.from_home {
                Err("`from_home` is for `points`, and not for a route".into())
            } else {
                Ok(())
            };
        }

        if !(1..=LevelDef::MAX_ROUTE_POINTS).contains(&self.points.len()) {
            return Err("a patrol has from 1 to 1,024 `points`".into());
        }

        if self.points.iter().all(|&point| math::in_world(point)) {
            Ok(())
        } else {
            Err("each point must be in the world".into())
        }
    }
}
