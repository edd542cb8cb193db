//! Faults that players know from other controllers. Each runs on boxes and on meshes, from four headings, slowly and at full speed.

use sinew_collision::{BoxDef, Geometry, MeshDef, Shapes};
use sinew_core::{Vec3, math};

use crate::rig::*;

const FAR: Vec3 = Vec3::new(4000.0, 300.0, -4100.0);
const EDGE_OF_THE_WORLD: Vec3 = Vec3::new(-15_900.0, 900.0, 15_900.0);

fn tan(degrees: f32) -> f32 {
    math::sin_cos(degrees).0 / math::sin_cos(degrees).1
}

pub(crate) fn stands_on_40_degrees(variant: Variant) {
    let mut run = Run::new(variant, &[floor(), slope(Vec3::ZERO, 40.0, 20.0)], v(0.0, 0.0, 0.3));
    run.walk(FORWARD, 2.0).push(Vec3::ZERO).wait(30).stays(3600);
    run.check(run.at().y > 1.0, "it did not get up the slope");
}

#[test]
fn it_stands_on_a_40_degree_slope_for_a_minute() {
    variants().for_each(stands_on_40_degrees);
}

#[test]
fn it_keeps_no_height_on_a_50_degree_slope() {
    for (variant, air_control) in variants().flat_map(|variant| [(variant, 0.35), (variant, 1.0)]) {
        let mut run =
            Run::new(variant, &[floor(), slope(Vec3::ZERO, 50.0, 20.0)], v(0.0, 0.0, 1.0));
        run.def.air_control = air_control;
        run.walk(FORWARD, 2.0).stays(30);
        for _ in 0..3 {
            let height = run.leap();
            run.check(height < 0.91 && run.at().y < NEAR, "it kept height");
            run.wait(20).walk(FORWARD, 3.0).stays(30);
        }

        // At a run, the slope does not throw it up either.
        run.push(Vec3::Z)
            .wait(40)
            .push(FORWARD)
            .until("it came back", 200, |run| run.at().z < 0.8 && run.velocity().z < 0.0);

        let height = run.leap();
        run.check(height < 0.91 && run.at().y < NEAR, "it was launched");
    }
}

#[test]
fn it_runs_over_a_crest_and_down_a_slope_on_the_ground() {
    for variant in variants() {
        let crest = v(0.0, 2.0 * tan(40.0), -2.0);
        let length = crest.length();
        let mut run = Run::new(
            variant,
            &[floor(), slope(Vec3::ZERO, 40.0, length), slope(crest, -40.0, length)],
            v(0.0, 0.0, 1.0),
        );

        run.walk(FORWARD, 6.0);
        run.check(run.at().z < -4.9 && run.at().y < NEAR, "it did not get across");
    }
}

#[test]
fn it_runs_up_and_down_stairs_on_the_ground_and_loses_no_speed() {
    for (variant, (rise, tread)) in variants().flat_map(|variant| {
        [(0.18, 0.28), (0.25, 0.25), (0.44, 0.4), (0.1, 0.9)].map(|size| (variant, size))
    }) {
        let steps = (0..5)
            .map(|i| i as f32)
            .map(|i| block([-9.0, 0.0, -i * tread], [9.0, (i + 1.0) * rise, -(9.0 - i) * tread]));

        for way in [FORWARD, v(0.6, 0.0, -0.8)] {
            let mut run = Run::new(
                variant,
                &[steps.clone().collect(), vec![floor()]].concat(),
                v(-4.0, 0.0, 1.5),
            );

            let metres = (9.0 * tread + 2.5) / -way.z;
            run.walk(way, metres);

            // Less what getting up to speed costs.
            let expected = run.ticks_for(metres) as f32 / 60.0 * variant.speed
                - variant.speed * variant.speed / 40.96;
            run.near("the distance", (run.at() - v(-4.0, 0.0, 1.5)).length(), expected, 0.02);
        }
    }
}

