//! Speeds, stances, jumps, ledges, flight, gravity and the plane lock.

use sinew_collision::{Geometry, HullDef, Shapes};
use sinew_core::level::{Surface, SurfaceId, Volume, VolumeKind};
use sinew_core::{Id, Key, TickRate, Time, Vec3, math};
use sinew_movement::{Force, ForceKind, Ledges, MoveMode, Stance};

use crate::rig::*;

fn on_the_floor() -> Run {
    Run::new(Variant::PLAIN, &[floor()], Vec3::ZERO)
}

fn at_rate(hertz: u32) -> Run {
    Run { dt: TickRate::try_from(hertz).unwrap().tick_length(), ..on_the_floor() }
}

#[test]
fn jumps_and_runs_agree_within_1_percent_at_30_60_and_120_hz() {
    for hertz in [30, 60, 120] {
        let mut run = at_rate(hertz);
        // 4.2² ÷ (2 × 9.8)
        let height = run.wait(1).leap();
        run.near("the jump", height, 0.9, 0.9 * 0.005);

        // 6 × 1 − 6² ÷ (2 × 20.48), and as much again as was lost, to stop.
        run.push(FORWARD).wait(hertz);
        run.near("the run", -run.at().z, 5.121, 5.121 * 0.005);
        run.push(Vec3::ZERO).wait(hertz);
        run.near("the run and the stop", -run.at().z, 6.0, 6.0 * 0.005);
    }
}

#[test]
fn each_stance_has_its_speed_and_tags_and_attributes_scale_them() {
    let ([slowed, _], held) = tags(1);
    for ([sprint, crouch, prone], speed) in
        [([true, false, false], 9.0), ([true, true, false], 3.0), ([true, true, true], 1.0)]
    {
        let mut run = on_the_floor();
        run.input.sprint = sprint;
        run.input.crouch = crouch;
        run.input.prone = prone;
        assert_eq!(run.push(FORWARD).wait(40).velocity().z, -speed);
        run.def.speed_by_tag.insert(slowed, 0.5);
        run.input.tags = Some(held);
        run.input.speed_scale = 1.5;
        assert_eq!(run.wait(40).velocity().z, -speed * 0.75);
    }
}

#[test]
fn friction_tightens_a_turn_and_ice_loosens_everything() {
    let drift = |friction, grip| {
        let mut slab = floor();
        slab.surface = Some(SurfaceId::from_index(0));

        let mut run = Run::new(Variant::PLAIN, &[slab], Vec3::ZERO);
        let mut surface = Surface::default();
        run.def.friction = friction;
        surface.grip = grip;
        run.level.surfaces = [surface].into_iter().collect();
        run.wait(1).mover.velocity = Vec3::X * 6.0;
        run.push(FORWARD).wait(300).at().x
    };

    // With no friction the turn takes 6√2 ÷ 20.48 s, at a mean of 3 m/s to the side.
    assert!((drift(0.0, 1.0) - 1.243).abs() < 0.01 && (drift(0.0, 0.1) - 12.43).abs() < 0.1);
    assert!(drift(8.0, 1.0) < 0.6);
}

#[test]
fn it_gets_up_only_as_far_as_the_roof_lets_it() {
    for variant in brisk() {
        let roofs = [
            floor(),
            block([-2.0, 0.8, 1.0], [2.0, 2.0, -1.0]),
            block([-2.0, 1.3, -1.0], [2.0, 2.0, -4.0]),
        ];

        let mut run = Run::new(variant, &roofs, v(0.0, 0.0, 2.0));
        run.input.prone = true;
        run.push(FORWARD).wait(120).input.prone = false;

        let mut stances = vec![];
        for _ in 0..200 {
            run.tick();
            stances.push((run.mover.stance(), run.at().z));
        }

        stances.dedup_by_key(|change| change.0);
        assert!(
            matches!(
                stances[..],
                [
                    (Stance::Prone, _),
                    (Stance::Crouching, -1.4..-1.3),
                    (Stance::Standing, -4.45..-4.3)
                ]
            ),
            "{stances:?}"
        );
    }
}

#[test]
fn a_jump_can_be_given_as_height_and_time_and_cut_short() {
    let mut run = on_the_floor();
    run.def.jump_height = Some(2.0);
    run.def.jump_time = Some(0.5);
    run.def.fall_gravity = 4.0;
    run.wait(1).input.jump = true;
    let top = run.wait(30).at().y;

    // Four times the gravity halves the fall.
    let fall = run.reach("walking", 60);
    assert!((top - 2.0).abs() < 0.01 && (15..=16).contains(&fall), "{top} {fall}");
    assert_eq!(run.modes(30), ["walking"], "holding jump does not jump again");

    run.def.short_jump_height = Some(0.3);
    run.input.jump = false;
    // One tick at 8 m/s, and then 0.3 m.
    let height = run.wait(1).leap();
    run.near("a tap", height, 0.431, 0.005);
}

