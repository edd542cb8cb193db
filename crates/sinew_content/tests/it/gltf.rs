//! Levels from glTF.

use serde_json::{Value, json};
use sinew_content::{Files, Pack};
use sinew_core::level::VolumeKind;
use sinew_core::{Diagnostics, Id, Vec3};
use sinew_sim::{Extensions, LevelId, Shapes};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 4.0]];

/// A tetrahedron's corners, each with four bytes of padding, and then its faces.
fn buffer() -> Vec<u8> {
    let corners = CORNERS
        .iter()
        .flat_map(|corner| [corner[0], corner[1], corner[2], f32::NAN])
        .flat_map(f32::to_le_bytes);
    corners.chain([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]).collect()
}

fn scene(nodes: Value) -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
        "materials": [{ "name": "ice" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 64, "byteStride": 16 }, { "buffer": 0, "byteOffset": 64, "byteLength": 12 }],
        "buffers": [{ "byteLength": 76, "uri": "my%20data.bin" }],
    })
}

fn binary(mut scene: Value) -> Vec<u8> {
    scene["buffers"][0].as_object_mut().unwrap().remove("uri");
    let mut text = scene.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let number = |number: usize| (number as u32).to_le_bytes();
    [
        b"glTF",
        &number(2),
        &number(28 + text.len() + 76),
        &number(text.len()),
        b"JSON",
        &text[..],
        &number(76),
        b"BIN\0",
        &buffer(),
    ]
    .concat()
}

fn load(model: Vec<u8>) -> Result<Pack, Diagnostics> {
    let files = [
        ("pack.toml", b"pack.version = 1".to_vec()),
        ("maps/a.toml", b"surfaces.Ice = {}\nlevels.A.gltf = '../art/a.gltf'".to_vec()),
        ("art/a.gltf", model),
        ("art/my data.bin", buffer()),
    ];

    Pack::load_with(
        Files::Memory(files.map(|(name, bytes)| (name.into(), bytes)).into()),
        &Extensions::default(),
    )
}

fn shapes(model: Vec<u8>) -> Shapes {
    load(model).unwrap().content.levels()[LevelId::from_index(0)].shapes.clone()
}

#[test]
fn nodes_place_meshes_and_their_names_make_hulls_and_volumes() {
    let half = 0.5f32.sqrt();
    let scene = scene(json!([
        { "translation": [10, 0, 0], "rotation": [0, half, 0, half], "children": [1, 2, 3, 4, 5] },
        { "name": "Floor", "mesh": 0, "scale": [3, 1, 1] },
        { "name": "Rock", "mesh": 0 },
        { "name": "UCX_Rock_01", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1] },
        { "name": "water_Pond", "mesh": 0, "scale": [1, 2, 1] },
        { "name": "NoCollision_Grass", "mesh": 0 },
    ]));

    let text = scene.to_string();
    let utf16 =
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();

    for model in
        [text.clone().into_bytes(), format!("\u{FEFF}{text}").into_bytes(), utf16, binary(scene)]
    {
        let Shapes { meshes, hulls, volumes, .. } = shapes(model);
        assert_eq!(
            (meshes.len(), meshes[0].triangles.len(), hulls.len(), volumes.len()),
            (1, 4, 1, 1)
        );

        // A quarter turn left takes +X to −Z, and +Z to +X.
        assert!(
            meshes[0].vertices[1].distance(Vec3::new(10.0, 0.0, -6.0)) < 1e-5
                && meshes[0].surface.is_some()
        );

        assert!(
            hulls[0].points.iter().any(|point| point.distance(Vec3::new(14.0, 5.0, 0.0)) < 1e-5)
        );

        let pond = volumes[0];
        assert!(pond.is == VolumeKind::Water && (pond.yaw - 90.0).abs() < 1e-3, "{pond:?}");
        assert!(
            pond.at.distance(Vec3::new(12.0, 1.0, -1.0)) < 1e-5
                && pond.size.distance(Vec3::new(2.0, 2.0, 4.0)) < 1e-5
        );
    }
}

#[test]
fn the_contents_hash_follows_the_shapes_and_not_the_looks() {
    let hash =
        |node: Value| load(scene(json!([node])).to_string().into_bytes()).unwrap().content.hash();
    assert_eq!(hash(json!({ "mesh": 0 })), hash(json!({ "mesh": 0, "name": "Renamed" })));
    assert_ne!(hash(json!({ "mesh": 0 })), hash(json!({ "mesh": 0, "translation": [0, 0.01, 0] })));
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let cases = [
        ("/nodes/0", json!({ "mesh": 0, "children": [0] }), "its own ancestor"),
        ("/nodes/0/mesh", json!(7), "there is no mesh 7"),
        ("/nodes/0", json!({ "mesh": 0, "scale": [1e5, 1, 1] }), "not within 16 km"),
        (
            "/nodes/0",
            json!({ "mesh": 0, "name": "Water_", "rotation": [0.5, 0, 0, 0.8] }),
            "only about the vertical",
        ),
        ("/nodes/0", json!({}), "no triangles"),
        ("/accessors/0/count", json!(3), "there is no vertex 3"),
        ("/accessors/0/count", json!(u64::MAX), "past the end of its buffer"),
        ("/buffers/0/uri", json!("lost.bin"), "`art/lost.bin`: there is no such file"),
        ("/buffers/0/uri", json!("data:application/octet-stream;base64,@@"), "damaged"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "export it without that"),
        ("/asset", json!(3), "it is not glTF 2"),
    ];

    for (place, value, cause) in cases {
        let mut scene = scene(json!([{ "mesh": 0 }]));
        scene["extensionsRequired"] = json!([]);
        *scene.pointer_mut(place).unwrap() = value;

        let problems = load(scene.to_string().into_bytes()).err().unwrap();
        let named = problems[0].message.replace("maps/../", "");
        assert!(
            problems.len() == 1
                && (problems[0].file.as_str(), problems[0].line) == ("maps/a.toml", 2)
                && named.contains(cause),
            "{problems}"
        );
    }
}

#[test]
fn no_cut_or_changed_byte_of_a_binary_file_panics() {
    let whole = binary(scene(json!([{ "mesh": 0, "name": "UCX_A" }])));
    assert!((0..whole.len()).step_by(7).all(|length| load(whole[..length].to_vec()).is_err()));

    let refused = (0..whole.len()).filter(|&at| {
        let mut damaged = whole.clone();
        damaged[at] ^= [1, 0x0C, 0x80][at % 3];
        load(damaged).is_err()
    });

    assert!(refused.count() > whole.len() / 2);
}
