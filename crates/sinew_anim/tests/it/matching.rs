use std::sync::Arc;

use sinew_anim::{Clip, Database, Flat, Schema, Side, Transform};
use sinew_core::{Vec3, math};

use crate::rig::{DT, WALK, Walker, built_in, figure, furthest};

fn database(clips: impl IntoIterator<Item = Clip>) -> Arc<Database> {
    Database::new(figure(), clips.into_iter().collect(), Schema::default()).unwrap().into()
}

fn standing() -> Walker {
    let mut walker = Walker::new(&Database::built_in());
    walker.go(Vec3::ZERO, 1.0);
    walker
}

#[test]
fn the_trajectory_is_where_the_pawn_was_and_will_be() {
    let mut walker = standing();
    walker.go(Vec3::NEG_Z * 6.0, 2.0).pawn.wish = Vec3::ZERO;
    walker.matcher.update(&walker.pawn, &Flat, 0.0);
    let path: Vec<_> =
        walker.matcher.trajectory().map(|own| own.at.z - walker.pawn.position.z).collect();

    // It stops in 6² ÷ (2 × 20.48) metres.
    assert!(
        path.len() == 9 && (path[0] - 3.0).abs() < 0.02 && (path[8] + 0.879).abs() < 0.02,
        "{path:?}"
    );
}

#[test]
fn a_clip_that_ends_is_left_by_a_transition_and_never_wraps_or_freezes() {
    // Its only pose at rest is near its end.
    let stop = built_in("stand start and stop 1.5 m/s at 0");
    let mut walker = Walker::new(&database([stop.clone()]));
    let mut before = None;

    walker.go(Vec3::NEG_Z * 1.5, 1.0).pawn.wish = Vec3::ZERO;
    for _ in 0..600 {
        let time = walker.step(DT).matcher.playing().1;
        let jumped = walker.matcher.choice().is_some_and(|own| own.jumped);
        assert!(time < stop.seconds() && (jumped || before.is_none_or(|before| time > before)));
        before = Some(time);
    }

    assert!(walker.jumps.len() > 3 && walker.matcher.root_motion().at.length() < 1e-3);
}

/// Holds a stick for 10 s, and then stands for 10 s.
pub(crate) fn holds_steady(database: &Arc<Database>, speed: f32) {
    let mut walker = Walker::new(database);
    walker.go(Vec3::X * speed, 3.0).jumps.clear();

    let jumps = std::mem::take(&mut walker.go(Vec3::X * speed, 10.0).jumps);
    let most = jumps
        .iter()
        .map(|own| jumps.iter().filter(|other| *other == own).count())
        .max()
        .unwrap_or(0);

    assert!(jumps.len() <= 20 && most <= 8, "{speed}: {jumps:?}");
    walker.go(Vec3::ZERO, 4.0).jumps.clear();

    let toes = Side::BOTH.map(|side| walker.toe(side));
    let frames: Vec<_> = (0..600).map(|_| walker.step(DT).joints()).collect();
    for frames in frames.windows(3) {
        // A twitch is a change of velocity, here of 0.3 m/s in one frame.
        let coasted: Vec<_> =
            frames[0].iter().zip(&frames[1]).map(|(a, b)| *b * 2.0 - *a).collect();

        assert!(
            furthest(&coasted, &frames[2]) < 0.005,
            "{speed}: {} {:?}",
            furthest(&coasted, &frames[2]),
            walker.jumps
        );
    }

    assert!(
        walker.jumps.len() <= 4 && furthest(&toes, &Side::BOTH.map(|side| walker.toe(side))) < 0.02,
        "{speed}: {:?}",
        walker.jumps
    );
}

#[test]
fn a_steady_stick_keeps_its_clip_and_idle_does_not_twitch() {
    for speed in [1.0, 1.5, 4.0, 6.0, 12.0] {
        holds_steady(&Database::built_in(), speed);
    }
}

#[test]
fn root_motion_has_no_zero_or_double_step_at_a_transition_or_a_seam() {
    let once = built_in("stand turn 45 at 1.5 m/s");
    for clips in [vec![built_in(WALK)], vec![once.mirrored(&figure()), once]] {
        let mut walker = Walker::new(&database(clips.clone()));
        let looping = clips[0].looping;
        walker.go(Vec3::NEG_Z * 1.5, 2.0).jumps.clear();
        for _ in 0..600 {
            let step = walker.step(DT).matcher.root_motion().at.length();
            assert!((step / (1.5 * DT) - 1.0).abs() < 0.15, "{step}");
        }

        assert_eq!(walker.jumps.is_empty(), looping);
    }
}

