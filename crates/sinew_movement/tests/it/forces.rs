//! Forces, their priorities, and root motion.

use sinew_core::{Key, Time, Vec3};
use sinew_movement::{Force, ForceKind, RootMotion};

use crate::rig::*;

#[test]
fn the_highest_priority_rules_while_the_rest_age_and_an_equal_replaces() {
    let mut run = Run::new(Variant::PLAIN, &[floor()], Vec3::ZERO);
    let [dash, blow, second, wind] = ["a", "b", "c", "d"].map(Key::named);
    run.mover.force(dash, Force::new(ForceKind::Level, FORWARD * 12.0));
    run.mover.force(blow, Force::new(ForceKind::Level, Vec3::X * 6.0).with_priority(10));
    run.wait(10).is_at(Vec3::X, NEAR);
    assert!(run.mover.forces().all(|force| force.1 == Time::from_frames(10)));

    run.mover.release(blow, 0.0);
    run.mover.force(wind, Force::new(ForceKind::Added, Vec3::X * 3.0));
    run.wait(10).is_at(v(1.5, 0.0, -2.0), NEAR);
    run.mover.force(second, Force::new(ForceKind::Whole, Vec3::Y * 6.0));
    assert_eq!(run.mover.forces().map(|force| force.0).collect::<Vec<_>>(), [wind, second]);
    run.wait(10).is_at(v(2.0, 1.0, -2.0), NEAR);

    run.mover.release(dash, 0.0);
    assert_eq!(run.velocity(), Vec3::Y * 6.0, "a stale handle does nothing");
    run.mover.release(second, 2.0);
    assert_eq!(run.velocity(), Vec3::Y * 2.0);
}

#[test]
fn a_warp_ends_at_the_goal_and_moves_no_planted_foot() {
    let mut lunge = RootMotion::default();
    lunge.keys = vec![
        [0.0, 0.0, 0.0, 0.0],
        [0.25, 0.0, 0.0, 0.0],
        [0.5, 0.0, 0.0, 1.5],
        [0.75, 0.0, 0.0, 2.0],
        [1.0, 0.0, 0.0, 2.5],
    ];

    lunge.warp = Some([0.0, 0.75]);
    let goal = v(2.0, 0.0, 4.5);
    let mut at = Vec3::ZERO;
    let mut path = Vec::new();

    for tick in 0..20u8 {
        at += lunge.advance(f32::from(tick) * 0.05, f32::from(tick + 1) * 0.05, Some(goal - at));
        path.push(at);
    }

    // The miss is (2, 0, 2), and three quarters of the window's path is done by 0.5 s.
    for (tick, expected) in
        [(4, Vec3::ZERO), (9, v(1.5, 0.0, 3.0)), (14, v(2.0, 0.0, 4.0)), (19, goal)]
    {
        assert!(path[tick].distance(expected) < 1e-4, "{tick}: {}", path[tick]);
    }
}
