//! Packs as assets, and edits while the game runs.

use std::fs;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::input::{Control, OnConflict};
use bevy_sinew::sinew::prelude::HostCommand;

use crate::rig::*;

const BASE: &str = r#"
pack.version = 1
tags.declare = ["Move"]
actions.Move.kind = "2d"
contexts.Walk.bindings = [{ action = "Move", keys = "W", toward = "up" }]
contexts.Menu = {}
input_configs.Own.native = [{ action = "Move", tag = "Move", handler = "move" }]
attributes.Health = { default = 100, max = 100 }
attribute_sets.Vitals = ["Health"]
effects.Poison = { duration = 9, period = 1, modifiers = [{ attribute = "Health", add = -10 }] }
effects.Wound.modifiers = [{ attribute = "Health", add = -1 }]
"#;

const HERO: &str = "[pawns.Hero]\nattribute_sets = ['Vitals']\ncontexts = ['Walk']\ninput_configs = ['Own']\nmovement.walk_speed = 6\n";

fn start(assets: &Path, plugin: SinewPlugin) -> Game {
    Game::new((
        AssetPlugin {
            file_path: assets.display().to_string(),
            watch_for_changes_override: Some(false),
            ..default()
        },
        plugin,
    ))
}

/// Runs frames with no ticks until the loader's threads have done.
#[track_caller]
fn wait(game: &mut Game, done: impl Fn(&Sinew) -> bool) {
    let finished = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(5));
        done(&game.frame(0.0).sinew())
    });
    assert!(finished, "{:?}", game.sinew().problems());
}

fn write(assets: &Path, name: &str, text: &str) {
    fs::create_dir_all(assets.join(name).parent().unwrap()).unwrap();
    fs::write(assets.join(name), text).unwrap();
}

/// Does what Bevy's watcher would. The sandbox's window test edits a file under the real one.
fn edit(game: &mut Game, assets: &Path, text: &str) {
    write(assets, "game/pawns/hero.toml", text);
    game.world().resource::<AssetServer>().reload("game/pack.toml");
}

#[test]
fn an_edit_keeps_the_pawns_state_and_a_bad_one_keeps_the_old_content() {
    let assets = tempfile::tempdir().unwrap();
    let assets = assets.path();
    write(assets, "base/pack.toml", BASE);
    write(assets, "game/pack.toml", "pack = { version = 1, extends = ['../base'] }");
    write(assets, "game/pawns/hero.toml", HERO);
    write(assets, "game/scenarios/not-a-definition.toml", "script = []");

    let mut game = start(assets, SinewPlugin::new("game"));
    let hero = game.spawn((Pawn::new("Hero"), Player(1)));
    game.order(hero, |hero| _ = hero.apply_effect("Poison"));
    wait(&mut game, Sinew::is_ready);

    let changes = game.watch(|_: &PackChanged| Some(()));
    let mut players = game.ticks(1).world_mut().resource_mut::<Players>();
    let input = players.get_mut(1).unwrap().input_mut();
    let binding = input.rules().bindings().next().unwrap().0;
    let menu = input.rules().names().find("Menu").unwrap();

    input.rebind(binding, Some(Control::I.into()), OnConflict::Refuse).unwrap();
    input.push_context(menu, 5, "menu");
    game.order(hero, |hero| {
        _ = hero.teleport_facing(Transform::default().looking_to(Vec3::X, Vec3::Y))
    });
    game.key(KeyCode::KeyI, true).ticks(89);

    edit(&mut game, assets, &HERO.replace("walk_speed", "walk_sped"));
    wait(&mut game, |sinew| sinew.problems().is_some());

    let problem = game.sinew().problems().unwrap()[0].clone();
    assert_eq!(
        (problem.file.as_str(), problem.line, problem.help.as_deref()),
        ("game/pawns/hero.toml", 5, Some("did you mean `walk_speed`?"))
    );
    assert_eq!((game.ticks(1).get::<Body>(hero).velocity, changes().len()), (Vec3::X * 6.0, 0));

    // The new effect comes first by name, so the ids of the others change under a command that is waiting.
    let wound = game.sinew().names().find("Wound").unwrap();
    let pawn = game.get::<Simulated>(hero).id();
    let at = game.at(hero);

    game.sinew().simulation_mut().host(HostCommand::apply_effect(pawn, wound));
    edit(&mut game, assets, &format!("effects.Aura = {{}}\n{}", HERO.replace("= 6", "= 2")));
    wait(&mut game, |sinew| sinew.problems().is_none());
    assert!(game.ticks(1).at(hero).distance(at) < 0.25 && changes().len() == 1);

    // Poison hit at 0 s, 1 s and 2 s.
    // The key is still held.
    game.ticks(40);
    assert_eq!(
        (game.get::<Attributes>(hero).get("Health"), game.get::<Body>(hero).velocity),
        (Some(69.0), Vec3::X * 2.0)
    );

    assert!(
        game.world()
            .resource::<Players>()
            .get(1)
            .unwrap()
            .input()
            .stack()
            .iter()
            .any(|entry| entry.layer == "menu")
    );
}

