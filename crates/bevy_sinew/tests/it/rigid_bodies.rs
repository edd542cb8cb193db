//! Rigid bodies, with Avian.

#[path = "../../examples/crates.rs"]
#[expect(dead_code, reason = "its `main` is the example's")]
mod example;

use bevy::prelude::*;
use bevy_sinew::RigidBodyPlugin;
use bevy_sinew::avian3d::PhysicsPlugins;
use bevy_sinew::avian3d::prelude::{Mass, RigidBody};
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::{HostCommand, Replay};
use bevy_sinew::sinew::sim::{HolderId, ObjectSpawn};
use bevy_sinew::{ToBevy, ToSinew};

use crate::rig::*;

fn with_physics(plugin: SinewPlugin) -> Game {
    Game::new((TransformPlugin, plugin, PhysicsPlugins::default(), RigidBodyPlugin::default()))
}

/// The crates pack with more definitions, on the plane.
fn on_plane(definitions: &str) -> Game {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "pack = {{ version = 1, extends = [{:?}] }}\n{definitions}",
        packs().join("crates")
    );
    std::fs::write(folder.path().join("pack.toml"), text).unwrap();
    with_physics(SinewPlugin::from_pack(Pack::load(folder.path()).unwrap()))
}

fn add(game: &mut Game, name: &str, at: [f32; 3]) -> HolderId {
    let spawn =
        ObjectSpawn::new(game.sinew().names().find(name).unwrap(), Vec3::from(at).to_sinew());
    game.sinew().simulation_mut().spawn_object(spawn)
}

fn middle(game: &mut Game, id: HolderId) -> Vec3 {
    let sinew = game.sinew();
    sinew.object(id).unwrap().centre(sinew.content()).to_bevy()
}

#[test]
fn crates_go_down_the_stair_for_a_client_too_and_replay_with_no_physics() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crates.replay");
    let [on_host, on_client] = example::play(&path).unwrap();

    // The stair ends at z = −3.1, and a crate's middle is 0.4 m above what it lies on.
    assert!(on_host.iter().filter(|at| at.z < -3.0 && at.y < 0.7).count() >= 2, "{on_host:?}");
    assert_eq!((on_host.len(), on_client.len()), (4, 4));
    for (on_host, on_client) in on_host.iter().zip(on_client) {
        near(on_client, on_host.to_array());
    }

    let content = Pack::load(packs().join("crates")).unwrap().content;
    let world = Replay::read(path).unwrap().play(&content, |_| {}).unwrap().world;
    for (object, on_host) in world.objects().zip(on_host) {
        near(object.centre(&content).to_bevy(), on_host.to_array());
    }
}

#[test]
fn a_pawn_stands_on_a_crate_pushes_a_light_one_and_is_stopped_by_a_heavy_one() {
    let mut game = on_plane(
        "objects.Safe = { mass = 2000, boxes = [{ at = [0, 0.5, 0], size = [1, 1, 1] }] }",
    );
    let [under, light, heavy] =
        [("Crate", [5.0, 0.0, 0.0]), ("Crate", [0.0, 0.0, -2.0]), ("Safe", [-5.0, 0.0, -2.0])]
            .map(|(name, at)| add(&mut game, name, at));
    let stander = game.spawn((Pawn::new("Hero"), Transform::from_xyz(5.0, 1.5, 0.0)));
    let hero = game.spawn((Pawn::new("Hero"), Player(1)));

    game.ticks(10).key(KeyCode::KeyW, true).ticks(120);
    near(game.at(stander), [5.0, 0.8, 0.0]);
    near(middle(&mut game, under), [5.0, 0.4, 0.0]);

    // It is pushed at up to 2.5 m/s, for under 2 s.
    let pushed = middle(&mut game, light);
    assert!((-7.0..-4.5).contains(&pushed.z) && game.at(hero).z > pushed.z + 0.7, "{pushed}");

    // 600 N cannot move 2 t whose friction is 0.5.
    game.order(hero, |hero| _ = hero.teleport(Vec3::new(-5.0, 0.0, 0.0))).ticks(120);
    near(middle(&mut game, heavy), [-5.0, 0.5, -2.0]);
    near(game.at(hero), [-5.0, 0.0, -1.5 + 0.34]);
}

