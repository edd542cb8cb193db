//! What pawns and the items on them look like.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::presentation::LookDef;
use bevy_sinew::sinew::sim;
use bevy_sinew::{Attachment, Figure};

use crate::canvas::{GOLD, color_of};
use crate::model::Model;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(shape_item).add_systems(Update, dress);
}

pub(crate) fn team_color(team: u8) -> Color {
    match team {
        1 => Color::srgb(0.16, 0.48, 0.98),
        0 | 2 => Color::srgb(0.92, 0.24, 0.2),
        3 => Color::srgb(0.25, 0.72, 0.35),
        _ => Color::srgb(0.7, 0.35, 0.9),
    }
}

/// What the pack says of how a pawn is shown.
pub(crate) fn look_of<'a>(pawn: &sim::Pawn, sinew: &'a Sinew) -> Option<&'a LookDef> {
    sinew.presentation().pawn_looks.get(&pawn.pawn_type())
}

/// Gives each pawn the model, or else a figure in its look's colour or its team's.
fn dress(
    pawns: Query<(Entity, &Simulated, Option<&Figure>, Has<Animated>)>,
    model: Option<Res<Model>>,
    sinew: Res<Sinew>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    for (entity, id, worn, is_animated) in &pawns {
        let Some(pawn) = sinew.pawn(id.id()) else { continue };
        if let Some(model) = &model {
            if !is_animated {
                model.wear(&mut commands.entity(entity), &assets);
            }
            continue;
        }

        let look = look_of(pawn, &sinew);
        let is_civilian = sinew.content().pawns()[pawn.pawn_type()].civilian;
        let usual = if is_civilian { GOLD } else { team_color(pawn.team()) };
        let color = look.and_then(|look| look.color).map_or(usual, color_of);

        let figure = Figure::new(color).with_size(look.and_then(|look| look.size).unwrap_or(1.0));
        if worn != Some(&figure) {
            commands.entity(entity).try_insert(figure);
        }
    }
}

/// An item on a body is a small gold case.
fn shape_item(
    added: On<Add, Attachment>,
    attachments: Query<&Attachment>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    if attachments.get(added.entity).is_ok_and(|attachment| attachment.class.is_none()) {
        let case = Mesh3d(meshes.add(Cuboid::new(0.1, 0.28, 0.36)));
        commands.entity(added.entity).try_insert((case, MeshMaterial3d(materials.add(GOLD))));
    }
}
