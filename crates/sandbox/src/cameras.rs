//! A camera for each player, side by side, or else one that watches.

use bevy::camera::Viewport;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_sinew::PawnCamera;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::presentation::{CameraDef, CameraView};

use crate::Options;
use crate::lineup::Lineup;
use crate::session::{Session, Stage, hero_stand};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, overlay)
        .add_systems(Update, (keep_cameras, split, choose_views, show_heroes).chain());
}

/// What a 3D camera is for. They are in this order from left to right.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum View {
    Player(u32),
    /// It follows a pawn of a replay, or a bot behind the title menu.
    Watching(Entity),
    /// It has no pawn to follow.
    Still,
}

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

/// Keeps a camera for each local player. With no player, it keeps one that watches.
fn keep_cameras(
    cameras: Query<(Entity, &View)>,
    players: Query<&Player, With<Pawn>>,
    (sinew, session, options): (Res<Sinew>, Res<Session>, Res<Options>),
    mut commands: Commands,
) {
    let mut wanted: Vec<_> = players.iter().map(|player| View::Player(player.0)).collect();
    if wanted.is_empty() || options.replay.is_some() {
        let pawn = sinew.simulation().world().pawns().get(usize::from(options.follow) - 1);
        let watched = pawn
            .filter(|_| session.stage != Stage::ChoosingHero)
            .and_then(|pawn| sinew.entity(pawn.id()));
        wanted = vec![watched.map_or(View::Still, View::Watching)];
    }

    for (camera, _) in cameras.iter().filter(|(_, view)| !wanted.contains(view)) {
        commands.entity(camera).despawn();
    }

    for view in wanted.into_iter().filter(|view| cameras.iter().all(|(_, kept)| kept != view)) {
        let fog =
            DistanceFog { falloff: FogFalloff::Linear { start: 35.0, end: 150.0 }, ..default() };
        let mut camera = commands.spawn((view, Camera3d::default(), fog, smoothing(&options)));
        match view {
            View::Player(number) => camera.insert(PawnCamera::for_player(number)),
            View::Watching(pawn) => camera.insert(PawnCamera::for_pawn(pawn)),
            View::Still => &mut camera,
        };
    }
}

/// Gives each camera its part of the window.
fn split(mut cameras: Query<(&mut Camera, &View)>, window: Single<&Window>) {
    let size = window.physical_size() / UVec2::new(cameras.iter().len().max(1) as u32, 1);
    if size.min_element() == 0 {
        return;
    }

    for (place, (mut camera, _)) in cameras.iter_mut().sort::<&View>().enumerate() {
        // Clearing takes the whole window, so only the first camera does it.
        camera.clear_color = if place == 0 { default() } else { ClearColorConfig::None };
        camera.order = place as isize;
        camera.viewport = Some(Viewport {
            physical_position: UVec2::new(size.x * place as u32, 0),
            physical_size: size,
            ..default()
        });
    }
}

/// Overrides the pack's choice with `--camera`. In a pack with no cameras, the tags `View.Side` and `View.Overhead` choose.
fn choose_views(
    mut cameras: Query<&mut PawnCamera>,
    tags: Query<&Tags>,
    sinew: Res<Sinew>,
    options: Res<Options>,
) {
    let presentation = sinew.presentation();
    let named = options.camera.as_ref().and_then(|name| presentation.names.find(name));

    for mut camera in &mut cameras {
        let tags = camera
            .pawn()
            .and_then(|pawn| tags.get(pawn).ok())
            .filter(|_| presentation.cameras.is_empty());
        let views = [("View.Side", CameraView::Side), ("View.Overhead", CameraView::Overhead)];
        let tagged = views.into_iter().find(|(tag, _)| tags.is_some_and(|tags| tags.has(tag)));

        camera.view = named
            .map(|id| presentation.cameras[id].clone())
            .or(tagged.map(|(_, view)| CameraDef::new(view)));
    }
}

/// Points a camera that follows no one at where heroes stand to be chosen.
fn show_heroes(
    mut cameras: Query<&mut Transform, (With<View>, Without<PawnCamera>)>,
    lineup: Res<Lineup>,
) {
    for mut camera in &mut cameras {
        let from = Transform::from_xyz(0.0, 1.3, 5.6).looking_at(Vec3::Y * 0.6, Vec3::Y);
        *camera = hero_stand(&lineup) * from;
    }
}
