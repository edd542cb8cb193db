//! Ability steps that make, carry, switch and remove objects.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, CustomStep, Flow, Magnitude, Recipient, StepContext, StepFailure,
};
use sinew_core::data::Shorthand;
use sinew_core::{Tag, Vec3};

use super::numbers::{self, SIZE, TEAM, check_size, check_whole};
use super::place::{Place, spawn_point};
use super::{StepResult, give, own_pawn};
use crate::{
    Holder, HolderId, HostCommand, Object, ObjectDefId, ObjectKind, ObjectSpawn, WorldStep,
};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<SpawnObject>("spawn_object")
        .add_step::<Despawn>("despawn")
        .add_step::<Attach>("attach")
        .add_step::<Detach>("detach")
        .add_step::<Switch>("switch");
}

/// Adds an object, later in the tick. The ability's holder owns it, and it faces the way that the holder does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("type"))]
struct SpawnObject {
    /// The object's `[objects.NAME]` definition.
    #[serde(rename = "type", alias = "$value")]
    object_type: ObjectDefId,
    /// Where the object appears. By default that is where the holder is, or for an object with `flight`, its eyes.
    at: Option<Place>,
    /// How many metres in front of that place the object appears; 0 by default.
    #[serde(default)]
    ahead: Magnitude,
    /// How many metres above that place the object appears; 0 by default.
    #[serde(default)]
    up: Magnitude,
    /// Whether the holder, which must be a pawn, carries the object at that offset.
    #[serde(default)]
    attach: bool,
    /// The object's team; the holder's by default.
    team: Option<Magnitude>,
    /// The most objects of this type that the holder owns. Its oldest is despawned to make room.
    limit: Option<Magnitude>,
}

impl SpawnObject {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let id = step.actor().id();
        let mut spawn = self.placed(step)?;
        spawn.owner = Some(id);
        spawn.team = numbers::team(step, self.team.as_ref())?.or(step.allegiance().team);

        if let Some(oldest) = self.one_too_many(step)? {
            step.commands()?.despawn(oldest);
        }
        let key = step.key();
        step.commands()?.spawn_object(key, spawn);
        Ok(Flow::Done)
    }

    /// The object, with its place and its angles.
    fn placed(&self, step: &mut StepContext<'_, '_>) -> Result<ObjectSpawn, StepFailure> {
        if self.attach {
            let offset =
                Vec3::new(0.0, step.number(&self.up, SIZE)?, -step.number(&self.ahead, SIZE)?);
            let mut spawn = ObjectSpawn::new(self.object_type, offset);
            spawn.attach_to = Some(own_pawn(step)?);
            return Ok(spawn);
        }

        let (at, yaw) = spawn_point(step, self.at.as_ref(), &self.ahead, &self.up)?;
        let mut spawn = ObjectSpawn::new(self.object_type, at);
        spawn.yaw = yaw;

        let flies = step.content()?.objects()[self.object_type].flight.is_some();
        if flies && self.at.is_none() {
            let own = step.viewpoint()?;
            spawn.at += own.eyes() - own.position;
            spawn.pitch = own.aim.pitch();
        }
        Ok(spawn)
    }

    /// The holder's oldest object of this type, if it has as many as `limit` allows.
    fn one_too_many(
        &self,
        step: &mut StepContext<'_, '_>,
    ) -> Result<Option<HolderId>, StepFailure> {
        let Some(limit) = numbers::count(step, self.limit.as_ref())? else { return Ok(None) };
        let is_own = |object: &&Object| {
            object.kind() == ObjectKind::Typed(self.object_type)
                && object.owner() == Some(step.actor().id())
        };

        let own = step.view()?.objects().filter(is_own);
        let oldest = own.clone().min_by_key(|object| object.born());
        Ok(oldest.filter(|_| own.count() >= limit.into()).map(Object::id))
    }
}

impl CustomStep for SpawnObject {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        if self.attach && self.at.is_some() {
            return Err(
                "an object that is attached is placed from its pawn, so it has no `at`".into()
            );
        }
        check_whole("limit", self.limit.as_ref(), 1.0..=u16::MAX.into())?;
        check_whole("team", self.team.as_ref(), TEAM)?;
        self.at.iter().try_for_each(Place::check)?;
        [&self.ahead, &self.up].into_iter().try_for_each(check_size)
    }
}

/// Removes pawns or objects, later in the tick. A prop is turned off instead.
#[derive(Deserialize, JsonSchema)]
struct Despawn(Recipient);

impl Despawn {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        for index in 0.. {
            let Some(id) = step.recipient(self.0, index) else { break };
            match Holder::of(id) {
                Holder::Pawn(_) | Holder::Object(_) => step.commands()?.despawn(id),
                _ => return Err(StepFailure::NoPlace),
            }
        }
        Ok(Flow::Done)
    }
}

impl CustomStep for Despawn {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }
}

/// The id of the step's holder, which must be an object.
fn own_object(step: &StepContext<'_, '_>) -> Result<HolderId, StepFailure> {
    let Holder::Object(id) = Holder::of(step.actor().id()) else {
        return Err(StepFailure::NotAnObject);
    };
    Ok(id)
}

/// Has a pawn carry the object, until it dies or the object is detached. It cancels the ability if there is no such pawn.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("to"))]
struct Attach {
    /// The pawn that carries the object. Of several targets, it is the first.
    #[serde(alias = "$value")]
    to: Recipient,
    /// The object's offset from the pawn's feet, in metres, as if the pawn faced −Z.
    #[serde(default)]
    offset: [Magnitude; 3],
}

impl Attach {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let object = own_object(step)?;
        let offset = numbers::vector(step, &self.offset, SIZE)?;
        let view = step.view()?;
        let pawn = step
            .recipient(self.to, 0)
            .filter(|&pawn| view.pawn(pawn).is_some())
            .ok_or(StepFailure::NoTarget)?;
        give(step, HostCommand::Attach { object, pawn: Some(pawn), offset })
    }
}

impl CustomStep for Attach {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        self.offset.iter().try_for_each(check_size)
    }
}

/// Lets go of the object where it is. One with `flight` falls.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Detach {}

impl CustomStep for Detach {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let command = own_object(step).map(|object| HostCommand::Attach {
            object,
            pawn: None,
            offset: Vec3::ZERO,
        });
        step.attempt(|step| command.and_then(|command| give(step, command)))
    }
}

/// Turns the nearest prop or other object with a tag on or off. It cancels the ability if none is in range.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Switch {
    /// One of the object's tags.
    tag: Tag,
    /// The most metres from the holder to the object's middle. For the match, a team or a player, any distance will do.
    range: Magnitude,
    /// What the object becomes; objects that are so already are passed over. By default it is turned the other way.
    on: Option<bool>,
}

impl Switch {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let range = step.number(&self.range, SIZE)?;
        let content = step.content()?;
        let own = step.viewpoint().ok();
        let is_wanted = |object: &&Object| {
            Some(object.is_on()) != self.on && object.tags(content).any(|tag| tag.matches(self.tag))
        };
        let distance =
            |object: &Object| own.map_or(0.0, |own| object.centre(content).distance(own.position));

        let candidates =
            step.view()?.objects().filter(is_wanted).map(|object| (distance(object), object));
        let nearest = candidates
            .filter(|&(distance, _)| distance <= range)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, object) = nearest.ok_or(StepFailure::NothingInRange)?;

        let command = HostCommand::SetObject { object: object.id(), on: !object.is_on() };
        give(step, command)
    }
}

impl CustomStep for Switch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        check_size(&self.range)
    }
}
