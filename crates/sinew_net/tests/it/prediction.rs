//! What a client predicts, and what happens when it is wrong.

use sinew_core::{PawnId, Vec3};
use sinew_input::Control;
use sinew_sim::{HostCommand, WorldEvent};

use crate::rig::{BAD, Match, of_pawn, shots};

#[test]
fn a_client_that_diverges_is_corrected_once_and_told_where() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    game.net.peers[0].client.displace(Vec3::X * 0.5);

    let mut drawn = Vec::new();
    game.run_with(120, |_, peer, _| {
        drawn.push(peer.simulation.world().pawns()[0].position().x + peer.client.smoothing().x)
    });

    let correction = game.net.peers[0].client.poll_correction().unwrap();
    let field = correction.difference(&game.content).unwrap();
    assert_eq!((&*field.path, &*field.expected, &*field.actual), ("mover.position[0]", "0.5", "0"));
    assert_eq!((correction.distance, game.corrections(0)), (0.5, 1));
    assert_eq!(game.truth(0).position().x, 0.0);

    // It is drawn back by a fifth of what is left on each tick.
    assert!(
        drawn[2..].array_windows().all(|[a, b]| (0.0..=0.1001).contains(&(a - b))),
        "{drawn:?}"
    );
    assert_eq!(drawn.last(), Some(&0.0));
}

#[test]
fn a_rollback_neither_doubles_nor_moves_a_projectile() {
    let mut game = Match::of("", BAD, &[[5.0, 45.0, 0.0]]);
    game.tap(0, Control::G);

    let mut path = Vec::new();
    for tick in 0..90 {
        if tick == 2 {
            game.host(HostCommand::SetAttribute {
                pawn: PawnId(0),
                attribute: game.id("Stamina"),
                value: 50.0,
            });
        }

        game.run_with(1, |_, peer, _| {
            let flying = &peer.simulation.world().pawns()[0].loadout().projectiles;
            assert!(flying.len() <= 1);
            path.extend(flying.first().map(|own| own.position));
        });

        if tick == 12 {
            // It has rolled back over the shot, which the server has not yet run.
            assert_eq!((game.corrections(0), shots(&game.events, 0).len()), (1, 0));
        }
    }

    // 30 m/s.
    assert!(
        path.len() > 80
            && path.array_windows().all(|[a, b]| (*b - *a).abs_diff_eq(Vec3::NEG_Z / 2.0, 1e-4))
    );

    assert_eq!(shots(&game.net.peers[0].events, 0), shots(&game.events, 0));
    assert_eq!((shots(&game.events, 0).len(), &*game.cues(0, "Cue.Rocket")), (1, "P"));
}

#[test]
fn a_projectile_may_hit_a_wall_before_it_is_confirmed() {
    let mut game = Match::of("", BAD, &[[0.0, -47.5, 0.0]]);
    let impacts = |events: &[_]| {
        of_pawn(events, 0).filter(|what| matches!(what, WorldEvent::Impact { .. })).count()
    };

    game.tap(0, Control::G);
    game.run(8);
    assert_eq!((impacts(&game.net.peers[0].events), shots(&game.events, 0).len()), (1, 0));
    game.run(90);
    assert_eq!(
        (impacts(&game.net.peers[0].events), impacts(&game.events), game.corrections(0)),
        (1, 1, 0)
    );
}

#[test]
fn a_shot_on_the_run_leaves_the_muzzle_that_the_shooter_sees() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    game.press(0, Control::D);
    game.run(60);
    game.press(0, Control::MouseLeft);

    let mut eyes = std::collections::BTreeMap::new();
    game.run_with(60, |_, peer, _| {
        let world = peer.simulation.world();
        eyes.insert(world.tick(), world.pawns()[0].capsule(peer.client.content()).axis()[1]);
    });

    game.release(0, Control::MouseLeft);
    game.run(60);

    let seen = &game.net.peers[0].events;
    for told in seen.chunks(1).filter(|told| !shots(told, 0).is_empty()) {
        assert_eq!(shots(told, 0)[0][0], eyes[&told[0].0]);
    }

    // 400 rounds a minute.
    assert_eq!((shots(seen, 0).len(), shots(seen, 0)), (7, shots(&game.events, 0)));
}

