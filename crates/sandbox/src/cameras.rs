//! A camera for each player, side by side, placed as their cell's tag says.

use bevy::camera::Viewport;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use bevy_sinew::prelude::*;

use crate::Options;
use crate::level::SKY;

/// The camera's offset from the eyes, over the right shoulder.
const BOOM: Vec3 = Vec3::new(0.9, 1.3, 5.6);
/// The radians that the camera looks below the aim, to show more ground than sky.
const DIP: f32 = 0.16;
/// The field of view in degrees from top to bottom, when not aiming.
const FOV: f32 = 55.0;
/// The distance at which the crosshair is true, if nothing is nearer.
const FAR: f32 = 80.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, overlay)
        .add_observer(add_camera)
        .add_observer(remove_views)
        .add_systems(Update, (split, follow, zoom));
}

/// The pawn that a camera or a HUD is for. They are despawned with the pawn.
#[derive(Component)]
#[relationship(relationship_target = Views)]
pub(crate) struct ViewOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = ViewOf, linked_spawn)]
pub(crate) struct Views(Vec<Entity>);

fn smoothing(options: &Options) -> Msaa {
    if options.plain { Msaa::Off } else { Msaa::Sample4 }
}

/// Draws the interface over the whole window.
fn overlay(options: Res<Options>, mut commands: Commands) {
    let camera = Camera { order: 10, clear_color: ClearColorConfig::None, ..default() };
    commands.spawn((
        Camera2d,
        camera,
        IsDefaultUiCamera,
        RenderLayers::none(),
        smoothing(&options),
    ));
}

fn add_camera(
    added: On<Add, Player>,
    players: Query<&Player>,
    options: Res<Options>,
    mut commands: Commands,
) -> Result {
    let player = players.get(added.entity)?.0;
    let camera = Camera { order: player as isize, ..default() };

    let fog = DistanceFog {
        color: SKY,
        falloff: FogFalloff::Linear { start: 40.0, end: 160.0 },
        ..default()
    };

    let lens = Projection::from(PerspectiveProjection { fov: FOV.to_radians(), ..default() });
    commands.spawn((
        Camera3d::default(),
        camera,
        lens,
        fog,
        smoothing(&options),
        ViewOf(added.entity),
    ));
    Ok(())
}

/// A pawn outlives its player on a client, until the server has removed it.
fn remove_views(removed: On<Remove, Player>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .queue_silenced(|mut pawn: EntityWorldMut| _ = pawn.despawn_related::<Views>());
}

/// Gives each player's camera its part of the window.
fn split(
    mut cameras: Query<(&mut Camera, &ViewOf)>,
    players: Query<&Player>,
    window: Single<&Window>,
) {
    let size = window.physical_size() / UVec2::new(players.iter().len().max(1) as u32, 1);
    for (mut camera, of) in cameras.iter_mut().filter(|_| size.min_element() > 0) {
        let Ok(player) = players.get(of.0) else { continue };
        let place = players.iter().filter(|other| other.0 < player.0).count() as u32;
        // Clearing takes the whole window, so only the first camera does it.
        camera.clear_color = if place == 0 { default() } else { ClearColorConfig::None };
        camera.viewport = Some(Viewport {
            physical_position: UVec2::new(size.x * place, 0),
            physical_size: size,
            ..default()
        });
    }
}

/// Where a pawn's shot would land.
pub(crate) fn aimed_at(look: &Look, sinew: &Sinew) -> Vec3 {
    let ray = Ray3d::new(look.eyes, look.camera(Vec3::ZERO).forward());
    ray.get_point(sinew.cast_ray(ray, FAR).unwrap_or(FAR))
}

/// A place on the plan, a little above the floor.
pub(crate) fn on_ground(place: bevy_sinew::sinew::core::Vec2) -> Vec3 {
    Vec3::new(place.x, 0.05, -place.y)
}

fn is_side_on(tags: &Tags) -> bool {
    tags.has("View.Side") || tags.has("Cell.Arcade")
}

/// Whether the pawn gives orders from above, with the plan cursor.
pub(crate) fn plans(tags: &Tags) -> bool {
    tags.has("Cell.Tactics") || tags.has("Cell.RTS")
}

pub(crate) fn is_behind(tags: &Tags) -> bool {
    !(is_side_on(tags) || plans(tags) || tags.has("View.Overhead"))
}

pub(crate) fn follow(
    mut cameras: Query<(&mut Transform, &ViewOf), With<Camera>>,
    pawns: Query<(&Look, &Tags, &Body, &Player)>,
    players: Res<Players>,
    sinew: Res<Sinew>,
) {
    for (mut camera, of) in &mut cameras {
        let Ok((look, tags, body, player)) = pawns.get(of.0) else { continue };
        *camera = if is_side_on(tags) {
            Transform::from_translation(look.eyes + Vec3::new(0.0, 1.5, 13.0))
                .looking_at(look.eyes + Vec3::Y, Vec3::Y)
        } else if plans(tags) {
            // North is up, as the plan cursor has it.
            let cursor = players.get(player.0).map_or(Vec3::ZERO, |local_player| {
                on_ground(local_player.command_builder().cursor().position())
            });
            let middle = cursor * 0.5 + Vec3::NEG_Z * 4.0;
            Transform::from_translation(middle + Vec3::new(0.0, 30.0, 12.0))
                .looking_at(middle, Vec3::NEG_Z)
        } else if tags.has("View.Overhead") {
            let ahead = (look.rotation * Vec3::X).cross(Vec3::NEG_Y);
            Transform::from_translation(look.eyes + Vec3::Y * 13.0 - ahead * 4.0)
                .looking_at(look.eyes + ahead * 2.0, ahead)
        } else {
            // The boom is drawn in, so that no wall comes between the camera and the pawn.
            let boom = BOOM * (body.radius / 0.34).max(1.0).sqrt();
            let wall = Dir3::new(look.rotation * boom)
                .ok()
                .and_then(|way| sinew.cast_ray(Ray3d::new(look.eyes, way), boom.length() + 0.3));
            let room = wall.map_or(f32::MAX, |distance| (distance - 0.3).max(0.0));
            look.camera(boom.clamp_length_max(room))
                * Transform::from_rotation(Quat::from_rotation_x(-DIP))
        };
    }
}

/// Narrows the view as its pawn aims.
fn zoom(
    mut lenses: Query<(&mut Projection, &ViewOf)>,
    pawns: Query<&Simulated>,
    sinew: Res<Sinew>,
) {
    for (mut lens, of) in &mut lenses {
        let pawn = pawns.get(of.0).ok().and_then(|id| sinew.pawn(id.id()));
        if let (Some(pawn), Projection::Perspective(lens)) = (pawn, &mut *lens) {
            let rules = sinew.content().combat();
            lens.fov = (FOV * pawn.loadout().fov(rules) / rules.fov.max(1.0))
                .clamp(1.0, 170.0)
                .to_radians();
        }
    }
}