#[test]
fn a_transition_that_interrupts_another_keeps_place_and_velocity() {
    let tiny = 5e-4;
    let mut walker = Walker::new(&database([built_in(WALK)]));
    let others = ["crouch 0.9 m/s at 90", "stand 6 m/s at 0", "crouch idle", WALK]
        .map(|name| database([built_in(name)]));

    walker.matcher.settings.pace = [1.0; 2];
    walker.matcher.settings.interval = 10.0;
    for other in others.iter().cycle().take(12) {
        let mut places =
            [0.04, tiny, tiny, tiny].into_iter().enumerate().map(|(frame, seconds)| {
                assert!(frame != 2 || walker.matcher.switch_to(other));
                walker.matcher.animate(&walker.pawn, seconds);
                crate::rig::places(&figure(), walker.matcher.pose(), Transform::IDENTITY)
            });

        let [a, b, c, d] = [(); 4].map(|()| places.next().unwrap());
        let velocity = |from: &[Vec3], to: &[Vec3]| {
            from.iter().zip(to).map(|(from, to)| (*to - *from) / tiny).collect::<Vec<_>>()
        };

        // Hands and feet go at up to 8 m/s in these clips, and a jump of a millimetre would be 2 m/s.
        let change = furthest(&velocity(&a, &b), &velocity(&b, &c))
            .max(furthest(&velocity(&b, &c), &velocity(&c, &d)));
        assert!(change < 0.6 && Arc::ptr_eq(walker.matcher.database(), other), "{change}");
    }
}

#[test]
fn a_planted_foot_stays_through_a_transition_and_follows_the_clips_contact() {
    let mut walker = standing();
    let toes = Side::BOTH.map(|side| walker.toe(side));

    // A crouch has its feet 4 cm further out.
    walker.matcher.switch_to(&database([built_in("crouch idle")]));
    for _ in 0..60 {
        walker.step(DT);
        assert!(furthest(&toes, &Side::BOTH.map(|side| walker.toe(side))) < 1e-3);
    }

    walker.matcher.switch_to(&Database::built_in());
    walker.go(Vec3::NEG_Z * 1.5, 2.0);
    for _ in 0..120 {
        let matcher = &walker.step(DT).matcher;
        assert!(Side::BOTH.into_iter().all(|side| matcher.is_locked(side)
            == matcher.playing().0.is_planted(side, matcher.playing().1)));
    }
}

#[test]
fn a_foot_that_is_pulled_past_reach_lets_go_smoothly() {
    let mut walker = Walker::new(&database([built_in("stand idle")]));
    let mut released = false;
    let mut before = walker.step(DT).joints();

    walker.pawn.wish = Vec3::X;
    for _ in 0..180 {
        let moved = furthest(&std::mem::replace(&mut before, walker.step(DT).joints()), &before);
        released |= !walker.matcher.is_locked(Side::Left);
        assert!(
            moved < 0.1 && walker.toe(Side::Left).distance(walker.pawn.position) < 0.8,
            "{moved}"
        );
    }

    assert!(released);
}

#[test]
fn a_locked_foot_rides_a_platform_that_goes_and_turns() {
    let mut walker = standing();
    let mut platform = Transform::IDENTITY;
    let toe = walker.toe(Side::Left);
    let step = Transform::facing(Vec3::new(0.05, 0.02, 0.0), 1.0);

    walker.jumps.clear();
    for _ in 0..120 {
        platform = step * platform;
        walker.pawn.position = step.point(walker.pawn.position);
        walker.matcher.carry(step);
        assert!(walker.step(DT).toe(Side::Left).distance(platform.point(toe)) < 2e-3);
    }

    assert!(walker.jumps.is_empty());
}

#[test]
fn feet_stand_on_a_slope_and_the_hips_come_down_for_the_lower() {
    let mut walker = standing();
    let normal = Vec3::new(-0.5, 1.0, 0.0).normalize();
    let hips = walker.joints()[0].y;
    for _ in 0..60 {
        walker.matcher.update(&walker.pawn, &|place: Vec3| Some((place.x * 0.5, normal)), DT)
    }

    assert!(
        Side::BOTH
            .map(|side| walker.toe(side))
            .iter()
            .all(|toe| (toe.y - 0.02 - toe.x * 0.5).abs() < 0.005)
    );

    assert!(
        (0.02..0.08).contains(&(hips - walker.joints()[0].y)),
        "{}",
        hips - walker.joints()[0].y
    );
}