pub(crate) fn takes_44_cm_and_not_46(variant: Variant) {
    for (start, way) in
        [(1.5, FORWARD), (RADIUS, FORWARD), (0.5, v(1.0, 0.0, -1.0)), (RADIUS, v(1.0, 0.0, -0.3))]
    {
        let before = |height| {
            Run::new(
                variant,
                &[floor(), block([-20.0, 0.0, 0.0], [20.0, height, -20.0])],
                v(0.0, 0.0, start),
            )
        };

        let mut low = before(0.44);
        let mut high = before(0.46);
        let metres = (start + 0.5) * way.length() / -way.z;
        low.wait(2).walk(way, metres);
        low.check(low.at().z < -0.3 && (low.at().y - 0.44).abs() < NEAR, "it did not step up");
        high.wait(2).push(way);
        for _ in 0..high.ticks_for(metres) {
            high.tick();
            high.check(high.at().y < NEAR && high.grounded(), "it stepped up");
        }
    }
}

#[test]
fn it_steps_up_44_cm_and_never_46() {
    variants().for_each(takes_44_cm_and_not_46);
}

#[test]
fn a_step_with_too_little_headroom_blocks_it() {
    for (variant, (step, room)) in variants()
        .flat_map(|variant| [(0.4, 1.7), (0.3, 1.6), (0.44, 1.0)].map(|size| (variant, size)))
    {
        for roof_from in [0.0, 5.0].into_iter().filter(|from| *from == 0.0 || step + room > 1.8) {
            let boxes = [
                floor(),
                block([-9.0, 0.0, 0.0], [9.0, step, -9.0]),
                block([-9.0, step + room, roof_from], [9.0, 4.0, -9.0]),
            ];

            let mut run = Run::new(variant, &boxes, v(0.0, 0.0, 1.0));
            run.walk(FORWARD, 1.5).stays(60);
            run.check(run.at().y < NEAR && run.at().z > 0.3, "it went up");
        }
    }
}

pub(crate) fn slides_along_20_boxes_as_along_one(variant: Variant) {
    let (width, metres) = if variant.speed > 1.0 { (1.0, 22.0) } else { (0.1, 2.4) };
    let slide = |count: u16| {
        let each = 20.0 * width / f32::from(count);
        let boxes = (0..count)
            .map(f32::from)
            .map(|i| block([i * each, 0.0, -1.0], [(i + 1.0) * each, 3.0, 0.0]));
        let mut run =
            Run::new(variant, &[boxes.collect(), vec![floor()]].concat(), v(0.01, 0.0, 0.4));
        run.walk(v(1.0, 0.0, -1.0), metres);
        run.near("the speed", run.velocity().x, variant.speed * 0.707, 0.01 * variant.speed);
        run
    };

    let one = slide(1);
    let many = slide(20);
    many.near(
        "the distance",
        many.at().x,
        one.at().x,
        0.005 * one.at().x + variant.origin.length() * 2e-5,
    );
}

#[test]
fn it_slides_along_20_flush_boxes_as_along_one() {
    variants().for_each(slides_along_20_boxes_as_along_one);
}

#[test]
fn seams_a_ramps_foot_and_a_ridge_give_no_hitch_and_a_faces_normal() {
    for variant in variants() {
        let tiles = (0..40).map(|i| ((i % 8) as f32 * 0.5 - 2.0, (i / 8) as f32 * 0.5));
        let mut boxes: Vec<_> =
            tiles.map(|(x, z)| block([x, -0.3, z], [x + 0.5, 0.0, z + 0.5])).collect();
        let ridge = v(0.0, 1.5 * tan(30.0), -1.5);
        boxes.extend([slope(Vec3::ZERO, 30.0, ridge.length()), slope(ridge, -30.0, 9.0)]);

        let faces = [0.0, 30.0, -30.0].map(|pitch| math::rotation(0.0, pitch) * Vec3::Y);
        let mut run = Run::new(variant, &boxes, v(-0.5, 0.0, 2.4));
        run.push(v(0.2, 0.0, -1.0)).wait(20);

        while run.at().z > -2.5 {
            let from = run.at();
            run.tick();
            run.near(
                "the step",
                (run.at() - from).with_y(0.0).length() * 60.0,
                variant.speed,
                0.005 * variant.speed,
            );

            let normal = run.local(run.mover.ground().map_or(Vec3::ZERO, |ground| ground.normal));
            run.check(
                faces.iter().any(|face| face.distance(normal) < 1e-3),
                &format!("its normal is {normal}"),
            );
        }
    }
}

