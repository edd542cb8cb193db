//! Adding, moving, switching and removing objects.

use crate::world::holder::body_number;
use crate::world::placement::{Driven, Placement};
use sinew_combat::{Loadout, Projectile};
use sinew_core::collision::{Body, Collision};
use sinew_core::{Key, PawnId, Quat, Time, Vec3, math};
use sinew_movement::Ground;

use crate::replication::audience::Exposure;
use crate::systems::triggers;
use crate::tick::runner::TickRunner;
use crate::world::holder::SPAWNED_OBJECTS;
use crate::world::objects::Objects;
use crate::{
    Attachment, Attacker, CommandRefusal, Flight, Holder, HolderId, Object, ObjectKind,
    ObjectSpawn, Occupant, OnContact, WorldEvent,
};

/// Adds an object under an id that is free. Its abilities start when it is set up.
pub(super) fn add(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    spawn: &ObjectSpawn,
    view_delay: Time,
) -> Result<(), CommandRefusal> {
    let is_free = SPAWNED_OBJECTS.contains(&id.0) && tick.world.object(id).is_none();
    if !is_free || tick.world.objects.len() >= Objects::MAX {
        return Err(CommandRefusal::Capacity);
    }

    let object = Object::spawned(tick.content, id, spawn).filter(|_| spawn.is_in_world());
    let mut object = object.ok_or(CommandRefusal::OutsideWorld)?;
    object.born = tick.world.tick;
    object.player = spawn.owner.and_then(|owner| tick.world.player_of(owner));
    let launch_velocity = throwers_ground_velocity(tick, &object);
    if let Some(flight) = &mut object.flight {
        flight.view_delay = view_delay;
        flight.velocity += launch_velocity.unwrap_or_default();
    }
    object.stock(tick.content, tick.world.seed.at(id, tick.world.tick));
    place_on_carrier(tick, &mut object);

    tick.world.objects.insert(object);
    tick.show_object(id);
    tick.emit(id, WorldEvent::ObjectSpawned { object_type: spawn.object_type, owner: spawn.owner });
    Ok(())
}

/// The velocity of the ground under the pawn that throws an object, if the object bounces and so sets off with it.
fn throwers_ground_velocity(tick: &TickRunner<'_>, object: &Object) -> Option<Vec3> {
    object.def(tick.content)?.flight.filter(|flight| flight.on_contact == OnContact::Bounce)?;
    let thrower = tick.world.pawn(object.owner?)?;
    Some(tick.view.ground_velocity(tick.content, &thrower.mover))
}

/// Puts an attached object where its pawn is.
fn place_on_carrier(tick: &TickRunner<'_>, object: &mut Object) {
    let Some(attachment) = object.attachment else { return };
    let Some(carrier) = tick.world.pawn(attachment.pawn) else { return };

    let at = attachment.place(carrier.position(), carrier.aim.yaw());
    if math::in_world(at) {
        object.at = at;
        object.yaw = carrier.aim.yaw();
    }
}

/// Adds a projectile that has been fired. `up` is the unit vector against its gravity.
pub(super) fn launch(
    tick: &mut TickRunner<'_>,
    attacker: Attacker,
    projectile: &Projectile,
    up: Vec3,
    view_delay: Time,
) {
    let source = attacker.source;
    let id = tick.world.free_object_id(Holder::keyed_object(projectile.key).id());
    let mut object = Object::projectile(tick.content, id, projectile, attacker, up);
    object.player = tick.world.player_of(source);
    if let Some(flight) = &mut object.flight {
        flight.view_delay = view_delay;
    }

    if tick.world.objects.len() >= Objects::MAX {
        update_shooters_list(tick, &object, None);
        return tick.refuse(CommandRefusal::Capacity);
    }

    // A pawn's own weapon has listed the projectile already.
    if let Some(pawn) = tick.pawn_mut(source) {
        let listed = &mut pawn.loadout.projectiles;
        if listed.len() < Loadout::MAX_PROJECTILES
            && listed.iter().all(|listed| listed.key != projectile.key)
        {
            listed.push(*projectile);
        }
    }
    tick.world.objects.insert(object);
}

/// Keeps the copy of a projectile in its shooter's loadout as `now`, or with `None` drops that.
fn update_shooters_list(tick: &mut TickRunner<'_>, object: &Object, now: Option<Projectile>) {
    if let Some((attacker, key)) = object.shot() {
        set_listed(tick, attacker.source, key, now);
    }
}

