//! Zero-G and mounts.

use sinew_collision::BoxDef;
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{TagQuery, Vec3};
use sinew_movement::features::{Mount, Ride, RideKind, ZeroG};

use crate::rig::*;

#[test]
fn in_zero_g_it_keeps_its_velocity_until_it_brakes_or_drifts_out() {
    let bay = Volume::new(VolumeKind::ZeroG, v(0.0, 10.0, -10.0), Vec3::splat(20.0));
    let mut run = Run::with_volumes(Variant::PLAIN, &[floor()], &[bay], v(0.0, 0.0, -1.0))
        .with(ZeroG::default());

    // Half a second of 6 m/s².
    run.input.jump = true;
    run.wait(30).input.jump = false;
    run.push(FORWARD).wait(30).push(Vec3::ZERO);
    assert!(run.wait(60).velocity().distance(v(0.0, 3.0, -3.0)) < 1e-4 && run.mode() == "floating");
    run.input.features.bits = 1;
    assert_eq!(run.wait(45).velocity(), Vec3::ZERO);
    run.input.features.bits = 0;
    run.mover.impulse(Vec3::Z * 4.0);
    assert_eq!(run.modes(240), ["floating", "falling", "walking"]);
}

fn riding(kind: RideKind, boxes: &[BoxDef], volumes: &[Volume]) -> Run {
    let ([tag, _], held) = tags(1);
    let mut mount = Mount::default();
    mount.rides.push(Ride::new(kind, TagQuery::Has(tag)));

    let mut run = Run::with_volumes(Variant::PLAIN, boxes, volumes, Vec3::ZERO).with(mount);
    run.wait(1).input.tags = Some(held);
    run
}

#[test]
fn a_horse_turns_on_the_spot_gallops_jumps_and_is_left_when_the_tag_goes() {
    let mut run = riding(RideKind::Horse, &[floor()], &[]);
    // 120° a second.
    run.push(Vec3::X).wait(45).is_at(Vec3::ZERO, NEAR);
    assert!(
        run.mover.facing.unwrap().distance(Vec3::X) < 1e-3
            && run.mover.capsule(&run.def).height == 2.4
    );

    run.input.sprint = true;
    assert!(run.push(FORWARD).wait(150).velocity().distance(Vec3::X * 13.5) < 0.02);
    run.jump();

    // (1.2 × 4.2)² ÷ (2 × 9.8)
    let top = run.wait(30).at().y;
    run.near("its jump", top, 1.296, 0.01);
    run.wait(40).input.tags = None;
    assert_eq!((run.wait(1).mode(), run.mover.capsule(&run.def).radius), ("walking", RADIUS));
}

#[test]
fn a_car_turns_only_as_it_rolls_and_stops_at_a_wall() {
    let mut run =
        riding(RideKind::Car, &[floor(), block([-9.0, 0.0, -40.0], [9.0, 3.0, -41.0])], &[]);
    assert_eq!(run.push(Vec3::X).wait(30).mover.facing, Some(FORWARD));
    run.push(FORWARD).wait(240).is_at(v(0.0, 0.0, -39.1), NEAR);
    assert!(run.features.state::<Mount>(&run.mover).unwrap().speed < 0.2);

    // Below 90° a second, full lock is a circle of 5 m.
    let mut run = riding(RideKind::Car, &[floor()], &[]);
    run.input.speed_scale = 0.25;
    for _ in 0..400 {
        let from_centre = run.push(v(1.0, 0.0, -1.0)).wait(1).at().distance(Vec3::X * 5.0);
        run.near("the radius", from_centre, 5.0, 0.12);
    }
}

#[test]
fn a_boat_floats_and_runs_aground_and_a_ship_flies() {
    let lake = Volume::new(VolumeKind::Water, v(0.0, -5.0, 0.0), v(99.0, 10.0, 99.0));
    let mut boat = riding(RideKind::Boat, &[slope(v(0.0, -2.0, -30.0), 10.0, 60.0)], &[lake]);
    boat.push(FORWARD).wait(200);
    assert!(
        boat.mode() == "sailing" && (boat.at().y + 0.3).abs() < 0.01 && boat.velocity().z == -9.0,
        "{:?}",
        boat.mover
    );

    let aground = boat.wait(300).at();
    assert!(boat.wait(60).at() == aground && (-42.0..-39.0).contains(&aground.z), "{aground}");

    let mut ship = riding(RideKind::Ship, &[floor()], &[]);
    ship.input.pitch = 30.0;
    assert!(ship.push(FORWARD).wait(180).velocity().distance(v(0.0, 15.0, -25.98)) < 0.01);
}

#[test]
fn a_mount_is_refused_once_where_it_does_not_fit_and_taken_where_it_does() {
    let mut run =
        riding(RideKind::Horse, &[floor(), block([-3.0, 2.0, -3.0], [3.0, 3.0, 3.0])], &[]);
    let refusals: Vec<_> =
        (0..30).filter_map(|_| run.tick().refused).map(|refusal| refusal.reason).collect();
    assert_eq!((refusals, run.mode()), (vec!["no_room"], "walking"));
    assert_eq!(run.push(FORWARD).modes(90), ["walking", "riding"]);
}
