//! Cameras that follow a pawn.

use bevy::prelude::*;
use bevy_sinew::PawnCamera;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::presentation::{CameraDef, CameraView};

use crate::rig::*;

/// The height of a standing pawn's eyes.
const EYES: f32 = 1.42;

fn watching(pack: &str, pawn: &'static str, camera: PawnCamera) -> (Game, Entity, Entity) {
    let mut game = Game::new(plugin_for(pack));
    let hero = game.spawn((Pawn::new(pawn), Player(1)));
    let camera = game.spawn(camera);
    game.ticks(5);
    (game, hero, camera)
}

fn forward(game: &Game, camera: Entity) -> Vec3 {
    game.get::<Transform>(camera).forward().into()
}

#[test]
fn each_view_has_its_place() {
    for (view, place) in [
        (CameraView::Shoulder, [0.8, 0.45, 3.9]),
        (CameraView::FirstPerson, [0.0, 0.2, -0.06]),
        (CameraView::Overhead, [0.0, 12.0, 5.0]),
        (CameraView::Side, [0.0, 1.0, 10.0]),
        (CameraView::Plan, [0.0, 26.0 - EYES, 13.0]),
    ] {
        let (game, _, camera) =
            watching("starter", "Hero", PawnCamera::for_player(1).with_view(CameraDef::new(view)));
        let from_eyes = game.at(camera) - Vec3::Y * EYES;
        assert!(from_eyes.distance(place.into()) < 0.01, "{view:?}: {from_eyes}");
    }
}

#[test]
fn a_wall_draws_the_camera_in_at_once_and_it_goes_back_out_slowly() {
    let (mut game, _, camera) = watching("starter", "Hero", PawnCamera::for_player(1));
    game.spawn((Collider::Cuboid(Vec3::new(50.0, 1.0, 50.0)), Transform::from_xyz(0.0, -0.5, 0.0)));
    let wall = game
        .spawn((Collider::Cuboid(Vec3::new(9.0, 9.0, 1.0)), Transform::from_xyz(0.0, 0.0, 2.5)));
    assert!((1.6..1.85).contains(&game.ticks(3).at(camera).z), "{}", game.at(camera));

    game.world_mut().despawn(wall);
    assert!(game.ticks(4).at(camera).z < 2.6);
    assert!(game.ticks(90).at(camera).z > 3.85);
}

#[test]
fn the_pack_chooses_the_camera_by_cell_and_one_blends_into_the_next() {
    let (mut game, hero, camera) = watching("six-genres", "Operative", PawnCamera::for_player(1));
    assert_eq!(game.get::<PawnCamera>(camera).current_view(), Some(CameraView::Shoulder));

    game.order(hero, |pawn| _ = pawn.mount("Arcade")).ticks(9);
    assert!((4.0..10.0).contains(&game.at(camera).z));
    assert!((game.ticks(20).at(camera).z - 11.0).abs() < 0.01);
}

#[test]
fn a_lock_on_frames_the_living_enemy_that_is_nearest_to_the_aim() {
    let camera = PawnCamera::for_player(1).with_view(CameraDef::new(CameraView::LockOn));
    let (mut game, _, camera) = watching("starter", "Hero", camera);
    let dummy = |team, x, z| (Pawn::new("Dummy").in_team(team), Transform::from_xyz(x, 0.0, z));
    game.spawn(dummy(0, 0.0, -4.0));
    game.spawn(dummy(1, 0.0, 2.0));
    let far_aside = game.spawn(dummy(1, -5.0, -5.0));
    let ahead = game.spawn(dummy(1, 3.0, -9.0));

    assert_eq!(game.ticks(90).get::<PawnCamera>(camera).locked_on(), Some(ahead));
    let between = Vec3::new(1.5, EYES, -4.5);
    assert!(forward(&game, camera).distance((between - game.at(camera)).normalize()) < 0.01);

    game.order(ahead, |pawn| _ = pawn.set_attribute("Health", 0.0)).ticks(2);
    assert_eq!(game.get::<PawnCamera>(camera).locked_on(), Some(far_aside));
}

#[test]
fn a_shake_is_at_most_a_few_degrees_and_is_over_within_a_second() {
    let (mut game, _, camera) = watching("starter", "Hero", PawnCamera::for_player(1));
    for strength in [1.0, 50.0, f32::NAN] {
        game.world_mut().get_mut::<PawnCamera>(camera).unwrap().shake(strength);
    }

    let off =
        |game: &mut Game| forward(game.ticks(1), camera).angle_between(Vec3::NEG_Z).to_degrees();
    let most = (0..40).map(|_| off(&mut game)).fold(0.0, f32::max);
    assert!((1.0..3.6).contains(&most) && off(&mut game) < 0.01, "{most}");
}