fn set_listed(
    tick: &mut TickRunner<'_>,
    shooter: PawnId,
    key: Key,
    now: Option<Projectile>,
) -> Option<()> {
    let listed = &mut tick.pawn_mut(shooter)?.loadout.projectiles;
    let index = listed.iter().position(|listed| listed.key == key)?;

    match now {
        Some(projectile) => listed[index] = projectile,
        None => {
            listed.remove(index);
        }
    }
    Some(())
}

/// Moves an object, so that its trigger sweeps the way. Returns `None` if it has gone, or a number cannot be used.
pub(super) fn move_to(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    at: Vec3,
    yaw: Option<f32>,
    flight: Option<Flight>,
) -> Option<()> {
    let is_sound = math::in_world(at)
        && yaw.is_none_or(f32::is_finite)
        && flight.is_none_or(|flight| flight.is_sound());
    if !is_sound {
        return None;
    }

    tick.change_object(id, |object| {
        object.at = at;
        object.yaw = yaw.unwrap_or(object.yaw);
        object.flight = flight;
        object.driven = None;
    })?;

    let object = tick.world.object(id)?;
    if let Some((attacker, key)) = object.shot() {
        set_listed(tick, attacker.source, key, object.as_projectile());
    }
    Some(())
}

/// How far to each side of a pawn's ground a collider is looked for, in metres.
const GROUND_PROBE: f32 = 0.01;

/// Makes a collider that is still where it was built an object, so that it can change. Any other id is left alone.
pub(super) fn lift_collider(tick: &mut TickRunner<'_>, id: HolderId) {
    let Some(object) =
        Object::collider(tick.content, id).filter(|_| tick.world.object(id).is_none())
    else {
        return;
    };

    // The pawns that stand on the collider ride it from its first move.
    if let Some(object_type) = tick.content.object_type(object.kind) {
        let is_on_it = |ground: &Ground| {
            let above = ground.point + ground.normal * GROUND_PROBE;
            ground.body == Body::Fixed
                && object_type
                    .geometry
                    .cast_ray(above, -ground.normal, 2.0 * GROUND_PROBE)
                    .is_some()
        };
        for pawn in tick
            .world
            .pawns
            .iter_mut()
            .filter(|pawn| pawn.mover.ground().is_some_and(|ground| is_on_it(&ground)))
        {
            pawn.mover.set_ground_body(Body::Moving(body_number(id)));
        }
    }

    tick.world.objects.insert(object);
    tick.show_object(id);
}

/// Has an object end this tick at a place. Returns `None` if it has gone, or a number cannot be used.
pub(super) fn drive(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    to: Vec3,
    rotation: Quat,
    at_once: bool,
) -> Option<()> {
    let rotation = if rotation.is_normalized() { rotation } else { rotation.normalize() };
    let goal = Some(Placement { at: to, rotation }).filter(Placement::is_sound)?;
    lift_collider(tick, id);

    let content = tick.content;
    let object = tick.world.object(id).filter(|object| object.shot.is_none())?;
    let now = Placement { at: object.position(content), rotation: object.pose(content).rotation() };
    let mut driven =
        if at_once { Driven::at(goal) } else { object.driven.unwrap_or(Driven::at(now)) };
    driven.next = Some(goal).filter(|goal| *goal != driven.now);

    // The view's pose for the start of the tick may be about another pivot.
    if at_once || object.driven.is_none() {
        tick.view.objects.remove(id);
    }
    tick.change_object(id, |object| {
        object.driven = Some(driven);
        object.running = false;
        object.flight = None;
        object.attachment = None;
    })
}

/// Puts an object's position somewhere, at rest and carried by no one. Its trigger does not sweep the way.
pub(super) fn teleport(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    to: Vec3,
    yaw: Option<f32>,
) -> Option<()> {
    lift_collider(tick, id);
    let content = tick.content;
    let object = tick.world.object(id).filter(|object| object.shot.is_none())?;
    let mut turned = Object { kind: object.kind, clock: object.clock, ..Object::blank() };
    turned.yaw = yaw.filter(|yaw| yaw.is_finite()).unwrap_or(object.yaw);

    let at = Some(to - turned.position(content)).filter(|&at| math::in_world(at))?;
    tick.view.objects.remove(id);
    tick.change_object(id, |object| {
        object.at = at;
        object.yaw = turned.yaw;
        object.driven = None;
        object.flight = None;
        object.attachment = None;
    })
}

