//! Commands that are lost, late, doubled or too many.

use sinew_core::Vec3;
use sinew_input::{Command, Control, Payload};

use crate::rig::{BAD, Match, link};

const FREE_STEP: &str = "abilities.Sidestep = { input = 'InputTag.Ability.Dash', cooldown = 0.5 }";

#[test]
fn a_cooldown_gives_as_many_uses_at_any_delay() {
    for conditions in ["rtt=0", "rtt=250,jitter=20,loss=5"] {
        let mut game = Match::of(FREE_STEP, conditions, &[[0.0; 3]]);
        let dash = game.id("IA_Ability_Dash");
        let mut made = 0;

        game.run_with(1300, |_, _, command| {
            if made < 1200 && made % 2 == 0 {
                *command = command.clone().with(dash, Vec3::X);
            }
            made += 1;
        });

        // 20 s at 0.5 s each. The last press waits 0.1 s in the buffer, which is just time for one more.
        assert_eq!(game.activations(&game.events, 0, "Sidestep").len(), 41, "{conditions}");
        assert_eq!(game.corrections(0), 0);
    }
}

#[test]
fn a_press_whose_packet_is_lost_doubled_or_overtaken_runs_once_when_predicted() {
    for fault in ["loss=100", "duplicate=100", "reorder=100"] {
        let mut game = Match::of("", BAD, &[[0.0; 3]]);
        game.tap(0, Control::Shift);
        game.net.peers[0].up.conditions = link(&format!("rtt=150,{fault}"));
        while game.activations(&game.net.peers[0].events, 0, "Sidestep").is_empty() {
            game.run(1);
        }

        game.net.peers[0].up.conditions = link(BAD);
        game.run(90);
        let predicted = game.activations(&game.net.peers[0].events, 0, "Sidestep");
        assert_eq!((predicted.len(), game.corrections(0)), (1, 0), "{fault}");
        assert_eq!(game.activations(&game.events, 0, "Sidestep"), predicted, "{fault}");
    }
}

/// Cuts the link to the server for so many ticks.
fn outage(game: &mut Match, ticks: u32) {
    let before = std::mem::replace(&mut game.net.peers[0].up.conditions, link("loss=100"));
    game.run(ticks);
    game.net.peers[0].up.conditions = before;
}

#[test]
fn held_input_is_repeated_briefly_and_a_press_never() {
    let mut game = Match::of(FREE_STEP, BAD, &[[0.0; 3]]);
    game.press(0, Control::W);
    game.press(0, Control::Shift);
    game.run(60);
    game.net.peers[0].up.conditions = link("loss=100");

    let last_command = |game: &Match| game.net.server.stats().missed_commands;
    let missed = last_command(&game);
    while last_command(&game) == missed {
        game.run(1);
    }

    // One tick of the 15 has gone.
    game.run(14);
    assert_eq!(game.truth(0).mover().velocity.z, -6.0);
    game.run(45);
    assert_eq!(game.truth(0).mover().velocity, Vec3::ZERO);

    game.net.peers[0].up.conditions = link(BAD);
    game.run(120);
    assert_eq!(game.truth(0).mover().velocity.z, -6.0);
    assert_eq!(game.activations(&game.events, 0, "Sidestep").len(), 1);

    let corrections = game.corrections(0);
    game.run(120);
    assert_eq!(game.corrections(0), corrections);
}

#[test]
fn a_late_press_runs_once_and_a_very_late_one_is_counted() {
    // The buffer covers about 6 ticks of an outage.
    for (ticks, uses, late, discarded) in [(14, 1, 1, 0), (60, 0, 0, 1)] {
        let mut game = Match::of(FREE_STEP, "rtt=150", &[[0.0; 3]]);
        game.tap(0, Control::Shift);
        outage(&mut game, ticks);

        let mut arrived = None;
        for _ in 0..90 {
            let tick = game.net.simulation.world().tick().0;
            game.run(1);
            arrived = arrived.or((game.net.server.stats().late_presses > 0).then_some(tick));
        }

        let stats = game.net.server.stats();
        let activations = game.activations(&game.events, 0, "Sidestep");
        assert_eq!(
            (activations.len(), stats.late_presses, stats.discarded_presses),
            (uses, late, discarded)
        );
        assert_eq!(activations.first().copied(), arrived);
    }
}

#[test]
fn two_late_taps_are_two_presses() {
    let mut game =
        Match::of("abilities.Sidestep.input = 'InputTag.Ability.Dash'", "rtt=150", &[[0.0; 3]]);
    for _ in 0..2 {
        game.tap(0, Control::Shift);
        outage(&mut game, 4);
    }

    outage(&mut game, 8);
    game.run(60);
    assert_eq!(game.activations(&game.events, 0, "Sidestep").len(), 2);
}

#[test]
fn a_client_that_runs_twice_as_fast_goes_no_faster() {
    let mut game = Match::of("", BAD, &[[5.0, 45.0, 0.0], [20.0, 0.0, 0.0]]);
    let forward = Command::default().with(game.id("IA_Move"), Vec3::Y * 30.0);
    let start = game.truth(0).position();
    let bystander = game.truth(1).position();

    for _ in 0..600 {
        let peer = &mut game.net.peers[0];
        peer.client.step(&mut peer.simulation, forward.clone());
        game.run_with(1, |place, _, command| _ = (place == 0).then(|| *command = forward.clone()));
        assert!(game.net.server.buffered(game.net.peers[0].id).unwrap() <= 120);
    }

    // 10 s at 6 m/s, less the time that the first command took.
    assert!((57.0..=60.0).contains(&start.distance(game.truth(0).position())));
    assert_eq!(game.truth(1).position(), bystander);
}

#[test]
fn equal_commands_share_bytes_and_feature_input_is_never_held_back() {
    let mut game = Match::of("", "rtt=150", &[[0.0; 3]]);
    let action = game.id("IA_Jump");
    let mut second_of = |edit: &dyn Fn(&mut Command)| {
        game.run_with(60, |_, _, command| edit(command));
        let before = game.net.peers[0].client.stats().bytes_up;
        game.run_with(60, |_, _, command| edit(command));
        game.net.peers[0].client.stats().bytes_up - before
    };

    // 30 packets, each with 48 bytes of headers and a dozen commands.
    assert!((30 * 48..30 * 70).contains(&second_of(&|_| {})));
    assert!(second_of(&|command| command.features.bits = 1) > 59 * 48);
    assert!(second_of(&|command| _ = command.attach(action, Payload::Cancel)) > 59 * 48);
}

#[test]
fn a_turn_by_the_server_is_not_undone_by_commands_in_flight() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    game.host(sinew_sim::HostCommand::Teleport {
        pawn: sinew_core::PawnId(0),
        to: Vec3::X,
        yaw: Some(90.0),
    });

    for _ in 0..90 {
        game.run(1);
        assert_eq!(game.truth(0).aim().yaw(), 90.0);
    }
    assert_eq!((game.hands[0].command_builder().aim().yaw(), game.corrections(0)), (90.0, 1));
}
