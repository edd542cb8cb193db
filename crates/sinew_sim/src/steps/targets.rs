//! Ability steps that remember places and targets, choose them again, and keep them while they are valid.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, CustomStep, Flow, Magnitude, Recipient, Seconds, StepContext, StepFailure,
    Target,
};
use sinew_core::data::Shorthand;
use sinew_core::{Tag, TagQuery, Time, Vec3, math};

use super::StepResult;
use super::numbers::may_be_in;
use super::place::{Location, Place, Recall, latest_death};
use crate::{Channel, Filter, HolderId, Memory, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Remember>("remember")
        .add_step::<Forget>("forget")
        .add_step::<SetTarget>("target")
        .add_step::<TargetAssists>("target_assists")
        .add_step::<KeepTarget>("keep_target");
}

/// Keeps a place under a name, until it is forgotten or its holder respawns.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("name"))]
struct Remember {
    /// The name to keep it under.
    #[serde(alias = "$value")]
    name: Tag,
    /// What to remember; the first target by default.
    #[serde(default)]
    place: Place,
    /// Whether a pawn or an object is remembered only as the point where it is now. Otherwise it is followed.
    #[serde(default)]
    fixed: bool,
    /// The holder that remembers it; the ability's own by default.
    #[serde(default)]
    on: Recipient,
}

impl Remember {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let mut target = self.place.locate(step)?.as_target();
        target.pawn = target.pawn.filter(|_| !self.fixed);

        // A holder that is followed needs no point, and with none a client's memory is the server's.
        if target.pawn.is_some() {
            target.point = Vec3::ZERO;
        }

        let holder = step.recipient(self.on, 0).ok_or(StepFailure::NoTarget)?;
        store(step, holder, self.name, Some(target))
    }
}

/// Sets or drops one thing that a holder remembers: its own at once, or another's later in the tick.
fn store(
    step: &mut StepContext<'_, '_>,
    holder: HolderId,
    name: Tag,
    target: Option<Target>,
) -> StepResult {
    if holder != step.actor().id() {
        step.commands()?.remember(holder, name, target);
        return Ok(Flow::Done);
    }

    let mut memory: Memory = step.state();
    if !memory.set(name, target) {
        return Err(StepFailure::Capacity);
    }
    step.set_state(&memory)?;
    Ok(Flow::Done)
}

impl CustomStep for Remember {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        self.place.check()
    }
}

/// Drops what `remember` has kept under a name.
#[derive(Deserialize, JsonSchema)]
struct Forget(Recall);

impl CustomStep for Forget {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let Some(holder) = step.recipient(self.0.of, 0) else { return Flow::Done };
        step.attempt(|step| store(step, holder, self.0.name, None))
    }
}

/// Makes a place the ability's only target. If the place is not there, the ability has no target.
#[derive(Deserialize, JsonSchema)]
struct SetTarget(Place);

impl CustomStep for SetTarget {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let target = self.0.locate(step).ok().map(Location::as_target);
        step.set_targets(target);
        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        self.0.check()
    }
}

/// Makes the pawns that helped with the match's latest kill the ability's targets.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TargetAssists {}

impl CustomStep for TargetAssists {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let assists = latest_death(step).assists;
        step.set_targets(assists.iter().map(|pawn| Target::new(Some(pawn), Vec3::ZERO)));
        Flow::Done
    }
}

/// Waits for as long as the first target stays valid, and then drops the ability's targets. Race it with the steps
/// that need the target. One that has left the world is never valid.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KeepTarget {
    /// The target must be within this many metres.
    range: Option<Magnitude>,
    /// Whether the target must be in sight.
    #[serde(default)]
    sight: bool,
    /// How long the target may be out of range or sight; no time by default.
    grace: Option<Seconds>,
    /// A query that the target's tags must pass.
    tags: Option<TagQuery>,
    /// Whether the target must be dead. By default it must be alive.
    #[serde(default)]
    dead: bool,
}

impl KeepTarget {
    /// Whether the target is still valid. `lost_for` is how long it has been out of range or sight.
    fn is_valid(
        &self,
        lost_for: &mut Time,
        step: &mut StepContext<'_, '_>,
    ) -> Result<bool, StepFailure> {
        let Some(target) = Place::Target.find(step) else { return Ok(false) };
        if !target.holder.is_none_or(|holder| self.suits(step, holder)) {
            return Ok(false);
        }

        let is_near = match &self.range {
            Some(range) => {
                step.viewpoint()?.position.distance(target.point)
                    <= step.number(range, 0.0..=math::WORLD_LIMIT)?
            }
            None => true,
        };
        if is_near && (!self.sight || sees(step, target)?) {
            *lost_for = Time::ZERO;
            return Ok(true);
        }

        *lost_for += step.dt();
        self.grace.as_ref().map_or(Ok(false), |grace| Ok(*lost_for <= step.time(grace)?))
    }

    /// Whether a pawn or an object has the tags and the life that are asked for.
    fn suits(&self, step: &StepContext<'_, '_>, holder: HolderId) -> bool {
        let Some((view, content)) = step.view().ok().zip(step.content().ok()) else { return false };

        if let Some(pawn) = view.seen_pawn(holder) {
            return pawn.is_dead() == self.dead
                && self.tags.as_ref().is_none_or(|query| query.matches(pawn.tags().iter()));
        }
        view.object(holder).is_some_and(|object| {
            let is_dead = object.actor().is_some_and(|actor| actor.is_dead());
            object.is_on()
                && is_dead == self.dead
                && self.tags.as_ref().is_none_or(|query| query.matches(object.tags(content)))
        })
    }
}

impl CustomStep for KeepTarget {
    /// How long the target has been out of range or sight.
    type State = Time;

    fn update(&self, lost_for: &mut Time, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            if self.is_valid(lost_for, step)? {
                return Ok(Flow::Continue);
            }
            step.set_targets(None);
            Ok(Flow::Done)
        })
    }

    fn check(&self) -> Result<(), String> {
        let is_sound =
            self.range.as_ref().is_none_or(|range| may_be_in(range, 0.0..=math::WORLD_LIMIT));
        if is_sound { Ok(()) } else { Err("a range is from 0 to 16,000 m".into()) }
    }
}

/// Whether nothing hides a place from the eyes of the step's holder. A pawn is seen by its head or by its middle.
pub(super) fn sees(step: &StepContext<'_, '_>, place: Location) -> Result<bool, StepFailure> {
    /// A point on a surface is seen if the ray gets within this many metres of it.
    const MARGIN: f32 = 0.05;

    let content = step.content()?;
    let view = step.view()?;
    let eyes = step.viewpoint()?.eyes();
    let filter = Filter::new(Channel::Sight)
        .of_team(step.allegiance().team)
        .ignoring(step.actor().id())
        .ignoring(place.holder);

    let of_pawn =
        place.holder.and_then(|id| view.capsule_of(id)).map(|body| [body.axis()[1], body.centre()]);
    let of_object =
        place.holder.and_then(|id| view.object(id)).map(|object| object.centre(content));
    let points = of_pawn.unwrap_or([of_object.unwrap_or(place.point); 2]);

    Ok(points.into_iter().any(|point| {
        let (way, distance) = (point - eyes).normalize_and_length();
        distance <= MARGIN || view.cast_ray(content, eyes, way, distance - MARGIN, filter).is_none()
    }))
}