#[test]
fn it_slides_along_walls_that_lean_a_degree() {
    for (variant, lean) in variants().flat_map(|variant| [(variant, 1.0), (variant, -1.0)]) {
        let leaning = BoxDef::new(v(0.0, 2.0, -0.5), v(100.0, 6.0, 1.0)).turned(0.0, lean);
        let mut run = Run::new(variant, &[floor(), leaning], v(0.0, 0.0, 0.4));
        run.walk(v(1.0, 0.0, -1.0), 0.5).wait(30);
        for _ in 0..120 {
            run.tick();
            run.check(run.grounded() && run.at().y < NEAR, "it climbed");
            run.near("the speed", run.velocity().x, variant.speed * 0.707, 0.01 * variant.speed);
        }

        let height = run.leap();
        run.near("a jump", height, 0.9, 0.02);
    }
}

#[test]
fn it_rests_in_corners_and_can_jump() {
    for (variant, angle) in
        variants().flat_map(|variant| [30.0, 90.0, 150.0].map(|angle| (variant, angle)))
    {
        let depth = RADIUS / math::sin_cos(angle / 2.0).0;
        let walls =
            [floor(), wall(180.0 - angle / 2.0, 9.0, 1.0), wall(180.0 + angle / 2.0, 9.0, -1.0)];

        for aside in [0.0, 0.15] {
            let mut run = Run::new(variant, &walls, v(0.05, 0.0, depth + 0.6));
            run.walk(v(aside, 0.0, -1.0), 3.0).wait(30).stays(60);
            run.near("the depth", run.at().z, depth, 0.02);
            let height = run.leap();
            run.near("a jump", height, 0.9, NEAR);
        }
    }
}

#[test]
fn it_rests_under_a_ceiling_that_slopes_to_the_floor() {
    for (variant, pitch) in
        variants().flat_map(|variant| [8.0, 30.0, 60.0].map(|pitch| (variant, pitch)))
    {
        let ceiling =
            BoxDef::new(math::rotation(0.0, -pitch) * v(0.0, 0.1, 15.0), v(40.0, 0.2, 30.0))
                .turned(0.0, -pitch);

        // Where the upper sphere touches.
        let stop = (1.42 + RADIUS / math::sin_cos(pitch).1) / tan(pitch);
        let mut run = Run::new(variant, &[floor(), ceiling], v(0.0, 0.0, stop + 0.5));
        run.walk(FORWARD, 1.5).stays(60);
        run.near("the depth", run.at().z, stop, 0.07);
        run.leap();
        run.mover.teleport(
            run.mover.position + math::rotation(variant.yaw, 0.0) * Vec3::Z * 1.2 / tan(pitch),
        );

        let height = run.push(Vec3::ZERO).wait(2).leap();
        run.near("a jump", height, 0.9, NEAR);
    }
}

