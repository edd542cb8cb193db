//! Objects as entities, and a game's own system.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::sim::{self, HostCommand};

use crate::rig::*;

fn named(game: &mut Game, name: &str) -> Vec<Entity> {
    let mut query = game.world_mut().query::<(Entity, &Name)>();
    query
        .iter(game.world())
        .filter(|(_, own)| own.as_str() == name)
        .map(|(entity, _)| entity)
        .collect()
}

#[test]
fn an_object_has_an_entity_from_its_first_event_to_its_last() {
    let mut game = Game::new(plugin_for("outpost").with_level("Outpost"));
    game.spawn((Pawn::new("Engineer"), Player(1), Transform::from_xyz(3.0, 0.0, 0.0)));
    game.ticks(2);
    let events = game.watch(|event: &ObjectEvent| match event.kind {
        EventKind::World(WorldEvent::ObjectSpawned { .. }) => Some((event.entity, "spawned")),
        EventKind::World(WorldEvent::ObjectDespawned { .. }) => Some((event.entity, "despawned")),
        _ => None,
    });

    game.tap(KeyCode::Digit1).ticks(2);
    let [wall] = named(&mut game, "Wall")[..] else { panic!("there is one wall") };
    near(game.at(wall), [3.0, 0.0, -2.0]);

    let id = game.get::<Object>(wall).id;
    game.sinew().simulation_mut().host(HostCommand::Despawn { pawn: id });
    game.ticks(1);
    assert_eq!(events(), [(wall, "spawned"), (wall, "despawned")]);
    assert_eq!(named(&mut game, "Wall"), []);
}

#[test]
fn props_and_objects_go_with_their_level() {
    let mut game = Game::new(plugin_for("outpost").with_level("Outpost"));
    game.ticks(1);
    assert_eq!(["Point", "Coin"].map(|name| named(&mut game, name).len()), [1, 1]);

    let level = game.sinew().names().find("Keep");
    game.sinew().simulation_mut().host(HostCommand::ChangeLevel { level });
    game.ticks(1);
    assert_eq!(["Point", "Coin"].map(|name| named(&mut game, name).len()), [0, 0]);
}

struct DropCoins;

impl sim::System for DropCoins {
    fn run(&self, tick: &mut sim::SystemContext) {
        let coin = tick.content.names().find("Coin").unwrap();
        tick.commands.spawn_object(tick.key, sim::ObjectSpawn::new(coin, default()));
    }
}

#[test]
fn the_plugin_runs_a_games_system_on_each_tick() {
    let mut extensions = Extensions::default();
    extensions.add_system("drop_coins", sim::TickPhase::End, DropCoins);
    let mut game = Game::new(SinewPlugin::from_pack(
        Pack::load_with(packs().join("outpost"), &extensions).unwrap(),
    ));

    game.ticks(5);
    assert_eq!(named(&mut game, "Coin").len(), 5);
}
