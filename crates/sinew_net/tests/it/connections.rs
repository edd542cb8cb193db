//! Joining, leaving, coming back, and being thrown out.

use sinew_core::{PawnId, Rng, Vec3};
use sinew_input::{Command, Control};
use sinew_net::{Client, ClientId, ClientStatus, DisconnectReason, PROTOCOL, ServerEvent};
use sinew_sim::{LocalPlayer, Spawn};

use crate::rig::{BAD, LOCAL, Match, arena};

fn ending(game: &Match, peer: usize) -> String {
    match game.net.peers[peer].client.status() {
        ClientStatus::Ended(reason) => reason.to_string(),
        other => format!("{other:?}"),
    }
}

fn partings(game: &mut Match) -> Vec<(u64, DisconnectReason)> {
    let left = |event| {
        if let ServerEvent::Left { client, reason, .. } = event {
            Some((client.0, reason))
        } else {
            None
        }
    };

    std::iter::from_fn(|| game.net.server.poll_event()).filter_map(left).collect()
}

#[test]
fn a_client_with_other_content_is_told_what_differs() {
    let walker = |features| format!("pawns.Walker.features = {features}");
    let same = walker("['traversal', 'climbing']");
    let mut game = Match::empty(arena(&same), "rtt=150,loss=30");

    for (text, expected) in [
        (
            format!("{same}\neffects.Stun.duration = 0.1\nweapons.Pistol.damage = 1"),
            "beside the server's, `effects.Stun` changed, `weapons.Pistol` is new",
        ),
        (
            walker("['climbing', 'traversal']"),
            "for `Walker`, the movement features differ: [climbing, traversal] here, and [traversal, climbing] on the other side",
        ),
        (
            format!("{same}\nnet.server_effects = ['Stun']"),
            "the `server_` lists of `[net]` changed",
        ),
    ] {
        let peer =
            game.join_as(ClientId(game.hands.len() as u64), Client::new(arena(&text), LOCAL));
        game.run(120);
        assert_eq!(ending(&game, peer), format!("the content differs: {expected}"));
    }

    assert!(game.net.simulation.world().pawns().is_empty());
}

#[test]
fn two_protocols_say_both_numbers() {
    let mut game = Match::empty(arena(""), "rtt=0");
    let now = game.net.now();
    let later = [&[0][..], &(PROTOCOL + 1).to_le_bytes(), b"anything"].concat();
    game.net.server.connect(now, ClientId(4));
    game.net.server.receive(now, ClientId(4), &later);
    assert_eq!(
        game.net.server.poll_packet().unwrap().1,
        [&[0][..], &PROTOCOL.to_le_bytes()].concat()
    );

    let expected =
        format!("the protocols differ: {PROTOCOL} here, and {} on the other side", PROTOCOL + 1);
    assert_eq!(partings(&mut game)[0].1.to_string(), expected);

    let peer = game.join();
    game.net.peers[peer].client.receive(now, &later);
    assert_eq!(ending(&game, peer), expected);
}

#[test]
fn a_new_client_in_a_departed_ones_slot_inherits_nothing() {
    let mut game = Match::empty(arena("net.players = 1"), BAD);
    let first = game.join();
    game.run(60);

    let refused = game.join();
    game.apply(0, "Burning");
    game.press(first, Control::W);
    game.press(first, Control::MouseLeft);
    game.run(90);
    assert_eq!(ending(&game, refused), "the server is full");
    game.net.peers[first].client.leave();
    game.run(20);
    assert!(game.net.simulation.world().pawns().is_empty());

    // Even with the same id.
    let second = game.join_as(ClientId(0), Client::new(game.content.clone(), LOCAL));
    game.run(120);
    let pawn = game.shown(second, 1).unwrap();
    let peers = &game.net.peers;

    assert_eq!(
        (pawn.position().x, pawn.position().z, pawn.loadout().in_hand().unwrap().loaded),
        (-25.0, 25.0, 30)
    );

    assert_eq!((pawn.actor().value(game.id("Health")), peers[second].cues.len()), (Some(100.0), 0));
    assert_ne!(peers[first].client.controller(), peers[second].client.controller());
    assert_eq!(game.corrections(second), 0);
}

