//! Tasks that get away from a target, or stay at a distance from it.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Time, Vec3, math};

use super::super::check_length;
use super::has_ended;
use crate::{BotTarget, BotTask, BotView, Content, TaskContext, TaskStatus};

/// How long a bot keeps to one of these moves.
const MOVE_TIME: Time = Time::from_millis(800);
/// The length of one move of a fleeing bot, in metres.
const FLIGHT_STRIDE: f32 = 8.0;
/// The length of one move to the side, in metres.
const STRAFE_STRIDE: f32 = 3.0;

/// The place near a point that the bot can walk straight to, if there is one.
fn open_place(bot: &BotView<'_>, point: Vec3) -> Option<Vec3> {
    let Some(mesh) = bot.view.nav_mesh(bot.content, bot.pawn) else { return Some(point) };
    mesh.nearest_point(point, 2.0).filter(|&place| mesh.is_straight(bot.pawn.position(), place))
}

/// Makes one move after another, each to the place that `choose` gives.
fn keep_moving(task: &mut TaskContext<'_>, choose: impl FnOnce(&BotView<'_>) -> Option<Vec3>) {
    if task.memory.timer == Time::ZERO {
        task.memory.point = choose(&task.bot);
        task.memory.timer = MOVE_TIME;
    }

    if task.memory.point.is_some_and(|place| has_ended(task.go_to(place, 0.5))) {
        task.memory.point = None;
    }
}

/// Runs from a target. It is done once that is far enough away, and fails if it is not there or the bot is cornered.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("distance"))]
pub(super) struct Flee {
    /// The metres that are far enough.
    #[serde(alias = "$value")]
    distance: f32,
    /// The target; the contact by default.
    from: Option<BotTarget>,
}

impl BotTask for Flee {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let Some(threat) = task.follow(self.from.as_ref().unwrap_or(&BotTarget::Contact)) else {
            return TaskStatus::Failed;
        };
        let position = task.bot.pawn.position();
        let gap = position.distance(threat.point);
        if gap >= self.distance {
            return TaskStatus::Done;
        }

        // A place beyond the threat is far from it too, so the middle of each move must be no nearer than the bot is.
        let mut is_cornered = false;
        keep_moving(task, |bot| {
            let directions = (0..12u8).map(|turn| math::direction(f32::from(turn) * 30.0, 0.0));
            let points = directions.flat_map(|way| {
                [position + way * FLIGHT_STRIDE, position + way * FLIGHT_STRIDE / 3.0]
            });

            let gain = |place: &Vec3| place.distance(threat.point) - gap;
            let places = points.filter_map(|point| open_place(bot, point));
            let away =
                places.filter(|place| gain(place) > 0.5 && gain(&place.midpoint(position)) > 0.0);

            let best = away.max_by(|a, b| gain(a).total_cmp(&gain(b)));
            is_cornered = best.is_none();
            best
        });
        if is_cornered { TaskStatus::Failed } else { TaskStatus::Running }
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("distance", self.distance)
            .and(self.from.as_ref().map_or(Ok(()), BotTarget::check))
    }
}

/// Stays between two distances from a target for ever. It fails if that is not there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct KeepDistance {
    /// The target; the enemy by default.
    #[serde(default)]
    from: BotTarget,
    /// The bot backs away within this many metres; 0 by default.
    #[serde(default)]
    least: f32,
    /// The bot closes in from beyond this many metres.
    most: f32,
    /// Whether the bot moves from side to side meanwhile.
    #[serde(default)]
    strafe: bool,
}

impl BotTask for KeepDistance {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let Some(target) = task.follow(&self.from) else { return TaskStatus::Failed };
        let position = task.bot.pawn.position();
        let gap = position.distance(target.point);

        if gap > self.most {
            task.memory.timer = Time::ZERO;
            task.go_to(target.point, 0.8 * self.most);
        } else if gap < self.least || self.strafe {
            let away = (position - target.point).with_y(0.0).normalize_or(Vec3::X);
            let back = if gap < self.least {
                away * (self.least.midpoint(self.most) - gap)
            } else {
                Vec3::ZERO
            };

            keep_moving(task, |bot| {
                let aside = away.cross(Vec3::Y)
                    * if bot.key().rng().chance(0.5) { STRAFE_STRIDE } else { -STRAFE_STRIDE };
                let straight_back = (!self.strafe).then_some(back);

                let moves =
                    straight_back.into_iter().chain([back + aside, back - aside, aside, -aside]);
                moves
                    .filter_map(|offset| open_place(bot, position + offset))
                    .find(|place| place.distance(position) > 1.0)
            });
        }
        TaskStatus::Running
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("least", self.least).and(check_length("most", self.most))?;
        if self.least > self.most {
            Err("`least` must not be more than `most`".into())
        } else {
            self.from.check()
        }
    }
}
