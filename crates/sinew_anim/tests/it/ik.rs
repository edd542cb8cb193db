use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sinew_anim::ik::{self, Chain, Gaze, Ladder, Seat};
use sinew_anim::{Pose, Side, Skeleton, Transform};
use sinew_core::{Vec3, math};

use crate::rig::{DT, WALK, built_in, figure, furthest, places, sample};

fn at(skeleton: &Skeleton, pose: &Pose, name: &str) -> Vec3 {
    skeleton.place(pose, skeleton.find(name).unwrap()).translation
}

/// Runs all seven solvers toward one place, and checks what none may break.
pub(crate) fn solve_all(skeleton: &Skeleton, before: &Pose, place: Vec3) {
    let rig = skeleton.rig().unwrap();
    let goal = Transform::facing(place, 40.0);
    let solvers: [&dyn Fn(&mut Pose) -> ik::Solved; 7] = [
        &|pose| ik::foot_to_ground(skeleton, pose, Side::Left, place.y, place, 1.0),
        &|pose| ik::hand_to_ladder(skeleton, pose, Side::Left, Ladder::through(place), 1.0),
        &|pose| ik::hand_to_cover(skeleton, pose, Side::Right, place, place, 1.0),
        &|pose| ik::hand_to_grip(skeleton, pose, Side::Right, goal, 0.7),
        &|pose| ik::look_at(skeleton, pose, &mut Gaze::default(), place, 1.0, 1.0),
        &|pose| ik::mount(skeleton, pose, &Seat::horse(place), 1.0),
        &|pose| {
            ik::chain(skeleton, pose, [rig.spine[0], rig.arms.unwrap()[0].end], place, 40.0, 1.0)
        },
    ];

    for (number, solve) in solvers.iter().enumerate() {
        let mut pose = before.clone();
        let solved = solve(&mut pose);
        assert!(
            solved.effector.translation.is_finite() && (0.0..=1.0).contains(&solved.weight),
            "{number}: {place}"
        );

        for (joint, (own, before)) in pose.iter().zip(before.iter()).enumerate() {
            assert!(
                own.rotation.is_normalized() && own.translation.is_finite(),
                "{number}: {place}"
            );

            assert!(
                joint == rig.hips || own.translation == before.translation,
                "{number}: {place}"
            );
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_leg_reaches_what_it_can_and_its_knee_keeps_to_its_hinge(way in [-1.0..1.0f32, -1.0..1.0f32, -1.0..1.0f32], time in 0.0..1.0f32) {
        let (skeleton, mut pose) = (figure(), sample(&built_in(WALK), time));
        solve_all(&skeleton, &pose, Vec3::from(way) * 2.0);
        let (leg, goal) = (skeleton.rig().unwrap().legs[0], at(&skeleton, &pose, "LeftUpLeg") + Vec3::from(way));
        let said = ik::two_bone(&skeleton, &mut pose, &leg, Transform::facing(goal, 0.0), None).translation;
        let (ankle, length) = (at(&skeleton, &pose, "LeftFoot"), Vec3::from(way).length());
        // Two bones of 0.42 m span 0.18 m at 155°.
        prop_assert!(said.distance(ankle) < 1e-4 && (!(0.19..0.82).contains(&length) || ankle.distance(goal) < 1e-3));
        let shin = pose[leg.lower].rotation * Vec3::NEG_Y;
        prop_assert!(shin.x.abs() < 1e-3 && shin.z > -1e-3 && shin.y < 0.907, "{}", shin);
    }
}

#[test]
fn degenerate_goals_leave_a_pose_whole() {
    let skeleton = figure();
    let joints = places(&skeleton, skeleton.rest(), Transform::IDENTITY);
    for place in
        [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::splat(1e-30), Vec3::Y * 9e5]
            .into_iter()
            .chain(joints)
    {
        solve_all(&skeleton, skeleton.rest(), place);
    }
}

#[test]
fn a_knee_does_not_pop_at_full_reach_on_the_hip_or_in_line_with_its_pole() {
    let skeleton = figure();
    let start = sample(&built_in("stand idle"), 0.0);
    let leg = skeleton.rig().unwrap().legs[0];
    let hip = at(&skeleton, &start, "LeftUpLeg");
    let sweep = |from: Vec3, to: Vec3, pole: Option<Vec3>| {
        let steps = (from.distance(to) * 1000.0) as u32;
        let solved = (0..=steps).map(|step| {
            let mut pose = start.clone();
            ik::two_bone(
                &skeleton,
                &mut pose,
                &leg,
                Transform::facing(hip + from.lerp(to, step as f32 / steps as f32), 0.0),
                pole,
            );
            places(&skeleton, &pose, Transform::IDENTITY)
        });

        // The most that any joint moves for a millimetre of the goal's.
        solved
            .collect::<Vec<_>>()
            .windows(2)
            .map(|pair| furthest(&pair[0], &pair[1]))
            .fold(0.0, f32::max)
    };

    assert!(sweep(Vec3::NEG_Y * 0.7, Vec3::NEG_Y * 1.2, None) < 0.006);
    assert!(sweep(Vec3::new(0.0, -0.4, -0.2), Vec3::new(0.0, 0.04, 0.02), None) < 0.01);

    let pole = hip + Vec3::new(0.0, -1.0, -1.0);
    let through = Vec3::new(0.0, -0.45, -0.45);
    assert!(sweep(through - Vec3::X * 0.3, through + Vec3::X * 0.3, Some(pole)) < 0.012);
    assert!(sweep(through - Vec3::Z * 0.3, through + Vec3::Z * 0.3, Some(pole)) < 0.012);

    let mut pose = start.clone();
    ik::two_bone(
        &skeleton,
        &mut pose,
        &leg,
        Transform::facing(hip - Vec3::Y * 0.6, 0.0),
        Some(hip - Vec3::X),
    );

    // √(0.42² − 0.3²) to the side.
    assert!(at(&skeleton, &pose, "LeftLeg").distance(hip + Vec3::new(-0.294, -0.3, 0.0)) < 2e-3);
}

#[test]
fn a_head_comes_round_by_the_front_and_keeps_to_its_limits() {
    let skeleton = figure();
    let mut gaze = Gaze::default();
    let mut yaws = Vec::new();

    for frame in 0..240 {
        let mut pose = skeleton.rest().clone();
        let target = math::direction(120.0 + frame as f32 / 2.0, 60.0) * 50.0;
        let solved = ik::look_at(&skeleton, &mut pose, &mut gaze, target, DT, 1.0);
        let facing = solved.effector.rotation * Vec3::NEG_Z;
        assert!(!solved.valid && facing.y < 0.7072, "45° up at most");
        yaws.push((math::yaw_of(facing) + 180.0) % 360.0 - 180.0);
    }

    assert_eq!([yaws[110].round(), yaws[239].round()], [70.0, -70.0]);
    assert!(yaws.windows(2).all(|pair| pair[1].abs() < 70.01 && (pair[1] - pair[0]).abs() < 20.0));
}

#[test]
fn a_foot_tilts_to_a_slope_by_35_degrees_at_most() {
    let skeleton = figure();
    for (slope, tilt) in [(20.0, 20.0), (60.0, 35.0)] {
        let mut pose = skeleton.rest().clone();
        let normal = math::rotation(0.0, slope) * Vec3::Y;
        let solved = ik::foot_to_ground(&skeleton, &mut pose, Side::Right, 0.3, normal, 1.0);
        assert!(
            (solved.effector.rotation * Vec3::Y).distance(math::rotation(0.0, tilt) * Vec3::Y)
                < 1e-3
        );

        assert!(
            solved.valid
                && solved.chain == Chain::Leg(Side::Right)
                && (at(&skeleton, &pose, "RightFoot").y - 0.38).abs() < 1e-3
        );
    }

    assert!(
        !ik::foot_to_ground(
            &skeleton,
            &mut skeleton.rest().clone(),
            Side::Right,
            -0.3,
            Vec3::Y,
            1.0
        )
        .valid
    );
}

#[test]
fn hands_go_to_cover_to_a_rung_and_to_a_grip() {
    let skeleton = figure();
    let ready = sample(&built_in("ready"), 0.0);
    let hand = at(&skeleton, &ready, "RightHand");

    for (away, valid) in [(0.2, true), (0.44, true), (0.46, false)] {
        let mut pose = ready.clone();
        let wall = hand + Vec3::X * (away + 0.08);
        let solved = ik::hand_to_cover(&skeleton, &mut pose, Side::Right, wall, Vec3::NEG_X, 1.0);
        assert!(solved.valid == valid && (valid || pose == ready), "{away}");
        assert!(away > 0.3 || (wall.x - at(&skeleton, &pose, "RightHand").x - 0.08).abs() < 1e-3);
    }

    // The hand is 1.2 m up, and there are rungs at 0.95 and 1.25.
    let solved = ik::hand_to_ladder(
        &skeleton,
        &mut ready.clone(),
        Side::Right,
        Ladder::through(Vec3::new(0.0, 0.05, -0.3)),
        1.0,
    );

    assert!(
        solved.valid && solved.effector.translation.distance(Vec3::new(0.2, 1.25, -0.3)) < 1e-3
    );

    let grip = Transform::new(Vec3::new(0.0, 1.3, -0.35), math::rotation(30.0, 80.0));
    let solved = ik::hand_to_grip(&skeleton, &mut ready.clone(), Side::Left, grip, 1.0);
    assert!(
        solved.valid
            && solved.effector.translation.distance(grip.translation) < 1e-3
            && solved.effector.rotation.dot(grip.rotation).abs() > 0.9999
    );
}

#[test]
fn each_mount_seats_the_whole_body() {
    let skeleton = figure();
    for seat in [Seat::cockpit, Seat::airlock, Seat::horse].map(|seat| seat(Vec3::Y * 1.4)) {
        let mut pose = sample(&built_in(WALK), 0.3);
        assert!(ik::mount(&skeleton, &mut pose, &seat, 1.0).valid);

        let limbs = ["LeftFoot", "RightFoot", "LeftHand", "RightHand"]
            .map(|name| at(&skeleton, &pose, name));
        assert!(
            furthest(
                &limbs,
                &[seat.feet, seat.hands]
                    .concat()
                    .iter()
                    .map(|own| seat.hips.point(*own))
                    .collect::<Vec<_>>()
            ) < 1e-3
        );
    }
}

#[test]
fn a_chain_reaches_within_its_limit() {
    let skeleton = figure();
    let ends = ["Spine", "RightHand"].map(|name| skeleton.find(name).unwrap());
    let goal = Vec3::new(0.3, 1.2, -0.55);

    for (limit, valid) in [(60.0, true), (5.0, false)] {
        let mut pose = skeleton.rest().clone();
        let solved = ik::chain(&skeleton, &mut pose, ends, goal, limit, 1.0);
        assert_eq!(
            (solved.valid, at(&skeleton, &pose, "RightHand").distance(goal) < 0.02),
            (valid, valid)
        );
        assert!(pose.iter().all(|own| own.rotation.w.abs() > math::sin_cos(limit / 2.0).1 - 1e-4));
    }

    assert!(
        !ik::chain(&skeleton, &mut skeleton.rest().clone(), [ends[1], ends[0]], goal, 60.0, 1.0)
            .valid
    );
}
