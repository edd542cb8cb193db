//! The task that chooses a place by scored tests.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::Target;
use sinew_core::{Vec3, math};

use super::super::check_length;
use crate::{BotTarget, BotTask, BotTestId, BotView, Content, TaskContext, TaskStatus};

/// The most places that one pick weighs.
const MAX_PLACES: usize = 64;
/// The golden angle, in degrees. Places that are this far apart on a spiral fill a disc evenly.
const GOLDEN_ANGLE: f32 = 137.508;

/// The places that a bot chooses among.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "PickAmong")]
enum Among {
    /// The anchors of the level's cover graph, up to the first 64 in range.
    Cover,
    /// This many places, up to 64, spread evenly over the ground.
    Ground(u8),
    /// These points, up to 64.
    Points(#[schemars(with = "Vec<[f32; 3]>")] Vec<Vec3>),
}

/// One part of a place's score.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Preference {
    /// The test whose value counts.
    by: BotTestId,
    /// What that value is multiplied by.
    weight: f32,
}

/// Chooses the place with the highest score, which later tasks know as `picked`. It fails if none will do.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "PickTask")]
pub(super) struct Pick {
    /// The places to choose among.
    among: Among,
    /// The target that they are around; the bot itself by default.
    around: Option<BotTarget>,
    /// The most metres from that target; 15 by default.
    within: Option<f32>,
    /// Tests that must all pass, with the place as their subject.
    #[serde(default)]
    require: Vec<BotTestId>,
    /// The parts that a place's score is the sum of. Of places with one score, the nearest to the bot is chosen.
    #[serde(default)]
    prefer: Vec<Preference>,
}

impl Pick {
    fn range(&self) -> f32 {
        self.within.unwrap_or(15.0)
    }

    /// Calls `found` with each place that is in range of `centre`.
    fn places(&self, bot: &BotView<'_>, centre: Vec3, found: impl FnMut(Vec3)) {
        let is_in_range = |place: &Vec3| place.distance(centre) <= self.range();

        match &self.among {
            Among::Cover => {
                let graph = bot.view.level().and_then(|level| bot.content.cover_of(level));
                let anchors = graph.into_iter().flat_map(|graph| &graph.anchors);

                let clearance = bot.pawn.movement(bot.content).radius + 0.2;
                let places = anchors
                    .map(|anchor| anchor.position + anchor.normal.normalize_or_zero() * clearance);
                places.filter(is_in_range).take(MAX_PLACES).for_each(found);
            }
            Among::Ground(count) => {
                let radius = |index: u8| {
                    self.range() * ((f32::from(index) + 0.5) / f32::from(*count)).sqrt()
                };
                let points = (0..*count).map(|index| {
                    centre + math::direction(f32::from(index) * GOLDEN_ANGLE, 0.0) * radius(index)
                });
                points.filter_map(|point| bot.standing_place(point, 2.0)).for_each(found);
            }
            Among::Points(points) => points.iter().copied().filter(is_in_range).for_each(found),
        }
    }
}

/// Whether a pawn other than the bot stands on a place.
fn is_taken(bot: &BotView<'_>, place: Vec3) -> bool {
    let mut is_taken = false;
    bot.view.crowd().sample_within([place; 2], |member| {
        is_taken |= member.id != bot.pawn.id()
            && member.capsule.feet.distance(place) < 2.0 * member.capsule.radius;
    });
    is_taken
}

impl BotTask for Pick {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let bot = task.bot;
        let Some(centre) = self.around.as_ref().unwrap_or(&BotTarget::Own).find(&bot) else {
            return TaskStatus::Failed;
        };

        let mut best: Option<((f32, f32), Target)> = None;
        self.places(&bot, centre.point, |point| {
            let place = Target::new(None, point);
            if is_taken(&bot, point) || !bot.passes(&self.require, place) {
                return;
            }

            let score = self
                .prefer
                .iter()
                .fold(0.0, |sum, part| sum + part.weight * bot.value_of(part.by, place));
            let rank = (score, -point.distance(bot.pawn.position()));
            if !score.is_nan() && best.is_none_or(|(known, _)| rank > known) {
                best = Some((rank, place));
            }
        });

        task.bot.picked = best.map(|(_, place)| place);
        if best.is_some() { TaskStatus::Done } else { TaskStatus::Failed }
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        let count = match &self.among {
            Among::Cover => 1,
            Among::Ground(count) => usize::from(*count),
            Among::Points(points) => points.len(),
        };
        if !(1..=MAX_PLACES).contains(&count) {
            return Err("a pick weighs from 1 to 64 places".into());
        }

        check_length("within", self.range())
            .and(self.around.as_ref().map_or(Ok(()), BotTarget::check))
    }
}
