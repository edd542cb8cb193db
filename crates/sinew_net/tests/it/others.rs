//! What a client sees and hears of other pawns.

use sinew_core::{PawnId, Rng, Vec3};
use sinew_input::{Aim, Command, Control};
use sinew_net::Client;
use sinew_sim::{HostCommand, Spawn, WorldEvent};

use crate::rig::{BAD, Match, arena, link, of_pawn, shots};

#[test]
fn each_of_anothers_shots_plays_once_whatever_is_lost() {
    let mut game = Match::of("", BAD, &[[0.0; 3], [10.0, 0.0, -90.0]]);
    game.net.peers[0].down.conditions = link("rtt=150,jitter=20,loss=20,duplicate=20,reorder=10");
    for _ in 0..25 {
        game.tap(1, Control::MouseLeft);
        game.run(13);
    }

    game.run(90);
    assert_eq!(game.cues(0, "Cue.Shot"), "P".repeat(25));

    let seen = shots(&game.net.peers[0].events, 1);
    let real = shots(&game.events, 1);
    assert_eq!((seen.len(), real.len()), (25, 25));

    // Within 0.4% of their 40 m.
    assert!(real.iter().all(|real| {
        seen.iter().any(|seen| seen[0] == real[0] && seen[1].distance(real[1]) < 0.16)
    }));
}

#[test]
fn others_move_smoothly_and_their_projectiles_fly() {
    let mut game = Match::of("", BAD, &[[0.0; 3], [-30.0, -20.0, -90.0]]);
    game.press(1, Control::W);
    game.run(90);
    game.tap(1, Control::G);

    let mut path = Vec::new();
    let mut rocket = Vec::new();
    game.run_with(300, |place, peer, _| {
        let other = peer.simulation.world().pawn(PawnId(1)).filter(|_| place == 0);
        path.extend(other.map(|other| other.position().x));
        rocket.extend(
            other.and_then(|other| other.loadout().projectiles.first()).map(|own| own.position.x),
        );
    });

    // 0.1 m a tick, while the view's delay eases by up to a quarter of a tick.
    assert!(path.array_windows().all(|[a, b]| (0.07..0.13).contains(&(b - a))), "{path:?}");
    assert!(rocket.len() > 100 && rocket.array_windows().all(|[a, b]| (b - a - 0.5).abs() < 0.01));
}

/// Runs for 3 s, and returns the places along x that peer 0 showed pawn 1 at, each once.
fn places(game: &mut Match) -> Vec<Option<f32>> {
    let mut seen = Vec::new();
    for _ in 0..180 {
        seen.push(game.shown(0, 1).map(|other| other.position().x));
        game.run(1);
    }

    seen.dedup();
    seen
}

#[test]
fn a_pawn_that_teleports_respawns_or_returns_does_not_glide() {
    let burning =
        "effects.Burning = { infinite = true, loop_cues = ['Cue.Burning'] }\nnet.relevance = 30";
    let mut game = Match::of(burning, BAD, &[[0.0; 3], [5.0, 0.0, 0.0]]);
    let teleport = |game: &mut Match, x| {
        game.host(HostCommand::Teleport { pawn: PawnId(1), to: Vec3::new(x, 0.0, 5.0), yaw: None });
        places(game)
    };

    game.apply(1, "Burning");
    assert_eq!(
        (teleport(&mut game, 7.0), &*game.cues(0, "Cue.Burning")),
        (vec![Some(5.0), Some(7.0)], "S")
    );

    assert_eq!(
        (teleport(&mut game, 45.0), &*game.cues(0, "Cue.Burning")),
        (vec![Some(7.0), None], "SE")
    );

    assert_eq!(
        (teleport(&mut game, -20.0), &*game.cues(0, "Cue.Burning")),
        (vec![None, Some(-20.0)], "SES")
    );

    game.host(HostCommand::SetAttribute {
        pawn: PawnId(1),
        attribute: game.id("Health"),
        value: 0.0,
    });

    assert_eq!(
        (places(&mut game), &*game.cues(0, "Cue.Burning")),
        (vec![Some(-20.0), Some(5.0)], "SESE")
    );

    let jumps =
        of_pawn(&game.net.peers[0].events, 1).filter(|what| *what == WorldEvent::Teleported);
    assert_eq!(jumps.count(), 2);
}

#[test]
fn one_who_joins_late_gets_the_loop_and_no_old_burst() {
    let mut game = Match::of("", BAD, &[[0.0; 3]]);
    game.apply(0, "Burning");
    game.apply(0, "Stun");
    game.run(5);

    let late = game.join();
    game.run(120);
    assert_eq!((&*game.cues(late, "Cue.Burning"), &*game.cues(late, "Cue.Stunned")), ("S", ""));
    assert_eq!((&*game.cues(0, "Cue.Stunned"), game.corrections(late)), ("P", 0));
}