fn cliff(variant: Variant) -> Run {
    Run::new(variant, &[block([-20.0, -9.0, 0.0], [20.0, 0.0, 9.0])], v(0.0, 0.0, 2.0))
}

#[test]
fn coyote_time_allows_a_late_jump_and_then_runs_out() {
    for (late, jumps) in [(0, true), (4, true), (6, false)] {
        let mut run = cliff(Variant::PLAIN);
        run.push(FORWARD).reach("falling", 60);
        assert_eq!(run.wait(late).jump().jumped, jumps, "{late} ticks late");
    }
}

#[test]
fn an_early_press_waits_for_the_ground_but_not_for_long() {
    for (early, jumps) in [(3, true), (10, false)] {
        let mut run = on_the_floor();
        run.wait(1).jump();
        run.wait(51 - early).jump();
        assert_eq!((0..20).any(|_| run.tick().jumped), jumps, "{early} ticks early");
    }
}

#[test]
fn further_jumps_are_counted_and_a_ledge_spends_the_first() {
    let count = |run: &mut Run| (0..6).filter(|_| run.wait(10).jump().jumped).count();
    let mut from_the_floor = on_the_floor();
    let mut from_a_ledge = cliff(Variant::PLAIN);
    from_the_floor.def.jumps = 3;
    from_a_ledge.def.jumps = 3;
    from_a_ledge.push(FORWARD).reach("falling", 60);
    assert_eq!((count(&mut from_the_floor), count(&mut from_a_ledge)), (3, 2));
}

#[test]
fn a_wary_pawn_stops_at_a_ledge_and_slides_along_it() {
    for variant in variants() {
        let mut run = cliff(variant);
        run.def.ledges = Ledges::StopWhenLow;
        run.input.crouch = true;
        run.def.crouch_speed = 6.0;
        run.walk(FORWARD, 3.0).walk(v(1.0, 0.0, -1.0), 3.0);
        run.check(run.at().z > -RADIUS && run.at().x > 1.5, "it did not follow the edge");
        run.input.crouch = false;
        run.reach("falling", 120);
    }
}

#[test]
fn steering_in_the_air_takes_nothing_from_a_launch() {
    let mut run = on_the_floor();
    run.wait(1).mover.impulse(v(0.0, 9.8, -20.0));
    run.push(FORWARD).wait(60);
    run.is_at(v(0.0, 4.9, -20.0), 0.02);

    let landed = (0..70).find_map(|_| run.tick().landed).unwrap();
    run.near("the landing speed", landed, 9.8, 0.2);
}

#[test]
fn nothing_tunnels_at_100_m_s() {
    for (variant, hertz) in brisk().flat_map(|variant| [(variant, 30), (variant, 60)]) {
        let thin = [
            block([-50.0, -0.01, -50.0], [50.0, 0.0, 50.0]),
            block([-50.0, 0.0, -10.0], [50.0, 60.0, -10.01]),
        ];

        let mut run = Run::new(variant, &thin, Vec3::ZERO);
        run.dt = TickRate::try_from(hertz).unwrap().tick_length();

        let way = run.input.facing;
        run.mover.force(Key::default(), Force::new(ForceKind::Level, way * 100.0));
        run.wait(20).is_at(v(0.0, 0.0, -10.0 + RADIUS), NEAR);
        run.mover.teleport(Vec3::Y * 30.0);
        run.wait(1).mover.impulse((way - Vec3::Y) * 100.0);
        run.wait(40).is_at(v(0.0, 0.0, -10.0 + RADIUS), NEAR);
    }
}

#[test]
fn a_bevelled_kerb_is_a_step_at_any_speed() {
    for variant in variants() {
        let boxes =
            [floor(), slope(Vec3::ZERO, 60.0, 0.4), block([-9.0, 0.0, -0.2], [9.0, 0.3464, -9.0])];
        let mut run = Run::new(variant, &boxes, v(0.0, 0.0, 0.5));
        run.walk(FORWARD, 1.5);
        run.near("its height", run.at().y, 0.3464, NEAR);
    }
}

