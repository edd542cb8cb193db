//! Files as a release stored them. They are never changed, and every later release must open them whole.

use std::path::PathBuf;

use sinew::anim::{Catalog, Database};
use sinew::input::{PlayerInput, PlayerSettings};
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "fixtures/1", name].iter().collect()
}

pub(crate) fn pack() -> Pack {
    Pack::load(path("pack")).unwrap()
}

pub(crate) fn saved_world(content: &Content) -> World {
    let loaded = Save::read(path("save.json")).unwrap().world(content).unwrap();
    assert_eq!(loaded.warnings.to_string(), "");
    loaded.value
}

#[test]
fn the_pack_and_its_scenario() {
    let pack = pack();
    assert_eq!(pack.warnings.to_string(), "");
    let scenario = Scenario::load(path("pack/scenarios/duel.toml"), &pack).unwrap();
    let outcome = scenario.run(&RunOptions::sync_test());
    assert!(outcome.is_ok() && outcome.passed == 4, "{outcome}");
}

/// Plays a replay of version 1, and requires the positions and attributes that its release saved at its end.
pub(crate) fn ends_as_saved(replay: &Replay, content: &std::sync::Arc<Content>, saved: &World) {
    let playback = replay.play(content, |_| {}).unwrap();
    let outcome = |world: &World| -> Vec<_> {
        let of_pawn = |pawn: &Pawn| {
            (pawn.id(), pawn.position(), pawn.actor().attributes().collect::<Vec<_>>())
        };
        world.pawns().iter().map(of_pawn).collect()
    };

    assert_eq!(playback.world.tick(), saved.tick());
    assert_eq!(outcome(&playback.world), outcome(saved));
    assert!(
        !playback.warnings.has_errors()
            && playback.warnings[0].message.contains("cannot be checked")
    );
}

#[test]
fn the_replay_ends_as_it_did() {
    let replay = Replay::read(path("duel.replay")).unwrap();
    let content = Pack::load(replay.pack_folder().unwrap()).unwrap().content;
    ends_as_saved(&replay, &content, &saved_world(&content));
}

/// It is the scenario's last world.
#[test]
fn the_save_goes_on_where_it_left_off() {
    let content = pack().content;
    let mut simulation = Simulation::new(content.clone(), saved_world(&content));
    let value = |simulation: &Simulation, pawn, name| {
        let pawn = simulation.world().pawn(PawnId(pawn)).unwrap();
        pawn.actor().value(content.names().find(name).unwrap()).unwrap()
    };

    let hero = simulation.world().pawn(PawnId(0)).unwrap();
    assert!(hero.position().y > 0.1 && hero.mover().velocity.x > 1.0);
    assert_eq!(simulation.world().tick(), Tick(90));
    assert_eq!(
        [value(&simulation, 0, "Stamina"), value(&simulation, 0, "MaxHealth")],
        [70.0, 110.0]
    );

    for _ in 0..600 {
        _ = simulation.step();
    }

    // A bullet, a rocket, and fire on landing and after each of 5 seconds.
    assert_eq!(value(&simulation, 1, "Health"), 100.0 - 8.0 - 20.0 - 6.0 * 2.0);
    assert_eq!(value(&simulation, 0, "MaxHealth"), 100.0);
}

#[test]
fn the_settings_find_their_binding_through_a_redirect() {
    let content = pack().content;
    let mut player = PlayerInput::new(content.input().clone());
    let notes = player.set_settings(PlayerSettings::read(path("settings.toml")).unwrap());
    assert_eq!(notes, [""; 0]);

    let [jump, walk] = ["Jump", "Move"].map(|name| content.names().find(name).unwrap());
    let (binding, _) = content.input().bindings().find(|(_, def)| def.action == jump).unwrap();
    assert_eq!(player.keys(binding).unwrap().to_string(), "J");
    let own = player.action_settings(walk);
    assert_eq!((own.sensitivity, own.invert_x, own.invert_y), (Some(0.5), false, true));
}

/// It was built from `seeds/walk.bvh`: 17 joints, which go 230.4 cm in 2 s.
#[test]
fn the_database_and_its_catalog() {
    let database = Database::read(path("pack/walk.animdb")).unwrap();
    assert_eq!((database.skeleton().joints().len(), database.poses()), (17, 61));
    assert!((database.clip("walk").unwrap().speed() - 1.152).abs() < 0.01);

    let bytes = std::fs::read(path("catalog.json")).unwrap();
    let catalog = Catalog::from_json("catalog.json", &bytes).unwrap();
    let [clip] = &catalog.clips[..] else { panic!("it has one clip") };
    assert_eq!((&*clip.name, &*clip.database, clip.trajectory_samples), ("walk", "Walking", 9));
}

#[test]
fn the_bundle() {
    let bundled = Pack::load(path("pack.sinew")).unwrap();
    assert_eq!((bundled.content.hash(), bundled.warnings.len()), (pack().content.hash(), 0));
}
