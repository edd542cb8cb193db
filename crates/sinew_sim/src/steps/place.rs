//! A place that a step goes to, measures to, or puts something at.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{Magnitude, Recipient, Seconds, StepContext, StepFailure, Target};
use sinew_core::data::Shorthand;
use sinew_core::{PawnId, Tag, Vec3, math};

use super::numbers::{self, SIZE};
use super::pawn_or_holder;
use crate::{Death, Holder, HolderId, Memory, Start, Trail, WorldStep};

/// A place in the world. A pawn or an object is followed as it moves, and a player stands for their pawn.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    /// The first target of the latest `find`: a pawn or an object, or where a ray met the level.
    #[default]
    Target,
    /// The pawn or the object whose event started the ability.
    Instigator,
    /// The ability's own holder.
    #[serde(rename = "self")]
    Own,
    /// The holder that made this one, or a player's pawn.
    Owner,
    /// The killer in the match's latest death.
    Killer,
    /// A point in the world.
    Point([Magnitude; 3]),
    /// What the step `remember` has kept.
    Memory(Recall),
    /// Where the pawn was so many seconds ago. Its type needs a `trail`.
    Ago(Seconds),
    /// The start of the pawn's team that is furthest from any living enemy.
    Start(StartChoice),
}

/// One of the things that a holder remembers.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("name"))]
pub(super) struct Recall {
    /// The name that it was remembered under.
    #[serde(alias = "$value")]
    pub name: Tag,
    /// The holder that remembers it; the ability's own by default.
    #[serde(default)]
    pub of: Recipient,
}

/// The starts to choose from.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("tag"))]
pub(super) struct StartChoice {
    /// Only starts with this tag, or one under it, count. By default those with no tag do.
    #[serde(alias = "$value")]
    tag: Option<Tag>,
}

/// Where a [`Place`] is now.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub point: Vec3,
    /// The pawn or the object that is there.
    pub holder: Option<HolderId>,
    /// The way that a start faces, in degrees.
    pub yaw: Option<f32>,
}

impl Location {
    fn at(point: Vec3) -> Self {
        Self { point, holder: None, yaw: None }
    }

    /// Where a pawn, an object or a player's pawn is.
    pub(super) fn of_holder(step: &StepContext<'_, '_>, id: HolderId) -> Option<Self> {
        let id = pawn_or_holder(step, id);
        let own = step.viewpoint().ok().filter(|_| id == step.actor().id());
        let point = own
            .map(|own| own.position)
            .or_else(|| step.view().ok()?.position_of(step.content().ok()?, id))?;
        Some(Self { point, holder: Some(id), yaw: None })
    }

    fn of_target(step: &StepContext<'_, '_>, target: Target) -> Option<Self> {
        target.pawn.map_or(Some(Self::at(target.point)), |id| Self::of_holder(step, id))
    }

    pub(super) fn as_target(self) -> Target {
        Target::new(self.holder, self.point)
    }
}

impl Place {
    /// Where the place is now, for the ability's own holder.
    pub(super) fn locate(&self, step: &mut StepContext<'_, '_>) -> Result<Location, StepFailure> {
        self.locate_for(step, step.actor().id())
    }

    /// Where the place is now. `ago` and `start` are those of `pawn`.
    pub(super) fn locate_for(
        &self,
        step: &mut StepContext<'_, '_>,
        pawn: PawnId,
    ) -> Result<Location, StepFailure> {
        let found = match self {
            Self::Point(point) => Some(Location::at(numbers::vector(
                step,
                point,
                -math::WORLD_LIMIT..=math::WORLD_LIMIT,
            )?)),
            Self::Ago(ago) => return past_place(step, pawn, ago),
            Self::Start(choice) => safest_start(step, pawn, choice.tag),
            _ => self.find(step),
        };
        found.ok_or(StepFailure::NoTarget)
    }

    /// Where the place is, if it is a holder or a memory, and that is there.
    pub(super) fn find(&self, step: &StepContext<'_, '_>) -> Option<Location> {
        let holder = match self {
            Self::Target => return Location::of_target(step, step.target(0)?),
            Self::Memory(recall) => {
                return Location::of_target(
                    step,
                    memory_of(step, step.recipient(recall.of, 0)?).get(recall.name)?,
                );
            }
            Self::Instigator => step.instigator(),
            Self::Own => Some(step.actor().id()),
            Self::Owner => step.recipient(Recipient::Owner, 0),
            Self::Killer => latest_death(step).killer,
            Self::Point(_) | Self::Ago(_) | Self::Start(_) => None,
        };
        Location::of_holder(step, holder?)
    }

