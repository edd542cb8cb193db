use sinew_anim::{BuildSettings, Database, Schema};

use crate::rig::{WALK, built_in, figure, to_bvh};

#[test]
fn a_folder_is_built_with_its_tags_mirrors_and_paces_and_every_bad_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("more")).unwrap();

    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    for name in ["Walk.bvh", "more/Walk_Hurt.BVH", "Wave.bvh"] {
        write(name, &to_bvh(&built_in(WALK), 2.0, [30.0, 100.0], false, false));
    }

    write("._Walk.bvh", "a resource fork");
    let mut settings = BuildSettings::default();
    let mut steps = Vec::new();
    settings.skip = vec!["wave".into(), "Run*".into()];
    settings.paces = vec![2.0];
    settings.tags.insert("hurt".into(), vec!["*_hurt".into()]);
    let built = settings.build(folder.path(), |done, all| steps.push((done, all))).unwrap();

    // Two clips of 61 frames and of 31, each both ways round.
    assert_eq!(
        (built.database.clips().len(), built.database.poses(), steps.last()),
        (9, 368, Some(&(6, 6)))
    );

    assert_eq!(built.warnings[0].message, "no clip is named like `Run*`");
    assert!((built.database.clip("Walk at pace 2").unwrap().speed() - 3.0).abs() < 0.05);

    let index = built.database.index();
    let hurt = built.database.filter(["Hurt"], []);
    assert_eq!((0..368).filter(|row| index.tags(*row) & hurt.with != 0).count(), 184);

    write("a.bvh", "HIERARCHY");
    write("b.glb", "glTF");
    assert_eq!(settings.build(folder.path(), |_, _| {}).unwrap_err().len(), 2);
}

#[test]
fn a_file_comes_back_whole_and_one_that_is_damaged_or_later_is_refused() {
    let database =
        Database::new(figure(), vec![built_in(WALK), built_in("die")], Schema::default()).unwrap();
    let bytes = database.to_bytes();
    let read = Database::from_bytes("walk.animdb", &bytes).unwrap();

    assert!(
        read.clips() == database.clips()
            && read.skeleton() == database.skeleton()
            && read.schema() == database.schema()
    );

    let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 3], &bytes[at + 1..]].concat();
    for (bytes, why) in [
        (changed(0), "not an animation database"),
        (changed(8), "version 2"),
        (changed(999), "damaged"),
        (bytes[..500].into(), "cut short"),
    ] {
        assert!(
            Database::from_bytes("walk.animdb", &bytes).unwrap_err().message.contains(why),
            "{why}"
        );
    }
}

#[test]
fn a_schema_has_nine_samples_from_half_a_second_ago_to_a_second_ahead() {
    for times in [vec![-0.5, 0.2, 1.0], (1..10).map(|own| own as f32 / 9.0).collect()] {
        let mut schema = Schema::default();
        schema.trajectory = times;
        assert!(
            Database::new(figure(), vec![built_in(WALK)], schema)
                .unwrap_err()
                .contains("from -0.5 to 1")
        );
    }
}
