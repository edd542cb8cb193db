//! The level and the game's own colliders, as Avian has them.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::prelude::{Collider, ColliderDisabled, RigidBody, RigidBodyDisabled};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::prelude::{Content, HostCommand};
use sinew::sim::{Holder, HolderId, LevelId};

use super::{Bodies, is_live, shapes};
use crate::Sinew;

/// The width of the box that stands in for the endless plane, in metres.
const PLANE_WIDTH: f32 = 2000.0;

/// Marks a body of the game's own that waits while the world moves it.
#[derive(Component)]
pub(super) struct Suspended;

/// Marks a node whose Avian collider was made here.
#[derive(Component)]
pub(super) struct Derived;

/// What has been given to Avian.
#[derive(Default)]
pub(super) struct Mirrored {
    content: Option<Arc<Content>>,
    /// The level and its parts.
    levels: Vec<LevelId>,
    entities: Vec<Entity>,
    /// The static stand-in of each collider, and whether it is left out because the collider has become an object.
    of_colliders: BTreeMap<HolderId, (Entity, bool)>,
}

/// The game's own bodies.
#[derive(SystemParam)]
pub(super) struct GameBodies<'w, 's> {
    bodies: Query<'w, 's, &'static RigidBody>,
    changed: Query<'w, 's, Entity, Changed<RigidBody>>,
    with_own_collider: Query<'w, 's, (), (With<Collider>, Without<Derived>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
}

impl GameBodies<'_, '_> {
    /// The nearest body among an entity and its ancestors.
    fn of(&self, entity: Entity) -> Option<(Entity, RigidBody)> {
        let mut lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        lineage.find_map(|entity| Some((entity, *self.bodies.get(entity).ok()?)))
    }
}

/// Gives Avian the level and the colliders again when they have changed.
pub(super) fn mirror(
    game: GameBodies,
    sinew: Res<Sinew>,
    mut mirrored: Local<Mirrored>,
    mut bodies: ResMut<Bodies>,
    mut commands: Commands,
) {
    let content = sinew.content();
    let world = sinew.simulation.world();
    let levels = || world.level().into_iter().chain(world.parts().iter().copied());

    let is_same = mirrored.content.as_ref().is_some_and(|old| Arc::ptr_eq(old, content))
        && levels().eq(mirrored.levels.iter().copied())
        && !game.changed.iter().any(|entity| sinew.colliders.watched.contains(&entity));
    if !is_same {
        for entity in mirrored.entities.drain(..) {
            commands.entity(entity).try_despawn();
        }
        *mirrored =
            Mirrored { content: Some(content.clone()), levels: levels().collect(), ..default() };
        spawn_levels(content, &mut mirrored, &mut commands);
        spawn_colliders(&game, &sinew, &mut mirrored, &mut bodies, &mut commands);
    }

    for (&id, (entity, is_left_out)) in &mut mirrored.of_colliders {
        let is_object = world.object(id).is_some();
        if std::mem::replace(is_left_out, is_object) == is_object {
            continue;
        }

        for collider in game.children.iter_descendants(*entity) {
            if is_object {
                commands.entity(collider).insert(ColliderDisabled);
            } else {
                commands.entity(collider).remove::<ColliderDisabled>();
            }
        }
    }
}

fn spawn_fixed(commands: &mut Commands, colliders: Vec<Collider>) -> Entity {
    shapes::spawn(commands, (RigidBody::Static, Transform::IDENTITY), colliders)
}

fn spawn_levels(content: &Content, mirrored: &mut Mirrored, commands: &mut Commands) {
    for &level in &mirrored.levels {
        mirrored.entities.push(spawn_fixed(
            commands,
            shapes::of_fixed(&content.levels()[level].shapes, Affine3A::IDENTITY),
        ));
    }

    if mirrored.levels.is_empty() && content.colliders().len() == 0 {
        let plane = Collider::cuboid(PLANE_WIDTH, 2.0, PLANE_WIDTH);
        mirrored.entities.push(
            commands.spawn((RigidBody::Static, plane, Transform::from_xyz(0.0, -1.0, 0.0))).id(),
        );
    }
}

/// Gives each node that is part of one of the game's bodies an Avian collider, and every other node a static stand-in.
fn spawn_colliders(
    game: &GameBodies,
    sinew: &Sinew,
    mirrored: &mut Mirrored,
    bodies: &mut Bodies,
    commands: &mut Commands,
) {
    bodies.0.clear();

    for ((node, shapes), index) in
        sinew.colliders.all.iter().zip(sinew.content().colliders()).zip(0..)
    {
        let id = Holder::collider(index).map(Holder::id);
        let Some((body, kind)) = game.of(node.entity) else {
            let entity = spawn_fixed(commands, shapes::of_fixed(shapes, Affine3A::IDENTITY));
            mirrored.entities.push(entity);
            mirrored.of_colliders.extend(id.map(|id| (id, (entity, false))));
            continue;
        };

        bodies.0.extend(id.map(|id| (id, body)));
        if !game.with_own_collider.contains(node.entity) && !game.with_own_collider.contains(body) {
            let frame = node.built.inverse();
            let collider = if kind.is_dynamic() {
                shapes::of_dynamic(shapes, frame)
            } else {
                shapes::of_fixed(shapes, frame).pop()
            };
            if let Some(collider) = collider {
                commands.entity(node.entity).try_insert((collider, Derived));
            }
        }
    }
}

/// Makes each collider of a dynamic body an object, so that hits land on it before it has moved.
pub(super) fn make_bodies_objects(
    bodies: Res<Bodies>,
    kinds: Query<&RigidBody>,
    mut sinew: ResMut<Sinew>,
) {
    for (&object, &body) in &bodies.0 {
        let simulation = &sinew.simulation;
        let is_new = kinds.get(body).is_ok_and(RigidBody::is_dynamic)
            && simulation.world().object(object).is_none();
        let index =
            sinew.colliders.entity(object).and_then(|entity| sinew.colliders.indices.get(&entity));

        if let Some(to) = index
            .filter(|_| is_new)
            .and_then(|index| simulation.content().collider_position(*index))
        {
            sinew.simulation.host(HostCommand::MoveObject {
                object,
                to,
                rotation: None,
                at_once: true,
            });
        }
    }
}

/// Stops the game's own bodies while the world moves their entities, and starts them again afterward.
pub(super) fn suspend_bodies(
    bodies: Res<Bodies>,
    enabled: Query<Entity, (With<RigidBody>, Without<RigidBodyDisabled>)>,
    suspended: Query<Entity, With<Suspended>>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    if is_live(&sinew) {
        for body in &suspended {
            commands.entity(body).remove::<(Suspended, RigidBodyDisabled)>();
        }
    } else {
        for body in enabled.iter_many(bodies.0.values()) {
            commands.entity(body).insert((Suspended, RigidBodyDisabled));
        }
    }
}
