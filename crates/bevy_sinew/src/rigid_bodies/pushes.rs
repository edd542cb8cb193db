//! What pawns and their weapons do to rigid bodies.

use avian3d::prelude::{
    ComputedMass, Forces, Gravity, ReadRigidBodyForces, RigidBody, WriteRigidBodyForces,
};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::core::collision::{Body, Collision};
use sinew::prelude::{EventKind, Pawn, WorldEvent};
use sinew::sim::{Holder, HolderId};

use super::objects::StandIns;
use super::{Bodies, RigidBodyPlugin};
use crate::{Sinew, ToBevy};

/// A pawn pushes what is within this many metres of it.
const REACH: f32 = 0.08;
/// The most metres a second that one hit adds to a body, so that a light one does not pass through the level.
const MAX_KICK: f32 = 15.0;

/// The dynamic bodies of objects and colliders.
#[derive(SystemParam)]
pub(super) struct DynamicBodies<'w, 's> {
    of_game: Res<'w, Bodies>,
    stand_ins: Res<'w, StandIns>,
    masses: Query<'w, 's, (&'static RigidBody, &'static ComputedMass)>,
    forces: Query<'w, 's, Forces>,
}

impl DynamicBodies<'_, '_> {
    /// An object's body and its kilograms, if it is dynamic.
    fn find(&self, id: HolderId) -> Option<(Entity, f32)> {
        let entity = self.of_game.0.get(&id).copied().or_else(|| self.stand_ins.entity(id))?;
        let (kind, mass) = self.masses.get(entity).ok()?;
        kind.is_dynamic().then(|| (entity, mass.value()))
    }

    fn find_body(&self, body: Body) -> Option<(Entity, f32)> {
        let Body::Moving(number) = body else { return None };
        self.find(Holder::of_body(number).id())
    }
}

/// The dynamic bodies that a pawn walks into, each once, with its mass and the level direction into it.
fn pushed_by(pawn: &Pawn, sinew: &Sinew, bodies: &DynamicBodies) -> Vec<(Entity, f32, Vec3)> {
    let mover = pawn.mover();
    let mut pushed = Vec::<(Entity, f32, Vec3)>::new();
    if mover.wish.to_bevy() == Vec3::ZERO {
        return pushed;
    }

    let level = sinew.simulation.world_view().collision(sinew.content());
    level.contacts(&pawn.capsule(sinew.content()), REACH, &mut |contact| {
        let is_underfoot = mover.ground().is_some_and(|ground| ground.body == contact.body);
        let way = mover.level(-contact.normal).to_bevy().normalize_or_zero();

        if let Some((entity, mass)) = bodies.find_body(contact.body).filter(|_| !is_underfoot)
            && way.dot(mover.wish.to_bevy()) > 0.0
            && pushed.iter().all(|(known, ..)| *known != entity)
        {
            pushed.push((entity, mass, way));
        }
    });
    pushed
}

/// Has each pawn push the bodies that it walks into, and weigh on the one that it stands on.
pub(super) fn by_pawns(
    mut bodies: DynamicBodies,
    sinew: Res<Sinew>,
    settings: Res<RigidBodyPlugin>,
    gravity: Res<Gravity>,
) {
    let seconds = sinew.content().tick_rate().tick_length().seconds();

    for pawn in sinew.simulation.world().pawns().iter().filter(|pawn| !pawn.actor().is_dead()) {
        let wish = pawn.mover().wish.to_bevy();
        for (entity, mass, way) in pushed_by(pawn, &sinew, &bodies) {
            let Ok(mut body) = bodies.forces.get_mut(entity) else { continue };
            let lacking = settings.push_speed * wish.dot(way) - body.linear_velocity().dot(way);
            body.apply_linear_impulse(
                way * (lacking * mass).clamp(0.0, settings.push_force.max(0.0) * seconds),
            );
        }

        // A pawn weighs no more than a few times what it stands on, or a light body would be shot out from under it.
        if let Some(ground) = pawn.mover().ground()
            && let Some((entity, mass)) = bodies.find_body(ground.body)
            && let Ok(mut body) = bodies.forces.get_mut(entity)
        {
            body.apply_force_at_point(
                gravity.0 * settings.pawn_mass.min(4.0 * mass),
                ground.point.to_bevy(),
            );
        }
    }
}

/// Gives each body that the latest tick's shots, blasts and swings met an impulse.
pub(super) fn by_hits(
    mut bodies: DynamicBodies,
    sinew: Res<Sinew>,
    settings: Res<RigidBodyPlugin>,
) {
    for event in sinew.simulation.events() {
        if let EventKind::World(WorldEvent::Struck { damage, at, direction, .. }) = event.kind
            && let Some((entity, mass)) = event.pawn.and_then(|id| bodies.find(id))
            && let Ok(mut body) = bodies.forces.get_mut(entity)
        {
            let impulse = (damage * settings.impulse_per_damage).min(mass * MAX_KICK);
            body.apply_linear_impulse_at_point(direction.to_bevy() * impulse, at.to_bevy());
        }
    }
}
