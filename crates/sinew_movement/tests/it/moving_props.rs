//! Props that push, pin and carry a pawn.

use sinew_collision::{BoxDef, Geometry, Shapes};
use sinew_core::{Rng, Time, Vec3};
use sinew_movement::{MoveInput, Mover, MoverDef};

use crate::props::{Prop, PropLevel};
use crate::rig::*;

const DT: Time = Time::from_frames(1);

fn level(fixed: &[BoxDef], props: Vec<Prop>) -> PropLevel {
    PropLevel::new(Geometry::new(&fixed.iter().copied().collect()), props, DT)
}

/// One tick with no input. Returns whether the pawn has just been crushed.
fn idle(level: &mut PropLevel, mover: &mut Mover) -> bool {
    level.begin_tick([&*mover]);
    mover.step(&MoverDef::default(), &MoveInput::toward(Vec3::ZERO), level, DT).crushed
}

#[test]
fn closing_doors_crush_a_pawn_where_it_stands_and_both_wait() {
    for (speed, as_mesh) in
        [0.5, 3.0, 15.0].into_iter().flat_map(|speed| [(speed, false), (speed, true)])
    {
        let door = |side: f32| {
            Prop::new(block([side, 0.0, -2.0], [3.0 * side, 4.0, 2.0]), as_mesh)
                .going(Vec3::X * -side, speed)
        };
        let mut level = level(&[floor()], vec![door(1.0), door(-1.0)]);
        let mut mover = Mover::at(Vec3::ZERO);

        let crushes = (0..200).filter(|_| idle(&mut level, &mut mover)).count();
        assert_eq!((crushes, mover.crushing_bodies().count()), (1, 2), "at {speed} m/s");
        assert!(mover.position.length() < 0.1, "{} at {speed} m/s", mover.position);

        // Each door has stopped within a tick of touching the pawn.
        for door in &level.props {
            let overlap = door.shift().length() - (1.0 - RADIUS);
            assert!((-0.005..speed / 60.0).contains(&overlap), "{overlap} at {speed} m/s");
        }
    }
}

#[test]
fn a_thin_prop_pushes_a_pawn_ahead_of_it_at_any_speed() {
    for (speed, as_mesh) in
        [5.0, 25.0, 60.0, 190.0].into_iter().flat_map(|speed| [(speed, false), (speed, true)])
    {
        let wall = Prop::new(block([-1.02, 0.0, -3.0], [-1.0, 3.0, 3.0]), as_mesh)
            .going(Vec3::X * 50.0, speed);
        let mut level = level(&[floor()], vec![wall]);
        let mut mover = Mover::at(Vec3::ZERO);

        for _ in 0..15 {
            assert!(!idle(&mut level, &mut mover));
        }
        let expected = v(-1.0 + speed / 4.0 + RADIUS, 0.0, 0.0);
        assert!(mover.position.distance(expected) < NEAR, "{} at {speed} m/s", mover.position);
    }
}

#[test]
fn a_fast_prop_crushes_a_pawn_against_a_thin_wall() {
    for speed in [5.0, 25.0, 60.0, 190.0] {
        let ram = Prop::new(block([-1.02, 0.0, -3.0], [-1.0, 3.0, 3.0]), false)
            .going(Vec3::X * 50.0, speed);
        let mut level = level(&[floor(), block([2.0, 0.0, -9.0], [2.01, 9.0, 9.0])], vec![ram]);
        let mut mover = Mover::at(Vec3::ZERO);

        let crushes = (0..60).filter(|_| idle(&mut level, &mut mover)).count();
        assert!(
            crushes == 1 && mover.position.x < 2.0 - RADIUS,
            "{} at {speed} m/s",
            mover.position
        );
    }
}

