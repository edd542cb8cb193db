//! The match, teams, players, items and prompts as components, and saves from a step.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::{Save, SaveFolder};
use bevy_sinew::{HolderEvent, Items, Match, PlayerState, Prompt, Team};

use crate::rig::*;

/// The only entity that has the component `C`, and whose value of it passes `chosen`.
fn only<C: Component>(game: &mut Game, chosen: impl Fn(&C) -> bool) -> Entity {
    let mut query = game.world_mut().query::<(Entity, &C)>();
    let found: Vec<_> = query
        .iter(game.world())
        .filter(|(_, value)| chosen(value))
        .map(|(entity, _)| entity)
        .collect();
    assert_eq!(found.len(), 1);
    found[0]
}

#[test]
fn the_match_its_teams_and_its_players_can_be_read_and_observed() {
    let mut game = Game::new(plugin_for("skirmish").with_level("Deathmatch"));
    let joined = game.watch(|event: &HolderEvent| {
        matches!(event.kind, EventKind::World(WorldEvent::PlayerJoined { .. }))
            .then_some(event.entity)
    });
    let hero = game.spawn((
        Pawn::new("Sprinter").in_team(1),
        Player(1),
        Transform::from_xyz(0.0, 0.0, 25.0),
    ));
    game.ticks(2);

    let the_match = only::<Match>(&mut game, |_| true);
    let red = only::<Team>(&mut game, |team| team.number == 2);
    let player = only::<PlayerState>(&mut game, |_| true);
    assert_eq!(joined(), [player]);
    assert_eq!(game.get::<PlayerState>(player).pawn, Some(hero));
    assert!(game.get::<Tags>(the_match).has("Phase.WarmUp"));
    assert_eq!(game.get::<Attributes>(the_match).get("Clock"), Some(3.0));
    assert_eq!(game.get::<Attributes>(red).get("Score"), Some(0.0));

    game.tap(KeyCode::Digit2).ticks(3);
    assert_eq!(game.get::<Pawn>(hero).pawn_type(), "Warden");

    game.button(MouseButton::Right, true).ticks(2);
    let wall = only::<Name>(&mut game, |name| name.as_str() == "Wall");
    assert_eq!(game.get::<Attributes>(wall).get("Health"), Some(200.0));
}

#[test]
fn a_prompt_fills_as_its_key_is_held_and_the_items_follow() {
    let mut game = Game::new(plugin_for("delve").with_level("Crypt"));
    let hero = game.spawn((
        Pawn::new("Delver").in_team(1),
        Player(1),
        Transform::from_xyz(-5.0, 0.0, -1.5),
    ));
    game.ticks(2);

    let chest = only::<Name>(&mut game, |name| name.as_str() == "Chest");
    assert_eq!(game.get::<Items>(hero).count("Potion"), 2);
    assert_eq!(
        (game.get::<Prompt>(hero).object, game.get::<Prompt>(hero).text.as_str()),
        (chest, "Open")
    );

    // The hold is 30 ticks, counted from the one after the press.
    game.key(KeyCode::KeyE, true).ticks(16);
    assert_eq!(game.get::<Prompt>(hero).progress, 0.5);

    game.ticks(16);
    assert_eq!(game.get::<Items>(hero).count("Arrow"), 12);
    assert!(game.world().get::<Prompt>(hero).is_none());
}

#[test]
fn a_checkpoint_writes_a_save_that_the_game_can_go_on_from() {
    let folder = tempfile::tempdir().unwrap();
    let saves = SaveFolder::new(folder.path());
    let mut game = Game::new(plugin_for("delve").with_level("Crypt").with_saves(saves.clone()));
    let hero = game.spawn((
        Pawn::new("Delver").in_team(1),
        Player(1),
        Transform::from_xyz(-4.0, 0.0, -36.5),
    ));

    game.ticks(2).key(KeyCode::KeyE, true).ticks(40).key(KeyCode::KeyE, false);
    game.tap(KeyCode::KeyG).ticks(2);
    assert_eq!(game.get::<Items>(hero).count("Potion"), 1);

    let warnings = game.sinew().load(&Save::read(saves.path("Save.Shrine")).unwrap()).unwrap();
    game.ticks(1);
    assert!(warnings.is_empty());
    assert_eq!(game.get::<Items>(hero).count("Potion"), 2);
}
