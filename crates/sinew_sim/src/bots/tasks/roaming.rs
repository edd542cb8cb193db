//! Tasks that go to one random place after another.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Time, Vec3, math};

use super::super::check_length;
use super::has_ended;
use crate::{BotTarget, BotTask, Content, TaskContext, TaskStatus};

/// A random place is moved by up to this many metres, to where the bot can stand.
const SNAP_REACH: f32 = 2.0;
/// A search starts again when the contact has moved by this many metres.
const NEW_CONTACT: f32 = 1.0;
/// How long a searching bot stands at each place.
const SEARCH_PAUSE: Time = Time::from_millis(1200);
/// How fast it turns there, in degrees a second.
const LOOK_AROUND_RATE: f32 = 240.0;

/// A random place within `radius` metres of a centre, where the bot can stand.
fn random_place(task: &TaskContext<'_>, centre: Vec3, radius: f32) -> Option<Vec3> {
    let mut rng = task.bot.key().rng();

    // The square root spreads places evenly over the disc.
    let point = centre + math::direction(rng.between(0.0, 360.0), 0.0) * radius * rng.unit().sqrt();
    task.bot.standing_place(point, SNAP_REACH)
}

/// Walks to random places around a target for ever. It fails if that is not there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("radius"))]
pub(super) struct Wander {
    /// The most metres from the target.
    #[serde(alias = "$value")]
    radius: f32,
    /// The target; where the bot began by default.
    around: Option<BotTarget>,
    /// How long the bot stands at each place.
    #[serde(default)]
    wait: Time,
}

impl BotTask for Wander {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let Some(centre) = task.follow(self.around.as_ref().unwrap_or(&BotTarget::Home)) else {
            return TaskStatus::Failed;
        };
        if task.memory.timer > Time::ZERO {
            return TaskStatus::Running;
        }

        let is_in_range =
            |place: &Vec3| place.distance(centre.point) <= self.radius + 2.0 * SNAP_REACH;
        task.memory.point = task
            .memory
            .point
            .filter(is_in_range)
            .or_else(|| random_place(task, centre.point, self.radius));

        if task.memory.point.is_some_and(|place| has_ended(task.go_to(place, 0.8))) {
            task.memory.point = None;
            task.memory.timer = self.wait;
        }
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("radius", self.radius)
            .and(self.around.as_ref().map_or(Ok(()), BotTarget::check))
    }
}

/// Goes to the contact and to some places around it, and looks round at each. It fails if the bot has no contact.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Search {
    /// The most metres from the contact; 4 by default.
    radius: f32,
    /// How many places the bot tries after the contact's own; 2 by default.
    places: u8,
}

impl Default for Search {
    fn default() -> Self {
        Self { radius: 4.0, places: 2 }
    }
}

impl BotTask for Search {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let Some(contact) = BotTarget::Contact.find(&task.bot) else { return TaskStatus::Failed };

        if task.memory.target.is_none_or(|known| known.point.distance(contact.point) > NEW_CONTACT)
        {
            task.memory.target = Some(contact);
            task.memory.point = Some(contact.point);
            task.memory.count = 0;
            task.memory.timer = Time::ZERO;
        }

        if task.memory.timer > Time::ZERO {
            let turn = LOOK_AROUND_RATE * task.bot.content.tick_rate().tick_length().seconds();
            task.wishes.look = Some(
                task.bot.pawn.position()
                    + math::direction(task.bot.pawn.aim().yaw() + turn, 0.0) * 10.0,
            );
            return TaskStatus::Running;
        }
        if task.memory.count > self.places.into() {
            return TaskStatus::Done;
        }

        task.memory.point =
            task.memory.point.or_else(|| random_place(task, contact.point, self.radius));
        if task.memory.point.is_some_and(|place| has_ended(task.go_to(place, 1.0))) {
            task.memory.point = None;
            task.memory.count += 1;
            task.memory.timer = SEARCH_PAUSE;
        }
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("radius", self.radius)
    }
}
