//! Vaults, hurdles, mantles and ledges.

use sinew_collision::BoxDef;
use sinew_core::Vec3;
use sinew_movement::features::Traversal;

use crate::rig::*;

fn obstacle(height: f32, depth: f32) -> BoxDef {
    block([-3.0, 0.0, 0.0], [3.0, height, -depth])
}

/// A pawn that has come up to what is at z = 0.
fn approach(variant: Variant, boxes: &[BoxDef]) -> Run {
    let mut run =
        Run::new(variant, &[boxes, &[floor()]].concat(), v(0.0, 0.0, 0.8 + variant.speed / 2.0))
            .with(Traversal::default());
    run.push(FORWARD).until("it got there", 100, |run| run.at().z < 0.8 + variant.speed / 20.0);
    run
}

#[test]
fn the_obstacle_and_the_speed_choose_the_move() {
    for variant in variants() {
        let low = if variant.speed > 4.0 { "hurdling" } else { "vaulting" };
        for (height, depth, mode) in [
            (0.7, 0.2, low),
            (0.7, 1.0, "vaulting"),
            (1.4, 0.05, "vaulting"),
            (1.0, 30.0, "mantling"),
            (1.95, 30.0, "mantling"),
        ] {
            let mut run = approach(variant, &[obstacle(height, depth)]);
            assert!(!run.jump().jumped);

            if mode == "mantling" {
                assert_eq!(run.modes(90), [mode, "walking"], "{variant:?}");
                run.check(
                    (run.at().y - height).abs() < NEAR && run.at().z < 0.0,
                    "it is not on top",
                );
            } else {
                assert_eq!(run.modes(90), [mode, "falling", "walking"], "{variant:?}");
                run.check(run.at().y < NEAR && run.at().z < -depth - RADIUS, "it is not beyond");
            }
        }
    }
}

#[test]
fn a_hurdle_loses_no_speed_and_a_window_can_be_vaulted() {
    for variant in brisk() {
        let mut run =
            approach(variant, &[obstacle(0.8, 0.2), block([-3.0, 2.1, 0.0], [3.0, 4.0, -0.2])]);
        run.jump();
        run.reach("falling", 30);
        run.near("its speed", run.velocity().z, -6.0, 0.01);
    }
}

#[test]
fn a_blocked_landing_or_a_low_roof_is_refused_with_its_reason() {
    let cases = [
        (block([-3.0, 0.0, -0.8], [3.0, 3.0, -2.0]), "landing_blocked"),
        (block([-3.0, 1.9, -0.01], [3.0, 5.0, -2.0]), "no_room"),
    ];

    for (variant, (blocker, reason)) in
        variants().flat_map(|variant| cases.map(|case| (variant, case)))
    {
        let mut run = approach(variant, &[obstacle(1.0, 0.3), blocker]);
        let moved = run.jump();
        assert_eq!(
            moved.refused.map(|refusal| (refusal.feature, refusal.reason)),
            Some(("traversal", reason)),
            "{variant:?}"
        );
        assert!(moved.jumped && (0..20).all(|_| run.tick().refused.is_none()));
    }
}

#[test]
fn a_stun_on_any_tick_of_a_vault_drops_it_from_a_free_place() {
    for (variant, tick) in
        variants().flat_map(|variant| (0..24).step_by(3).map(move |tick| (variant, tick)))
    {
        let mut run = approach(variant, &[obstacle(1.2, 0.6)]);
        run.jump();
        run.wait(tick).input.helpless = true;
        assert_eq!(run.mode(), "vaulting");
        assert_ne!(run.wait(1).mode(), "vaulting");
        run.wait(120).stays(10);
    }
}

#[test]
fn it_hangs_shimmies_to_the_end_and_climbs_up_or_lets_go() {
    for (variant, climbs) in brisk().flat_map(|variant| [(variant, true), (variant, false)]) {
        let mut run = approach(variant, &[obstacle(2.6, 3.0)]);
        assert!(run.wait(10).jump().jumped);
        run.reach("hanging", 40);

        // Its hands are 0.15 m above its head.
        let held = run.push(Vec3::ZERO).wait(30).at();
        run.is_at(v(0.0, 2.6 - 1.91, RADIUS + 0.02), NEAR);
        assert_eq!(run.wait(30).at(), held);
        run.push(Vec3::X).wait(60).is_at(held + Vec3::X * 1.5, NEAR);
        assert_eq!(run.modes(120), ["hanging"]);
        run.near("its place", run.at().x, 3.0 - RADIUS, 0.03);
        run.push(FORWARD);

        if climbs {
            run.jump();
            assert_eq!(run.modes(70), ["mantling", "walking"]);
            run.near("its height", run.at().y, 2.6, NEAR);
        } else {
            run.input.crouch = true;
            run.wait(1).input.crouch = false;
            assert_eq!(run.modes(60), ["falling", "walking"]);
        }
    }
}

#[test]
fn a_mantle_onto_a_moving_platform_goes_with_it() {
    for variant in brisk() {
        let mut run = Run::new(variant, &[floor()], v(0.0, 0.0, 0.6))
            .with(Traversal::default())
            .with_platform(&[obstacle(1.8, 3.0)], |time| (0.0, v(3.0, 0.5, 0.0) * time));
        run.jump();
        assert_eq!(run.modes(119), ["mantling", "walking"]);
        run.is_at(v(6.0, 2.8, -0.1), 0.1);
    }
}

#[test]
fn a_server_takes_a_true_hint_that_it_would_just_have_missed_and_no_false_one() {
    let at = |z| {
        Run::new(Variant::PLAIN, &[floor(), obstacle(1.0, 0.5)], v(0.0, 0.0, z))
            .with(Traversal::default())
    };

    let mut client = at(0.8);
    let mut lone = at(0.9);
    let hints = client.jump().hints;
    assert!(client.mode() == "vaulting" && hints.data_len() == 14);
    assert!(lone.jump().jumped, "by itself the server is 6 cm out of reach");

    for (z, hinted, mode) in [
        (0.9, None, "vaulting"),
        (1.5, None, "falling"),
        (0.9, Some(v(0.0, 3.0, 0.0)), "falling"),
        (0.9, Some(Vec3::NAN), "falling"),
    ] {
        let mut server = at(z);
        server.input.features.absorb(&hints);
        if let Some(point) = &hinted {
            assert!(server.input.features.set(1, point));
        }
        server.jump();
        assert_eq!(server.mode(), mode, "{z} {hinted:?}");
    }
}
