//! Colliders that load late, move and go.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::Replay;

use crate::rig::*;

/// A floor at height 0, and a wall whose face is at z = −3.
fn spawn_room(game: &mut Game) -> Entity {
    game.spawn((Collider::Cuboid(Vec3::new(60.0, 1.0, 60.0)), Transform::from_xyz(0.0, -0.5, 0.0)));
    game.spawn((Collider::Cuboid(Vec3::new(4.0, 3.0, 1.0)), Transform::from_xyz(0.0, 1.5, -3.5)))
}

fn wall_ahead(game: &mut Game) -> Option<f32> {
    let distance = game.sinew().cast_ray(Ray3d::new(Vec3::Y, Dir3::NEG_Z), 20.0)?;
    Some((distance * 1000.0).round() / 1000.0)
}

fn transform(game: &mut Game, entity: Entity) -> Mut<'_, Transform> {
    game.world_mut().get_mut(entity).unwrap()
}

#[test]
fn a_move_a_tilt_and_a_despawn_keep_the_history_and_replay_with_the_pack_alone() {
    let mut game = Game::new(plugin_for("starter"));
    let wall = spawn_room(&mut game);
    game.spawn((Pawn::new("Hero"), Player(1)));
    game.ticks(1).sinew().keep_history(5.0);
    game.sinew().start_recording().unwrap();
    let hash = game.sinew().content().hash();

    game.key(KeyCode::KeyW, true).ticks(60);
    transform(&mut game, wall).translation.z = -5.5;
    assert_eq!(wall_ahead(game.ticks(60)), Some(5.0));

    // On its back, the wall is 3 m deep and spans the heights from 1 to 2.
    transform(&mut game, wall).rotate_x(90f32.to_radians());
    transform(&mut game, wall).translation = Vec3::new(0.0, 1.2, -9.5);
    assert_eq!(wall_ahead(game.ticks(10)), Some(8.0));

    game.world_mut().despawn(wall);
    assert_eq!(wall_ahead(game.ticks(10)), None);
    assert!(game.sinew().is_recording() && game.sinew().content().hash() == hash);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.replay");
    game.sinew().stop_recording().unwrap().write(&path).unwrap();
    let played = Replay::read(path)
        .unwrap()
        .play(&Pack::load(packs().join("starter")).unwrap().content, |_| {})
        .unwrap();
    assert_eq!(
        (played.ticks, played.world.hash()),
        (140, game.sinew().simulation().world().hash())
    );

    // The entity has gone for good, so a rewind does not bring its wall back.
    assert_eq!(game.sinew().rewind(120), 120);
    assert_eq!(wall_ahead(game.ticks(2)), None);
}

#[test]
fn a_moving_parent_carries_a_pawn_and_a_rewind_takes_the_entity_back() {
    let mut game = Game::new(plugin_for("starter"));
    let deck = game.spawn(Collider::Cuboid(Vec3::new(4.0, 1.0, 4.0)));
    let ferry = game.spawn(Transform::from_xyz(0.0, -0.5, 0.0));
    game.world_mut().entity_mut(ferry).add_child(deck);
    let rider = game.spawn(Pawn::new("Hero"));
    game.ticks(10).sinew().keep_history(5.0);

    for _ in 0..100 {
        transform(&mut game, ferry).translation.x += 0.05;
        game.ticks(1);
    }
    near(game.ticks(2).at(rider), [5.0, 0.0, 0.0]);

    game.sinew().rewind(42);
    game.ticks(3);
    near(game.at(rider), [3.0, 0.0, 0.0]);
    near(game.at(ferry) + game.at(deck), [3.0, -0.5, 0.0]);
}

#[test]
fn a_new_or_scaled_collider_builds_all_again_and_the_moved_ones_stay_where_they_are() {
    let mut game = Game::new(plugin_for("starter"));
    let wall = spawn_room(&mut game);
    transform(game.ticks(2), wall).translation.z = -5.5;
    let hash = game.ticks(2).sinew().content().hash();

    game.spawn((Collider::Cuboid(Vec3::ONE), Transform::from_xyz(9.0, 0.5, 0.0)));
    assert_eq!(wall_ahead(game.ticks(1)), Some(5.0));
    assert_ne!(game.sinew().content().hash(), hash);

    transform(&mut game, wall).scale.z = 3.0;
    assert_eq!(wall_ahead(game.ticks(1)), Some(4.0));
}

