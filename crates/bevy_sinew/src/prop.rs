//! Props as entities.

use bevy::prelude::*;
use sinew::sim::{LevelId, PropId};

use crate::Sinew;
use crate::transform_history::TransformHistory;

/// One prop of the level. The plugin spawns these, and spawns them again when the pack or the level changes.
///
/// Its `Transform` takes the prop from where it is defined to where it is, so give it children in the
/// coordinates of its definition.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, TransformHistory)]
#[non_exhaustive]
pub struct Prop {
    /// The prop's id in the present content.
    pub id: PropId,
    /// Whether the prop is on.
    pub on: bool,
}

/// Keeps one entity for each prop of the level, and spawns them all again when the pack or the level has changed.
pub(crate) fn adopt(
    mut props: Query<(Entity, &mut Prop)>,
    sinew: Res<Sinew>,
    mut spawned_for: Local<Option<(sinew::prelude::Pack, Option<LevelId>)>>,
    mut commands: Commands,
) {
    let world = sinew.simulation.world();
    let is_same_level = spawned_for.as_ref().is_some_and(|(pack, level)| {
        std::sync::Arc::ptr_eq(&pack.content, &sinew.pack.content) && *level == world.level()
    });
    if is_same_level {
        for (_, mut prop) in &mut props {
            let now = Prop { id: prop.id, on: world.prop(prop.id) == Some(true) };
            prop.set_if_neq(now);
        }
        return;
    }

    *spawned_for = Some((sinew.pack.clone(), world.level()));
    for (entity, _) in props.iter() {
        commands.entity(entity).despawn();
    }

    for (id, _) in sinew.content().props().iter() {
        let Some(on) = world.prop(id) else { continue };
        commands.spawn((Prop { id, on }, Name::new(sinew.names().of(id).to_owned())));
    }
}
