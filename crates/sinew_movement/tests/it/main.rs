//! The mover, on boxes. Distances are worked out from the default speeds.

use sinew_collision::{BoxDef, Geometry};
use sinew_core::collision::Collision;
use sinew_core::{Key, Rng, TickRate, Time, Vec3};
use sinew_movement::{MoveInput, MoveMode, Mover, MoverDef};

fn level(boxes: impl IntoIterator<Item = BoxDef>) -> Geometry {
    Geometry::new(
        &boxes
            .into_iter()
            .chain([BoxDef::new(Vec3::NEG_Y, Vec3::new(200.0, 2.0, 200.0))])
            .collect::<Vec<_>>(),
    )
}

fn run(mover: &mut Mover, level: &Geometry, input: MoveInput, ticks: u32) {
    for _ in 0..ticks {
        mover.step(&MoverDef::default(), &input, level, Time::from_frames(1));
    }
}

fn ramp(pitch: f32) -> Geometry {
    let mut ramp = BoxDef::new(Vec3::new(0.0, 0.0, -5.0), Vec3::new(10.0, 0.2, 60.0));
    ramp.pitch = pitch;
    level([ramp])
}

#[test]
fn a_run_and_a_jump_are_the_same_at_any_tick_rate() {
    for hertz in [30, 60, 120] {
        let (floor, mut mover, mut top) = (level([]), Mover::at(Vec3::ZERO), 0f32);
        for tick in 0..2 * hertz {
            let mut input = MoveInput::toward(Vec3::X);
            input.jump = tick >= hertz;
            mover.step(
                &MoverDef::default(),
                &input,
                &floor,
                TickRate::try_from(hertz).unwrap().tick_length(),
            );
            top = top.max(mover.position.y);
        }
        // 4.2² ÷ (2 × 9.8), and 6 × 2 − 6² ÷ (2 × 20.48).
        assert!(
            (top - 0.9).abs() < 0.009 && (mover.position.x - 11.121).abs() < 0.01,
            "{hertz} Hz: {top}, {mover:?}"
        );
        assert_eq!(mover.mode, MoveMode::Walking, "holding jump does not jump again");
    }
}

#[test]
fn a_wall_of_many_boxes_slides_like_one() {
    let slide = |wall: Geometry| {
        let mut mover = Mover::at(Vec3::ZERO);
        run(&mut mover, &wall, MoveInput::toward(Vec3::new(1.0, 0.0, -1.0)), 240);
        mover.position
    };
    let one = slide(level([BoxDef::new(Vec3::new(9.5, 1.0, -1.5), Vec3::new(20.0, 4.0, 1.0))]));
    let many = slide(level(
        (0..20).map(|x| BoxDef::new(Vec3::new(x as f32, 1.0, -1.5), Vec3::new(1.0, 4.0, 1.0))),
    ));
    assert!((one.z + 0.66).abs() < 0.005 && one.x > 15.0, "{one}");
    assert!(one.distance(many) < 0.01, "{one} {many}");
}

#[test]
fn it_walks_up_40_degrees_and_rests_there_but_not_up_50() {
    let (mut mover, slope) = (Mover::at(Vec3::ZERO), ramp(40.0));
    for _ in 0..120 {
        run(&mut mover, &slope, MoveInput::toward(Vec3::NEG_Z), 1);
        assert_eq!(mover.mode, MoveMode::Walking);
    }
    run(&mut mover, &slope, MoveInput::toward(Vec3::ZERO), 30);
    let rested = mover;
    run(&mut mover, &slope, MoveInput::toward(Vec3::ZERO), 600);
    assert!(mover == rested && mover.position.y > 5.0, "{mover:?}");

    let mut mover = Mover::at(Vec3::ZERO);
    run(&mut mover, &ramp(50.0), MoveInput::toward(Vec3::NEG_Z), 120);
    assert!(mover.position.y < 0.01 && mover.mode == MoveMode::Walking, "{mover:?}");
}