/// The lift's route at each speed that is tried, in metres a second.
const LIFTS: [Route; 5] = [
    |_| (0.0, Vec3::ZERO),
    |seconds| (0.0, Vec3::Y * 3.0 * seconds),
    |seconds| (0.0, Vec3::Y * 10.0 * seconds),
    |seconds| (0.0, Vec3::Y * 60.0 * seconds),
    |seconds| (0.0, Vec3::Y * -10.0 * seconds),
];

#[test]
fn a_jump_from_a_lift_is_the_jump_from_the_ground() {
    // With heavier falls and with jump let go at once, it rises 0.5 m at √(2 × 9.8 × 0.5) = 3.13 m/s.
    for (short_jump_height, fall_gravity, top, air_ticks) in
        [(None, 1.0, 0.9, 52), (Some(0.5), 4.0, 0.569, 31)]
    {
        for (route, index) in LIFTS.into_iter().zip(0..) {
            let deck = block([-2.0, -0.1, -2.0], [2.0, 0.0, 2.0]);
            let mut run = Run::new(Variant::PLAIN, &[], Vec3::ZERO);
            run.def.short_jump_height = short_jump_height;
            run.def.fall_gravity = fall_gravity;

            // The lift stands still for the first tick, on which the pawn finds it.
            run = run.with_platform(&[deck], LIFTS[0]);
            run.wait(1);
            run = run.with_platform(&[deck], route).with_clock_at_zero();
            run.wait(10).jump();

            let mut heights = Vec::new();
            run.until("it landed", 100, |run| {
                heights.push(run.at().y - route(run.platform_clock()).1.y);
                run.grounded()
            });
            let highest = heights.iter().copied().fold(0.0, f32::max);
            run.near(&format!("its jump from lift {index}"), highest, top + 0.004, 0.005);
            run.near(
                &format!("its ticks above lift {index}"),
                heights.len() as f32,
                air_ticks as f32,
                1.0,
            );
        }
    }
}

#[test]
fn no_pawn_leaves_a_sealed_room() {
    const HALF: f32 = 3.0;
    let mut crushes = 0;
    for seed in 0..150 {
        let mut rng = Rng::new(seed);
        let mut room = Shapes::default();
        room.meshes.push(block([-HALF, 0.0, -HALF], [HALF, HALF, HALF]).mesh());
        let mut def = MoverDef::default();
        def.radius = [0.34, 0.34, 0.1, 0.6][seed as usize % 4];

        let mut vector = |low, high| Vec3::from_array([(); 3].map(|()| rng.between(low, high)));
        let props = (0..3).map(|index| {
            let solid = BoxDef::new(vector(-HALF, HALF) + Vec3::Y, vector(0.05, 4.0));
            let mut prop =
                Prop::new(solid, index == 0).going(vector(-5.0, 5.0), [1.0, 6.0, 30.0][index]);
            prop.spin = vector(-200.0, 200.0).x * (seed % 2) as f32;
            prop
        });
        let mut level = PropLevel::new(Geometry::new(&room), props.collect(), DT);

        // The props wait for a pawn that is alive, and go on through one that is dead.
        let is_alive = seed % 3 != 0;
        let mut mover = Mover::at(Vec3::ZERO);
        let mut input = MoveInput::toward(Vec3::ZERO);
        for tick in 0..600 {
            if is_alive && tick % 20 == 0 {
                input = MoveInput::toward(v(rng.between(-1.0, 1.0), 0.0, rng.between(-1.0, 1.0)));
                [input.jump, input.prone] = [0.3, 0.2].map(|odds| rng.chance(odds));
            }
            level.begin_tick(is_alive.then_some(&mover));
            crushes += u32::from(mover.step(&def, &input, &level, DT).crushed);

            let body = mover.capsule(&def);
            let is_inside =
                (body.centre() - Vec3::Y * HALF / 2.0).abs().cmplt(v(HALF, HALF / 2.0, HALF)).all();
            assert!(
                is_inside && gap(&level.fixed, &body) >= 0.0,
                "seed {seed}, tick {tick}: {}",
                mover.position
            );
        }
    }
    assert!(crushes > 50, "{crushes}");
}
