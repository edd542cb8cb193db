//! Real captures and rigs.

use std::sync::{Arc, OnceLock};

use sinew_anim::{
    BuildSettings, Capture, Database, ImportOptions, Imported, Physique, Retarget, Side, import,
};
use sinew_core::{Vec3, math};

use crate::rig::{DT, Walker, furthest, in_world, motion, sample, slide};

fn imported(file: &str) -> Imported {
    let capture = Capture::read(motion().join(file)).unwrap();
    import(&[capture], &ImportOptions::default(), |_| {}).unwrap().remove(0)
}

fn locomotion() -> &'static Arc<Database> {
    static ALL: OnceLock<Arc<Database>> = OnceLock::new();
    let folder = motion().join("locomotion");
    ALL.get_or_init(|| BuildSettings::default().build(&folder, |_, _| {}).unwrap().database.into())
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn every_file_loads_and_its_joints_are_where_other_programs_put_them() {
    let folder = motion();
    let files = ["exporters", "locomotion", "rigs"]
        .iter()
        .flat_map(|own| folder.join(own).read_dir().unwrap())
        .map(|own| own.unwrap().path());

    let captures: Vec<_> =
        files.filter(|own| Capture::is_named(own)).map(|own| Capture::read(own).unwrap()).collect();
    let clips = import(&captures, &ImportOptions::default(), |_| {})
        .unwrap()
        .iter()
        .map(|own| own.clips.len())
        .sum::<usize>();

    assert_eq!((captures.len(), clips), (78, 69 + 4 + 46 + 3 + 1 + 1 + 9));

    let rows: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for row in &rows {
        let capture = captures
            .iter()
            .find(|own| std::path::Path::new(own.file()).ends_with(row["file"].as_str().unwrap()))
            .unwrap();

        let take = capture.take(row["clip"].as_str().unwrap_or("0")).unwrap();
        let time = row["time"]
            .as_f64()
            .unwrap_or_else(|| row["frame"].as_f64().unwrap() * take.frame_time);
        let expected: Vec<Vec3> = row["joints"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| serde_json::from_value(own["position"].clone()).unwrap())
            .collect();

        let found: Vec<_> = capture.positions(Some(take), time).iter().map(|own| own.1).collect();
        let size = expected.iter().fold(Vec3::MIN, |a, b| a.max(*b))
            - expected.iter().fold(Vec3::MAX, |a, b| a.min(*b));

        assert!(
            found.len() == expected.len()
                && furthest(&found, &expected) < 0.001 * size.max_element(),
            "{} at {time}",
            row["file"]
        );
        assert!(row["frames"].is_null() || row["frames"] == take.frames);
    }

    assert_eq!(rows.len(), 87);
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn each_rig_is_found_and_stands_at_a_likely_size_facing_forward() {
    for (file, leg, arm) in [
        (
            "exporters/cmu_05_20-daz.bvh",
            ["lThigh", "lShin", "lFoot"],
            ["lShldr", "lForeArm", "lHand"],
        ),
        (
            "exporters/cmu_05_20-mb.bvh",
            ["LeftUpLeg", "LeftLeg", "LeftFoot"],
            ["LeftArm", "LeftForeArm", "LeftHand"],
        ),
        (
            "exporters/cmu_131_01-max.bvh",
            ["LeftHip", "LeftKnee", "LeftAnkle"],
            ["LeftShoulder", "LeftElbow", "LeftWrist"],
        ),
        (
            "exporters/makehuman_tpose.bvh",
            ["upperleg01.L", "lowerleg01.L", "foot.L"],
            ["upperarm01.L", "lowerarm01.L", "wrist.L"],
        ),
        (
            "locomotion/Male1_A1_Stand.bvh",
            ["LeftUpLeg", "LeftLeg", "LeftFoot"],
            ["LeftArm", "LeftForeArm", "LeftHand"],
        ),
        (
            "rigs/AnimationLibrary_Godot_Standard.gltf",
            ["DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"],
            ["DEF-upper_arm.L", "DEF-forearm.L", "DEF-hand.L"],
        ),
    ] {
        let Imported { skeleton, clips, .. } = imported(file);
        let rig = skeleton.rig().unwrap();
        let names = |limb: sinew_anim::Limb| {
            [limb.upper, limb.lower, limb.end].map(|joint| &*skeleton.joints()[joint].name)
        };
        assert_eq!([names(rig.legs[0]), names(rig.arms.unwrap()[0])], [leg, arm]);

        let [hip, head] = [rig.legs[0].upper, *rig.neck.last().unwrap()]
            .map(|joint| skeleton.place(skeleton.rest(), joint).translation);
        assert!(
            (0.7..1.1).contains(&hip.y) && hip.x < -0.04 && (1.25..1.8).contains(&head.y),
            "{file}: {hip} {head}"
        );

        // CMU's rigs have bones of no length.
        let pose = sample(&clips[0], 1.0);
        for place in [Vec3::ZERO, hip, head, Vec3::splat(9.0)] {
            crate::ik::solve_all(&skeleton, &pose, place);
        }

        let figure = crate::rig::figure();
        let walk = crate::rig::built_in(crate::rig::WALK);
        assert!(
            rig.legs[0].tip.is_none()
                || slide(
                    &skeleton,
                    &Retarget::new(&figure, &skeleton, Physique::Humanoid).unwrap().clip(&walk)
                ) < 0.02,
            "{file}"
        );

        let back = Retarget::new(&skeleton, &figure, Physique::Humanoid).unwrap().pose(&pose);
        assert!(
            back.iter().all(|own| own.rotation.is_normalized() && own.translation.is_finite()),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn one_take_on_two_rigs_loses_its_t_pose_and_each_checks_the_others_retarget() {
    let daz = imported("exporters/cmu_05_20-daz.bvh");
    let mb = imported("exporters/cmu_05_20-mb.bvh");

    for (from, to) in [(&daz, &mb), (&mb, &daz)] {
        let clip = &from.clips[0];
        assert!(
            from.warnings.len() == 1 && from.warnings[0].message.contains("reference pose"),
            "{}",
            from.file
        );

        assert!(
            (1089.0..1094.1).contains(&(clip.seconds() * 120.0))
                && furthest(
                    &in_world(&from.skeleton, clip, 0.0),
                    &in_world(&from.skeleton, clip, 0.033)
                ) < 0.1
        );

        // The mean degrees between the limbs' bones in a clip and in the other conversion, lined up by their ends.
        let apart = |skeleton: &sinew_anim::Skeleton, clip: &sinew_anim::Clip| {
            let bones = |skeleton: &sinew_anim::Skeleton, clip: &sinew_anim::Clip, ago: f32| {
                let (rig, at) = (
                    skeleton.rig().unwrap(),
                    crate::rig::places(
                        skeleton,
                        &sample(clip, clip.seconds() - ago),
                        Default::default(),
                    ),
                );

                [rig.legs, rig.arms.unwrap()].concat().into_iter().flat_map(move |limb| {
                    [at[limb.lower] - at[limb.upper], at[limb.end] - at[limb.lower]]
                })
            };

            let pairs = (0..90).flat_map(|tenth| {
                bones(skeleton, clip, tenth as f32 / 10.0).zip(bones(
                    &to.skeleton,
                    &to.clips[0],
                    tenth as f32 / 10.0,
                ))
            });

            pairs.map(|(ours, theirs)| ours.angle_between(theirs).to_degrees()).sum::<f32>() / 720.0
        };

        let carried =
            Retarget::new(&from.skeleton, &to.skeleton, Physique::Humanoid).unwrap().clip(clip);
        let retargeted = apart(&to.skeleton, &carried);
        let unchanged = apart(&from.skeleton, clip);
        println!(
            "{retargeted:.1}° from the other conversion, which is {unchanged:.1}° from this one"
        );
        assert!(retargeted < unchanged + 3.0 && retargeted < 15.0);
    }
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn the_mannequins_walk_is_in_place_and_takes_the_speed_of_its_feet() {
    let own = imported("rigs/AnimationLibrary_Godot_Standard.gltf");
    let clip = |name: &str| own.clips.iter().find(|clip| clip.name == name).unwrap();
    assert!(own.warnings.iter().any(|own| own.message.starts_with("`Walk_Loop` stays in place")));

    let walk = clip("Walk_Loop");
    assert!(
        walk.looping && walk.root_motion(0.0, 1.0).at.z < -0.7 && slide(&own.skeleton, walk) < 0.15,
        "{}",
        slide(&own.skeleton, walk)
    );
    assert_eq!([clip("Idle_Loop").speed(), clip("Swim_Idle_Loop").speed()], [0.0; 2]);
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn a_fox_stands_on_four_legs_and_walks_by_a_persons_captures() {
    let fox = imported("rigs/Fox.glb");
    let database = locomotion();
    let rig = fox.skeleton.rig().unwrap();
    assert!(rig.four_legged && (0.2..0.6).contains(&rig.leg()));

    let mut walker =
        Walker::new(&database.retargeted(&fox.skeleton, Physique::Wildlife).unwrap().into());
    walker.go(Vec3::X * 0.5, 3.0);

    let frames: Vec<_> = (0..240).map(|_| walker.step(DT).joints()).collect();
    for paw in [rig.legs, rig.arms.unwrap()].concat().iter().map(|limb| limb.sole()) {
        let still = frames
            .windows(2)
            .filter(|pair| (pair[0][paw] - pair[1][paw]).with_y(0.0).length() < 1e-3)
            .count();
        assert!((90..170).contains(&still), "{still}");
    }
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn a_gallop_in_place_goes_as_fast_as_its_paws_slide() {
    let fox = imported("rigs/Fox.glb");
    let speed = |name: &str| {
        let clip = fox.clips.iter().find(|clip| clip.name == name).unwrap();
        clip.root_motion(0.0, 0.5).at.length() / 0.5
    };

    // In the file, a hind paw that is down slides back at 1.5 to 2.7 m/s.
    assert!((1.5..2.7).contains(&speed("Run")), "{}", speed("Run"));
    assert!(speed("Survey") < 0.05);
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn a_real_walk_mirrors_back_to_itself_and_has_each_foot_down_for_about_half_of_the_time() {
    let database = locomotion();
    let skeleton = database.skeleton();
    let walk = database.clip("Male1_B3_Walk").unwrap();
    let once = walk.mirrored(skeleton);
    let times = || (0..60).map(|tenth| tenth as f32 / 10.0);
    let twice = once.mirrored(skeleton);

    assert!(
        times().all(|time| furthest(
            &in_world(skeleton, walk, time),
            &in_world(skeleton, &twice, time)
        ) < 1e-4)
    );

    assert!(
        slide(skeleton, &once) < slide(skeleton, walk) + 0.03,
        "{} {}",
        slide(skeleton, &once),
        slide(skeleton, walk)
    );

    assert!(Side::BOTH.iter().all(|side| {
        (27..40).contains(&times().filter(|time| walk.is_planted(*side, *time)).count())
    }));
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn real_captures_hold_a_steady_stick_and_stand_still() {
    let database = locomotion();
    for speed in [1.3, 3.0, 4.8] {
        crate::matching::holds_steady(database, speed);
    }
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn along_starts_stops_and_turns_feet_slide_under_2_cm_a_second_and_the_body_keeps_to_the_pawn() {
    let database = locomotion();
    for seed in 0..4 {
        let mut walker = Walker::new(database);
        let mut rng = sinew_core::Rng::new(seed);
        let mut heading = 0.0;
        let mut slid = 0.0;
        let mut down = 0.0;
        let mut before = [None::<Vec3>; 2];

        for speed in [0.0, 1.5, 1.5, 0.0, 4.8, 4.8, 1.5, 3.0, 0.0, 1.0, 4.8, 0.0].repeat(2) {
            heading += rng.between(-135.0, 135.0);
            walker.pawn.wish = math::direction(heading, 0.0) * speed;
            for _ in 0..150 {
                assert!(
                    (walker.step(DT).joints()[0] - walker.pawn.position).with_y(0.0).length()
                        < 0.15
                );

                for side in Side::BOTH {
                    let (clip, time) = walker.matcher.playing();
                    let now = clip.is_planted(side, time).then(|| walker.toe(side).with_y(0.0));
                    if let Some((before, now)) =
                        std::mem::replace(&mut before[side as usize], now).zip(now)
                    {
                        slid += before.distance(now);
                        down += DT;
                    }
                }
            }
        }

        println!(
            "seed {seed}: {:.2} cm/s over {down:.1} s of contact, with {} transitions",
            100.0 * slid / down,
            walker.jumps.len()
        );
        assert!(slid / down < 0.02 && down > 50.0);
    }
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn a_body_turns_round_to_go_back_and_neither_skips_nor_stoops_on_a_plain_walk() {
    let database = locomotion();
    let mut walker = Walker::new(database);
    let head = database.skeleton().find("Head").unwrap();

    for heading in [0.0, 170.0, -20.0, -160.0, 60.0, -120.0] {
        let yaw = walker
            .go(Vec3::ZERO, 0.5)
            .go(math::direction(heading, 0.0) * 1.5, 2.0)
            .matcher
            .root()
            .yaw;

        assert!(
            math::direction(yaw, 0.0).dot(math::direction(heading, 0.0)) > 0.9,
            "{heading}: {yaw}"
        );

        for frame in 0..240 {
            walker.pawn.wish *= f32::from(frame < 120);
            // The actor's head is 1.72 m up at rest.
            assert!(
                (1.5..1.8).contains(&walker.step(DT).joints()[head].y),
                "{heading}: {} {:?}",
                walker.joints()[head].y,
                walker.jumps.last()
            );
        }
    }
}
