//! Two apps that play the duel as peers, over loopback.
#![cfg(feature = "p2p")]

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::net::p2p::PeerSocket;

use crate::rig::{Game, plugin_for};

fn run(games: &mut [Game; 2], ticks: u32) {
    for _ in 0..ticks {
        for game in games.iter_mut() {
            game.ticks(1);
        }
    }
}

#[test]
fn peers_see_a_move_once_send_messages_and_record_a_replay() {
    let sockets = [(); 2].map(|()| PeerSocket::bind("127.0.0.1:0".parse().unwrap()).unwrap());
    let addresses: Vec<_> = sockets.iter().map(PeerSocket::address).collect();
    let mut games = [(); 2].map(|()| Game::new(plugin_for("duel").with_level("Dojo")));
    for (own, socket) in sockets.into_iter().enumerate() {
        games[own].sinew().join_peers_over(socket, PeerMatch::new(addresses.clone(), own));
    }

    let cues = games
        .each_mut()
        .map(|game| game.watch(|cue: &CueEvent| Some((cue.name.clone(), cue.phase))));
    let messages = games[0].watch(|event: &MatchEvent| match event {
        MatchEvent::FromPeer(peer, message) => Some((*peer, message.clone())),
        _ => None,
    });
    run(&mut games, 60);
    for game in &mut games {
        game.sinew().set_lag("rtt=150,jitter=20,loss=5".parse().unwrap());
    }
    games[0].sinew().start_recording().unwrap();
    run(&mut games, 30);

    games[1].tap(KeyCode::KeyK);
    assert!(games[1].sinew().send_to_peers(b"good game"));
    run(&mut games, 120);

    for (own, game) in games.iter_mut().enumerate() {
        let mut played = game.world_mut().query::<(&Player, &Transform)>();
        let (player, place) = played.single(game.world()).unwrap();
        assert_eq!((player.0, place.translation.x), [(1, -2.0), (2, 2.0)][own]);
        assert_eq!(cues[own](), [("Cue.Swing".to_owned(), CuePhase::Play)]);
    }
    assert_eq!(messages(), [(1, b"good game".to_vec())]);

    // A fighter who walks back still faces the other.
    games[0].key(KeyCode::KeyA, true);
    run(&mut games, 20);
    let mut played = games[0].world_mut().query_filtered::<&Transform, With<Player>>();
    let place = played.single(games[0].world()).unwrap();
    assert!(place.translation.x < -2.5 && place.forward().x > 0.99, "{place:?}");

    let mut sinew = games[0].sinew();
    let replay = sinew.stop_recording().unwrap();
    let session = sinew.session().unwrap();
    assert!(session.stats().rollbacks > 0);
    assert_eq!(&replay.play(sinew.content(), |_| {}).unwrap().world, session.confirmed_world());
}