#[cfg(feature = "udp")]
#[test]
fn a_client_stays_connected_and_sees_a_move_and_a_despawn_even_if_it_joins_later() {
    let mut host = Game::new(plugin_for("starter"));
    let wall = spawn_room(&mut host);
    let address = host.sinew().host_match("127.0.0.1:0".parse().unwrap(), Access::Open).unwrap();
    transform(host.ticks(5), wall).translation.z = -4.5;

    let mut guest = Game::new(plugin_for("starter"));
    let guests_wall = spawn_room(&mut guest);
    guest.sinew().join_match(&Token::anonymous(address), Player(1)).unwrap();
    guest.sinew().set_lag("rtt=150,jitter=20,loss=5".parse().unwrap());
    let ended =
        guest.watch(|event: &MatchEvent| matches!(event, MatchEvent::Ended(_)).then_some(()));

    let run = |host: &mut Game, guest: &mut Game, ticks| {
        for _ in 0..ticks {
            host.ticks(1);
            guest.ticks(1);
        }
    };
    run(&mut host, &mut guest, 240);
    assert_eq!(wall_ahead(&mut guest), Some(4.0));

    transform(&mut host, wall).translation.z = -6.5;
    run(&mut host, &mut guest, 90);
    assert_eq!(wall_ahead(&mut guest), Some(6.0));
    near(guest.at(guests_wall), [0.0, 1.5, -6.5]);

    host.world_mut().despawn(wall);
    run(&mut host, &mut guest, 60);
    assert_eq!((wall_ahead(&mut guest), ended().len()), (None, 0));
    guest.get::<bevy_sinew::ColliderRemoved>(guests_wall);
}

#[cfg(feature = "mesh")]
mod scenes {
    use std::path::Path;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use bevy::asset::io::memory::{Dir, MemoryAssetReader};
    use bevy::asset::io::{AssetSourceBuilder, AssetSourceId, Reader};
    use bevy::asset::{AssetLoader, LoadContext};
    use bevy::world_serialization::{WorldAsset, WorldAssetRoot, WorldSerializationPlugin};

    use super::*;

    /// Loads a scene of two slabs, one 3 m over the other, once it is let.
    #[derive(TypePath)]
    struct SlowLoader(Arc<AtomicBool>);

    impl AssetLoader for SlowLoader {
        type Asset = WorldAsset;
        type Settings = ();
        type Error = std::io::Error;

        async fn load(
            &self,
            _: &mut dyn Reader,
            (): &(),
            context: &mut LoadContext<'_>,
        ) -> std::io::Result<WorldAsset> {
            while !self.0.load(Ordering::Relaxed) {
                bevy::tasks::futures_lite::future::yield_now().await;
                std::thread::sleep(Duration::from_millis(1));
            }

            let slab = context.add_labeled_asset("slab", Mesh::from(Cuboid::new(8.0, 1.0, 8.0)));
            let mut world = World::new();
            world.spawn((
                Name::new("Upper"),
                Mesh3d(slab.clone()),
                Transform::from_xyz(0.0, 4.5, 0.0),
            ));
            world.spawn((Mesh3d(slab), Transform::from_xyz(0.0, 1.5, 0.0)));
            Ok(WorldAsset::new(world))
        }
    }

    fn game_with_slow_scene() -> (Game, Arc<AtomicBool>) {
        let is_let = Arc::new(AtomicBool::new(false));
        let loader_flag = is_let.clone();
        let source = |app: &mut App| {
            let root = Dir::default();
            root.insert_asset_text(Path::new("level.slow"), "");
            let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
            app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader));
        };
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
        let mut game = Game::new((source, assets, WorldSerializationPlugin, plugin_for("starter")));

        game.init_asset::<Mesh>().register_asset_loader(SlowLoader(loader_flag));
        game.register_type::<Name>().register_type::<Mesh3d>().register_type::<Transform>();
        game.register_type::<GlobalTransform>().register_type::<TransformTreeChanged>();
        (game, is_let)
    }

    fn spawn_scene(game: &mut Game, path: &'static str) {
        let scene = game.world().resource::<AssetServer>().load(path);
        game.spawn((Collider::Mesh, children![WorldAssetRoot(scene)]));
    }

    fn wait_for_a_tick(game: &mut Game) {
        let tick = game.tick();
        assert!((0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            game.ticks(1).tick() > tick
        }));
    }

    #[test]
    fn the_world_waits_for_a_slow_scene_at_the_start_and_after_a_menu() {
        for ticks_in_menu in [0, 30] {
            let (mut game, is_let) = game_with_slow_scene();
            spawn_scene(game.ticks(ticks_in_menu), "level.slow");
            let pawn = game.spawn((Pawn::new("Hero"), Transform::from_xyz(0.0, 5.2, 0.0)));
            assert_eq!(game.ticks(120).tick(), ticks_in_menu);

            is_let.store(true, Ordering::Relaxed);
            wait_for_a_tick(&mut game);
            near(game.ticks(60).at(pawn), [0.0, 5.0, 0.0]);

            // One node of the scene goes, and the other stays.
            let hash = game.sinew().content().hash();
            let mut named = game.world_mut().query_filtered::<Entity, (With<Name>, With<Mesh3d>)>();
            let upper = named.single(game.world()).unwrap();
            game.world_mut().despawn(upper);
            near(game.ticks(90).at(pawn), [0.0, 2.0, 0.0]);
            assert_eq!(game.sinew().content().hash(), hash);
        }
    }

    #[test]
    fn a_scene_that_cannot_be_loaded_is_not_waited_for() {
        let (mut game, _) = game_with_slow_scene();
        spawn_scene(&mut game, "missing.slow");
        wait_for_a_tick(&mut game);
    }
}
