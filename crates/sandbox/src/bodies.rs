//! What pawns look like.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::figure::{self, Model};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(add_model).add_systems(Update, (pose, follow_players));
}

#[derive(Component, Clone, Copy)]
enum Part {
    Ride,
    HealthBar,
}

pub(crate) fn color_of(player: Option<&Player>) -> Color {
    match player {
        Some(Player(1)) => Color::srgb(0.15, 0.4, 0.95),
        Some(_) => Color::srgb(0.7, 0.25, 0.85),
        None => Color::srgb(0.85, 0.22, 0.18),
    }
}

/// A part of a pawn's figure, with the pawn if the part has its colour.
#[derive(Component)]
struct ColoredAs(Option<Entity>);

/// The colour of a pawn: its local player's, or else its team's.
fn color_of_pawn(pawn: &Pawn, player: Option<&Player>) -> Color {
    match (player, pawn.team()) {
        (None, 1) => Color::srgb(0.2, 0.7, 0.8),
        (None, 2..) => Color::srgb(0.85, 0.8, 0.55),
        _ => color_of(player),
    }
}

/// Recolours a pawn that a player has been given. On a client, it may have been shown before that.
fn follow_players(
    given: Query<(&Pawn, &Player), Changed<Player>>,
    parts: Query<(&ColoredAs, &MeshMaterial3d<StandardMaterial>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    if given.is_empty() {
        return;
    }

    for (colored_as, material) in &parts {
        if let Some((pawn, player)) = colored_as.0.and_then(|pawn| given.get(pawn).ok())
            && let Some(mut material) = materials.get_mut(material)
        {
            material.base_color = color_of_pawn(pawn, Some(player));
        }
    }
}

/// Gives a new pawn its figure or model, its ride and its health bar.
fn add_model(
    added: On<Add, Pawn>,
    pawns: Query<(&Pawn, Option<&Player>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    model: Option<Res<Model>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    let Ok((pawn, player)) = pawns.get(added.entity) else { return };
    let color = color_of_pawn(pawn, player);

    let dark = Color::srgb(0.08, 0.09, 0.12);
    let mut paint = |mesh: Mesh, material: StandardMaterial| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(material)))
    };

    let ride =
        (Part::Ride, paint(Cuboid::from_length(1.0).into(), Color::srgb(0.3, 0.25, 0.22).into()));
    commands.entity(added.entity).insert(Visibility::default()).with_child(ride);

    match model {
        Some(model) => model.wear(&mut commands.entity(added.entity), &assets),
        None => figure::build(
            added.entity,
            &mut commands,
            [color, Color::srgb(0.92, 0.92, 0.88), dark],
            |mesh, own| {
                (paint(mesh, own.into()), ColoredAs((own == color).then_some(added.entity)))
            },
        ),
    }

    if player.is_none() {
        let bar = paint(
            Cuboid::new(0.8, 0.07, 0.07).into(),
            StandardMaterial { unlit: true, ..Color::srgb(0.3, 0.95, 0.35).into() },
        );
        commands.entity(added.entity).with_child((Part::HealthBar, bar, NotShadowCaster));
    }
}

/// The width, height and length of what is ridden in a mode.
fn ride_size(mode: &str) -> Option<Vec3> {
    match mode {
        "riding" => Some(Vec3::new(0.5, 1.35, 1.9)),
        "driving" => Some(Vec3::new(1.6, 0.8, 2.8)),
        "sailing" => Some(Vec3::new(1.4, 0.7, 3.0)),
        "piloting" => Some(Vec3::new(3.0, 1.4, 2.6)),
        _ => None,
    }
}

/// Eases each ride and health bar toward its size.
fn pose(
    mut parts: Query<(&Part, &ChildOf, &mut Transform)>,
    pawns: Query<(&Body, &Attributes, Has<Player>)>,
    time: Res<Time>,
) {
    let share = (time.delta_secs() * 18.0).min(1.0);
    for (part, parent, mut transform) in &mut parts {
        let Ok((body, attributes, is_played)) = pawns.get(parent.parent()) else { continue };
        let goal = match part {
            Part::Ride => ride_size(body.mode).map_or(Transform::from_scale(Vec3::ZERO), |size| {
                Transform::from_xyz(0.0, size.y / 2.0, 0.0).with_scale(size)
            }),
            Part::HealthBar => {
                let health = attributes
                    .get("Health")
                    .zip(attributes.max("Health"))
                    .map_or(0.0, |(now, most)| now / most);

                Transform::from_xyz(0.0, body.height + 0.25, 0.0).with_scale(
                    if health > 0.0 && !is_played {
                        Vec3::new(health, 1.0, 1.0)
                    } else {
                        Vec3::ZERO
                    },
                )
            }
        };

        transform.translation = transform.translation.lerp(goal.translation, share);
        transform.rotation = transform.rotation.slerp(goal.rotation, share);
        transform.scale = transform.scale.lerp(goal.scale, share);
    }
}
