//! Props and other objects, as Avian has them. One with a `mass` is dynamic, and any other follows the world.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::prelude::{
    AngularVelocity, LinearVelocity, Mass, Position, RigidBody, RigidBodyDisabled, Rotation,
};
use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::core::math;
use sinew::prelude::{Content, HostCommand};
use sinew::sim::{Blocked, HolderId, Object};

use super::{Bodies, owns_world, shapes};
use crate::colliders::motion::differ;
use crate::{Sinew, ToBevy, ToSinew};

/// A stand-in that is this many metres from its object has been teleported, and pushes nothing on its way.
const MAX_STEP: f32 = 2.0;

/// A position, and the rotation about it.
type Place = (Vec3, Quat);

struct StandIn {
    entity: Entity,
    is_dynamic: bool,
    /// Whether a dynamic object waits out a pause, with its velocity.
    is_paused: bool,
    /// Where the world should have a dynamic object. If it is elsewhere, something other than Avian has moved it.
    expected: Place,
}

/// The stand-in of each solid object.
#[derive(Resource, Default)]
pub(super) struct StandIns {
    content: Option<Arc<Content>>,
    all: BTreeMap<HolderId, StandIn>,
}

impl StandIns {
    pub(super) fn entity(&self, id: HolderId) -> Option<Entity> {
        self.all.get(&id).map(|stand_in| stand_in.entity)
    }
}

fn place_of(object: &Object, content: &Content) -> Place {
    (object.position(content).to_bevy(), object.pose(content).rotation().to_bevy())
}

/// The velocities that take a body from one place to another in `seconds`.
fn velocities(
    (from, from_rotation): Place,
    (to, to_rotation): Place,
    seconds: f32,
) -> (LinearVelocity, AngularVelocity) {
    let turn = to_rotation * from_rotation.inverse();
    let short_way = if turn.w < 0.0 { -turn } else { turn };
    (LinearVelocity((to - from) / seconds), AngularVelocity(short_way.to_scaled_axis() / seconds))
}

/// Spawns an object's stand-in, moving as the object last did. `mass` makes it dynamic.
fn spawn(
    object: &Object,
    content: &Content,
    mass: Option<f32>,
    commands: &mut Commands,
) -> Option<StandIn> {
    let def = object.def(content)?;
    let place @ (at, rotation) = place_of(object, content);
    let frame = Affine3A::from_translation(-object.pose(content).undo(at.to_sinew()).to_bevy());
    let transform = Transform::from_translation(at).with_rotation(rotation);
    let body = (transform, Position(at), Rotation(rotation));

    let Some(mass) = mass else {
        let entity = shapes::spawn(
            commands,
            (RigidBody::Kinematic, body),
            shapes::of_fixed(&def.shapes, frame),
        );
        return Some(StandIn { entity, is_dynamic: false, is_paused: false, expected: place });
    };

    let before = object
        .previous_placement()
        .map_or(place, |before| (before.at.to_bevy(), before.rotation.to_bevy()));
    let (mut linear, angular) =
        velocities(before, place, content.tick_rate().tick_length().seconds());
    linear.0 = object.flight().map_or(linear.0, |flight| flight.velocity.to_bevy());

    let collider = shapes::of_dynamic(&def.shapes, frame)?;
    let entity =
        commands.spawn((RigidBody::Dynamic, body, collider, Mass(mass), linear, angular)).id();
    Some(StandIn { entity, is_dynamic: true, is_paused: false, expected: place })
}

/// Whether an object stops rigid bodies. What stops no pawn, such as a pickup, does not.
fn is_solid(object: &Object, content: &Content) -> bool {
    let Some(def) = object.def(content).filter(|_| object.is_on() && object.attachment().is_none())
    else {
        return false;
    };
    let shapes = &def.shapes;
    let solids = shapes.boxes.len()
        + shapes.ramps.len()
        + shapes.hulls.len()
        + shapes.meshes.len()
        + shapes.height_fields.len();
    solids > 0 && (def.blocks.pawns != Blocked::None || def.mass.is_some())
}

type Motion<'a> =
    (&'a mut Position, &'a mut Rotation, &'a mut LinearVelocity, &'a mut AngularVelocity);

