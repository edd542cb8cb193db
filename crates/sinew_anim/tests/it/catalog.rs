use sinew_anim::{Catalog, Clip, Database, Schema};

use crate::rig::{WALK, built_in, figure, sample};

#[test]
fn coverage_needs_another_take_and_quality_falls_with_sliding_and_jerks() {
    let walk = built_in(WALK);
    let skeleton = figure();
    let remade = |name: &str, change: &dyn Fn(usize) -> sinew_core::Vec3| {
        let poses = (0..61).map(|frame| {
            let time = frame as f32 / 30.0;
            let mut pose = sample(&walk, frame as f32 / 30.0);
            pose[0].translation += walk.root(time).at + change(frame);
            pose
        });

        Clip::new(name, &skeleton, 30.0, &poses.collect::<Vec<_>>()).unwrap()
    };

    let run = built_in("stand 9 m/s at 180");
    let clips = vec![
        remade("a clean", &|_| Default::default()),
        remade("b sliding", &|frame| [0.0, 0.0, -0.2 * frame as f32 / 30.0].into()),
        remade("c jerky", &|frame| [0.0, if frame % 10 == 5 { 0.4 } else { 0.0 }, 0.0].into()),
        run.mirrored(&skeleton),
        run,
    ];

    let mut catalog = Catalog::default();
    catalog.add(
        &Database::new(skeleton.clone(), clips, Schema::default()).unwrap(),
        "Walks",
        "Urban",
        "walk",
    );

    let [clean, sliding, jerky, alone] = &catalog.clips[..] else { panic!("{catalog:?}") };
    assert!(
        clean.pose_coverage == 1.0 && alone.pose_coverage == 0.0 && clean.trajectory_samples == 9,
        "{catalog:?}"
    );

    // A slide of 0.2 m/s costs a fifth. Each spike spoils three frames in ten.
    assert!(
        clean.quality > 0.93
            && (sliding.quality - 0.8).abs() < 0.05
            && (jerky.quality - 0.7).abs() < 0.07,
        "{catalog:?}"
    );
    assert_eq!(Catalog::from_json("catalog.json", catalog.to_json().as_bytes()).unwrap(), catalog);
}

#[test]
fn a_file_that_is_no_catalog_says_where() {
    let read = |text: &str| {
        Catalog::from_json("c.json", text.as_bytes()).map_err(|own| (own.line, own.message))
    };
    assert_eq!(
        read("{\"schema_version\": 2}"),
        Err((0, "it has schema version 2, and this release reads 1".into()))
    );

    assert_eq!(
        read("{\"schema_version\": 1,\n\"clips\": [{}]}"),
        Err((2, "this is not a catalog: missing field `name`".into()))
    );
}