#[test]
fn a_dash_that_a_stun_came_before_gives_all_back() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    let state = |game: &Match| {
        let actor = game.shown(0, 0).unwrap().actor();
        (actor.value(game.id("Stamina")), actor.cooldown(game.id("Sidestep")).is_some())
    };

    game.apply(0, "Stun");
    game.tap(0, Control::Shift);
    game.run(3);
    assert_eq!((state(&game), &*game.cues(0, "Cue.Dash")), ((Some(90.0), true), "P"));
    game.run(12);
    assert_eq!((state(&game), &*game.cues(0, "Cue.Dash")), ((Some(100.0), false), "PW"));

    game.run(120);
    assert_eq!((&*game.cues(0, "Cue.Dash"), &*game.cues(0, "Cue.Stunned")), ("PW", "P"));
    assert_eq!(
        (game.shown(0, 0).unwrap().position(), game.corrections(0)),
        (game.truth(0).position(), 1)
    );
}

#[test]
fn a_refused_cell_switch_takes_the_contexts_back() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    let camping = |game: &Match| {
        game.hands[0].input().stack().iter().any(|own| own.context == game.id("IMC_Camp"))
    };

    game.apply(0, "Stun");
    game.tap(0, Control::Tab);
    game.run(4);
    assert!(camping(&game));
    game.run(30);
    assert!(!camping(&game));
    assert_eq!(game.shown(0, 0).unwrap().actor().cell(), Some(game.id("Field")));
}

#[test]
fn a_lift_and_random_spread_are_predicted_while_others_fire() {
    let mut game = Match::of("", BAD, &[[0.0, 30.0, 0.0], [-20.0, 0.0, 90.0], [20.0, 0.0, -90.0]]);
    let at = game.net.simulation.world().prop_pose(&game.content, game.id("Lift")).unwrap().shift;
    game.host(HostCommand::Teleport {
        pawn: PawnId(0),
        to: Vec3::new(0.0, 0.3, 40.0) + at,
        yaw: None,
    });

    game.run(60);
    for peer in 0..3 {
        game.press(peer, Control::MouseLeft);
    }

    let mut highest: f32 = 0.0;
    for _ in 0..600 {
        game.run(1);
        highest = highest.max(game.truth(0).position().y);
    }

    for peer in 0..3 {
        game.release(peer, Control::MouseLeft);
    }

    game.run(60);
    // The one is the teleport.
    assert_eq!([0, 1, 2].map(|peer| game.corrections(peer)), [1, 0, 0]);
    assert!((highest - 4.2).abs() < 0.02);

    let fired = shots(&game.events, 0);
    assert!(fired.len() >= 30 && fired[0][1].x != fired[1][1].x);
    assert_eq!(shots(&game.net.peers[0].events, 0), fired);
}

#[test]
fn a_finisher_goes_as_the_server_has_it_whatever_the_client_does() {
    let finish = |nudge: f32| {
        let mut game = Match::of("", BAD, &[[0.0; 3], [0.0, -3.0, 0.0]]);
        game.apply(1, "Stun");
        game.run(20);
        game.tap(0, Control::F);
        game.run(30);
        game.net.peers[0].client.displace(Vec3::X * nudge);
        game.run(90);
        assert_eq!(game.shown(0, 0).unwrap().position(), game.truth(0).position());
        (game.truth(0).position(), game.corrections(0))
    };

    let honest = finish(0.0);
    let nudged = finish(0.021);
    assert!((honest.0.z + 2.1).abs() < 0.02);
    assert_eq!((nudged.0, nudged.1), (honest.0, honest.1 + 1));
}

#[test]
fn a_prop_that_the_game_changes_is_a_rollback_and_no_correction() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    let before = game.net.peers[0].client.stats().rollbacks;
    let lift = game.id("Lift");
    game.host(HostCommand::SetProp { prop: lift, on: false });
    game.run(60);

    let peer = &game.net.peers[0];
    assert_eq!(peer.simulation.world().prop(lift), Some(false));
    assert_eq!((peer.client.stats().rollbacks - before, game.corrections(0)), (1, 0));
    assert_eq!(peer.events.iter().filter(|(_, event)| event.pawn.is_none()).count(), 1);
}