    /// Refuses a point that is outside the world.
    pub(super) fn check(&self) -> Result<(), String> {
        let Self::Point(point) = self else { return Ok(()) };
        let point = Vec3::from_array(point.each_ref().map(|axis| axis.constant().unwrap_or(0.0)));
        if math::in_world(point) { Ok(()) } else { Err("the place must be in the world".into()) }
    }
}

/// What a holder remembers.
fn memory_of(step: &StepContext<'_, '_>, holder: HolderId) -> Memory {
    if holder == step.actor().id() {
        return step.state();
    }
    step.view()
        .ok()
        .zip(step.content().ok())
        .map(|(view, content)| view.state(content, holder))
        .unwrap_or_default()
}

/// The latest death of the match.
pub(super) fn latest_death(step: &StepContext<'_, '_>) -> Death {
    step.view()
        .ok()
        .zip(step.content().ok())
        .map(|(view, content)| view.state(content, Holder::Match.id()))
        .unwrap_or_default()
}

/// Where a pawn was. With no trail, as on its first ticks, that is where it is.
fn past_place(
    step: &mut StepContext<'_, '_>,
    pawn: PawnId,
    ago: &Seconds,
) -> Result<Location, StepFailure> {
    let ago = step.time(ago)?;
    let content = step.content()?;
    let view = step.view()?;

    let feet = view.pawn(pawn).ok_or(StepFailure::NotAPawn)?.capsule().feet;
    let trail: Trail = view.state(content, pawn);
    Ok(Location::at(trail.place(content.tick_rate(), view.tick(), feet, ago)))
}

/// Of the starts with a tag, that of a pawn's team which is furthest from its nearest living enemy. If its team has
/// none, those of every team count.
fn safest_start(step: &StepContext<'_, '_>, pawn: PawnId, tag: Option<Tag>) -> Option<Location> {
    let view = step.view().ok()?;
    let team = view.team_of(pawn);

    let has_tag = |start: &&Start| {
        start.tag.zip(tag).map_or(start.tag == tag, |(own, wanted)| own.matches(wanted))
    };
    let tagged = step.content().ok()?.starts(view.level()).iter().filter(has_tag);
    let has_own = tagged.clone().any(|start| Some(start.team) == team);

    let enemies = || {
        view.pawns()
            .iter()
            .filter(|other| Some(other.team()) != team && !other.is_dead() && !other.is_civilian())
    };
    let clearance = |start: &Start| {
        enemies().map(|enemy| enemy.capsule().feet.distance(start.at)).fold(f32::MAX, math::at_most)
    };

    let candidates = tagged.filter(|start| !has_own || Some(start.team) == team);
    let start = candidates.min_by(|a, b| clearance(b).total_cmp(&clearance(a)))?;
    Some(Location { point: start.at, holder: None, yaw: Some(start.yaw) })
}

/// Where a step puts something, and the yaw of the step's holder in degrees.
///
/// That is `ahead` metres in front of `at` and `up` metres above it. With no `at`, it is measured from the holder.
pub(super) fn spawn_point(
    step: &mut StepContext<'_, '_>,
    at: Option<&Place>,
    ahead: &Magnitude,
    up: &Magnitude,
) -> Result<(Vec3, f32), StepFailure> {
    let own = step.viewpoint();
    let base = match at {
        Some(place) => place.locate(step)?,
        None => Location::at(own?.position),
    };

    let yaw = base.yaw.unwrap_or(own.map_or(0.0, |own| own.aim.yaw()));
    Ok((offset_from(step, base.point, yaw, ahead, up)?, yaw))
}

/// The point that is `ahead` metres from `base` along `yaw`, and `up` metres above it, in the holder's own frame.
pub(super) fn offset_from(
    step: &mut StepContext<'_, '_>,
    base: Vec3,
    yaw: f32,
    ahead: &Magnitude,
    up: &Magnitude,
) -> Result<Vec3, StepFailure> {
    let frame = step.viewpoint().map(|own| own.frame).unwrap_or_default();
    let ahead = step.number(ahead, SIZE)?;
    let up = step.number(up, SIZE)?;

    let point = base + frame * math::direction(yaw, 0.0) * ahead + frame * Vec3::Y * up;
    if math::in_world(point) { Ok(point) } else { Err(StepFailure::OutsideWorld) }
}
