//! Lag compensation.

use sinew_core::{PawnId, Time, Vec3, math};
use sinew_input::{Aim, Command, Control};
use sinew_sim::{Content, ControllerId, HostCommand, Pawn, Simulation, Spawn, WorldEvent};

use crate::rig::{BAD, Match, arena, of_pawn, world};

const EXACT: &str = "weapons.Rifle = { damage = 0.1, rpm = 1200, range = 60 }";

fn aim_at(from: Vec3, to: Vec3) -> Aim {
    let way = to - from;
    let above_down = math::angle_of(sinew_core::Vec2::new(-way.y, way.with_y(0.0).length()));
    Aim::new(math::yaw_of(way), above_down - 90.0)
}

/// The aim that passes `outside` metres from the side of what can be hit of `target`.
fn past_edge(content: &Content, shooter: &Pawn, target: &Pawn, outside: f32) -> Aim {
    let stance = content.combat().stance(target.posture(content).0, target.actor().cell());
    let body = stance.target(target.capsule(content), target.movement(content).height);
    let eyes = shooter.capsule(content).axis()[1];
    let (way, distance) = (body.centre() - eyes).with_y(0.0).normalize_and_length();
    let off = body.radius + outside;

    // The tangent to a circle, and not the line to its side.
    aim_at(
        eyes,
        body.centre()
            + way.cross(Vec3::Y) * off / (1.0 - (off / distance) * (off / distance)).sqrt(),
    )
}

fn hits(game: &Match) -> usize {
    of_pawn(&game.events, 1).filter(|what| matches!(what, WorldEvent::Hit { .. })).count()
}

/// Fires 40 shots 1 cm inside and outside the edge of pawn 1 in turn, as peer 0 sees it.
fn shave(game: &mut Match, mut between: impl FnMut(&mut Match, u32)) {
    let fire = game.id("IA_Ability_Fire");
    for shot in 0..40 {
        between(game, shot);
        let before = hits(game);
        let inside = shot % 2 == 0;
        let mut fired = false;

        game.run_with(23, |place, peer, command| {
            if place == 0 && !std::mem::replace(&mut fired, true) {
                let pawns = peer.simulation.world().pawns();
                let aim = past_edge(
                    peer.client.content(),
                    &pawns[0],
                    &pawns[1],
                    if inside { -0.01 } else { 0.01 },
                );

                *command = Command::looking(aim).with(fire, Vec3::X);
            }
        });
        assert_eq!(hits(game) - before, usize::from(inside), "shot {shot}");
    }
}

#[test]
fn a_shot_meets_a_strafing_target_where_the_shooter_saw_it() {
    let mut game = Match::of(EXACT, BAD, &[[0.0; 3], [-5.0, -10.0, 0.0]]);
    let mut between_ticks = false;
    shave(&mut game, |game, shot| {
        let [on, off] =
            if shot / 4 % 2 == 0 { [Control::D, Control::A] } else { [Control::A, Control::D] };
        game.release(1, off);
        game.press(1, on);
        if shot % 7 == 5 {
            game.press(1, Control::C)
        } else {
            game.release(1, Control::C)
        }

        between_ticks |= game.view_delay(0) % Time::from_frames(1) != Time::ZERO;
    });

    assert!(between_ticks && game.view_delay(0) > Time::from_millis(300));
    assert_eq!(game.corrections(0), 0);
}

#[test]
fn a_rider_is_seen_and_hit_on_its_platform() {
    let slide = "props.Lift = { level = 'Arena', boxes = [{ at = [0, 0.05, -12], size = [6, 0.3, 6] }], \
        route.ease = true, route.stops = [{ time = 6 }, { to = [9, 0, 0], time = 3 }, { time = 3 }] }";
    let mut game = Match::of(&format!("{EXACT}\n{slide}"), BAD, &[[0.0; 3], [0.0, -30.0, 0.0]]);
    game.host(HostCommand::Teleport { pawn: PawnId(1), to: Vec3::new(0.0, 0.3, -12.0), yaw: None });
    game.run(90);

    let mut furthest: f32 = 0.0;
    shave(&mut game, |game, _| {
        let platform =
            game.net.peers[0].simulation.world().prop_pose(&game.content, game.id("Lift")).unwrap();
        let off = game.shown(0, 1).unwrap().position().x - platform.shift.x;
        assert!(off.abs() < 0.02, "{off} at {}", platform.shift);
        furthest = furthest.max(platform.shift.x);
    });
    assert!(furthest > 8.0);
}