#[test]
fn a_gap_1_cm_too_narrow_holds_it_still_and_lets_it_jump() {
    for (variant, aside) in variants().flat_map(|variant| [(variant, 0.0), (variant, 0.1)]) {
        let jambs = [
            floor(),
            block([-5.0, 0.0, 0.0], [-0.335, 4.0, -3.0]),
            block([5.0, 0.0, 0.0], [0.335, 4.0, -3.0]),
        ];

        let mut run = Run::new(variant, &jambs, v(aside, 0.0, 1.5));
        run.walk(FORWARD, 4.0).stays(60);
        run.check(run.at().z > 0.05, "it got in");

        let height = run.leap();
        run.near("a jump", height, 0.9, NEAR);
        run.wait(2).stays(30);
    }
}

#[test]
fn it_rests_in_a_v_walks_along_it_and_jumps_out() {
    for variant in variants() {
        let sides = [slope(Vec3::ZERO, 60.0, 1.2), slope(v(0.0, 1.2 * 0.866_025, 0.6), -60.0, 1.2)];
        let mut run = Run::new(variant, &sides, v(0.0, 3.0, 0.3));
        run.wait(2).until("it landed", 200, Run::grounded);
        run.wait(40).stays(60);

        // The centre is r ÷ cos 60° above the crease.
        run.near("the height", run.at().y, RADIUS, NEAR);
        run.walk(Vec3::X, 1.0).walk(v(1.0, 0.0, -1.0), 1.0).walk(FORWARD, 1.0).stays(30);
        run.check(run.at().x > 1.0, "it did not get along");

        let height = run.push(Vec3::ZERO).leap();
        run.near("a jump", height, 0.9, NEAR);
    }
}

fn deck() -> [BoxDef; 1] {
    [block([-9.0, -0.3, -9.0], [9.0, 0.0, 9.0])]
}

#[test]
fn it_stands_on_a_lift_going_up_and_down() {
    for variant in variants() {
        let route: Route = |time| (0.0, Vec3::Y * 5.0 * (2.0 - (time - 0.1 - 2.0).abs()).max(0.0));
        let mut run = Run::new(variant, &[], Vec3::ZERO).with_platform(&deck(), route);
        for tick in 1..300 {
            run.tick();
            run.check(run.grounded(), "it left the lift");
            run.near(
                "the height above the lift",
                run.at().y - route(tick as f32 / 60.0).1.y,
                0.004,
                5e-4,
            );
        }
    }
}

#[test]
fn a_platform_that_has_stopped_is_like_the_ground() {
    for variant in variants() {
        let stops: Route = |time| (0.0, Vec3::X * (time - 0.5).min(0.0));
        let mut runs = [
            Run::new(variant, &[], v(-0.5, 0.0, 0.0)).with_platform(&deck(), stops),
            Run::new(variant, &deck(), Vec3::ZERO),
        ];

        let [on_platform, on_ground] = runs.each_mut().map(|run| {
            let from = run.wait(40).stays(20).at();
            run.walk(FORWARD, 1.0).leap();
            run.at() - from
        });

        runs[0].near("the difference", on_platform.distance(on_ground), 0.0, 1e-4);
    }
}

#[test]
fn a_turntable_keeps_its_radius_for_ten_turns() {
    for variant in variants().filter(|variant| variant.speed > 1.0) {
        let mut run = Run::new(variant, &[], v(3.0, 0.0, 0.0))
            .with_platform(&deck(), |time| (90.0 * time, Vec3::ZERO));
        run.wait(60);
        run.check(run.at().z < -2.9, "it was not carried");
        run.near("the turn", run.mover.turned(), 1.5, 0.01);
        run.wait(2340);
        run.near("the radius", run.at().with_y(0.0).length(), 3.0, 0.01);
    }
}

