//! Figures, their weapons, and the feedback for what they do.

use bevy::camera::primitives::Frustum;
use bevy::input::gamepad::{GamepadRumbleRequest, RawGamepadButtonChangedEvent, RawGamepadEvent};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::{Attachment, FeedbackPlugin, Figure, InSocket, PawnCamera, SoundEvent};

use crate::rig::*;

/// The armoury's pawn with a figure and a camera, in an app that has assets and no renderer.
fn armourer() -> (Game, Entity) {
    let mut game = Game::new((plugin_for("armoury"), FeedbackPlugin, TransformPlugin));
    game.init_resource::<Assets<Mesh>>()
        .init_resource::<Assets<StandardMaterial>>()
        .init_resource::<Assets<SkinnedMeshInverseBindposes>>();

    let hero = game.spawn((Pawn::new("Armourer"), Player(1), Figure::new(Color::WHITE)));
    game.spawn(PawnCamera::for_player(1));
    game.ticks(45);
    (game, hero)
}

fn count<F: bevy::ecs::query::QueryFilter>(game: &mut Game) -> usize {
    game.world_mut().query_filtered::<(), F>().iter(game.world()).count()
}

#[test]
fn a_figure_has_a_skin_its_weapons_have_shapes_and_a_child_follows_its_socket() {
    let (mut game, hero) = armourer();
    let hat = game.spawn((InSocket::new("head"), ChildOf(hero)));
    game.mouse(-900.0, 0.0).ticks(90);

    // One weapon is in the hand, two are on the back, and two on the hips.
    assert_eq!(count::<(With<Attachment>, With<Mesh3d>)>(&mut game), 5);
    assert!((1.65..1.8).contains(&game.get::<GlobalTransform>(hat).translation().y));

    let mut attachments = game.world_mut().query::<(&Attachment, &GlobalTransform)>();
    let (_, carbine) = attachments
        .iter(game.world())
        .find(|(attachment, _)| attachment.name == "Carbine")
        .unwrap();
    assert!(carbine.forward().distance(Vec3::NEG_X) < 0.01);

    game.world_mut().entity_mut(hero).insert(Figure::new(Color::BLACK).with_size(2.0));
    assert!(game.ticks(30).get::<GlobalTransform>(hat).translation().y > 3.3);
    assert_eq!(count::<With<SkinnedMesh>>(&mut game), 1);
}

#[test]
fn a_shot_has_its_sound_its_particles_and_its_players_rumble() {
    let (mut game, _) = armourer();
    let sounds = game.watch(|sound: &SoundEvent| Some((sound.name.clone(), sound.volume)));
    let meshes = count::<With<Mesh3d>>(&mut game);

    let pad = game.spawn(Gamepad::default());
    let trigger = |value| {
        RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
            pad,
            GamepadButton::RightTrigger2,
            value,
        ))
    };
    game.send(trigger(1.0)).ticks(1).send(trigger(0.0));

    // The built-in flash has four particles, and there is a tracer.
    assert_eq!(count::<With<Mesh3d>>(&mut game), meshes + 5);
    let rumbles = game
        .world_mut()
        .resource_mut::<Messages<GamepadRumbleRequest>>()
        .drain()
        .collect::<Vec<_>>();
    assert!(matches!(rumbles[..], [GamepadRumbleRequest::Add { gamepad, .. }] if gamepad == pad));

    assert_eq!(count::<With<Mesh3d>>(game.ticks(20)), meshes);
    assert!(matches!(&sounds()[..], [(name, 0.38..=0.4)] if name == "built_in.shot"));
}

#[test]
fn another_pawns_sound_is_quieter_and_to_its_side_and_beyond_its_range_is_not_heard() {
    let (mut game, _) = armourer();
    let sounds = game.watch(|sound: &SoundEvent| Some((sound.volume, sound.pan)));

    // The dash's sound has a volume of 0.9, and a range of 15 m.
    for x in [7.5, -20.0] {
        let other = game.spawn((Pawn::new("Athlete"), Transform::from_xyz(x, 0.0, 0.0)));
        game.ticks(2).order(other, |pawn| _ = pawn.activate("Dash")).ticks(30);
    }
    assert!(matches!(sounds()[..], [(0.21..0.23, 0.95..)]), "{:?}", sounds());
}

#[test]
fn a_pawn_that_no_camera_sees_is_not_posed() {
    let (mut game, _) = armourer();
    let other =
        |z| (Pawn::new("Armourer"), Transform::from_xyz(0.0, 0.0, z), Figure::new(Color::WHITE));
    let pawns = [-10.0, -80.0, 30.0].map(|z| game.spawn(other(z)));

    // With no renderer, nothing else works the frustum out.
    let mut cameras = game.world_mut().query::<(&mut Frustum, &Projection, &GlobalTransform)>();
    let (mut frustum, lens, place) = cameras.single_mut(game.world_mut()).unwrap();
    *frustum = lens.compute_frustum(place);
    game.ticks(5);

    let mut poses = [0; 3];
    for _ in 0..60 {
        game.ticks(1);
        for (count, pawn) in poses.iter_mut().zip(pawns) {
            *count += u32::from(game.get::<Animated>(pawn).animator().unwrap().is_fresh());
        }
    }
    assert!(matches!(poses, [60, 14..=16, 0]), "{poses:?}");
}
