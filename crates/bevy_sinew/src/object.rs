//! Props and other objects as entities.

use crate::holders::Shows;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::sim::{self, Content, HolderId, ObjectDefId, ObjectKind, PropId};

use crate::transform_history::TransformHistory;
use crate::{Attributes, Items, Sinew, Tags};

/// One prop of the level. The plugin spawns these, and spawns them again when the pack or the level changes.
///
/// Its `Transform` takes the prop from where it is defined to where it is, so give it children in the
/// coordinates of its definition.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, TransformHistory, Attributes, Tags, Items)]
#[non_exhaustive]
pub struct Prop {
    /// The prop's id in the present content.
    pub id: PropId,
    /// Whether the prop is on.
    pub on: bool,
}

/// One object of a type under `[objects]`. The plugin spawns and despawns these as the world does, and spawns them
/// again when the pack changes. [`Sinew::object`] has the whole state.
///
/// Its `Transform` places the origin of the type's shapes, so give it children in the coordinates of those.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, TransformHistory, Attributes, Tags, Items)]
#[non_exhaustive]
pub struct Object {
    /// The object's id.
    pub id: HolderId,
    /// The object's type in the present content.
    pub object_type: ObjectDefId,
    /// Whether the object is on.
    pub on: bool,
}

/// Gives an entity to each new prop and object, and says on the others whether they are on.
pub(crate) fn adopt(
    mut known: Query<AnyOf<(&mut Prop, &mut Object)>>,
    mut sinew: ResMut<Sinew>,
    mut spawned_for: Local<Option<Arc<Content>>>,
    mut commands: Commands,
) {
    let Sinew { simulation, object_entities, pack, .. } = &mut *sinew;

    let is_same_pack = spawned_for
        .replace(pack.content.clone())
        .is_some_and(|old| Arc::ptr_eq(&old, &pack.content));
    if !is_same_pack {
        for entity in std::mem::take(object_entities).into_values() {
            commands.entity(entity).try_despawn();
        }
    }

    for object in simulation.world().objects() {
        let Some(&entity) = object_entities.get(&object.id()) else {
            object_entities.extend(
                spawn(object, simulation.content(), &mut commands)
                    .map(|entity| (object.id(), entity)),
            );
            continue;
        };

        match known.get_mut(entity) {
            Ok((Some(prop), _)) => {
                _ = prop.map_unchanged(|prop| &mut prop.on).set_if_neq(object.is_on())
            }
            Ok((_, Some(shown))) => {
                _ = shown.map_unchanged(|shown| &mut shown.on).set_if_neq(object.is_on())
            }
            _ => {}
        }
    }
}

/// Spawns the entity of a prop or an object of a type. A projectile has none.
fn spawn(object: &sim::Object, content: &Content, commands: &mut Commands) -> Option<Entity> {
    let on = object.is_on();
    let entity = match object.kind() {
        ObjectKind::Prop(id) => commands.spawn((
            Prop { id, on },
            Shows(object.id()),
            Name::new(content.names().of(id).to_owned()),
        )),
        ObjectKind::Typed(object_type) => {
            let name = Name::new(content.names().of(object_type).to_owned());
            commands.spawn((Object { id: object.id(), object_type, on }, Shows(object.id()), name))
        }
        _ => return None,
    };
    Some(entity.id())
}

/// Despawns the entities of props and objects that have left the world. It runs after their last events.
pub(crate) fn retire(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let Sinew { simulation, object_entities, .. } = &mut *sinew;
    for (_, entity) in
        object_entities.extract_if(.., |id, _| simulation.world().object(*id).is_none())
    {
        commands.entity(entity).try_despawn();
    }
}