#[test]
fn a_jump_on_a_moving_platform_lands_on_the_same_spot() {
    let routes: [Route; 3] = [
        |time| (0.0, v(4.0, 0.0, 1.0) * time),
        |time| (0.0, v(2.0, 5.0, 0.0) * time),
        |time| (0.0, v(-3.0, -5.0, 0.0) * time),
    ];

    for (variant, route) in variants().flat_map(|variant| routes.map(|route| (variant, route))) {
        let mut run = Run::new(variant, &[], Vec3::ZERO).with_platform(&deck(), route);
        let from = run.wait(30).at() - route(0.5).1;
        run.jump();
        let ticks = run.until("it landed", 100, Run::grounded);

        // 2 × 4.2 ÷ 9.8 s.
        run.near("the ticks in the air", ticks as f32 + 1.0, 51.4, 1.0);
        let to = run.wait(89 - ticks).at() - route(2.0).1;
        run.near("the miss", to.distance(from), 0.0, 0.01);
    }
}

#[test]
fn a_moving_wall_pushes_and_then_crushes() {
    let routes: [Route; 2] =
        [|time| (0.0, FORWARD * 0.5 * time), |time| (0.0, FORWARD * 6.0 * time)];
    for (variant, route) in variants().flat_map(|variant| routes.map(|route| (variant, route))) {
        let pusher = [block([-3.0, 0.02, 1.0], [3.0, 3.0, 1.05])];
        let mut run =
            Run::new(variant, &[floor(), block([-3.0, 0.0, -2.0], [3.0, 3.0, -2.05])], Vec3::ZERO)
                .with_platform(&pusher, route);
        let crushes = (0..400).filter(|_| run.tick().crushed).count();

        run.check(
            crushes == 1 && run.mover.crushed_by() == Some(0) && run.grounded(),
            &format!("it was crushed {crushes} times"),
        );

        run.near("its place", run.at().z, -2.0 + RADIUS, 0.03);
        run.variant.speed = 6.0;
        run.push(Vec3::X).wait(60);
        run.check(run.at().x > 3.3 && run.mover.crushed_by().is_none(), "it could not walk out");
    }
}

#[test]
fn a_lift_crushes_it_against_a_ceiling_and_not_through() {
    for variant in variants() {
        let mut run = Run::new(variant, &[block([-9.0, 3.0, -9.0], [9.0, 3.05, 9.0])], Vec3::ZERO)
            .with_platform(&deck(), |time| (0.0, Vec3::Y * 3.0 * time));
        let crushes = (0..120).filter(|_| run.tick().crushed).count();
        run.check(crushes == 1, &format!("it was crushed {crushes} times"));
        run.near("its height", run.at().y, 3.0 - 1.76, 0.03);
    }
}

#[test]
fn a_ceiling_ends_the_rise_and_keeps_the_run() {
    for variant in variants() {
        let mut run = Run::new(
            variant,
            &[floor(), block([-30.0, 2.1, -30.0], [30.0, 2.3, 30.0])],
            Vec3::ZERO,
        );

        run.push(FORWARD).wait(30).jump();
        run.until("it met the ceiling", 10, |run| run.at().y > 0.33);
        run.near("its rise", run.velocity().y, 0.0, 1e-3);
        run.near("its run", run.velocity().z, -variant.speed, 1e-3);
        run.tick();
        run.check(run.velocity().y < 0.0, "it stuck");
    }
}

#[test]
fn a_jump_up_a_slope_or_on_landing_is_not_swallowed() {
    for (variant, pitch) in
        variants().flat_map(|variant| [15.0, 30.0, 44.0].map(|pitch| (variant, pitch)))
    {
        let mut run =
            Run::new(variant, &[slope(v(0.0, -tan(pitch), 1.0), pitch, 80.0)], v(0.0, 0.1, 0.0));
        let jumped = run.wait(2).walk(FORWARD, 1.0).jump().jumped;
        let ticks = run.until("it landed", 100, Run::grounded);
        run.check(jumped && ticks > 20, &format!("it was in the air for {ticks} ticks"));

        run.def.jump_buffer = sinew_core::Time::ZERO;
        run.jump();
        let flight = run.mover.clone();
        let ticks = run.until("it landed", 100, Run::grounded);
        run.mover = flight;

        let landed = run.wait(ticks - 1).jump().landed.is_some();
        let jumped = run.tick().jumped;
        run.check(landed && jumped && !run.grounded(), "the press on landing was lost");
    }
}