#[test]
fn a_pack_through_the_asset_server_is_the_same_as_from_its_folder() {
    for name in ["course", "seven-worlds"] {
        let mut game = start(&packs(), SinewPlugin::new(name));
        wait(&mut game, Sinew::is_ready);
        assert_eq!(
            game.sinew().content().hash(),
            Pack::load(packs().join(name)).unwrap().content.hash()
        );
    }
}

#[test]
fn a_missing_pack_or_level_says_so_and_nothing_runs() {
    for (plugin, cause) in [
        (SinewPlugin::new("nowhere"), "not found"),
        (SinewPlugin::new("starter").with_level("Yart"), "did you mean `Yard`?"),
    ] {
        let mut game = start(&packs(), plugin);
        wait(&mut game, |sinew| sinew.problems().is_some());
        assert!(
            game.sinew().problems().unwrap()[0].message.contains(cause),
            "{:?}",
            game.sinew().problems()
        );
        assert_eq!(game.ticks(3).tick(), 0);
    }
}

#[test]
fn a_held_button_stays_down_through_an_edit_and_is_not_pressed_again() {
    const BUTTONS: &str = r#"
        actions = { Aim = {}, Charge = { triggers = [{ hold = 0.5 }] } }
        contexts.Walk.bindings = [{ action = "Aim", keys = "E" }, { action = "Charge", keys = "Q" }]
    "#;
    let assets = tempfile::tempdir().unwrap();
    let assets = assets.path();
    write(assets, "base/pack.toml", BASE);
    write(
        assets,
        "game/pack.toml",
        &format!("pack = {{ version = 1, extends = ['../base'] }}\n{BUTTONS}"),
    );
    write(assets, "game/pawns/hero.toml", HERO);

    let mut game = start(assets, SinewPlugin::new("game"));
    game.spawn((Pawn::new("Hero"), Player(1)));
    wait(&mut game, Sinew::is_ready);
    let presses = game.watch(|event: &ActionEvent| {
        ["Aim", "Charge"].into_iter().find(|action| event.is_press_of(action))
    });
    game.ticks(2).key(KeyCode::KeyE, true).key(KeyCode::KeyQ, true).ticks(20);

    // The new action comes first by name, so the ids of the others change.
    edit(&mut game, assets, &format!("actions.Ahoy = {{}}\n{HERO}"));
    wait(&mut game, |sinew| sinew.content().input().actions().len() == 4);

    // The hold is due after 30 ticks in all.
    game.ticks(13);
    let aim = game.sinew().names().find("Aim").unwrap();
    assert!(game.world().resource::<Players>().get(1).unwrap().input().action(aim).is_triggered());
    assert_eq!(presses(), ["Aim", "Charge"]);
}

#[test]
fn a_new_file_is_taken_with_no_edit_to_an_old_one() {
    let assets = tempfile::tempdir().unwrap();
    let assets = assets.path();
    write(assets, "base/pack.toml", BASE);
    write(assets, "game/pack.toml", "pack = { version = 1, extends = ['../base'] }");

    let watching = AssetPlugin {
        file_path: assets.display().to_string(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    let mut game = Game::new((watching, SinewPlugin::new("game")));
    wait(&mut game, Sinew::is_ready);

    for (file, text, pawn_types) in
        [("game/pawns/hero.toml", HERO, 1), ("base/more.toml", "pawns.Dummy = {}", 2)]
    {
        write(assets, file, text);
        let is_taken = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            game.ticks(1).sinew().content().pawns().len() == pawn_types
        });
        assert!(is_taken, "{file}");
    }
}

#[test]
fn a_game_restarts_and_goes_to_another_pack_and_back() {
    let mut game = start(&packs(), SinewPlugin::new("skirmish").with_level("Capture"));
    let changes = game.watch(|_: &PackChanged| Some(()));
    let entities = |game: &mut Game| {
        let world = game.world_mut();
        [world.query::<&Pawn>().iter(world).len(), world.query::<&Object>().iter(world).len()]
    };
    wait(&mut game, Sinew::is_ready);
    game.spawn((Pawn::new("Medic"), Player(1)));
    assert_eq!(entities(game.ticks(30)), [1, 3]);

    // This level has the two health packs, and no point.
    game.sinew().restart(Some("Deathmatch"));
    assert_eq!((entities(game.ticks(2)), game.tick()), ([0, 2], 2));

    game.sinew().change_pack("starter", Some("Yard"));
    wait(&mut game, Sinew::is_ready);
    let hero = game.spawn((Pawn::new("Hero"), Player(1)));
    assert!(game.ticks(2).key(KeyCode::KeyW, true).ticks(30).at(hero).z < -1.0);
    assert_eq!(entities(&mut game), [1, 0]);

    game.sinew().change_pack("skirmish", Some("Capture"));
    wait(&mut game, Sinew::is_ready);
    assert_eq!((entities(game.ticks(2)), changes().len()), ([0, 3], 4));

    game.sinew().change_pack("nowhere", None);
    wait(&mut game, |sinew| sinew.problems().is_some());
    assert!(!game.sinew().is_ready());
}