#[test]
fn a_teleport_and_a_correction_show_nothing() {
    for (by, told) in [(Vec3::new(80.0, 3.0, 0.0), false), (Vec3::X * 0.5, true)] {
        let mut walker = standing();
        let before: Vec<_> = walker.joints().iter().map(|own| *own + by).collect();
        walker.jumps.clear();
        walker.pawn.position += by;
        told.then(|| walker.matcher.teleport());
        assert!(
            furthest(&walker.step(DT).joints(), &before) < 2e-3
                && walker.go(Vec3::ZERO, 1.0).jumps.is_empty()
        );
        assert!(walker.matcher.trajectory().all(|own| own.at.distance(by) < 1e-4));
    }

    let mut walker = standing();
    let toe = walker.toe(Side::Left);
    let mut before = walker.joints();

    walker.jumps.clear();
    walker.pawn.position.x += 0.05;
    walker.matcher.correct(Vec3::X * 0.05);
    for _ in 0..60 {
        assert!(
            furthest(&std::mem::replace(&mut before, walker.step(DT).joints()), &before) < 0.007
                && walker.toe(Side::Left).distance(toe) < 1e-3
        );
    }

    assert!(walker.jumps.is_empty() && (walker.matcher.root().at.x - 0.05).abs() < 1e-3);
}

#[test]
fn constant_features_and_a_filter_that_leaves_nothing_do_no_harm() {
    let still =
        database(
            [Clip::new("still", &figure(), 30.0, &vec![figure().rest().clone(); 30]).unwrap()],
        );

    let mut walker = Walker::new(&still);
    walker.go(Vec3::X, 1.0).pawn.filter = still.filter(["injured"], []);

    let choice = walker.step(DT).matcher.choice().unwrap();
    assert!(
        choice.fell_back
            && choice.cost.is_finite()
            && walker.joints().iter().all(|own| own.is_finite())
    );

    // With crouching poses there too, the fallback is a standing one.
    let mut walker = standing();
    walker.pawn.filter = Database::built_in().filter(["crouch"], []);
    assert!(walker.go(Vec3::ZERO, 1.0).matcher.playing().0.name.starts_with("crouch"));
    walker.pawn.filter = Database::built_in().filter(["crouch", "injured"], []);
    assert!(walker.go(Vec3::ZERO, 1.0).matcher.playing().0.name.starts_with("stand"));
}

#[test]
fn a_pawn_that_must_face_one_way_strafes_and_turns_on_the_spot() {
    let mut walker = standing();
    walker.pawn.facing = Some(0.0);
    for heading in [90.0, 180.0, -45.0] {
        assert!(
            walker.go(math::direction(heading, 0.0) * 3.0, 2.5).matcher.root().yaw.abs() < 25.0,
            "{heading}"
        );
    }

    walker.go(Vec3::ZERO, 2.0).pawn.facing = Some(120.0);
    assert!((walker.go(Vec3::ZERO, 2.5).matcher.root().yaw - 120.0).abs() < 30.0);
}

#[test]
fn a_frame_allocates_nothing_and_survives_any_numbers() {
    let mut walker = standing();
    let allocations = allocation_counter::measure(|| {
        for frame in 0..300 {
            walker.pawn.wish = math::direction(frame as f32, 0.0) * 4.0;
            walker.pawn.advance(DT);
            walker.matcher.update(&walker.pawn, &Flat, DT);
        }
    });

    assert_eq!(allocations.count_total, 0);
    for (bad, seconds) in
        [(f32::NAN, DT), (1e30, DT), (0.0, f32::NAN), (9e6, 1e9), (1.0, -1.0), (1.0, 0.0)]
    {
        walker.pawn.velocity.x = bad;
        walker.pawn.facing = Some(bad);
        walker.matcher.update(&walker.pawn, &|_| Some((bad, Vec3::splat(bad))), seconds);
        assert!(walker.joints().iter().all(|own| own.is_finite()), "{bad} {seconds}");
    }
}