#[test]
fn a_second_press_in_coyote_time_is_no_second_jump() {
    for variant in variants() {
        let mut run = Run::new(variant, &[floor()], Vec3::ZERO);
        let first = run.push(FORWARD).wait(5).jump().jumped;
        let more = (0..15).filter(|_| run.tick().jumped | run.jump().jumped).count();
        run.check(first && more == 0, "it jumped again");
    }
}

#[test]
fn a_spawn_half_inside_the_floor_comes_out_with_no_launch() {
    let tiles = |i: u8| {
        block(
            [f32::from(i % 2) * 9.0 - 9.0, -3.0, f32::from(i / 2) * 9.0 - 9.0],
            [f32::from(i % 2) * 9.0, 0.0, f32::from(i / 2) * 9.0],
        )
    };

    let floors = [
        vec![floor()],
        vec![block([-9.0, -0.05, -9.0], [9.0, 0.0, 9.0])],
        (0..4).map(tiles).collect(),
    ];

    for (variant, (boxes, depth)) in variants().flat_map(|variant| {
        floors
            .iter()
            .flat_map(|boxes| [(boxes, 0.88), (boxes, 0.2)])
            .map(move |case| (variant, case))
    }) {
        let mut run = Run::new(variant, boxes, v(0.05, -depth, 0.02));
        for _ in 0..4 {
            _ = run.tick_unchecked();
        }

        run.wait(1).stays(30);
        run.check(
            run.at().y.abs() < NEAR && run.velocity() == Vec3::ZERO,
            "it is not at rest on the floor",
        );
    }
}

#[test]
fn slopes_steps_and_seams_are_the_same_at_4_km() {
    for variant in Variant::all(FAR) {
        stands_on_40_degrees(variant);
        takes_44_cm_and_not_46(variant);
        slides_along_20_boxes_as_along_one(variant);
    }
}

#[test]
fn slopes_and_steps_hold_at_the_edge_of_the_world() {
    for variant in Variant::all(EDGE_OF_THE_WORLD).filter(|variant| variant.speed > 1.0) {
        stands_on_40_degrees(variant);
        takes_44_cm_and_not_46(variant);
    }
}

#[test]
fn empty_doubled_and_very_long_triangles_do_no_harm() {
    for variant in variants() {
        let mut corners = vec![
            [Vec3::ZERO; 3],
            [Vec3::ZERO, v(0.0, 0.0, -1.0), v(0.0, 0.0, -2.0)],
            [v(0.0, 0.5, -1.0), v(0.0, 0.5, -1.0), v(1.0, 0.5, -1.0)],
        ];

        for z in (-20..200).map(|strip| strip as f32 * -0.05) {
            let [a, b, c, d] = [
                v(-250.0, 0.0, z),
                v(250.0, 0.0, z),
                v(250.0, 0.0, z - 0.05),
                v(-250.0, 0.0, z - 0.05),
            ];

            corners.extend([[a, b, c], [a, c, d], [a, b, c], [d, c, a], [a, b, a]]);
        }

        let vertices: Vec<_> = corners
            .as_flattened()
            .iter()
            .map(|corner| math::rotation(variant.yaw, 0.0) * *corner)
            .collect();

        let mut shapes = Shapes::default();
        shapes.meshes.push(MeshDef::new(
            vertices,
            (0..corners.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        ));

        let mut run = Run::new(variant, &[], Vec3::ZERO);
        run.level.fixed = Box::new(Geometry::new(&shapes));
        run.walk(v(0.3, 0.0, -1.0), variant.speed / 3.0).leap();
        run.check(
            run.at().y.abs() < NEAR && run.at().z < -variant.speed,
            "it was held up, or fell",
        );
    }
}
