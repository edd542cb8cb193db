//! Ladders and walls.

use sinew_collision::BoxDef;
use sinew_core::level::{Surface, SurfaceId, Volume, VolumeKind};
use sinew_core::{Id, Vec3};
use sinew_movement::features::Climbing;

use crate::rig::*;

fn tower(variant: Variant, start: Vec3) -> Run {
    let ladder = Volume::new(VolumeKind::Ladder, v(0.0, 2.5, 0.05), v(0.6, 5.0, 0.1));
    Run::with_volumes(
        variant,
        &[floor(), block([-3.0, 0.0, 0.0], [3.0, 5.0, -30.0])],
        &[ladder],
        start,
    )
    .with(Climbing::default())
}

#[test]
fn it_climbs_a_ladder_rests_on_it_and_tops_out() {
    for variant in brisk() {
        let mut run = tower(variant, v(0.2, 0.0, 1.0));
        run.push(FORWARD).reach("on_ladder", 30);
        let from = run.at().y;
        run.wait(60).is_at(v(0.0, from + 2.5, RADIUS + 0.03), NEAR);

        let held = run.push(Vec3::ZERO).wait(1).at();
        assert_eq!(run.wait(60).at(), held);
        assert_eq!(run.push(FORWARD).modes(120), ["on_ladder", "topping_out", "walking"]);
        run.near("its height", run.at().y, 5.0, NEAR);
    }
}

#[test]
fn it_backs_onto_a_ladder_from_the_top_and_steps_off_at_the_foot() {
    for variant in brisk() {
        let mut run = tower(Variant { speed: 1.0, ..variant }, v(0.0, 5.0, -0.2));
        assert_eq!(run.push(Vec3::Z).modes(900), ["walking", "falling", "on_ladder", "walking"]);
        run.check(run.at().y < NEAR && run.at().z > 1.0, "it did not walk away");
    }
}

#[test]
fn jump_leaps_off_a_ladder_and_a_blow_knocks_it_off() {
    let mut run = tower(Variant::PLAIN, v(0.0, 0.0, 0.5));
    run.push(FORWARD).wait(60).push(Vec3::ZERO);

    let climbing = run.mover.clone();
    assert!(run.jump().jumped && run.velocity() == v(0.0, 4.2, 3.0));
    assert_eq!(run.modes(120), ["falling", "walking"]);
    run.mover = climbing;
    run.mover.impulse(Vec3::Z * 4.0);
    assert_eq!(run.modes(120), ["on_ladder", "falling", "walking"]);
}

fn rock(variant: Variant, climbable: &[BoxDef], smooth: &[BoxDef]) -> Run {
    let rough = climbable
        .iter()
        .copied()
        .map(|mut solid| (solid.surface = Some(SurfaceId::from_index(0)), solid).1);

    let mut run = Run::new(
        variant,
        &[&rough.collect::<Vec<_>>(), smooth, &[floor()]].concat(),
        v(0.0, 0.0, 0.6),
    )
    .with(Climbing::default());

    let mut surface = Surface::default();
    surface.climbable = true;
    run.level.surfaces = [surface].into_iter().collect();
    run.push(FORWARD).wait(60);
    run
}

#[test]
fn it_climbs_round_an_outer_and_an_inner_corner_and_tops_out() {
    for variant in brisk() {
        let mut run = rock(
            variant,
            &[block([-1.0, 0.0, 0.0], [1.0, 4.0, -9.0]), block([1.0, 0.0, -2.0], [9.0, 4.0, -9.0])],
            &[],
        );
        let height = run.at().y;

        // 1 m, a quarter circle of 0.37 m, 1.63 m back, and then along the second face.
        assert_eq!(run.push(Vec3::X).modes(200), ["on_wall"]);
        run.is_at(v(1.37 + 5.0 - 3.21, height, -1.63), 0.12);
        assert!(run.local(run.mover.facing.unwrap()).distance(FORWARD) < 1e-3);
        assert_eq!(run.push(FORWARD).modes(150), ["on_wall", "topping_out", "walking"]);
        run.near("its height", run.at().y, 4.0, NEAR);
    }
}

#[test]
fn it_holds_only_what_is_climbable() {
    for variant in brisk() {
        assert_eq!(
            rock(variant, &[], &[block([-1.0, 0.0, 0.0], [1.0, 4.0, -9.0])]).mode(),
            "walking"
        );

        let mut run = rock(
            variant,
            &[block([-1.0, 0.0, 0.0], [1.0, 3.0, -1.0])],
            &[block([1.0, 0.0, 0.0], [5.0, 9.0, -1.0]), block([-1.0, 3.0, 0.0], [1.0, 9.0, -1.0])],
        );

        assert_eq!(run.push(v(1.0, 0.0, -1.0)).modes(200), ["on_wall"]);

        // Its chest is at the corner of the patch.
        run.is_at(v(1.0, 3.0 - 0.88, RADIUS + 0.03), 0.08);
        assert_eq!(run.push(Vec3::Z).modes(120), ["on_wall", "walking"]);
    }
}

#[test]
fn a_grip_input_must_be_held() {
    let mut climbing = Climbing::default();
    climbing.any_wall = true;
    climbing.grip = Some(tags(0).0[0]);

    let mut run = Run::new(
        Variant::PLAIN,
        &[floor(), block([-1.0, 0.0, 0.0], [1.0, 9.0, -9.0])],
        v(0.0, 0.0, 0.6),
    )
    .with(climbing);

    assert_eq!(run.push(FORWARD).modes(30), ["walking"]);
    run.input.features.bits = 1;
    assert_eq!(run.modes(60), ["walking", "on_wall"]);
    run.input.features.bits = 0;
    assert_eq!(run.modes(60), ["on_wall", "falling", "walking"]);
}
