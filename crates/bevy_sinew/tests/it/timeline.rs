//! Recording, replaying and rewinding.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::rig::*;

#[test]
fn a_replay_ignores_the_player_and_ends_where_the_recording_did() {
    let (mut game, hero) = Game::with_hero();
    let dashes = game.watch(|cue: &CueEvent| (cue.name == "Cue.Dash").then_some(cue.phase));
    game.sinew().start_recording().unwrap();
    game.mouse(300.0, 0.0).key(KeyCode::KeyW, true).ticks(40).tap(KeyCode::ShiftLeft);

    let dummy = game.spawn((Pawn::new("Dummy"), Transform::from_xyz(9.0, 0.0, 0.0)));
    game.ticks(50);
    let replay = game.sinew().stop_recording().unwrap();
    let end = game.sinew().simulation().world().hash();

    game.ticks(30).sinew().play(&replay).unwrap();
    game.mouse(-2000.0, 0.0).tap(KeyCode::Space).ticks(2);
    assert!(game.at(hero).length() < 0.1 && game.world().get_entity(dummy).is_err());
    game.ticks(88);
    assert!(!game.sinew().is_replaying() && game.sinew().simulation().world().hash() == end);
    assert_eq!(
        (game.world_mut().query::<&Pawn>().iter(game.world()).count(), dashes()),
        (2, vec![CuePhase::Play; 2])
    );

    // The player takes over, looking as the replay did: 30° to the right.
    near(game.ticks(30).get::<Body>(hero).velocity, [3.0, 0.0, -5.196]);
}

#[test]
fn a_rewind_goes_back_as_far_as_is_kept_and_brings_back_the_despawned() {
    let (mut game, hero) = Game::with_hero();
    assert_eq!(game.sinew().rewind(5), 0);
    game.sinew().keep_history(1.0);

    let dummy = game.spawn((Pawn::new("Dummy"), Transform::from_xyz(9.0, 0.0, 0.0)));
    let then = game.key(KeyCode::KeyW, true).ticks(60).sinew().simulation().world().clone();
    game.mouse(900.0, 0.0).world_mut().despawn(dummy);
    game.ticks(60).sinew().set_paused(true);

    assert_eq!(game.sinew().rewind(500), 60);
    assert!(*game.ticks(1).sinew().simulation().world() == then);
    near(game.at(hero), [0.0, 0.0, -5.121]);
    assert_eq!(game.world_mut().query::<&Pawn>().iter(game.world()).count(), 2);
    game.sinew().set_paused(false);
    assert_eq!(game.ticks(5).get::<Body>(hero).velocity, Vec3::NEG_Z * 6.0);
}
