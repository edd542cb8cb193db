use sinew_anim::{Clip, Joint, Mask, RigNames, Side, Skeleton, Transform};
use sinew_core::{Quat, Vec3, math};

use crate::rig::{WALK, altered, built_in, figure, furthest, in_world, sample, slide};

fn yaw(own: Transform) -> f32 {
    math::yaw_of(own.rotation * Vec3::NEG_Z).round() % 360.0
}

#[test]
fn a_turn_through_180_degrees_or_to_the_other_sign_goes_the_short_way() {
    let skeleton =
        Skeleton::new(vec![Joint::new("Top", None, Transform::IDENTITY)], &RigNames::default())
            .unwrap();
    let halfway = |turns: [Quat; 2]| {
        let poses = turns.map(|turn| {
            let mut pose = skeleton.rest().clone();
            pose[0].rotation = turn;
            pose
        });

        yaw(sample(&Clip::new("turn", &skeleton, 1.0, &poses).unwrap(), 0.5)[0])
    };

    assert_eq!(halfway([179.0, -179.0].map(|yaw| math::rotation(yaw, 0.0))), 180.0);
    assert_eq!(halfway([math::rotation(30.0, 0.0), -math::rotation(30.0, 0.0)]), 30.0);
}

#[test]
fn a_blend_keeps_to_its_mask_and_an_additive_layer_adds() {
    let skeleton = figure();
    let [spine, head, foot] =
        ["Spine", "Head", "LeftFoot"].map(|name| skeleton.find(name).unwrap());
    let turned = |degrees: f32| {
        let mut pose = skeleton.rest().clone();
        for own in pose.iter_mut() {
            own.rotation = math::rotation(degrees, 0.0);
        }
        pose
    };

    let mut pose = turned(10.0);
    let mask = Mask::under(&skeleton, [spine]).with(&skeleton, head, 0.5);
    pose.blend(&turned(50.0), 1.0, Some(&mask));
    assert_eq!([spine, head, foot].map(|joint| yaw(pose[joint])), [50.0, 30.0, 10.0]);
    pose.add(&turned(35.0), &turned(15.0), 0.5, None);
    assert_eq!([spine, head, foot].map(|joint| yaw(pose[joint])), [60.0, 40.0, 20.0]);
}

#[test]
fn root_motion_is_even_across_a_loops_seam() {
    let walk = built_in(WALK);
    for step in -40..400 {
        let from = step as f32 * 0.013;
        assert!(
            walk.root_motion(from, from + 0.013).at.distance(Vec3::NEG_Z * 1.5 * 0.013) < 1e-4,
            "{from}"
        );
    }
}

#[test]
fn a_path_and_its_contacts_are_found_from_poses_alone() {
    let skeleton = figure();
    let made = built_in("stand turn 90 at 1.5 m/s");
    let times = || (0..made.frames()).map(|frame| frame as f32 / 30.0);
    let poses = times().map(|time| {
        let mut pose = sample(&made, time);
        pose[0] = Transform::facing(Vec3::new(7.0, 0.0, 3.0), 170.0)
            * made.root(time).transform()
            * pose[0];
        pose
    });

    let found = Clip::new("found", &skeleton, 30.0, &poses.collect::<Vec<_>>()).unwrap();
    let ours = found.root_motion(0.5, 2.0);
    let theirs = made.root_motion(0.5, 2.0);
    assert!(
        ours.at.distance(theirs.at) < 0.15 && (ours.yaw - theirs.yaw).abs() < 8.0,
        "{ours:?} {theirs:?}"
    );

    let agree = times().filter(|time| {
        Side::BOTH
            .iter()
            .all(|side| found.is_planted(*side, *time) == made.is_planted(*side, *time))
    });

    assert!(agree.count() * 10 > made.frames() * 8 && !found.looping);
}

#[test]
fn a_mirror_image_swaps_sides_and_twice_is_the_original() {
    // Each joint has axes of its own, as an exporter's do.
    let mut turns = Vec::new();
    let plain = figure();
    let skeleton = altered(|joint| {
        let own = math::rotation(47.0 * turns.len() as f32, 71.0 * turns.len() as f32);
        let above = joint.parent.map_or(Quat::IDENTITY, |at| turns[at]);
        joint.rest =
            Transform::new(above.conjugate() * joint.rest.translation, above.conjugate() * own);
        turns.push(own);
    });

    let clip = sinew_anim::Retarget::new(&plain, &skeleton, Default::default())
        .unwrap()
        .clip(&built_in("stand turn 90 at 1.5 m/s"));
    let once = clip.mirrored(&skeleton);
    let twice = once.mirrored(&skeleton);
    let other = |name: &str| {
        skeleton
            .find(&name.replace("Left", "#").replace("Right", "Left").replace('#', "Right"))
            .unwrap()
    };

    for time in (0..24).map(|tenth| tenth as f32 / 10.0) {
        let own = in_world(&skeleton, &clip, time);
        let reflected: Vec<_> = skeleton
            .joints()
            .iter()
            .map(|joint| own[other(&joint.name)] * Vec3::new(-1.0, 1.0, 1.0))
            .collect();

        assert!(
            furthest(&reflected, &in_world(&skeleton, &once, time)) < 1e-4
                && furthest(&own, &in_world(&skeleton, &twice, time)) < 1e-4
        );
        assert_eq!(once.is_planted(Side::Left, time), clip.is_planted(Side::Right, time));
    }

    assert_eq!(twice.name, clip.name);
}

#[test]
fn the_generators_feet_stay_where_they_are_put() {
    let database = sinew_anim::Database::built_in();
    for clip in database.clips().iter().filter(|clip| clip.matched) {
        assert!(
            slide(database.skeleton(), clip) < if clip.looping { 0.05 } else { 0.2 },
            "{}: {}",
            clip.name,
            slide(database.skeleton(), clip)
        );
    }
}
