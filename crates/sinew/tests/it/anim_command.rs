//! `sinew anim`.

use serde_json::json;
use sinew::anim::{Catalog, CatalogEntry};

use crate::command::{sinew, sinew_json};
use crate::pack_folder;

/// Two stiff legs that glide along −Z at 1 m/s, in centimetres.
fn glide() -> String {
    let joint = |name: String, offset: &str, inner: String| {
        format!("JOINT {name} {{ OFFSET {offset} {inner} }}\n")
    };
    let leg = |side: &str, x: &str| {
        let knee = joint(
            format!("{side}Leg"),
            "0 -42 0",
            joint(format!("{side}Foot"), "0 -42 0", String::new()),
        );

        joint(format!("{side}UpLeg"), &format!("{x} 0 0"), knee)
    };

    let rows: String = (0..50).map(|frame| format!("0 92 {}\n", -4 * frame)).collect();
    let legs = leg("Left", "-9") + &leg("Right", "9");
    format!(
        "HIERARCHY\nROOT Hips\n{{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n{legs}}}\nMOTION\nFrames: 50\nFrame Time: 0.04\n{rows}"
    )
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| std::fs::write(path, text))
            .unwrap();
    }

    folder
}

#[test]
fn pose_gives_a_frames_joints_and_tells_a_wrong_call_from_a_wrong_file() {
    let folder = folder_with(&[
        ("a.bvh", &glide()),
        ("short.bvh", &glide().replace("Frames: 50", "Frames: 51")),
    ]);

    for when in [["--frame", "10"], ["--time", "0.4"]] {
        let (status, pose) =
            sinew_json(folder.path(), &[&["anim", "pose", "a.bvh"], &when[..]].concat());
        assert_eq!((status, &pose["frames"], &pose["frame_time"]), (0, &json!(50), &json!(0.04)));
        assert_eq!(
            pose["joints"][3],
            json!({ "name": "LeftFoot", "position": [-9.0, 8.0, -40.0] })
        );
    }

    let status = |more: &[&str]| sinew(folder.path(), &[&["anim", "pose"], more].concat()).0;
    assert_eq!(
        [&["short.bvh"][..], &["a.bvh", "--frame", "50"], &["a.bvh", "--clip", "b"], &["b.bvh"]]
            .map(status),
        [1, 2, 2, 2]
    );
}

#[test]
fn a_pack_builds_its_databases_and_catalogues_them() {
    let manifest = "pack.version = 1\ncells.Town = {}\ncatalog_profiles.Big.clips = 3\n[databases.Walks]\nfile = 'out/walks.animdb'\nclips = 'takes'\ncells = ['Town']\nmodes = ['walk']";
    let folder = folder_with(&[
        ("pack.toml", manifest),
        ("takes/a.bvh", &glide()),
        ("takes/b.bvh", &glide()),
    ]);

    let call = |arguments: &[&str]| sinew_json(folder.path(), arguments);
    assert_eq!(call(&["check", "."]).1["problems"][0]["severity"], "warning");

    // 1.96 s at 30 frames a second is 60 frames, for each of two takes and their mirror images.
    assert_eq!(call(&["anim", "build", "."]).1["databases"][0]["poses"], 240);
    assert_eq!(
        (
            call(&["check", "."]).1["problems"].clone(),
            call(&["anim", "catalog", "."]).1["clips"].clone()
        ),
        (json!([]), json!(2))
    );

    let (status, judged) = call(&["anim", "validate", "catalog.json"]);
    assert_eq!(
        (status, &judged["problems"][0]["message"]),
        (1, &json!("the catalog has 2 clips, and 3 are required"))
    );
    assert_eq!(call(&["anim", "build", "takes", "-o", "takes/a.bvh"]).0, 2);
}

