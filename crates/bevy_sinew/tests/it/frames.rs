//! Frames with no tick, and with several.

use bevy::input::gamepad::{RawGamepadAxisChangedEvent, RawGamepadEvent};
use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::rig::*;

fn yaw(game: &Game, pawn: Entity) -> f32 {
    game.get::<Look>(pawn).rotation.to_euler(EulerRot::YXZ).0.to_degrees()
}

#[test]
fn a_tap_counts_once_whatever_the_length_of_its_frame() {
    for length in [0.1, 0.7, 1.0, 4.0] {
        let (mut game, _) = Game::with_hero();
        let jumps = game.watch(|event: &PawnEvent| {
            (event.kind == EventKind::World(WorldEvent::Jumped)).then_some(())
        });
        let presses = game.watch(|event: &ActionEvent| event.is_press_of("IA_Jump").then_some(()));
        game.tap(KeyCode::Space);
        while game.tick() < 120 {
            game.frame(length);
        }

        assert_eq!((jumps().len(), presses().len()), (1, 1), "{length}");
    }
}

#[test]
fn a_steady_run_is_drawn_evenly_between_ticks() {
    let (mut game, hero) = Game::with_hero();
    game.key(KeyCode::KeyW, true).ticks(40);
    for length in [0.25, 0.25, 0.3, 2.6, 0.1, 3.0] {
        let from = game.at(hero);
        let step = game.frame(length).at(hero) - from;
        assert!(step.distance(Vec3::NEG_Z * 0.1 * length) < 1e-4, "{length}: {step}");
    }
}

#[test]
fn the_view_turns_on_a_frame_with_no_tick_and_the_tick_does_not_turn_it_again() {
    let (mut game, hero) = Game::with_hero();
    let tick = game.ticks(1).tick();
    for (counts, expected) in [(100.0, -10.0), (50.0, -15.0)] {
        game.mouse(counts, 0.0).frame(0.25);
        assert!((yaw(&game, hero) - expected).abs() < 0.01 && game.tick() == tick);
    }

    game.frame(3.5);
    assert!((yaw(&game, hero) + 15.0).abs() < 0.01);

    // 180° a second is 3° a tick, spread over the frames.
    let pad = game.spawn(());
    game.send(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
        pad,
        GamepadAxis::RightStickX,
        -1.0,
    )));

    for quarter in 1..=10u8 {
        let turned = yaw(game.frame(0.25), hero) + 15.0;
        assert!((turned - 0.75 * f32::from(quarter)).abs() < 0.02, "{quarter}: {turned}");
    }
}

#[test]
fn a_teleport_is_not_smeared_and_a_platform_is_interpolated() {
    let mut game = Game::new(plugin_for("course").with_level("Course"));
    let pawn = game.spawn(Pawn::new("Dummy"));
    game.ticks(90).order(pawn, |pawn| _ = pawn.teleport(Vec3::new(28.0, 1.5, -28.0))).frame(1.5);
    assert!(game.at(pawn).distance(Vec3::new(28.0, 1.5, -28.0)) < 0.1);

    // The lift waits for 60 ticks, and then rises 0.04 m on each.
    game.ticks(30);

    let mut props = game.world_mut().query::<(&Name, &Transform, &Prop)>();
    let lift =
        props.iter(game.world()).find(|prop| prop.0.as_str() == "Lift").unwrap().1.translation;
    near(lift, [0.0, 60.5 * 0.04, 0.0]);
    near(game.at(pawn), [28.0, lift.y + 0.2, -28.0]);
}

#[test]
fn a_pause_stops_the_world_and_not_the_actions() {
    let (mut game, hero) = Game::with_hero();
    let presses = game.watch(|event: &ActionEvent| event.is_press_of("IA_Jump").then_some(()));
    game.key(KeyCode::KeyW, true).ticks(30).sinew().set_paused(true);

    let tick = game.tick();
    let at = game.ticks(1).at(hero);
    game.tap(KeyCode::Space).mouse(500.0, 0.0).frame(0.4).ticks(20);
    assert_eq!((game.tick(), game.at(hero), presses().len(), yaw(&game, hero)), (tick, at, 1, 0.0));
    game.sinew().set_paused(false);
    assert!(game.ticks(5).at(hero).z < at.z - 0.3 && game.get::<Body>(hero).grounded);
}
