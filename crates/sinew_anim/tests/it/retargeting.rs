use sinew_anim::{Joint, Physique, Retarget, RigNames, Skeleton, Transform};
use sinew_core::{Quat, Vec3};

use crate::rig::{WALK, altered, built_in, figure, furthest, in_world, slide};

#[test]
fn on_legs_half_as_long_the_path_is_halved_and_the_feet_do_not_slide() {
    let short = altered(|joint| {
        joint.rest.translation *=
            if joint.name.ends_with("tLeg") || joint.name.ends_with("Foot") { 0.5 } else { 1.0 }
    });

    let walk = Retarget::new(&figure(), &short, Physique::Humanoid).unwrap().clip(&built_in(WALK));
    assert!(
        (walk.speed() - 0.75).abs() < 1e-3 && slide(&short, &walk) < 0.01,
        "{}",
        slide(&short, &walk)
    );
}

#[test]
fn a_t_pose_that_faces_another_way_moves_as_the_source_does() {
    let spread = altered(|joint| {
        joint.rest.rotation = match &*joint.name {
            "Hips" => sinew_core::math::rotation(140.0, 0.0),
            "LeftArm" => Quat::from_rotation_z(-1.57),
            "RightArm" => Quat::from_rotation_z(0.8),
            _ => Quat::IDENTITY,
        };
    });

    let from = figure();
    let run = built_in("stand turn 90 at 6 m/s");
    let own = Retarget::new(&from, &spread, Physique::Humanoid).unwrap().clip(&run);
    assert!((0..24).all(|tenth| furthest(
        &in_world(&from, &run, tenth as f32 / 10.0),
        &in_world(&spread, &own, tenth as f32 / 10.0)
    ) < 0.02));
}

#[test]
fn the_names_of_common_rigs_are_known() {
    for (left, right, parts) in [
        (
            "mixamorig:Left#",
            "mixamorig:Right#",
            ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"],
        ),
        (
            "#_l",
            "#_r",
            ["clavicle", "upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball"],
        ),
        (
            "DEF-#.L",
            "DEF-#.R",
            ["shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe"],
        ),
        (
            "Bip01 L #",
            "Bip01 R #",
            ["Clavicle", "UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot", "Toe0"],
        ),
        ("l#", "r#", ["Collar", "Shldr", "ForeArm", "Hand", "Thigh", "Shin", "Foot", "Toe"]),
        (
            "J_Bip_L_#",
            "J_Bip_R_#",
            ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "ToeBase"],
        ),
        (
            "LEFT#",
            "RIGHT#",
            ["COLLAR", "SHOULDER", "ELBOW", "WRIST", "HIP", "KNEE", "ANKLE", "TOE"],
        ),
    ] {
        let limb = |parts: &[&str]| {
            [left, right]
                .map(|form| parts.iter().map(|part| form.replace('#', part)).collect::<Vec<_>>())
        };

        let mut names = parts.chunks(4).flat_map(limb).flatten();
        let skeleton = altered(|joint| {
            joint.name = if joint.name.starts_with(['L', 'R']) {
                names.next().unwrap()
            } else {
                joint.name.clone()
            }
        });

        assert_eq!(skeleton.rig().unwrap(), figure().rig().unwrap(), "{left}");
    }
}

#[test]
fn joints_of_no_convention_are_named_by_hand() {
    let mut joints = figure().joints().to_vec();
    for (at, joint) in joints.iter_mut().enumerate() {
        joint.name = format!("j{at}");
    }

    let mut names = RigNames::default();
    assert!(Skeleton::new(joints.clone(), &names).unwrap().rig().unwrap_err().contains("feet"));
    names.feet = Some(["j15".into(), "j91".into()]);
    assert!(
        Skeleton::new(joints.clone(), &names)
            .unwrap()
            .rig()
            .unwrap_err()
            .contains("no joint `j91`")
    );

    names.feet = Some(["j15".into(), "j19".into()]);
    assert_eq!(
        Skeleton::new(joints, &names).unwrap().rig().unwrap().legs,
        figure().rig().unwrap().legs
    );
}

/// A horse whose legs are about so many times the figure's.
fn beast(size: f32) -> Skeleton {
    let mut joints = Vec::new();
    let mut add = |name: String, parent, at: [f32; 3]| {
        (
            joints.push(Joint::new(name, parent, Transform::facing(Vec3::from(at) * size, 0.0))),
            Some(joints.len() - 1),
        )
            .1
    };

    let hips = add("Hips".into(), None, [0.0, 0.9, 0.5]);
    let chest = add("Chest".into(), hips, [0.0, 0.0, -1.0]);
    add("Head".into(), chest, [0.0, 0.4, -0.4]);

    for (side, x) in [("Left", -0.15), ("Right", 0.15)] {
        for (top, end) in [(hips, "Foot"), (chest, "Hand")] {
            let parts =
                [("Upper", [x, 0.0, 0.0]), ("Lower", [0.0, -0.42, -0.2]), (end, [0.0, -0.42, 0.2])];
            parts
                .into_iter()
                .fold(top, |parent, (part, at)| add(format!("{side}{part}"), parent, at));
        }
    }

    Skeleton::new(joints, &RigNames::default()).unwrap()
}

#[test]
fn a_quadruped_trots_and_its_scale_is_held_where_wildlifes_is_not() {
    let scale = |size, build| {
        (Retarget::new(&figure(), &beast(size), build).unwrap().scale() * 100.0).round() / 100.0
    };
    assert_eq!([0.2, 1.3, 3.0].map(|size| scale(size, Physique::Quadruped)), [0.5, 1.3, 2.0]);
    assert_eq!([0.2, 3.0].map(|size| scale(size, Physique::Wildlife)), [0.2, 3.0]);
    assert!(
        Retarget::new(&figure(), &beast(1.0), Physique::Humanoid)
            .unwrap_err()
            .contains("four legs")
    );

    let horse = beast(1.3);
    let walk = Retarget::new(&figure(), &horse, Physique::Quadruped).unwrap().clip(&built_in(WALK));
    let [hind, front] = ["LeftFoot", "RightHand"].map(|name| horse.find(name).unwrap());
    assert!(slide(&horse, &walk) < 0.02, "{}", slide(&horse, &walk));
    for places in (0..10).map(|tenth| in_world(&horse, &walk, tenth as f32 / 10.0)) {
        assert!((places[front] - places[hind]).distance(Vec3::new(0.39, 0.0, -1.3)) < 0.03);
    }
}

#[test]
fn an_aliens_knees_go_on_bending_backward() {
    let alien = altered(|joint| {
        joint.rest.translation.z += if joint.name.ends_with("tLeg") {
            0.25
        } else if joint.name.ends_with("Foot") {
            -0.25
        } else {
            0.0
        }
    });

    let walk = Retarget::new(&figure(), &alien, Physique::Alien).unwrap().clip(&built_in(WALK));
    let leg = alien.rig().unwrap().legs[0];
    assert!(slide(&alien, &walk) < 0.01);
    for places in (0..10).map(|tenth| in_world(&alien, &walk, tenth as f32 / 10.0)) {
        assert!(places[leg.lower].z > places[leg.upper].midpoint(places[leg.end]).z + 0.1);
    }
}