/// Has a pawn carry an object, or with `None` lets it go. An object that can fly then falls.
pub(super) fn attach(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    pawn: Option<PawnId>,
    offset: Vec3,
) -> Option<()> {
    let object =
        tick.world.object(id).filter(|object| matches!(object.kind, ObjectKind::Typed(_)))?;
    let flight_def = object.def(tick.content)?.flight;

    let Some(pawn) = pawn else {
        let fall = flight_def.map(|flight| Flight::new(Vec3::ZERO, Vec3::NEG_Y * flight.gravity));
        return tick.change_object(id, |object| {
            if object.attachment.take().is_some() {
                object.flight = fall;
            }
        });
    };

    tick.world.pawn(pawn).filter(|_| math::in_world(offset))?;
    let attachment = Some(Attachment { pawn, offset });
    let mut carried = Object { at: object.at, yaw: object.yaw, attachment, ..Object::blank() };
    place_on_carrier(tick, &mut carried);

    tick.view.objects.remove(id);
    tick.change_object(id, |object| {
        object.at = carried.at;
        object.yaw = carried.yaw;
        object.driven = None;
        object.flight = None;
        object.attachment = attachment;
    })
}

/// Turns an object on, or off until `back_in` has passed. Returns `None` if the world has no such object.
pub(super) fn switch(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    on: bool,
    back_in: Option<Time>,
) -> Option<()> {
    let Object { on: was_on, kind, .. } =
        *tick.world.object(id).filter(|object| object.shot.is_none())?;
    tick.change_object(id, |object| {
        object.on = on;
        object.back_in = back_in;
    })?;

    match kind {
        _ if on == was_on => {}
        ObjectKind::Prop(prop) => tick.emit(None, WorldEvent::PropChanged { prop, on }),
        ObjectKind::Typed(object_type) => {
            tick.emit(id, WorldEvent::ObjectChanged { object_type, on })
        }
        ObjectKind::Projectile(_) | ObjectKind::Collider(_) => {}
    }
    Some(())
}

/// Starts or stops an object on its route. Returns `None` if it has none.
pub(super) fn run(tick: &mut TickRunner<'_>, id: HolderId, running: bool) -> Option<()> {
    tick.world.object(id)?.def(tick.content)?.route.as_ref()?;
    tick.change_object(id, |object| {
        object.running = running;
        object.driven = None;
    })
}

/// Adds a pawn to those inside an object's trigger, or takes it out, and reports that.
pub(super) fn set_inside(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    pawn: PawnId,
    inside: bool,
) -> Option<()> {
    let object = tick.world.object(id)?;
    let event = WorldEvent::crossing(object, inside)?;

    match (object.inside.binary_search_by_key(&pawn, |occupant| occupant.pawn), inside) {
        (Err(index), true) => {
            let team = tick.world.pawn(pawn)?.team;
            tick.change_object(id, |object| object.inside.insert(index, Occupant { pawn, team }))?;
        }
        (Ok(index), false) => tick.change_object(id, |object| {
            object.inside.remove(index);
        })?,
        _ => return None,
    }

    tick.emit(pawn, event);
    Some(())
}

/// Despawns an object, or turns a prop or a collider off.
pub(super) fn despawn(tick: &mut TickRunner<'_>, id: HolderId, key: Key) -> Option<()> {
    lift_collider(tick, id);
    match tick.world.object(id)?.kind {
        ObjectKind::Prop(_) | ObjectKind::Collider(_) => switch(tick, id, false, None),
        _ => remove(tick, id, key),
    }
}

/// Takes an object out of the world, once each pawn in its trigger has left and its abilities have ended.
pub(super) fn remove(tick: &mut TickRunner<'_>, id: HolderId, key: Key) -> Option<()> {
    let content = tick.content;
    while let Some(occupant) = tick.world.object(id)?.inside.last().copied() {
        if tick.world.pawn(occupant.pawn).is_some() {
            let object = tick.world.object(id)?;
            triggers::apply_leaving(
                content,
                tick.world,
                object,
                occupant.pawn,
                &mut tick.out.commands,
            );
            set_inside(tick, id, occupant.pawn, false);
        }
        tick.change_object(id, |object| object.inside.retain(|other| *other != occupant));
    }
    tick.change_actor(id, key, |actor| actor.retire());

    let object = tick.world.object(id)?;
    if let Some((attacker, key)) = object.shot() {
        set_listed(tick, attacker.source, key, None);
    } else {
        tick.out.despawned.push((id, Exposure::of_object(content, tick.world, object)));
        if let ObjectKind::Typed(object_type) = object.kind {
            tick.emit(id, WorldEvent::ObjectDespawned { object_type, owner: object.owner });
        }
    }

    tick.world.objects.remove(id);
    tick.view.objects.remove(id);
    Some(())
}
