//! Files past the manual's limits. The command must refuse each within 400 MiB of address space and 20 s of processor.

use std::fs;
use std::path::Path;
use std::process::Command;

use sinew::core::StateHash;

const POSE: &str = "anim pose --frame 0";

fn refusal(folder: &Path, call: &str) -> String {
    let capped = format!("ulimit -v 409600 && ulimit -t 20 && exec \"$0\" {call}");
    let output = Command::new("sh")
        .args(["-c", &capped, env!("CARGO_BIN_EXE_sinew")])
        .current_dir(folder)
        .output()
        .unwrap();

    let problems = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{call}: {problems:.300}");
    problems
}

/// Writes a file beside a pack with more in its manifest, and requires the call to give a reason.
fn refuses(manifest: &str, (name, bytes): (&str, &[u8]), call: &str, why: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pack.toml"), format!("pack.version = 1\n{manifest}")).unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let problems = refusal(folder.path(), call);
    assert!(problems.contains(why), "{name}: {problems:.300}");
}

#[test]
fn a_file_of_too_many_bytes_is_not_read() {
    for (manifest, name, call, mebibytes) in [
        ("", "a.toml", "check .", 16),
        ("tables.weapons = ['a.csv']", "a.csv", "check .", 16),
        ("", "a.ini", "import tags a.ini", 16),
        ("levels.A.gltf = 'a.glb'", "a.glb", "check .", 256),
        ("levels.A.model = 'a.fbx'", "a.fbx", "check .", 256),
        ("", "a.bvh", "anim pose --frame 0 a.bvh", 256),
        ("catalog_profiles.A = {}", "a.json", "anim validate a.json", 256),
        ("databases.A.file = 'a.animdb'", "a.animdb", "check .", 1024),
        ("", "a.replay", "replay a.replay", 1024),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("pack.toml"), format!("pack.version = 1\n{manifest}"))
            .unwrap();
        fs::File::create(folder.path().join(name)).unwrap().set_len((mebibytes << 20) + 1).unwrap();

        let problems = refusal(folder.path(), call);
        assert!(
            problems.contains(&format!("limit of {mebibytes} MiB")) && problems.contains(name),
            "{problems}"
        );
    }
}

#[test]
fn a_small_file_of_too_many_values_is_not_parsed() {
    let why = "limit of 2000000 values";
    let list = format!("x = [{}]", "1,".repeat(3_000_000));
    refuses("", ("a.toml", list.as_bytes()), "check .", why);
    let table = format!("name,damage\n{}", ",".repeat(3_000_000));
    refuses("tables.weapons = ['a.csv']", ("a.csv", table.as_bytes()), "check .", why);

    let nodes =
        format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, "{},".repeat(4_100_000));
    refuses("", ("a.gltf", nodes.as_bytes()), &format!("{POSE} a.gltf"), "limit of 8000000 values");

    let head = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation }\nMOTION\nFrames: 1\nFrame Time: 0.001\n";
    let rows = format!("{head}{}", "0\n".repeat(1_000_001));
    refuses("", ("a.bvh", rows.as_bytes()), &format!("{POSE} a.bvh"), "at most 1000000 frames");
}

