//! Several players on one client.

use std::sync::Arc;

use sinew_ability::{AbilityEvent, CueAction};
use sinew_content::Pack;
use sinew_core::Vec3;
use sinew_input::Command;
use sinew_net::{Client, ClientId, ClientStatus, DisconnectReason, Network, Server, ServerOptions};
use sinew_sim::{Content, ControllerId, Pawn, Simulation, Spawn, World};

use crate::rig::link;

const FIRST: ControllerId = ControllerId(1);
const SECOND: ControllerId = ControllerId(2);

/// The first two players start 200 m apart, and each is told of what is within 50 m.
fn content(net: &str) -> Arc<Content> {
    let text = r#"
        tags.declare = ["Input.Move", "Input.Build", "Cue.Build"]
        actions = { Move.kind = "2d", Build = {} }
        input_configs.Hero.native = [{ action = "Move", tag = "Input.Move", handler = "move" }]
        input_configs.Hero.abilities = [{ action = "Build", tag = "Input.Build" }]
        objects.Flag = { lifetime = 1 }
        abilities.Build = { input = "Input.Build", steps = [{ cue = "Cue.Build" }, { spawn_object = { type = "Flag" } }] }
        ability_sets.Hero = ["Build"]
        pawns.Hero = { input_configs = ["Hero"], ability_sets = ["Hero"] }

        [net]
        player = "Hero"
        relevance = 50
    "#;
    Pack::from_toml(&format!("{text}{net}")).unwrap().content
}

const FAR_APART: &str = "local_players = 2\nstarts = [{ at = [0, 0, 0] }, { at = [200, 0, 0] }]";
const SIDE_BY_SIDE: &str = "local_players = 2\nstarts = [{ at = [0, 0, 0] }, { at = [3, 0, 0] }]";

fn pair(content: &Arc<Content>) -> Client {
    let mut client = Client::new(content.clone(), FIRST);
    assert!(client.add_player(SECOND));
    client
}

fn joined(served: &Arc<Content>, client: Client) -> Network {
    let simulation = Simulation::new(served.clone(), World::new(served, None, 0));
    let server = Server::new(served.clone(), ServerOptions::of(served));
    let mut network = Network::new(server, simulation, link("rtt=150,jitter=20,loss=5"), 5);
    network.join(client);
    run(&mut network, 400, &Command::default());
    network
}

/// Runs ticks in which the second player gives `command`.
fn run(network: &mut Network, ticks: u32, command: &Command) {
    for _ in 0..ticks {
        network.tick_each(
            |_, _, player| {
                if player == Some(SECOND) { command.clone() } else { Command::default() }
            },
            |simulation| _ = simulation.step(),
        );
    }
}

fn shown(network: &Network, player: ControllerId) -> Option<&Pawn> {
    network.peers.last()?.simulation.world().pawn_of(player)
}

#[test]
fn the_second_player_moves_at_once_is_never_corrected_and_sees_what_is_near_only_them() {
    let content = content(FAR_APART);
    let mut network = joined(&content, pair(&content));

    // The server's own player has the number that the second one has on the client.
    let near_second = Spawn::new(content.names().find("Hero").unwrap(), Vec3::new(210.0, 0.0, 0.0));
    network.simulation.spawn(near_second.possessed_by(SECOND));
    run(&mut network, 60, &Command::default());
    assert_eq!(network.peers[0].simulation.world().pawns().len(), 3);

    let forward = Command::default().with(content.names().find("Move").unwrap(), Vec3::Y);
    run(&mut network, 3, &forward);
    let second = shown(&network, SECOND).unwrap();
    assert!(second.position().x == 200.0 && second.position().z < -0.01);
    assert_eq!(network.simulation.world().pawn(second.id()).unwrap().position().z, 0.0);

    run(&mut network, 300, &forward);
    assert_eq!(shown(&network, FIRST).unwrap().position().z, 0.0);
    assert!(network.peers[0].client.players().all(|(_, player)| player.stats().corrections == 0));
    assert_eq!(
        network.server.members().map(|(client, _)| client).collect::<Vec<_>>(),
        [ClientId(0); 2]
    );
}

#[test]
fn what_the_second_player_does_in_sight_of_the_first_is_shown_once_and_at_once() {
    let content = content(SIDE_BY_SIDE);
    let mut network = joined(&content, pair(&content));
    run(&mut network, 2, &Command::default().with(content.names().find("Build").unwrap(), Vec3::X));

    let mut counts = Vec::new();
    for _ in 0..120 {
        counts.push(network.peers[0].simulation.world().objects().len());
        run(&mut network, 1, &Command::default());
    }
    let ticks_shown = counts.iter().take_while(|&&count| count == 1).count();
    assert!(
        (57..=61).contains(&ticks_shown) && counts[ticks_shown..].iter().all(|&count| count == 0),
        "{counts:?}"
    );

    let peer = &network.peers[0];
    let cue_events = peer
        .events
        .iter()
        .filter(|(_, event)| matches!(event.ability(), Some((_, AbilityEvent::Cue(_)))));
    assert!(
        cue_events.count() == 1 && matches!(peer.cues[..], [CueAction::Play(..)]),
        "{:?}",
        peer.cues
    );
}

#[test]
fn a_player_leaves_and_joins_again_while_the_first_plays_on() {
    let content = content(SIDE_BY_SIDE);
    let mut network = joined(&content, pair(&content));
    let pawns = |network: &Network| {
        [&network.simulation, &network.peers[0].simulation].map(|side| side.world().pawns().len())
    };

    network.peers[0].client.remove_player(SECOND);
    run(&mut network, 90, &Command::default());
    assert_eq!((pawns(&network), shown(&network, SECOND).is_some()), ([1, 1], false));

    assert!(network.peers[0].client.add_player(SECOND));
    assert!(
        !network.peers[0].client.add_player(SECOND)
            && !network.peers[0].client.add_player(ControllerId(3))
    );
    run(&mut network, 90, &Command::default());
    assert_eq!((pawns(&network), shown(&network, SECOND).is_some()), ([2, 2], true));
    assert_eq!(network.peers[0].client.stats().corrections, 0);
}

#[test]
fn both_players_have_their_pawns_again_after_a_broken_connection() {
    let content = content(FAR_APART);
    let mut network = joined(&content, pair(&content));
    let ids =
        |network: &Network| [FIRST, SECOND].map(|player| shown(network, player).map(Pawn::id));
    let before = ids(&network);

    network.peers[0].frozen = true;
    run(&mut network, 700, &Command::default());
    assert_eq!(network.server.members().count(), 0);

    network.join_as(ClientId(0), pair(&content));
    run(&mut network, 200, &Command::default());
    assert!(ids(&network) == before && before[1].is_some());
}

#[test]
fn the_server_holds_a_client_to_its_own_limits() {
    for limit in ["local_players = 1", "local_players = 2\nplayers = 1"] {
        let network = joined(&content(limit), pair(&content(SIDE_BY_SIDE)));
        let statuses: Vec<_> =
            network.peers[0].client.players().map(|(_, player)| player.status().clone()).collect();

        assert_eq!(
            statuses,
            [ClientStatus::Joined, ClientStatus::Ended(DisconnectReason::Full)],
            "{limit}"
        );
        assert_eq!(network.simulation.world().pawns().len(), 1);
    }
}
