//! Clocks that drift, links that change, and sides that stop.

use sinew_core::{Tag, Vec3};
use sinew_input::Control;
use sinew_net::{Client, ClientId, ClientStatus};
use sinew_sim::HostCommand;

use crate::rig::{BAD, LOCAL, Match, arena, link};

/// Turns on every tick, so that any command that is late is a correction. Returns the mean of the server's buffer.
fn circle(game: &mut Match, seconds: u32) -> f32 {
    let walk = game.id("IA_Move");
    let mut buffered = 0;
    for _ in 0..seconds * 60 {
        game.run_with(1, |_, peer, command| {
            let aim = sinew_input::Aim::new(peer.simulation.world().tick().0 as f32 * 3.0, 0.0);
            *command = sinew_input::Command::looking(aim).with(walk, Vec3::Y);
        });
        buffered += game.net.server.buffered(ClientId(0)).unwrap();
    }

    buffered as f32 / (seconds * 60) as f32
}

#[test]
fn a_clock_that_is_one_percent_off_changes_nothing() {
    for speed in [0.99, 1.01] {
        let mut game = Match::of("", BAD, &[[0.0; 3]]);
        game.net.peers[0].speed = speed;
        let buffers = [circle(&mut game, 20), circle(&mut game, 20)];
        assert!((buffers[0] - buffers[1]).abs() < 2.0 && buffers[1] < 12.0, "{buffers:?}");
        assert_eq!(game.corrections(0), 0);
    }
}

#[test]
fn the_buffer_follows_a_step_in_delay_and_shrinks_again() {
    let mut game = Match::of("", "rtt=50,jitter=5", &[[0.0; 3]]);
    let phase = |game: &mut Match, conditions| {
        let peer = &mut game.net.peers[0];
        peer.up.conditions = link(conditions);
        peer.down.conditions = link(conditions);
        circle(game, 4);

        let corrections = game.corrections(0);
        let buffer = circle(game, 6);
        assert_eq!(game.corrections(0), corrections, "{conditions}");
        (buffer, game.net.peers[0].client.stats())
    };

    let [first, slow, last] =
        ["rtt=50,jitter=5", "rtt=250,jitter=5", "rtt=50,jitter=5"].map(|own| phase(&mut game, own));

    // 200 ms is 12 ticks.
    assert!((10..=14).contains(&(slow.1.predicted - last.1.predicted)), "{slow:?} {last:?}");
    assert!(last.0 <= first.0 + 1.0 && last.0 < 6.0, "{first:?} {last:?}");
    assert!(
        slow.1.round_trip.as_millis().abs_diff(250) < 20
            && last.1.round_trip.as_millis().abs_diff(50) < 20
    );
}

#[test]
fn the_buffer_grows_with_jitter_and_with_loss() {
    let [clean, jittery, lossy] =
        ["rtt=150", "rtt=150,jitter=50", "rtt=150,loss=10"].map(|conditions| {
            let mut game = Match::of("", conditions, &[[0.0; 3]]);
            circle(&mut game, 10);
            let buffer = circle(&mut game, 20);
            assert_eq!(game.corrections(0), 0, "{conditions}");
            buffer
        });

    assert!(
        clean < 5.0 && jittery > clean + 1.5 && lossy > clean + 4.0,
        "{clean} {jittery} {lossy}"
    );
}

#[test]
fn a_client_that_freezes_catches_up_by_a_snapshot() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    game.press(0, Control::W);
    game.run(30);
    game.net.peers[0].frozen = true;
    game.run(180);
    game.net.peers[0].frozen = false;

    let mut steps = 0;
    game.run_with(2, |_, _, _| steps += 1);

    let ticks = |sim: &sinew_sim::Simulation| sim.world().tick().0;
    assert!(
        steps <= 4 && ticks(&game.net.peers[0].simulation) > ticks(&game.net.simulation),
        "{steps}"
    );

    game.run(60);
    let corrections = game.corrections(0);
    game.run(120);
    assert_eq!((game.corrections(0), game.truth(0).mover().velocity.z), (corrections, -6.0));
}

