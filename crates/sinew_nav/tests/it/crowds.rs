//! Pawns among each other.

use sinew_core::{Rng, Vec3, math};
use sinew_movement::Mover;
use sinew_nav::Progress;

use crate::rig::{Pawn, Rig, at, block, walker, yard};

/// Two rooms with a doorway 1.2 m wide between them, in a wall of this thickness, all turned by `yaw`.
fn doorway(thickness: f32, yaw: f32) -> Rig {
    let side = |sign: f32| {
        let at = math::rotation(yaw, 0.0) * at(sign * 20.6, 1.5, 0.0);
        sinew_collision::BoxDef::new(at, Vec3::new(40.0, 3.0, thickness)).turned(yaw, 0.0)
    };
    Rig::new(walker(), &yard(25.0, [side(1.0), side(-1.0)]))
}

/// `SINEW_SOAK_DOORWAYS` sets how many are tried.
#[test]
fn a_hundred_pawns_cross_a_doorway_from_both_sides() {
    for seed in 0..std::env::var("SINEW_SOAK_DOORWAYS").map_or(4, |count| count.parse().unwrap()) {
        let mut rng = Rng::new(seed);
        let yaw = if seed < 2 { 0.0 } else { rng.between(0.0, 180.0) };
        let mut rig = doorway([0.3, 0.3, 1.0, 2.0][seed as usize % 4], yaw);
        let place = |point: Vec3| math::rotation(yaw, 0.0) * point;

        // On even seeds each pawn has a goal of its own. On odd ones each side has one.
        for index in 0..100 {
            let sign = if index < 50 { 1.0 } else { -1.0 };
            let start = at(
                (index % 10) as f32 * 1.3 - 5.85,
                0.0,
                sign * (4.0 + (index % 50 / 10) as f32 * 1.3),
            );
            let goal = if seed % 2 == 0 {
                start.with_z(-start.z - sign * 3.0)
            } else {
                at(0.0, 0.0, -sign * 12.0)
            };
            rig.send(place(start + at(rng.between(-0.2, 0.2), 0.0, 0.0)), place(goal));
        }

        let seconds = rig.run(150.0);
        let has_crossed = |index: usize| {
            (rig.pawns[index].mover.position.dot(place(Vec3::Z)) < 0.0) == (index < 50)
        };
        let crossed = (0..100).filter(|&index| has_crossed(index)).count();

        println!("Doorway {seed}: {crossed} crossed, and all had arrived after {seconds:?} s.");
        assert!(seconds.is_some() && crossed == 100);
    }
}

#[test]
fn two_who_meet_head_on_lose_little_time() {
    let mut rig = Rig::new(walker(), &yard(15.0, []));
    rig.send(at(0.0, 0.0, 9.0), at(0.0, 0.0, -9.0));
    rig.send(at(0.0, 0.0, -9.0), at(0.0, 0.0, 9.0));

    // Alone, 17.5 m take 2.9 s, and getting up to speed 0.15 s more.
    assert!(rig.run(3.5).is_some());
}

#[test]
fn two_pass_on_a_bridge_and_neither_falls() {
    let ends =
        [block([-4.0, -1.0, 5.0], [4.0, 0.0, 12.0]), block([-4.0, -1.0, -12.0], [4.0, 0.0, -5.0])];

    for width in [1.3, 2.0, 3.0] {
        let bridge = block([-width / 2.0, -1.0, -5.0], [width / 2.0, 0.0, 5.0]);
        let mut rig = Rig::new(walker(), &ends.into_iter().chain([bridge]).collect());
        rig.send(at(0.0, 0.0, 9.0), at(0.0, 0.0, -9.0));
        rig.send(at(0.0, 0.0, -9.0), at(0.0, 0.0, 9.0));

        assert!(rig.run(12.0).is_some(), "at {width} m");
        assert!(rig.pawns.iter().all(|pawn| pawn.mover.position.y > -0.1), "at {width} m");
    }
}

#[test]
fn a_pawn_is_not_caught_between_a_wall_and_another() {
    for gap in [0.0, 0.2, 0.4, 0.6] {
        let mut rig =
            Rig::new(walker(), &yard(12.0, [block([-1.0, 0.0, -10.0], [0.0, 3.0, 10.0])]));
        rig.send(at(0.4, 0.0, 5.0), at(0.4, 0.0, -5.0));
        rig.pawns.push(Pawn { mover: Mover::at(at(0.35 + gap, 0.0, 0.0)), navigator: None });

        assert!(rig.run(2.6).is_some(), "with a gap of {gap} m");
        assert!(rig.pawns[0].mover.position.z < -4.4);
    }
}

#[test]
fn a_pawn_that_stands_in_a_doorway_makes_way_and_goes_back() {
    let mut rig = doorway(0.3, 0.0);
    rig.send(Vec3::ZERO, Vec3::ZERO);
    rig.send(at(0.0, 0.0, 5.0), at(0.0, 0.0, -8.0));

    assert!(rig.run(5.0).is_some());
    for _ in 0..120 {
        rig.step();
    }
    assert!(rig.pawns[0].mover.position.length() < 0.5, "{}", rig.pawns[0].mover.position);
}

#[test]
fn pawns_with_one_goal_spread_out_around_it_and_come_to_rest() {
    let mut rig = Rig::new(walker(), &yard(25.0, []));
    for index in 0..30 {
        rig.send(at((index % 6) as f32 * 1.2, 0.0, 12.0 + (index / 6) as f32 * 1.2), Vec3::ZERO);
    }

    assert!(rig.run(12.0).is_some());
    for _ in 0..180 {
        rig.step();
    }

    // Thirty discs of radius 0.34 m need a circle of at least 2.1 m.
    for pawn in &rig.pawns {
        assert_eq!(pawn.navigator.as_ref().unwrap().progress(), Progress::Arrived);
        assert!(
            pawn.mover.position.length() < 4.5 && pawn.mover.velocity.length() < 0.01,
            "{:?}",
            pawn.mover.position
        );
    }
}