/// A shooter at the origin, and a target that has run across its view at 6 m/s for 3 s. Returns where it has been.
fn range(text: &str, distance: f32) -> (Simulation, Vec<Vec3>) {
    let content = arena(text);
    let mut sim = world(&content);
    let names = content.names();
    let fighter = |at, number| {
        Spawn::new(names.find("Fighter").unwrap(), at).possessed_by(ControllerId(number))
    };
    sim.spawn(fighter(Vec3::ZERO, 1));
    sim.spawn(fighter(Vec3::new(-14.0, 0.0, -distance), 2).in_team(1));
    sim.host(HostCommand::CompensateLag { limit: Time::from_millis(600) });

    let path = (0..180).map(|_| {
        sim.command(
            ControllerId(2),
            Command::default().with(names.find("IA_Move").unwrap(), Vec3::X),
        );

        sim.step();
        sim.world().pawns()[1].capsule(&content).centre()
    });

    let path = path.collect();
    (sim, path)
}

fn attack(sim: &Simulation, at: Vec3, claim: Time) -> bool {
    let mut sim = Simulation::new(sim.content().clone(), sim.world().clone());
    let eyes = sim.world().pawns()[0].capsule(sim.content()).axis()[1];
    let mut command = Command::looking(aim_at(eyes, at))
        .with(sim.content().names().find("IA_Ability_Fire").unwrap(), Vec3::X);
    command.view_delay = claim;

    (0..4).any(|_| {
        sim.command(ControllerId(1), command.clone());
        sim.step()
            .iter()
            .any(|event| matches!(event.kind, sinew_sim::EventKind::World(WorldEvent::Hit { .. })))
    })
}

#[test]
fn a_view_that_is_claimed_too_old_is_held_to_the_limit() {
    let (sim, path) = range(EXACT, 10.0);
    let ago = |ticks: usize| path[path.len() - 1 - ticks];
    assert!(!attack(&sim, ago(120), Time::from_millis(2000)));
    assert!(attack(&sim, ago(36), Time::from_millis(2000)));
    assert!(attack(&sim, ago(12), Time::from_millis(200)) && !attack(&sim, ago(12), Time::ZERO));
}

#[test]
fn a_swing_is_rewound_too() {
    let (sim, path) = range(
        "weapons.Rifle = { class = 'blade', damage = 5, range = 2, windup = 0, active = 0.05 }",
        1.5,
    );

    // It passed in front 0.6 s ago, and is now 3.6 m further.
    let then = path[path.len() - 37];
    assert!(attack(&sim, then, Time::from_millis(600)) && !attack(&sim, then, Time::ZERO));
}

#[test]
fn a_rewind_crosses_no_teleport() {
    let (mut sim, path) = range(EXACT, 10.0);
    let left = path[path.len() - 1];
    let arrived = left + Vec3::X * 3.0;
    sim.host(HostCommand::Teleport { pawn: PawnId(1), to: arrived.with_y(0.0), yaw: None });
    for _ in 0..6 {
        sim.command(ControllerId(2), Command::default());
        sim.step();
    }

    let now = sim.world().pawns()[1].capsule(sim.content()).centre();
    for millis in [100, 108, 117, 125, 200] {
        let claim = Time::from_millis(millis);
        assert!(attack(&sim, now, claim), "{millis}");
        assert!(
            !attack(&sim, left, claim) && !attack(&sim, left.midpoint(arrived), claim),
            "{millis}"
        );
    }
}

#[test]
fn a_shot_at_an_old_body_does_not_hit_the_new_life() {
    let (mut sim, path) = range(&format!("{EXACT}\npawns.Fighter.respawn = 0.05"), 10.0);
    let health = sim.content().names().find("Health").unwrap();
    let old_body = path[path.len() - 13];
    sim.host(HostCommand::SetAttribute { pawn: PawnId(1), attribute: health, value: 0.0 });
    for _ in 0..12 {
        sim.step();
    }

    assert!(!sim.world().pawns()[1].actor().is_dead());
    assert!(!attack(&sim, old_body, Time::from_millis(400)));
}
