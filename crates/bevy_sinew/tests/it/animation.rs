//! Models, and action clips for a game's own graph.

use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::anim::Database;

use crate::rig::{Game, plugin_for};

fn game() -> Game {
    Game::new((TransformPlugin, plugin_for("starter")))
}

/// A skin as Mixamo exports one: in centimetres under a scaled node, facing +Z. Its joints have these names.
fn model(game: &mut Game, pawn: Entity, name: impl Fn(&str) -> String) -> Vec<Entity> {
    let turned = Transform::from_scale(Vec3::splat(0.01))
        .with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    let armature = game.spawn((turned, ChildOf(pawn)));
    let mut joints = Vec::new();

    for joint in Database::built_in().skeleton().joints() {
        let place = Transform::from_translation(joint.rest.translation.to_bevy() * 90.0);
        let parent = joint.parent.map_or(armature, |own| joints[own]);
        joints.push(game.spawn((Name::new(name(&joint.name)), place, ChildOf(parent))));
    }

    game.spawn((
        SkinnedMesh { inverse_bindposes: default(), joints: joints.clone() },
        ChildOf(armature),
    ));
    joints
}

fn joint(game: &Game, joints: &[Entity], name: &str) -> Vec3 {
    game.get::<GlobalTransform>(joints[Database::built_in().skeleton().find(name).unwrap()])
        .translation()
}

#[test]
fn a_skin_that_comes_late_runs_the_way_of_its_pawn_with_feet_that_stay_down() {
    let mut game = game();
    let hero = game.spawn((Pawn::new("Hero"), Player(1), Animated::default()));
    game.ticks(5);
    let joints = model(&mut game, hero, |name| format!("mixamorig:{name}"));
    game.key(KeyCode::KeyD, true).ticks(90);

    let mut still = 0;
    let mut before = joint(&game, &joints, "LeftToe");
    for _ in 0..120 {
        game.ticks(1);
        let [toe, hips, left, right] =
            ["LeftToe", "Hips", "LeftUpLeg", "RightUpLeg"].map(|name| joint(&game, &joints, name));
        still += u32::from(
            toe.xz().distance(std::mem::replace(&mut before, toe).xz()) < 1e-3 && toe.y < 0.05,
        );
        assert!(
            hips.xz().distance(game.at(hero).xz()) < 0.15 && (0.6..0.9).contains(&hips.y),
            "{hips}"
        );

        // Facing +X, its right is +Z. Its hips are 0.9 of 0.18 m wide.
        assert!((right - left).z > 0.14 && (right.distance(left) - 0.162).abs() < 1e-3);
    }

    // At 6 m/s a foot is down for about a fifth of the time.
    assert!((12..50).contains(&still), "{still}");
}

#[test]
fn a_model_whose_joints_are_not_known_says_so() {
    let mut game = game();
    let hero = game.spawn((Pawn::new("Hero"), Animated::default()));
    model(&mut game, hero, |name| format!("bone{}", name.len()));
    assert!(game.ticks(3).get::<Animated>(hero).problem().unwrap().contains("feet"));
}

#[test]
fn an_action_clip_follows_its_ability_through_a_rewind_and_notifies_once() {
    let pack = Pack::from_toml(
        "abilities.Wave.steps = [{ wait = 1 }]
        ability_sets.All = ['Wave']
        pawns.Hero.ability_sets = ['All']
        action_clips.Wave = { ability = 'Wave', clip = 'Hello', sections = [{ from = 2, to = 3 }], notifies = [{ name = 'Hi', at = 2.25 }] }",
    );

    let mut game = Game::new(SinewPlugin::from_pack(pack.unwrap()));
    let hero = game.spawn((Pawn::new("Hero"), ActionClips::default()));
    let heard = game.watch(|event: &NotifyEvent| Some(event.name.clone()));
    game.sinew().keep_history(1.0);

    let time = |game: &Game| {
        game.get::<ActionClips>(hero)
            .iter()
            .find(|own| own.clip == "Hello")
            .map(|own| ((own.time - 2.0) * 60.0).round())
    };

    game.ticks(1).order(hero, |pawn| _ = pawn.activate("Wave")).ticks(31);
    // A frame that ends as a tick does shows the tick before.
    assert_eq!(time(&game), Some(30.0));
    game.sinew().rewind(21);
    assert_eq!(time(game.ticks(1)), Some(10.0));
    assert_eq!((time(game.ticks(70)), heard()), (None, vec!["Hi".to_owned()]));
}