#[test]
fn a_server_that_pauses_drops_and_corrects_no_one() {
    for ticks in [12, 120] {
        let mut game = Match::of("", BAD, &[[0.0; 3], [20.0, 0.0, 0.0]]);
        circle(&mut game, 1);
        game.net.paused = true;
        game.run(ticks);
        game.net.paused = false;
        circle(&mut game, 4);
        assert!(circle(&mut game, 2) < 12.0);

        for peer in &game.net.peers {
            assert_eq!(
                (peer.client.status(), peer.client.stats().corrections),
                (&ClientStatus::Joined, 0),
                "{ticks}"
            );
        }
    }
}

#[test]
fn a_full_state_arrives_when_the_baseline_is_too_old() {
    let mut game = Match::of("", BAD, &[[0.0; 3], [20.0, 0.0, 0.0]]);
    let full = game.net.server.stats().full_states;
    game.press(1, Control::W);
    game.net.peers[0].down.conditions = link("loss=100");
    game.run(240);
    game.apply(0, "GunDamage");
    game.release(1, Control::W);
    game.net.peers[0].down.conditions = link("rtt=150,jitter=20,loss=30");
    game.run(240);
    assert!(game.net.server.stats().full_states > full);
    assert_eq!(game.shown(0, 0).unwrap().actor().value(game.id("Health")), Some(75.0));
    assert_eq!(game.shown(0, 1).unwrap().position(), game.truth(1).position());
}

#[test]
fn a_state_of_many_packets_arrives_under_loss() {
    let names: Vec<_> = (0..2000).map(|number| format!("Story.N{number}")).collect();
    let mut game =
        Match::empty(arena(&format!("tags.declare = {names:?}")), "rtt=150,jitter=20,loss=30");
    let flags: Vec<Tag> =
        names.iter().map(|name| game.content.names().tag(name).unwrap()).collect();

    // About 20 KB before it joins, and as much at once while it plays.
    for (cell, ticks) in [("Field", 360), ("Camp", 360)] {
        for (&flag, value) in flags.iter().zip(1000..) {
            game.host(HostCommand::SetFlag {
                cell: game.id(cell),
                flag,
                value: Some(value * 7919),
            });
        }

        game.run(1);
        game.hands.is_empty().then(|| game.join());
        game.run(ticks);
        assert_eq!(game.net.peers[0].client.status(), &ClientStatus::Joined);
        assert!(
            game.net.peers[0].simulation.world().flags() == game.net.simulation.world().flags()
        );
    }
}

#[test]
fn nothing_changes_past_65536_ticks_and_packets() {
    let text = "tags.declare = ['Move']\nactions.Move.kind = '2d'\npawns.Hero.input_configs = ['Hero']\n\
        input_configs.Hero.native = [{ action = 'Move', tag = 'Move', handler = 'move' }]\n\
        net = { player = 'Hero', snapshot_rate = 60, command_rate = 60 }";
    let content = sinew_content::Pack::from_toml(text).unwrap().content;
    let mut game = Match::empty(content.clone(), BAD);
    game.join_as(ClientId(0), Client::new(content, LOCAL));

    let walk = game.id("Move");
    let mut way = |ticks| {
        for _ in 0..ticks {
            game.net.tick(|_, peer| {
                let stick = if peer.simulation.world().tick().0 / 100 % 2 == 0 {
                    Vec3::Y
                } else {
                    Vec3::NEG_Y
                };

                sinew_input::Command::default().with(walk, stick)
            });
        }

        (game.net.peers[0].client.stats(), game.net.server.stats())
    };

    let early = way(600);
    let late = way(66_000);
    assert_eq!(
        (late.0.corrections, late.1.full_states),
        (early.0.corrections, early.1.full_states)
    );
    assert!(late.0.bytes_down > 65_536 * 48 && (late.0.loss_up - 0.05).abs() < 0.04);
}
