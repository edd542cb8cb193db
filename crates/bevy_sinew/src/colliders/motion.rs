//! Keeping the world's colliders and their entities in one place.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use sinew::prelude::{HostCommand, Simulation};
use sinew::sim::{Holder, Object, ObjectKind};

use super::ColliderRemoved;
use crate::{Sinew, ToBevy, ToSinew};

/// A move of fewer metres than this is rounding, and so is a change this small in a quaternion.
const LEAST_MOVE: f32 = 1e-4;
/// The share of the way to where a client's world has a body that it is shown on each tick. That hides the client's wrong guesses.
pub(crate) const CLIENT_EASING: f32 = 0.4;

/// Whether two places, each with its rotation, differ by more than rounding.
pub(crate) fn differ((a, a_rotation): (Vec3, Quat), (b, b_rotation): (Vec3, Quat)) -> bool {
    let is_turned_alike = a_rotation.abs_diff_eq(b_rotation, LEAST_MOVE)
        || a_rotation.abs_diff_eq(-b_rotation, LEAST_MOVE);
    !a.abs_diff_eq(b, LEAST_MOVE * (1.0 + 0.01 * a.length())) || !is_turned_alike
}

fn object_of(simulation: &Simulation, index: u32) -> Option<&Object> {
    simulation.world().object(Holder::collider(index)?.id())
}

/// A collider's position where it was built.
fn built_position(simulation: &Simulation, index: u32) -> Vec3 {
    simulation.content().collider_position(index).unwrap_or_default().to_bevy()
}

/// Where the world has a collider's position, and how it has turned it.
fn placement_of(simulation: &Simulation, index: u32) -> (Vec3, Quat) {
    let content = simulation.content();
    match object_of(simulation, index) {
        Some(object) => {
            (object.position(content).to_bevy(), object.pose(content).rotation().to_bevy())
        }
        None => (built_position(simulation, index), Quat::IDENTITY),
    }
}

/// Queues a host command for each node that has moved, gone or come back.
pub(crate) fn send(places: TransformHelper, mut sinew: ResMut<Sinew>) {
    let Sinew { colliders: nodes, simulation, .. } = &mut *sinew;
    let at_once = std::mem::take(&mut nodes.must_catch_up);

    for index in std::mem::take(&mut nodes.changed) {
        let Some(object) = Holder::collider(index).map(Holder::id) else { continue };
        let node = &nodes.all[index as usize];
        if object_of(simulation, index).is_none_or(Object::is_on) == node.is_gone {
            simulation.host(HostCommand::SetObject { object, on: !node.is_gone });
        }

        let place = places.compute_global_transform(node.entity).ok().filter(|_| !node.is_gone);
        let Some(change) = place.and_then(|place| node.move_to(place.affine())) else { continue };
        let to = change.transform_point3(built_position(simulation, index));
        let rotation = Quat::from_mat3a(&change.matrix3).normalize();

        if differ((to, rotation), placement_of(simulation, index)) {
            simulation.host(HostCommand::MoveObject {
                object,
                to: to.to_sinew(),
                rotation: Some(rotation.to_sinew()),
                at_once,
            });
        }
    }
}

/// Moves the nodes' entities to where the world has them: on a client, in a replay, and after a rewind or a load.
pub(crate) fn follow(
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    parents: Query<&ChildOf>,
    marked: Query<(), With<ColliderRemoved>>,
    mut sinew: ResMut<Sinew>,
    mut commands: Commands,
) {
    let is_client = sinew.role.client_state().is_some();
    let is_led = is_client || sinew.timeline.has_just_replayed;
    let Sinew { colliders: nodes, simulation, jumped, .. } = &mut *sinew;
    if nodes.all.is_empty() || !(is_led || *jumped) {
        return;
    }

    // After a jump, any entity may be away from its collider.
    let mut indices = std::mem::take(&mut nodes.displaced);
    indices.extend((0..nodes.all.len() as u32).filter(|_| *jumped));
    for object in simulation.world().objects() {
        if let ObjectKind::Collider(index) = object.kind() {
            indices.insert(index);
        }
    }

    // The game's own move of a node, which no tick has taken yet, stands.
    indices.retain(|index| is_led || !nodes.changed.contains(index));
    for index in indices {
        let Some(node) = nodes.all.get(index as usize).filter(|node| !node.is_gone) else {
            continue;
        };
        let is_removed =
            is_led && object_of(simulation, index).is_some_and(|object| !object.is_on());
        match (is_removed, marked.contains(node.entity)) {
            (true, false) => drop(commands.entity(node.entity).try_insert(ColliderRemoved)),
            (false, true) => drop(commands.entity(node.entity).try_remove::<ColliderRemoved>()),
            _ => {}
        }

        let (at, rotation) = placement_of(simulation, index);
        let change = Affine3A::from_rotation_translation(
            rotation,
            at - rotation * built_position(simulation, index),
        );
        let parent = parents
            .get(node.entity)
            .ok()
            .and_then(|parent| transforms.p0().compute_global_transform(parent.parent()).ok());
        let goal =
            GlobalTransform::from(change * node.built).reparented_to(&parent.unwrap_or_default());

        let mut all = transforms.p1();
        let Ok(mut shown) = all.get_mut(node.entity) else { continue };
        if differ((shown.translation, shown.rotation), (goal.translation, goal.rotation)) {
            let share = if is_client && !*jumped { CLIENT_EASING } else { 1.0 };
            shown.translation = shown.translation.lerp(goal.translation, share);
            shown.rotation = shown.rotation.slerp(goal.rotation, share);
            nodes.displaced.insert(index);
        } else if is_removed || change != Affine3A::IDENTITY {
            nodes.displaced.insert(index);
        }
    }

    // A node that the game has despawned stays away, whatever the world has gone back to.
    let gone = nodes.all.iter().zip(0..).filter(|(node, _)| *jumped && node.is_gone);
    nodes.changed.extend(gone.map(|(_, index)| index));
}