#[test]
fn a_spectator_sees_what_is_near_their_camera_and_moves_nothing() {
    let mut game = Match::of("net.relevance = 20", BAD, &[[-40.0, 20.0, 0.0], [40.0, 20.0, 0.0]]);
    let watcher = game.join_as(sinew_net::ClientId(9), Client::spectator(game.content.clone()));
    let jump = Command::default().with(game.id("IA_Jump"), Vec3::X);

    for (x, pawn) in [(-40.0, 0), (40.0, 1)] {
        game.net.peers[watcher].client.watch(Vec3::new(x, 5.0, 20.0));
        game.run_with(120, |place, _, command| {
            _ = (place == watcher).then(|| *command = jump.clone())
        });

        let shown = game.net.peers[watcher].simulation.world().pawns();
        assert_eq!(shown.iter().map(|own| own.id().0).collect::<Vec<_>>(), [pawn]);
    }

    assert_eq!(
        (game.net.simulation.world().pawns().len(), game.net.peers[watcher].client.controller()),
        (2, None)
    );

    assert!(
        game.events
            .iter()
            .all(|(_, event)| event.kind != sinew_sim::EventKind::World(WorldEvent::Jumped))
    );
}

#[test]
fn with_64_pawns_in_view_a_client_keeps_to_its_bytes_and_the_nearest_are_best() {
    let mut game = Match::empty(arena(""), BAD);
    for number in 0..64 {
        let at = Vec3::new((number % 8) as f32 * 6.0 - 25.0, 0.0, 18.0 - (number / 8) as f32 * 6.0);
        let spawn = Spawn::new(game.id("Fighter"), at)
            .in_team(1)
            .possessed_by(sinew_sim::ControllerId(number + 1000));
        game.net.simulation.spawn(spawn);
    }

    game.join();
    let walk = game.id("IA_Move");
    let fire = game.id("IA_Ability_Fire");
    let mut rng = Rng::new(3);
    let mut yaws = [0.0_f32; 65];
    let mut before = [0; 2];
    let mut paths = Vec::new();
    let mut errors = Vec::new();

    for tick in 0..600 {
        // Everyone runs and turns all the time, and a quarter of them fire.
        let mut commands = yaws.iter_mut().zip(0..).map(|(yaw, number)| {
            *yaw += rng.between(-2.0, 6.0);
            let command =
                Command::looking(Aim::new(*yaw, rng.between(-1.0, 1.0))).with(walk, Vec3::Y);
            if (number + tick / 60) % 4 == 0 { command.with(fire, Vec3::X) } else { command }
        });

        for own in 1000..1064 {
            game.net.simulation.command(sinew_sim::ControllerId(own), commands.next().unwrap())
        }

        let own = commands.next().unwrap();
        game.run_with(1, |_, _, command| *command = own.clone());
        paths.push(
            game.net
                .simulation
                .world()
                .pawns()
                .iter()
                .map(|pawn| pawn.position())
                .collect::<Vec<_>>(),
        );

        let stats = game.net.peers[0].client.stats();
        let shown = game.net.peers[0].simulation.world();
        if tick < 300 {
            before = [stats.bytes_up, stats.bytes_down];
            continue;
        }
        assert_eq!(shown.pawns().len(), 65);

        // `paths[n]` is the start of tick n + 1.
        let view = shown.tick().0 as f32 - 1.0 - stats.view_delay.seconds() * 60.0;
        errors.extend((0..64).map(|pawn| {
            let real =
                paths[view as usize][pawn].lerp(paths[view as usize + 1][pawn], view.fract());
            (
                shown.pawns()[pawn].position().distance(real),
                real.distance(shown.pawns()[64].position()),
            )
        }));
    }

    let stats = game.net.peers[0].client.stats();
    let [up, down] =
        [stats.bytes_up - before[0], stats.bytes_down - before[1]].map(|bytes| bytes / 5);
    assert!(up < 4000 && down < 16_000, "{up} up, {down} down");

    let mean = |near: bool| {
        let own = errors.iter().filter(|error| (error.1 < 20.0) == near).map(|error| error.0);
        own.clone().sum::<f32>() / own.count() as f32
    };

    assert!(
        mean(true) < 0.01 && mean(true) < mean(false) && mean(false) < 0.05,
        "{} {}",
        mean(true),
        mean(false)
    );
}

#[test]
fn a_horizon_leaves_far_pawns_out_until_they_come_near() {
    let mut game = Match::of("", "rtt=50", &[[-40.0, 20.0, 0.0], [-30.0, 20.0, 0.0]]);
    game.net.peers[0].client.set_horizon(10.0);
    for (apart, shown) in [(12.0, false), (9.0, true), (10.5, true), (12.0, false)] {
        game.host(HostCommand::Teleport {
            pawn: PawnId(1),
            to: Vec3::new(apart - 40.0, 0.0, 20.0),
            yaw: None,
        });

        game.run(40);
        assert_eq!(
            game.net.peers[0].simulation.world().pawn(PawnId(1)).is_some(),
            shown,
            "{apart}"
        );
    }
}