#[test]
fn a_preview_plays_a_clip_or_a_run_and_keeps_names_as_text() {
    let file = if cfg!(windows) { "a.bvh" } else { "<!--<b>.bvh" };
    let folder = folder_with(&[(file, &glide())]);
    assert_eq!(sinew_json(folder.path(), &["anim", "preview", file]).1["frames"], 60);
    let page = std::fs::read_to_string(folder.path().join("sinew-preview.html")).unwrap();
    assert!(!page.contains("<b>") && !page.contains("<!--"));

    let (status, run) = sinew_json(folder.path(), &["anim", "preview"]);
    assert!(
        status == 0
            && run["slide"].as_f64().unwrap() < 0.02
            && run["stray"].as_f64().unwrap() < 0.15,
        "{run}"
    );
}

/// The least that the production profile takes: 15 databases of 2,000 clips. Its figures are made up.
fn synthetic() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.synthetic = true;
    for (cell, mode) in ["Urban", "Period", "Frontier", "Hunter", "SciFi"]
        .into_iter()
        .flat_map(|cell| ["run", "walk", "crouch"].map(|mode| (cell, mode)))
    {
        catalog.clips.extend((0..2000).map(|number| {
            let mut clip = CatalogEntry::default();
            clip.name = format!("synthetic {number}");
            clip.database = format!("{cell}.{mode}");
            clip.cell = cell.into();
            clip.mode = mode.into();
            (clip.pose_coverage, clip.quality, clip.trajectory_samples) =
                if number % 2 == 0 { (0.86, 0.82, 9) } else { (0.95, 0.91, 12) };
            clip
        }));
    }

    catalog
}

#[test]
fn a_synthetic_catalog_of_30000_clips_meets_the_production_profile_until_any_figure_falls() {
    let catalog = synthetic();
    let seven = pack_folder("seven-worlds");
    let folder = folder_with(&[("synthetic.json", &catalog.to_json())]);
    let (status, out, _) = sinew(
        folder.path(),
        &["anim", "validate", "synthetic.json", "--pack", seven.to_str().unwrap()],
    );

    assert_eq!(
        (status, &*out),
        (0, "30000 clips, which are synthetic; 0 faults by `production`.\n")
    );

    let repertoire = sinew::prelude::Pack::load(seven).unwrap().repertoire;
    let faults = |change: fn(&mut Vec<CatalogEntry>)| {
        let mut own = catalog.clone();
        change(&mut own.clips);
        repertoire.catalog_profiles().iter().next().unwrap().1.judge(&own).join("; ")
    };

    assert_eq!(
        faults(|clips| _ = clips.pop()),
        "the catalog has 29999 clips, and 30000 are required; the database `SciFi.crouch` has 1999 clips, and 2000 are required"
    );

    assert_eq!(
        faults(|clips| clips[0].pose_coverage = 0.859),
        "`synthetic 0` in `Urban.run` has a pose coverage of 0.859, and 0.86 is required"
    );

    assert_eq!(
        faults(|clips| clips[0].quality = 0.819),
        "`synthetic 0` in `Urban.run` has a quality of 0.819, and 0.82 is required"
    );

    assert_eq!(
        faults(|clips| clips[0].trajectory_samples = 8),
        "`synthetic 0` in `Urban.run` has 8 trajectory samples, and 9 are required"
    );

    assert_eq!(
        faults(|clips| clips[1].name = "Synthetic 0".into()),
        "`Synthetic 0` in `Urban.run` is listed twice"
    );

    assert_eq!(
        faults(|clips| clips[..2000].iter_mut().for_each(|own| own.quality = 0.85)),
        "the database `Urban.run` has a mean quality of 0.85, and 0.86 is required"
    );

    assert_eq!(
        faults(|clips| clips[..2000].iter_mut().for_each(|own| own.pose_coverage = 0.89)),
        "the database `Urban.run` has a mean pose coverage of 0.89, and 0.9 is required"
    );

    assert_eq!(
        faults(|clips| clips[..2000].iter_mut().for_each(|own| own.mode = "walk".into())),
        "no database is for `run` in `Urban`"
    );
}