#[test]
fn it_flies_along_its_pitch_and_falls_when_that_ends() {
    let mut run = on_the_floor();
    run.input.fly = true;
    run.input.pitch = 30.0;
    run.push(FORWARD).wait(60);
    assert!(
        run.velocity().distance(v(0.0, 3.0, -5.196)) < 1e-3 && run.mover.mode == MoveMode::Flying
    );

    let hovering = run.push(Vec3::ZERO).wait(30).at();
    assert_eq!(run.wait(30).at(), hovering);
    run.input.fly = false;
    assert_eq!(run.modes(90), ["flying", "falling", "walking"]);
}

#[test]
fn a_plane_lock_holds_against_slanted_walls_and_impulses() {
    let slanted = block([3.0, 0.0, -2.0], [4.0, 3.0, 2.0]).turned(40.0, 0.0);
    let mut run = Run::new(
        Variant::PLAIN,
        &[floor(), slanted, block([1.0, 0.0, -1.0], [9.0, 0.3, 1.0])],
        v(0.0, 0.0, 0.25),
    );

    run.def.plane_lock = Some(Vec3::Z);
    run.mover.impulse(v(0.0, 3.0, 9.0));
    run.push(v(1.0, 0.0, 1.0)).wait(120).stays(30);
    run.check(
        run.at().z == 0.25 && (run.at().y - 0.3).abs() < NEAR && (2.0..3.5).contains(&run.at().x),
        "it is not against the wall, in its plane",
    );
}

#[test]
fn with_gravity_turned_it_walks_steps_and_jumps_as_before() {
    for (yaw, pitch) in [(0.0, 90.0), (40.0, 180.0), (25.0, -63.0)] {
        let turn = math::rotation(yaw, pitch);
        let boxes = [floor(), block([-9.0, 0.0, -2.0], [9.0, 0.44, -20.0])].map(|solid| {
            sinew_collision::BoxDef::new(turn * solid.at, solid.size).turned(yaw, pitch)
        });
        let mut run = Run::new(Variant::PLAIN, &boxes, turn * Vec3::Y * 3.0);
        run.def.gravity_direction = turn * Vec3::NEG_Y;
        run.wait(2).reach("walking", 90);

        let start = turn.conjugate() * run.stays(30).at();
        run.push(turn * FORWARD).wait(60).jump();
        let top = turn.conjugate() * run.wait(25).at() - start;
        assert!((top.y - 1.34).abs() < 0.01 && (top.z + 7.72).abs() < 0.02, "{top}");
        assert!((run.mover.frame() * Vec3::Y).distance(turn * Vec3::Y) < 1e-4);
    }
}

#[test]
fn it_walks_right_round_a_planet() {
    let points = (0..36).flat_map(|yaw| {
        (-8..=8).map(move |pitch| math::direction(yaw as f32 * 10.0, pitch as f32 * 10.0) * 8.0)
    });
    let mut shapes = Shapes::default();
    shapes.hulls.push(HullDef::new(points.collect()));
    shapes.volumes.push(Volume::new(VolumeKind::Planet, Vec3::ZERO, Vec3::splat(40.0)));

    let mut run = Run::new(Variant::PLAIN, &[], Vec3::Y * 7.9);
    run.level.fixed = Box::new(Geometry::new(&shapes));
    run.wait(30).stays(30);
    let mut lowest = 0f32;

    // 2π × 8.3 m at 6 m/s, measured at the lower sphere's centre.
    for _ in 0..530 {
        run.input.wish = run.mover.frame() * FORWARD;
        run.tick();
        run.check(run.grounded(), "it left the ground");
        lowest = lowest.min(run.at().y);
    }

    assert!(lowest < -7.8);
    run.is_at(Vec3::Y * 7.9, 1.0);
}

#[test]
fn with_its_time_stopped_a_platform_still_carries_it() {
    let mut run = Run::new(Variant::PLAIN, &[], Vec3::ZERO)
        .with_platform(&[floor()], |time| (0.0, Vec3::X * time));
    run.push(FORWARD).wait(30);

    let from = run.at();
    let velocity = run.velocity();
    run.features.step(&mut run.mover, &run.def, &run.input, &run.level, Time::ZERO);
    run.is_at(from + Vec3::X / 60.0, 1e-5);
    assert_eq!(run.velocity(), velocity);
}

#[test]
fn input_that_is_not_finite_does_nothing() {
    let mut run = on_the_floor();
    run.input.wish = Vec3::NAN;
    run.input.speed_scale = f32::NAN;
    run.input.pitch = f32::INFINITY;
    run.wait(1).mover.impulse(Vec3::INFINITY);
    assert!(!run.mover.force(Key::default(), Force::new(ForceKind::Whole, Vec3::NAN)));

    let at = run.stays(5).at();
    run.input.fly = true;
    assert_eq!(run.wait(5).at(), at);
}
