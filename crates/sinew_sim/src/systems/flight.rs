//! Projectiles, and other objects that fly.

use sinew_combat::WeaponId;
use sinew_core::{Time, Vec3, math};

use crate::{
    Channel, Content, Filter, Flight, FlightDef, Hit, Object, ObjectKind, OnContact, System,
    SystemContext, WorldCommands, WorldHit, WorldView,
};

/// A projectile with no fuse is dropped after this long.
const LONGEST_FLIGHT: Time = Time::from_millis(30_000);
/// A bounce leaves an object this many metres off the surface.
const CLEARANCE: f32 = 0.02;
/// An object that bounces off the ground slower than this comes to rest, in metres a second.
const RESTING_SPEED: f32 = 0.5;

/// Moves each flying object on the world's own clock, whatever has become of its owner.
pub(super) struct Flights;

impl System for Flights {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let world = tick.world;

        for object in world.active_objects() {
            let Some(flight) = object.flight() else { continue };
            tick.rewind(object.owner().unwrap_or(object.id()), flight.view_delay);
            let Some(step) = advance(tick.content, &tick.view, object) else { continue };

            match (object.kind(), object.def(tick.content).and_then(|def| def.flight)) {
                (ObjectKind::Projectile(weapon), _) => land_projectile(tick, object, weapon, &step),
                (_, def) => land_object(tick.commands, object, def.unwrap_or_default(), step),
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}

/// One tick of a flight.
pub(crate) struct FlightStep {
    /// Where the object gets to.
    pub at: Vec3,
    pub flight: Flight,
    /// The unit vector that the object went along.
    way: Vec3,
    /// What the object met.
    contact: Option<WorldHit>,
    /// Whether a projectile goes no further.
    pub is_spent: bool,
}

impl FlightStep {
    /// Bounces off a face, with a third of the speed.
    fn bounce(&mut self, normal: Vec3) {
        self.at += normal * CLEARANCE;
        self.flight.velocity = self.flight.velocity.reflect(normal) / 3.0;
    }
}

/// Works out one tick of an object's flight. Returns `None` if it is not flying.
pub(crate) fn advance(content: &Content, view: &WorldView, object: &Object) -> Option<FlightStep> {
    let mut flight = object.flight()?;
    let dt = content.tick_rate().tick_length();
    let weapon = if let ObjectKind::Projectile(weapon) = object.kind() {
        content.weapons().get(weapon)
    } else {
        None
    };

    // The move uses the mean velocity, so that the path is the same at any tick rate.
    let old_velocity = flight.velocity;
    flight.velocity += flight.gravity * dt.seconds();
    flight.age += dt;
    let (way, length) =
        (old_velocity.midpoint(flight.velocity) * dt.seconds()).normalize_and_length();

    // A projectile with a fuse passes through pawns.
    let of_type = object.def(content).and_then(|def| def.flight).is_some_and(|def| def.hits_pawns);
    let hits_pawns = weapon.map_or(of_type, |weapon| weapon.fuse.is_none());
    let filter = Filter::new(Channel::Shots)
        .of_team(object.team())
        .ignoring(object.owner())
        .ignoring(object.id());
    let filter = if hits_pawns { filter.with_pawns() } else { filter };

    let from = object.position(content);
    let contact = view.cast_ray(content, from, way, length, filter);
    let distance = contact.map_or(length, |contact| contact.distance);
    flight.travelled += distance;

    let mut step = FlightStep { at: from + way * distance, flight, way, contact, is_spent: false };
    if let Some(weapon) = weapon {
        step.is_spent = match weapon.fuse {
            Some(fuse) => flight.age >= fuse,
            None => {
                contact.is_some()
                    || flight.travelled >= weapon.range
                    || flight.age >= LONGEST_FLIGHT
            }
        };
        if let Some(contact) = contact.filter(|_| weapon.fuse.is_some()) {
            step.bounce(contact.normal);
        }
    }
    Some(step)
}

/// Moves a projectile on, or has it explode or hit what it met.
fn land_projectile(
    tick: &mut SystemContext<'_>,
    object: &Object,
    weapon: WeaponId,
    step: &FlightStep,
) {
    let def = &tick.content.weapons()[weapon];
    if !step.is_spent && math::in_world(step.at) {
        return tick.commands.move_object(object.id(), step.at, None, Some(step.flight));
    }

    tick.commands.despawn(object.id());
    let Some((attacker, key)) = object.shot() else { return };
    if def.blast > 0.0 {
        // The blast starts just short of the wall, so that the wall does not hide everyone from it.
        return tick.commands.explode(attacker, weapon, step.at - step.way * 0.01, key);
    }

    let Some(contact) = step.contact else { return };
    if contact.zone.is_none() {
        tick.commands.explode(attacker, weapon, step.at, key);
    }
    if let Some(target) = contact.holder.filter(|_| def.fuse.is_none()) {
        let mut hit = Hit::new(target, weapon, def.damage_at(step.flight.travelled), step.way, key);
        hit.zone = contact.zone.unwrap_or(hit.zone);
        tick.commands.hit(attacker, hit);
    }
}

/// Moves an object on, and does what its definition says if it has met something.
fn land_object(
    commands: &mut WorldCommands,
    object: &Object,
    def: FlightDef,
    mut step: FlightStep,
) {
    let id = object.id();
    if !math::in_world(step.at) {
        return commands.despawn(id);
    }
    let Some(contact) = step.contact else {
        return commands.move_object(id, step.at, None, Some(step.flight));
    };

    let speed = step.flight.velocity.length();
    step.bounce(contact.normal);
    let is_on_ground = contact.normal.dot(step.flight.gravity) < 0.0;
    let has_settled = is_on_ground && step.flight.velocity.length() < RESTING_SPEED;
    let flies_on = def.on_contact == OnContact::Bounce && !has_settled;
    commands.move_object(id, step.at, None, flies_on.then_some(step.flight));

    if let Some(event) = def.event {
        commands.send_event(id, event, contact.holder, speed);
    }
    if def.on_contact == OnContact::Despawn {
        commands.despawn(id);
    }
}
