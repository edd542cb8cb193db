use base64::Engine;
use serde_json::{Value, json};
use sinew_anim::{Capture, ImportOptions, import};
use sinew_core::{Diagnostic, Vec3};

use crate::rig::parse;

/// A node with a child 1 m along X, and a track on that node with keys at 0 and 2 s.
fn file(path: &str, interpolation: &str, values: &[f32]) -> Value {
    let bytes: Vec<_> =
        [0.0, 2.0].iter().chain(values).flat_map(|value: &f32| value.to_le_bytes()).collect();
    let (shape, width) = if path == "rotation" { ("VEC4", 4) } else { ("VEC3", 3) };

    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "translation": [1, 0, 0] }, { "children": [0] }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes)) }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": values.len() / width, "type": shape },
        ],
        "animations": [{
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": path } }],
            "samplers": [{ "input": 0, "output": 1, "interpolation": interpolation }],
        }],
    })
}

fn read(file: &Value) -> Result<Capture, Diagnostic> {
    parse("model.gltf", &file.to_string())
}

fn child_at(file: &Value, time: f64) -> Vec3 {
    let capture = read(file).unwrap();
    capture.positions(capture.take("0").ok(), time)[0].1
}

#[test]
fn step_linear_and_cubic_tracks_follow_the_format() {
    let ends = [0.0, 0.0, 0.0, 0.0, 8.0, 0.0];
    assert_eq!(
        [0.5, 2.0].map(|time| child_at(&file("translation", "STEP", &ends), time).y),
        [0.0, 8.0]
    );

    assert_eq!(
        [0.5, 9.0].map(|time| child_at(&file("translation", "LINEAR", &ends), time).y),
        [2.0, 8.0]
    );
    assert_eq!(child_at(&file("scale", "LINEAR", &[1.0, 1.0, 1.0, 3.0, 1.0, 1.0]), 1.0).x, 2.0);

    // Halfway, Hermite's curve is the mean and an eighth of (leaving − arriving) × 2 s: 4 + (6 − 2) ÷ 4.
    let cubic = [9.0, 0.0, 6.0, 2.0, 8.0, 9.0].map(|y| [0.0, y, 0.0]);
    assert_eq!(child_at(&file("translation", "CUBICSPLINE", cubic.as_flattened()), 1.0).y, 5.0);
}

#[test]
fn keys_of_opposite_sign_go_the_short_way_round() {
    // No turn, and then a quarter about Z written as its negative.
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let at =
        child_at(&file("rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -half, -half]), 1.0);
    assert!(at.distance(Vec3::new(half, half, 0.0)) < 1e-5, "{at}");
}

#[test]
fn a_damaged_file_says_what_is_wrong() {
    for (place, value, message) in [
        ("/nodes/0", json!({ "children": [1] }), "its own ancestor"),
        ("/nodes/1/children", json!([0, 0]), "two parents"),
        ("/nodes/1/children", json!([7]), "there is no node 7"),
        ("/accessors/1/count", json!(4_000_000_000u64), "reaches past the end"),
        ("/accessors/1/count", json!(1), "has 2 times and 1 values"),
        ("/accessors/0/byteOffset", json!(4), "do not rise"),
        ("/animations/0/channels/0/sampler", json!(3), "there is no sampler 3"),
        ("/buffers/0/uri", json!("gone.bin"), "there is no `gone.bin`"),
    ] {
        let mut own = file("translation", "LINEAR", &[0.0; 6]);
        own["accessors"][0]["byteOffset"] = json!(0);
        *own.pointer_mut(place).unwrap() = value;
        let problem = read(&own).unwrap_err();
        assert!(problem.message.contains(message), "{place}: {problem}");
    }
}

#[test]
fn a_channel_that_points_at_a_node_moves_it_and_one_that_points_elsewhere_is_left_out() {
    let mut own = file("translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 8.0, 0.0]);
    let channel = |pointer| json!({ "sampler": 0, "target": { "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } } });
    own["animations"][0]["channels"] =
        json!([channel("/materials/0/emissiveFactor"), channel("/nodes/1/translation")]);
    own["scenes"] = json!([{ "name": "Spare" }]);
    assert_eq!(child_at(&own, 1.0).y, 4.0);
}

#[test]
fn a_clip_starts_at_its_first_key() {
    // The times are read from the second number of the buffer on: 2 s, and then 3 s.
    let mut own = file("translation", "LINEAR", &[3.0, 0.0, 0.0, 3.0, 6.0, 0.0]);
    own["accessors"][0]["byteOffset"] = json!(4);

    let imported =
        import(&[read(&own).unwrap()], &ImportOptions::default(), |_| {}).unwrap().remove(0);
    let mut pose = Default::default();
    imported.clips[0].sample(0.5, &mut pose);
    assert_eq!(
        (imported.clips[0].frames(), imported.skeleton.place(&pose, 1).translation.y),
        (31, 3.0)
    );
}

#[test]
fn clips_that_share_a_name_or_have_mixamos_take_their_files() {
    let capture = |file_name: &str, names: &[&str]| {
        let mut own = file("translation", "LINEAR", &[0.0; 6]);
        let animation = |name: &&str| json!({ "name": name, "channels": own["animations"][0]["channels"], "samplers": own["animations"][0]["samplers"] });
        own["animations"] = names.iter().map(animation).collect();
        parse(file_name, &own.to_string()).unwrap()
    };

    let captures = [
        capture("in/Jump.gltf", &["Armature|mixamo.com|Layer0"]),
        capture("Walk.gltf", &["Action"]),
        capture("Fight.gltf", &["action", "Kick", "Kick"]),
    ];
    let clips = import(&captures, &ImportOptions::default(), |_| {}).unwrap().remove(0).clips;
    assert_eq!(
        clips.iter().map(|clip| &clip.name).collect::<Vec<_>>(),
        ["Jump", "Walk", "Fight.action", "Kick", "Kick.2"]
    );
}