#[test]
fn a_small_model_that_stands_for_much_memory_is_refused() {
    let scene = |rest: &str| {
        format!(r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],{rest}}}"#)
    };
    let mesh = r#""meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]"#;
    let sparse = r#""accessors":[{"componentType":5126,"count":2000000000,"type":"VEC3",
        "sparse":{"count":0,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":0}}}]"#;
    let compressed = r#""accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
        "bufferViews":[{"buffer":0,"byteLength":1,"extensions":{"KHR_meshopt_compression":
        {"buffer":0,"byteLength":1,"byteStride":12,"count":2000000000,"mode":"ATTRIBUTES"}}}]"#;
    let one_byte = r#""bufferViews":[{"buffer":0,"byteLength":1}],"buffers":[{"byteLength":1,"uri":"data:;base64,AA=="}]"#;
    let instanced = r#""nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}]"#;

    for text in [
        scene(&format!(r#""nodes":[{}{{}}]"#, "{},".repeat(1_000_000))),
        scene(&format!(r#""nodes":[{{"mesh":0}}],{mesh},{sparse}"#)),
        scene(&format!(r#""nodes":[{{"mesh":0}}],{mesh},{compressed}"#)),
        scene(&format!(
            "{instanced},{mesh},{one_byte},{}",
            sparse.replace("2000000000", "2000000")
        )),
    ] {
        refuses(
            "levels.A.model = 'a.gltf'",
            ("a.gltf", text.as_bytes()),
            "check .",
            "limit of memory",
        );
    }

    let models: String = (1..400_000).map(|id| format!("Model:{id},\"\",\"\"{{}}\n")).collect();
    let text = format!("; FBX 7.4.0 project file\nObjects: {{\n{models}}}\n");
    refuses("levels.A.model = 'a.fbx'", ("a.fbx", text.as_bytes()), "check .", "limit of memory");
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str| open.repeat(100_000);
    let formula = format!("effects.A.duration = '{}1'", "(".repeat(1000));
    for (text, why) in [
        (format!("x = {}", deep("[")), "limit of 64"),
        (format!("[{}x]", deep("x.")), "limit of 64"),
        (formula, "32"),
    ] {
        refuses("", ("a.toml", text.as_bytes()), "check .", why);
    }

    let joints = format!("HIERARCHY ROOT a {{ {}", deep("JOINT b { OFFSET 0 0 0 CHANNELS 0 "));
    refuses("", ("a.bvh", joints.as_bytes()), &format!("{POSE} a.bvh"), "at most 1024 joints");
    let extras = format!(r#"{{"asset":{{"version":"2.0"}},"unknown":{}"#, deep("["));
    refuses("", ("a.gltf", extras.as_bytes()), &format!("{POSE} a.gltf"), "not glTF");
}

fn block(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_le_bytes(), body, &StateHash::of(body).0.to_le_bytes()].concat()
}

/// A replay of the empty pack in its own folder, which starts from this text of a save.
fn replay(save: &str, more: &[u8]) -> Vec<u8> {
    let content = sinew::prelude::Pack::from_toml("").unwrap().content.hash();
    let parts = [(); 0].as_slice();
    let header = postcard::to_stdvec(&("pack", Some("."), content, parts, save)).unwrap();
    [b"SINEWRPL\x01\0\0\0", &*block(&header), more, &block(&[0])].concat()
}

#[test]
fn a_replay_and_its_save_are_held_to_their_limits() {
    let list = format!("[{}0]", "0,".repeat(10_000_000));
    for (save, why) in [(list, "limit of 10000000 values"), ("[".repeat(100_000), "not valid JSON")]
    {
        refuses("", ("a.replay", &replay(&save, &[])), "replay a.replay", why);
    }

    let length = (32u32 << 20) + 1;
    let large = [&length.to_le_bytes(), &*vec![1; length as usize + 8]].concat();
    refuses("", ("a.replay", &replay("", &large)), "replay a.replay", "limit of 32 MiB");

    // It promises 2³⁵ ticks, and has none.
    let boast = block(&[1, 0x80, 0x80, 0x80, 0x80, 0x80, 1]);
    refuses("", ("a.replay", &replay("", &boast)), "replay a.replay", "damaged");
}

#[test]
fn sixty_thousand_misspelt_names_are_reported_wherever_they_stand() {
    let attributes: String = (0..60_000).map(|index| format!("Number{index} = 1\n")).collect();
    let misspelt: Vec<_> = (0..60_000).map(|index| format!("Nmber{index}")).collect();

    let in_list = format!("attribute_sets.All = {misspelt:?}");
    let formula = |name| format!("{{ attribute = 'Number0', add = 'target.{name}' }}");
    let formulas: Vec<_> = misspelt.iter().take(5000).map(formula).collect();
    let in_formulas = format!("effects.Many.modifiers = [{}]", formulas.join(","));

    for uses in [in_list, in_formulas] {
        let text = format!("{uses}\n[attributes]\n{attributes}");
        refuses("", ("a.toml", text.as_bytes()), "check .", "did you mean `Number0`?");
    }
}

#[test]
fn a_run_of_half_a_million_events_keeps_none_of_them() {
    let pack = "tags.declare = ['Cue.Chat']
        abilities.Chat = { activation = 'spawn', steps = [{ repeat = { steps = [{ wait = 0.00001 }, { cue = 'Cue.Chat' }] } }] }
        ability_sets.Chat = ['Chat']
        pawns.Talker.ability_sets = ['Chat']";
    let scenario =
        "version = 1\npawns.talker.type = 'Talker'\nexpect = [{ at = 300, position.x = 99 }]";

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("scenarios")).unwrap();
    fs::write(folder.path().join("pack.toml"), format!("pack.version = 1\n{pack}")).unwrap();
    fs::write(folder.path().join("scenarios/chat.toml"), scenario).unwrap();

    let output = refusal(folder.path(), "run . 1>&2");
    assert!(output.contains("0 of 1 expectations held, 301 ticks"), "{output:.300}");
}