#[test]
fn a_fast_dash_stops_at_a_thin_wall() {
    let mut mover = Mover::at(Vec3::ZERO);
    mover.force(Key::named("dash"), Vec3::X * 100.0);
    run(
        &mut mover,
        &level([BoxDef::new(Vec3::new(5.0, 1.0, 0.0), Vec3::new(0.02, 4.0, 10.0))]),
        MoveInput::toward(Vec3::ZERO),
        10,
    );
    assert!((mover.position.x - 4.65).abs() < 0.005, "{mover:?}");
}

#[test]
fn it_stays_crouched_under_a_low_roof() {
    let roof = level([BoxDef::new(Vec3::new(3.0, 1.9, 0.0), Vec3::new(4.0, 1.0, 4.0))]);
    let (mut mover, mut input) = (Mover::at(Vec3::ZERO), MoveInput::toward(Vec3::X));
    input.crouch = true;
    run(&mut mover, &roof, input, 60);
    run(&mut mover, &roof, MoveInput::toward(Vec3::X), 5);
    assert!(mover.crouched);
    run(&mut mover, &roof, MoveInput::toward(Vec3::X), 60);
    assert!(!mover.crouched && mover.position.x > 5.0);
}

#[test]
fn a_spawn_inside_the_floor_comes_out_with_no_launch() {
    let mut mover = Mover::at(Vec3::NEG_Y * 0.8);
    run(&mut mover, &level([]), MoveInput::toward(Vec3::ZERO), 5);
    assert!(mover.position.y.abs() < 0.005 && mover.velocity == Vec3::ZERO, "{mover:?}");
}

#[test]
fn random_input_among_tilted_boxes_never_ends_inside_one() {
    let (def, mut rng, mut touched) = (MoverDef::default(), Rng::new(4), 0);
    for _ in 0..12 {
        let mut scatter = || {
            let mut solid = BoxDef::new(
                Vec3::new(rng.between(-6.0, 6.0), rng.between(-0.5, 2.0), rng.between(-6.0, 6.0)),
                Vec3::from_array([(); 3].map(|()| rng.between(0.1, 4.0))),
            );
            (solid.yaw, solid.pitch) = (
                rng.between(0.0, 360.0),
                if rng.chance(0.5) { rng.between(-80.0, 80.0) } else { 0.0 },
            );
            solid
        };
        let (clutter, mut mover, mut input) = (
            level((0..25).map(|_| scatter())),
            Mover::at(Vec3::Y * 8.0),
            MoveInput::toward(Vec3::ZERO),
        );
        for tick in 0..3000 {
            if tick % 20 == 0 {
                let goal = Vec3::new(rng.between(-6.0, 6.0), 0.0, rng.between(-6.0, 6.0));
                (input.wish, input.jump, input.crouch) =
                    (goal - mover.position, rng.chance(0.3), rng.chance(0.2));
                mover.release(Key::default(), 6.0);
                if rng.chance(0.1) {
                    mover.force(Key::default(), input.wish.normalize_or_zero() * 20.0);
                }
            }
            run(&mut mover, &clutter, input, 1);
            clutter.contacts(&mover.capsule(&def), 0.01, &mut |contact| {
                assert!(contact.distance > -0.005, "tick {tick}: {contact:?}, {mover:?}");
                touched += usize::from(contact.normal.y < 0.7);
            });
        }
    }
    assert!(touched > 3000, "{touched}");
}

#[test]
fn it_rests_in_a_v_of_steep_slopes_and_can_jump_out() {
    let v = level([-60.0, 60.0].map(|pitch| {
        let mut side = BoxDef::new(Vec3::Y, Vec3::new(10.0, 0.2, 12.0));
        side.pitch = pitch;
        side
    }));
    let (mut mover, mut input) =
        (Mover::at(Vec3::new(0.0, 5.0, 0.5)), MoveInput::toward(Vec3::ZERO));
    run(&mut mover, &v, input, 180);
    let rested = mover;
    run(&mut mover, &v, input, 60);
    assert!(mover == rested && mover.mode == MoveMode::Walking, "{mover:?}");
    input.jump = true;
    run(&mut mover, &v, input, 26);
    assert!((mover.position.y - rested.position.y - 0.9).abs() < 0.01, "{mover:?}");
}
