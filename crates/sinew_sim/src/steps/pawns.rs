//! Ability steps that add pawns, push them, and turn toward them.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, Magnitude, StepContext, StepFailure};
use sinew_core::math;

use super::StepResult;
use super::numbers::{self, SIZE, TEAM, check_size, check_whole};
use super::place::{Place, spawn_point};
use crate::{PawnDefId, Spawn, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions.add_step::<Summon>("spawn").add_step::<Push>("push").add_step::<Face>("face");
}

/// Adds a pawn, later in the tick. The ability's holder owns it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Summon {
    /// The new pawn's `[pawns.NAME]` definition.
    #[serde(rename = "type")]
    pawn_type: PawnDefId,
    /// Where the new pawn appears; by default, where the ability's holder is.
    at: Option<Place>,
    /// How many metres in front of that place the new pawn appears; 0 by default.
    #[serde(default)]
    ahead: Magnitude,
    /// Whether the new pawn appears at the nearest place where it fits. By default it appears at the very place.
    #[serde(default)]
    find_room: bool,
    /// The new pawn's team. By default it joins the holder's team and squad.
    team: Option<Magnitude>,
    /// The way that the new pawn faces, in degrees to the left of −Z. By default it is the way that its place does.
    yaw: Option<Magnitude>,
}

impl Summon {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let (feet, yaw) = spawn_point(step, self.at.as_ref(), &self.ahead, &Magnitude::default())?;
        let team = numbers::team(step, self.team.as_ref())?;
        let allegiance = step.allegiance();

        let mut spawn =
            Spawn::new(self.pawn_type, feet).in_team(team.or(allegiance.team).unwrap_or(0));
        spawn.yaw = self.yaw.as_ref().map_or(Ok(yaw), |own| step.number(own, SIZE))?;
        spawn.squad = allegiance.squad.filter(|_| self.team.is_none());
        let owner = step.actor().id();
        step.commands()?.summon(owner, spawn, self.find_room);
        Ok(Flow::Done)
    }
}

impl CustomStep for Summon {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        self.at.iter().try_for_each(Place::check)?;
        check_whole("team", self.team.as_ref(), TEAM)?;
        self.yaw.iter().chain([&self.ahead]).try_for_each(check_size)
    }
}

/// Gives each pawn of the latest `find` a velocity.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Push {
    /// The speed away from the ability's holder, in metres a second; toward it if negative.
    #[serde(default)]
    speed: Magnitude,
    /// The upward speed, in metres a second.
    #[serde(default)]
    up: Magnitude,
    /// Only targets that are further than this many metres are pushed. With a negative speed, that is a tow.
    #[serde(default)]
    beyond: Magnitude,
}

impl Push {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let own = step.viewpoint()?;
        let up = own.body.up;
        let speed = step.number(&self.speed, SIZE)?;
        let rise = step.number(&self.up, SIZE)?;
        let beyond = step.number(&self.beyond, SIZE)?;

        for index in 0.. {
            let Some(target) = step.target(index) else { break };
            let Some(pawn) = target.pawn else { continue };
            // A push lands in the present, so a tow by a player who is behind stops when it should.
            let Some(now) = step.view()?.pawn(pawn) else { continue };

            let offset = now.capsule().feet - own.position;
            let (away, distance) = (offset - up * offset.dot(up)).normalize_and_length();
            if distance >= beyond {
                step.commands()?.push(pawn, away * speed + up * rise);
            }
        }
        Ok(Flow::Done)
    }
}

impl CustomStep for Push {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        [&self.speed, &self.up, &self.beyond].into_iter().try_for_each(check_size)
    }
}

/// Turns the pawn and its player's view, or the object, to the first target of the latest `find`. It cancels the
/// ability if that is gone or dead.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Face {}

/// Turns to the eyes of a pawn, the middle of an object, or a point of the level.
fn face_target(step: &mut StepContext<'_, '_>) -> StepResult {
    let own = step.viewpoint()?;
    let target = step.target(0).ok_or(StepFailure::NoTarget)?;
    let content = step.content()?;
    let view = step.view()?;

    let point = target.pawn.map_or(Some(target.point), |id| {
        let is_dead = view.pawn(id).is_some_and(|pawn| pawn.is_dead());
        let eyes = view.capsule_of(id).filter(|_| !is_dead).map(|body| body.axis()[1]);
        eyes.or_else(|| Some(view.object(id)?.centre(content)))
    });
    let point =
        point.filter(|&point| math::in_world(point - own.eyes())).ok_or(StepFailure::NoTarget)?;

    let id = step.actor().id();
    step.commands()?.turn(id, own.aim_at(point));
    Ok(Flow::Done)
}

impl CustomStep for Face {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(face_target)
    }
}