#[test]
fn shots_projectiles_blasts_and_swings_move_a_body_away() {
    for weapon in [
        "damage = 60",
        "damage = 60, speed = 40, gravity = 0",
        "damage = 90, blast = 3",
        "damage = 60, class = 'blade', range = 2.5",
    ] {
        let definitions = format!(
            "weapons.Rifle = {{ {weapon} }}\nobjects.Locker = {{ mass = 30, boxes = [{{ at = [0, 1, 0], size = [1, 2, 1] }}] }}"
        );
        let mut game = on_plane(&definitions);
        let locker = add(&mut game, "Locker", [0.0, 0.0, -2.0]);
        game.spawn((Pawn::new("Hero"), Player(1)));
        let struck = game.watch(|event: &ObjectEvent| {
            matches!(event.kind, EventKind::World(WorldEvent::Struck { .. })).then_some(())
        });

        game.ticks(90)
            .button(MouseButton::Left, true)
            .ticks(2)
            .button(MouseButton::Left, false)
            .ticks(90);
        let at = middle(&mut game, locker);
        assert!(struck().len() == 1 && at.z < -2.1, "{weapon}: {at}");
    }
}

#[test]
fn a_collider_with_a_rigid_body_falls_carries_a_pawn_and_replays() {
    let mut game = with_physics(plugin_for("crates"));
    game.spawn((Collider::Cuboid(Vec3::new(20.0, 1.0, 20.0)), Transform::from_xyz(0.0, -0.5, 0.0)));
    let slab = game.spawn((
        Collider::Cuboid(Vec3::new(2.0, 0.6, 2.0)),
        RigidBody::Dynamic,
        Mass(50.0),
        Transform::from_xyz(0.0, 2.0, 0.0),
    ));
    let rider = game.spawn((Pawn::new("Hero"), Transform::from_xyz(0.0, 2.5, 0.0)));

    game.ticks(1).sinew().start_recording().unwrap();
    game.ticks(150);
    near(game.at(slab), [0.0, 0.3, 0.0]);
    near(game.at(rider), [0.0, 0.6, 0.0]);

    let replay = game.sinew().stop_recording().unwrap();
    let played = replay.play(&Pack::load(packs().join("crates")).unwrap().content, |_| {}).unwrap();
    assert_eq!(played.world.hash(), game.sinew().simulation().world().hash());
}

#[test]
fn a_body_rides_a_lift_waits_in_a_pause_and_follows_a_rewind_and_a_teleport() {
    let lift = "objects.Lift = { boxes = [{ at = [0, 0.1, 0], size = [3, 0.2, 3] }], route.stops = [{ to = [0, 2, 0], time = 2 }] }";
    let mut game = on_plane(lift);
    game.sinew().keep_history(5.0);
    add(&mut game, "Lift", [5.0, 0.0, 0.0]);
    let rider = add(&mut game, "Crate", [5.0, 0.2, 0.0]);
    let falling = add(&mut game, "Crate", [0.0, 30.0, 0.0]);

    let after_a_second = middle(game.ticks(61), falling);
    assert!((after_a_second.y - (30.4 - 9.81 / 2.0)).abs() < 0.2, "{after_a_second}");
    game.sinew().set_paused(true);
    game.ticks(30).sinew().set_paused(false);
    near(middle(&mut game, falling), after_a_second.to_array());

    // It has kept its speed: in half a second more, it has fallen 9.81 × 1.5² ÷ 2.
    let later = middle(game.ticks(30), falling);
    assert!((later.y - (30.4 - 11.04)).abs() < 0.6, "{later}");
    game.sinew().rewind(30);
    assert!(middle(game.ticks(1), falling).distance(after_a_second) < 0.3);
    assert!((middle(game.ticks(30), falling).y - later.y).abs() < 0.6);

    game.sinew().simulation_mut().host(HostCommand::Teleport {
        pawn: falling,
        to: Vec3::new(-5.0, 1.0, 0.0).to_sinew(),
        yaw: None,
    });
    game.ticks(180);
    near(middle(&mut game, falling), [-5.0, 0.4, 0.0]);
    near(middle(&mut game, rider), [5.0, 2.6, 0.0]);
}
