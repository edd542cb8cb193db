//! Projectiles, and other objects that fly.

use sinew_combat::WeaponId;
use sinew_core::{Vec3, math};

use super::flight_step::{FlightStep, Flyer, advance};
use crate::{Hit, Object, ObjectKind, OnContact, System, SystemContext, WorldCommands};

/// An object that bounces off the ground slower than this comes to rest, in metres a second.
const RESTING_SPEED: f32 = 0.5;
/// A projectile's blast starts this many metres short of what it met, so that a wall does not hide everyone from it.
const BLAST_CLEARANCE: f32 = 0.01;

/// Moves each flying object on the world's own clock, whatever has become of its owner.
pub(super) struct Flights;

impl System for Flights {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let world = tick.world;
        for object in world.active_objects() {
            let Some(flight) = object.flight() else { continue };
            tick.rewind(object.owner().unwrap_or(object.id()), flight.view_delay);
            let Some(step) = advance(tick.content, &tick.view, object) else { continue };

            if let ObjectKind::Projectile(weapon) = object.kind() {
                land_projectile(tick, object, weapon, &step);
            } else {
                let flyer = Flyer { content: tick.content, view: &tick.view, object };
                land_object(tick.commands, &flyer, step);
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}

/// Moves a projectile on, or has it explode or hit what it met.
fn land_projectile(
    tick: &mut SystemContext<'_>,
    object: &Object,
    weapon: WeaponId,
    step: &FlightStep,
) {
    let has_ended = step.is_spent || !math::in_world(step.at);
    if has_ended {
        tick.commands.despawn(object.id());
    } else {
        tick.commands.move_object(object.id(), step.at, None, Some(step.flight));
    }

    let def = &tick.content.weapons()[weapon];
    let Some((attacker, key)) = object.shot() else { return };
    if def.blast > 0.0 {
        if has_ended {
            // A bounce has taken the projectile off the face already, and perhaps not back the way that it came.
            let clearance = if def.fuse.is_some() { 0.0 } else { BLAST_CLEARANCE };
            tick.commands.explode(attacker, weapon, step.at - step.way * clearance, key);
        }
        return;
    }

    let contact = step.contact.filter(|_| has_ended);
    if contact.is_some_and(|contact| contact.zone.is_none()) {
        tick.commands.explode(attacker, weapon, step.at, key);
    }
    if def.fuse.is_some() {
        return;
    }

    let hit_on = |target, share: f32| {
        Hit::new(target, weapon, def.damage_at(step.flight.travelled) * share, step.way, key)
    };
    for pierced in &step.pierced {
        tick.commands.hit(attacker, hit_on(pierced.object, pierced.share));
    }
    if let Some(contact) = contact
        && let Some(target) = contact.holder
    {
        let mut hit = hit_on(target, step.share());
        hit.zone = contact.zone.unwrap_or(hit.zone);
        hit.point = contact.zone.is_none().then_some(step.at);
        tick.commands.hit(attacker, hit);
    }
}

/// Moves an object on, and does what its definition says if it has met something.
fn land_object(commands: &mut WorldCommands, flyer: &Flyer<'_>, mut step: FlightStep) {
    let id = flyer.object.id();
    let def = flyer.object.def(flyer.content).and_then(|def| def.flight).unwrap_or_default();
    if !math::in_world(step.at) {
        return commands.despawn(id);
    }
    let Some(contact) = step.contact else {
        return commands.move_object(id, step.at, ridden_yaw(flyer, &step), Some(step.flight));
    };

    let speed = step.flight.velocity.distance(contact.velocity);
    flyer.bounce(&mut step);
    let is_on_ground = contact.normal.dot(step.flight.gravity) < 0.0;
    let has_settled =
        is_on_ground && step.flight.velocity.distance(contact.velocity) < RESTING_SPEED;
    let flies_on = def.on_contact == OnContact::Bounce && !has_settled;

    if !flies_on {
        let met = contact.holder.and_then(|holder| flyer.view.object(holder));
        let has_route =
            met.and_then(|met| met.def(flyer.content)).is_some_and(|met| met.route.is_some());
        step.flight.resting_on =
            contact.holder.filter(|_| has_route || contact.velocity != Vec3::ZERO);
        step.flight.velocity = contact.velocity;
    }
    let keeps_flight = flies_on || step.flight.resting_on.is_some();
    commands.move_object(id, step.at, None, keeps_flight.then_some(step.flight));

    if let Some(event) = def.event {
        commands.send_event(id, event, contact.holder, speed);
    }
    if def.on_contact == OnContact::Despawn {
        commands.despawn(id);
    }
}

/// The yaw of an object that rests on one that moves, which turns it too.
fn ridden_yaw(flyer: &Flyer<'_>, step: &FlightStep) -> Option<f32> {
    let motion = flyer.view.motion_of(flyer.content, step.flight.resting_on?)?;
    let turn = math::yaw_of(motion.turn * Vec3::NEG_Z);
    Some((flyer.object.pose(flyer.content).yaw + turn) % 360.0)
}