#[test]
fn a_player_whose_connection_broke_gets_their_pawn_back_for_a_while() {
    let mut game =
        Match::of("net = { timeout = 2, reconnect = 3 }", BAD, &[[0.0; 3], [9.0, 0.0, 0.0]]);
    game.apply(0, "GunDamage");
    game.press(1, Control::W);
    game.net.peers[0].frozen = true;
    game.run(150);
    assert_eq!(partings(&mut game), [(0, DisconnectReason::TimedOut)]);

    let back = game.join_as(ClientId(0), Client::new(game.content.clone(), LOCAL));
    game.run(60);
    assert!(matches!(
        game.net.server.poll_event(),
        Some(ServerEvent::Joined { returned: true, .. })
    ));

    assert_eq!(game.net.peers[back].client.pawn(), Some(PawnId(0)));
    assert_eq!(game.shown(back, 0).unwrap().actor().value(game.id("Health")), Some(75.0));

    game.net.peers[back].frozen = true;
    game.run(290);
    assert!(game.shown(1, 0).is_some());
    game.run(70);
    assert!(game.shown(1, 0).is_none() && game.corrections(1) == 0);
    game.net.paused = true;
    game.run(150);
    assert_eq!(ending(&game, 1), "the other side has been silent for too long");
}

#[test]
fn nonsense_and_floods_drop_their_sender_alone() {
    let mut game =
        Match::of("", BAD, &[[0.0; 3], [9.0, 0.0, 0.0], [18.0, 0.0, 0.0], [27.0, 0.0, 0.0]]);
    game.press(0, Control::W);

    let now = game.net.now();
    let honest =
        game.net.peers[2].client.poll_packet(now + std::time::Duration::from_secs(1)).unwrap();
    game.net.server.receive(now, ClientId(1), &[2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    for _ in 0..2000 {
        game.net.server.receive(now, ClientId(2), &honest);
    }

    game.net.server.receive(now, ClientId(3), &[2; 5000]);
    game.run(120);
    assert_eq!(
        partings(&mut game),
        [
            (1, DisconnectReason::Malformed),
            (2, DisconnectReason::Flooding),
            (3, DisconnectReason::Malformed)
        ]
    );

    assert_eq!(
        (&*ending(&game, 2), &*ending(&game, 0)),
        ("the client sent too many packets", "Joined")
    );
    assert_eq!((game.corrections(0), game.net.simulation.world().pawns().len()), (0, 1));
}

#[test]
fn damaged_packets_panic_neither_side() {
    let mut game = Match::of("", "rtt=30", &[[0.0; 3], [0.0, -4.0, 180.0]]);
    let mut rng = Rng::new(9);
    let mut ended = 0;
    let mut victim = game.join();

    for tick in 0..6000 {
        let keys = [
            Control::W,
            Control::A,
            Control::MouseLeft,
            Control::G,
            Control::Q,
            Control::Shift,
            Control::Tab,
        ];

        let peer = [1, victim][tick % 2];
        let key = keys[rng.below(7) as usize];
        if rng.chance(0.5) {
            game.press(peer, key)
        } else {
            game.release(peer, key)
        }

        game.run(1);
        let now = game.net.now();
        let peer = &mut game.net.peers[victim];
        let link = if rng.chance(0.5) { &mut peer.up } else { &mut peer.down };

        if let Some(mut packet) =
            link.receive(std::time::Duration::MAX).filter(|own| !own.is_empty())
        {
            let at = rng.below(packet.len() as u32) as usize;
            match rng.below(16) {
                0 => packet.truncate(at),
                1 | 2 => packet[at] = rng.below(256) as u8,
                3..8 => packet[at] ^= 1 << rng.below(8),
                _ => {}
            }

            link.send(now, packet);
        }

        if let ClientStatus::Ended(_) = peer.client.status() {
            peer.frozen = true;
            ended += 1;
            victim = game.join_as(ClientId(2), Client::new(game.content.clone(), LOCAL));
        }
    }

    assert!(ended > 20, "{ended}");
    assert_eq!([0, 1].map(|peer| ending(&game, peer)), ["Joined"; 2]);
}

#[test]
fn the_host_of_a_listen_server_has_each_event_once() {
    let mut game = Match::empty(arena(""), BAD);
    let mut host = LocalPlayer::new(&game.content, LOCAL);
    game.net.simulation.spawn(Spawn::new(game.id("Fighter"), Vec3::ZERO).possessed_by(LOCAL));
    let guest = game.join();

    for tick in 0..240 {
        let command = host.command(&game.content, game.net.simulation.world());
        let dash = |command: Command| command.with(game.id("IA_Ability_Dash"), Vec3::X);
        let command = if tick == 120 { dash(command) } else { command };
        game.net.simulation.command(LOCAL, command);
        game.run(1);
    }

    assert_eq!(
        (game.activations(&game.events, 0, "Sidestep"), &*game.cues(guest, "Cue.Dash")),
        (vec![120], "P")
    );

    // Both are player 1 at their own machines.
    let shown = game.net.peers[guest].simulation.world();
    assert_eq!(shown.pawn_of(LOCAL).map(|own| own.id()), Some(PawnId(1)));
}