/// Has a kinematic stand-in go to a place in Avian's next step.
fn steer(
    (mut position, mut rotation, mut linear, mut angular): bevy::ecs::query::QueryItem<Motion>,
    goal: Place,
    seconds: f32,
) {
    if position.distance(goal.0) > MAX_STEP {
        position.0 = goal.0;
        rotation.0 = goal.1;
    }

    let now = (position.0, rotation.0);
    let (new_linear, new_angular) =
        if differ(now, goal) { velocities(now, goal, seconds) } else { default() };
    linear.set_if_neq(new_linear);
    angular.set_if_neq(new_angular);
}

/// Keeps a stand-in for each solid object.
pub(super) fn mirror(
    mut motions: Query<Motion>,
    bodies: Res<Bodies>,
    sinew: Res<Sinew>,
    mut stand_ins: ResMut<StandIns>,
    mut commands: Commands,
) {
    let content = sinew.content();
    let world = sinew.simulation.world();
    let is_same_content =
        stand_ins.content.replace(content.clone()).is_some_and(|old| Arc::ptr_eq(&old, content));
    let is_same_world = is_same_content && !sinew.jumped;
    let mass_of = |object: &Object| object.def(content)?.mass.filter(|_| owns_world(&sinew));
    let needs_stand_in =
        |object: &&Object| is_solid(object, content) && !bodies.0.contains_key(&object.id());

    stand_ins.all.retain(|&id, stand_in| {
        let is_current = world.object(id).filter(needs_stand_in).is_some_and(|object| {
            let has_been_moved =
                stand_in.is_dynamic && differ(place_of(object, content), stand_in.expected);
            is_same_world && mass_of(object).is_some() == stand_in.is_dynamic && !has_been_moved
        });

        if !is_current {
            commands.entity(stand_in.entity).try_despawn();
        }
        is_current
    });

    for object in world.objects().filter(needs_stand_in) {
        match stand_ins.all.get(&object.id()) {
            None => stand_ins.all.extend(
                spawn(object, content, mass_of(object), &mut commands)
                    .map(|new| (object.id(), new)),
            ),
            Some(stand_in) if stand_in.is_dynamic => {}
            Some(stand_in) => {
                if let Ok(motion) = motions.get_mut(stand_in.entity) {
                    steer(
                        motion,
                        place_of(object, content),
                        content.tick_rate().tick_length().seconds(),
                    );
                }
            }
        }
    }
}

/// Stops the dynamic stand-ins while the world is paused.
pub(super) fn follow_pause(
    sinew: Res<Sinew>,
    mut stand_ins: ResMut<StandIns>,
    mut commands: Commands,
) {
    let is_paused = !sinew.is_running();
    for stand_in in stand_ins
        .all
        .values_mut()
        .filter(|stand_in| stand_in.is_dynamic && stand_in.is_paused != is_paused)
    {
        stand_in.is_paused = is_paused;
        if is_paused {
            commands.entity(stand_in.entity).try_insert(RigidBodyDisabled);
        } else {
            commands.entity(stand_in.entity).try_remove::<RigidBodyDisabled>();
        }
    }
}

/// Queues a host command for each dynamic object that Avian has moved.
pub(super) fn send_poses(
    places: Query<(&Position, &Rotation)>,
    mut stand_ins: ResMut<StandIns>,
    mut sinew: ResMut<Sinew>,
) {
    let simulation = &mut sinew.simulation;
    let is_moved_by_game = |queued: &[HostCommand], id| {
        queued.iter().any(|command| matches!(*command, HostCommand::Teleport { pawn: object, .. } | HostCommand::MoveObject { object, .. } if object == id))
    };
    let of_game = simulation.queued().len();

    for (&id, stand_in) in stand_ins.all.iter_mut().filter(|(_, stand_in)| stand_in.is_dynamic) {
        let Some((object, (position, rotation))) =
            simulation.world().object(id).zip(places.get(stand_in.entity).ok())
        else {
            continue;
        };
        let in_world = place_of(object, simulation.content());
        let place = (position.0, rotation.0);

        // A rewind or a command of the game's own comes first, and the stand-in is then made again.
        let is_overruled = differ(in_world, stand_in.expected)
            || is_moved_by_game(&simulation.queued()[..of_game], id);
        if is_overruled || object.placement().is_some() && !differ(place, in_world) {
            continue;
        }

        let to = position.0.to_sinew();
        stand_in.expected = place;
        simulation.host(match math::in_world(to) {
            true => HostCommand::MoveObject {
                object: id,
                to,
                rotation: Some(rotation.0.to_sinew()),
                at_once: false,
            },
            false => HostCommand::Despawn { pawn: id },
        });
    }
}
