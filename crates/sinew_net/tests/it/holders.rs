//! Objects, projectiles, and what is a player's own.

use sinew_core::{PawnId, Vec3};
use sinew_input::Control;
use sinew_net::{Client, ClientId};
use sinew_sim::{
    ControllerId, EventKind, Holder, HostCommand, Object, ObjectKind, ObjectSpawn, WorldEvent,
};

use crate::rig::{BAD, LOCAL, Match};

/// The dash key builds a wall and the cloak key lays a mine. Each costs 30 of the player's 100 credits.
const BUILDER: &str = "
    attributes.Credits = 100
    attribute_sets.Purse = ['Credits']
    player.attribute_sets = ['Purse']
    objects.Wall = { boxes = [{ at = [0, 1, 0], size = [3, 2, 0.2] }], attribute_sets = ['Vitals'] }
    objects.Mine.audience = 'team'
    abilities.Sidestep = { input = 'InputTag.Ability.Dash', cost.Credits = 30, steps = [{ spawn_object = { type = 'Wall', ahead = 2 } }] }
    abilities.Cloak = { input = 'InputTag.Ability.Cloak', cost.Credits = 30, steps = [{ spawn_object = 'Mine' }] }";

const APART: [[f32; 3]; 2] = [[0.0; 3], [9.0, 0.0, 0.0]];

/// The objects that a peer shows, besides props.
fn shown_objects(game: &Match, peer: usize) -> Vec<&Object> {
    let all = game.net.peers[peer].simulation.world().objects();
    all.filter(|object| !matches!(object.kind(), ObjectKind::Prop(_))).collect()
}

fn credits(game: &Match, peer: usize) -> Option<f32> {
    let player = Holder::Player(ControllerId(50)).id();
    game.net.peers[peer].simulation.world().actor(player)?.value(game.id("Credits"))
}

#[test]
fn a_built_object_is_there_at_once_and_is_the_servers_own() {
    let mut game = Match::of(BUILDER, BAD, &APART);
    game.tap(0, Control::ShiftLeft);
    game.run(2);

    let id = shown_objects(&game, 0)[0].id();
    assert!(game.net.simulation.world().object(id).is_none());
    assert_eq!(credits(&game, 0), Some(70.0));

    game.run(90);
    assert_eq!(game.net.simulation.world().object(id).unwrap().owner(), Some(PawnId(0)));
    assert_eq!((game.corrections(0), credits(&game, 0), credits(&game, 1)), (0, Some(70.0), None));
    for peer in [0, 1] {
        let events = game.net.peers[peer].events.iter();
        let spawns = events.filter(|(_, event)| {
            matches!(event.kind, EventKind::World(WorldEvent::ObjectSpawned { .. }))
        });
        assert_eq!((shown_objects(&game, peer)[0].id(), spawns.count()), (id, 1));
    }
}

#[test]
fn another_team_is_not_told_of_a_secret_object_and_no_one_of_a_far_one() {
    let mut game = Match::of(BUILDER, BAD, &APART);
    game.tap(0, Control::V);
    game.net.simulation.spawn_object(ObjectSpawn::new(game.id("Wall"), Vec3::X * 400.0));
    game.run(90);

    assert_eq!([0, 1].map(|peer| shown_objects(&game, peer).len()), [1, 0]);
    assert!(
        game.net.peers[1]
            .events
            .iter()
            .all(|(_, event)| !matches!(event.holder(), Some(Holder::Object(_))))
    );
}

#[test]
fn what_is_a_players_survives_a_reconnect_and_goes_when_they_have_gone() {
    let text = format!("{BUILDER}\nnet = {{ player = 'Fighter', timeout = 2, reconnect = 3 }}");
    let mut game = Match::of(&text, BAD, &APART);
    game.tap(0, Control::ShiftLeft);
    game.run(30);
    game.net.peers[0].frozen = true;
    game.run(150);

    let back = game.join_as(ClientId(0), Client::new(game.content.clone(), LOCAL));
    game.run(60);
    assert_eq!((credits(&game, back), shown_objects(&game, back).len()), (Some(70.0), 1));

    game.net.peers[back].frozen = true;
    game.run(360);
    assert_eq!(
        game.net.simulation.world().holders().collect::<Vec<_>>(),
        [Holder::Player(ControllerId(51))]
    );
}

#[test]
fn a_late_joiner_sees_a_projectile_whose_shooter_has_gone() {
    let slow = "weapons.Rocket = { damage = 20, speed = 5, gravity = 0, range = 150 }";
    let mut game = Match::of(slow, BAD, &[[0.0; 3]]);
    game.tap(0, Control::G);
    game.run(30);
    game.host(HostCommand::Despawn { pawn: PawnId(0) });

    let late = game.join();
    game.run(120);
    let [shown] = shown_objects(&game, late)[..] else { panic!("one rocket is in flight") };
    let truth = game.net.simulation.world().object(shown.id()).unwrap();

    // Others are shown under half a second late.
    let behind = shown.position(&game.content).z - truth.position(&game.content).z;
    assert!((0.0..2.5).contains(&behind), "{behind}");
}

#[test]
fn a_client_follows_the_match_to_another_level() {
    let cellar = "levels.Cellar = { boxes = [{ at = [0, -9.5, 0], size = [20, 1, 20] }], starts = [{ at = [3, -9, 0] }] }";
    let mut game = Match::of(cellar, BAD, &APART);
    game.host(HostCommand::ChangeLevel { level: Some(game.id("Cellar")) });
    game.run(120);

    let world = game.net.peers[0].simulation.world();
    assert_eq!(
        (world.level(), world.objects().len(), game.corrections(0)),
        (Some(game.id("Cellar")), 0, 1)
    );
    for pawn in [0, 1] {
        assert!((game.shown(0, pawn).unwrap().position().y + 9.0).abs() < 0.05);
    }
}
