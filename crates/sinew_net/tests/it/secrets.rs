//! Who is told what.

use sinew_core::{PawnId, Vec3};
use sinew_input::Control;
use sinew_sim::{HostCommand, Spawn};

use crate::rig::{BAD, Match};

#[test]
fn others_get_only_what_is_public() {
    let mut game = Match::of("", BAD, &[[0.0; 3], [5.0, 0.0, 0.0]]);
    let tag = |name| game.content.names().tag(name).unwrap();
    let bluffing = tag("State.Bluffing");
    let stunned = tag("State.Stunned");

    game.tap(1, Control::G);
    game.tap(1, Control::MouseLeft);
    game.run(30);
    game.host(HostCommand::AddTag { pawn: PawnId(1), tag: bluffing });
    game.apply(1, "Stun");
    game.apply(1, "GunDamage");
    game.run(30);

    let [other, own] = [0, 1].map(|peer| game.shown(peer, 1).unwrap());
    let known: Vec<_> = other
        .actor()
        .attributes()
        .map(|(id, value)| (game.content.names().of(id), value))
        .collect();

    assert_eq!(known, [("MaxHealth", 100.0), ("Health", 75.0)]);
    assert!(
        other.actor().tags().has(stunned)
            && !other.actor().tags().has(bluffing)
            && own.actor().tags().has(bluffing)
    );

    assert!(
        other.actor().effects().is_empty() && other.actor().cooldown(game.id("Launch")).is_none()
    );
    assert_eq!([other, own].map(|pawn| pawn.loadout().in_hand().unwrap().loaded), [0, 29]);
    assert!(game.activations(&game.net.peers[0].events, 1, "Launch").is_empty());
}

/// Every byte that two clients are sent in 3 s, after `secret` is done.
fn overheard(secret: impl Fn(&mut Match)) -> [Vec<Vec<u8>>; 2] {
    let mut game = Match::of("", "rtt=0", &[[0.0; 3], [5.0, 0.0, 0.0]]);
    secret(&mut game);

    let mut heard = [Vec::new(), Vec::new()];
    for _ in 0..180 {
        game.run(1);
        let now = game.net.now();
        for (peer, heard) in game.net.peers.iter_mut().zip(&mut heard) {
            let packets: Vec<_> = std::iter::from_fn(|| peer.down.receive(now)).collect();
            for packet in packets.iter() {
                peer.down.send(now, packet.clone());
            }
            heard.extend(packets);
        }
    }

    assert_eq!((heard[0].len(), game.corrections(0)), (90, 0));
    heard
}

#[test]
fn a_secret_changes_no_byte_that_is_sent_to_those_who_may_not_know_it() {
    let plain = overheard(|_| {});
    let servers = overheard(|game| {
        let flag = game.content.names().tag("State.Watched").unwrap();
        game.apply(1, "Watched");
        game.host(HostCommand::SetFlag { cell: game.id("Field"), flag, value: Some(3) });
    });

    assert!(servers == plain);

    let owners = overheard(|game| {
        let tag = game.content.names().tag("State.Bluffing").unwrap();
        game.host(HostCommand::AddTag { pawn: PawnId(1), tag });
        game.host(HostCommand::SetAttribute {
            pawn: PawnId(1),
            attribute: game.id("Stamina"),
            value: 7.0,
        });
    });

    assert!(owners[0] == plain[0] && owners[1] != plain[1]);
}

#[test]
fn a_hidden_pawn_is_sent_to_its_team_alone() {
    let mut game = Match::of("", BAD, &[[0.0; 3], [5.0, 0.0, 0.0]]);
    let ally = game.net.simulation.spawn(Spawn::new(game.id("Fighter"), Vec3::X * 9.0).in_team(1));
    game.run(1);
    game.host(HostCommand::Activate {
        pawn: ally,
        ability: game.id("Cloak"),
        source_tags: Vec::new(),
    });

    game.run(90);
    assert_eq!([0, 1].map(|peer| game.shown(peer, ally.0).is_some()), [false, true]);
    game.run(90);
    assert!(game.shown(0, ally.0).is_some());
}
