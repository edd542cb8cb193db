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
        ("/extensionsRequired", json!(["ACME_mesh_warp"]), "export it without that"),
        ("/extensionsUsed", json!(["CESIUM_RTC"]), "export it without that"),
        ("/nodes/0", json!({ "mesh": 0, "extras": { "sinew": "watre" } }), "did you mean `water`?"),
        (
            "/nodes/0",
            json!({ "name": "Here", "extras": { "sinew": "start", "team": 1.5 } }),
            "node `Here`: a team is a whole number",
        ),
        ("/nodes/0", json!({ "name": "Start", "extras": { "tag": "Nope" } }), "unknown tag `Nope`"),
        ("/nodes/0", json!({ "mesh": 0, "extras": { "surface": "Ise" } }), "did you mean `Ice`?"),
        ("/nodes/0", json!({ "mesh": 0, "extras": { "levels": "B" } }), "unknown level `B`"),
        (
            "/accessors/0",
            json!({ "componentType": 5126, "count": 4, "type": "VEC3" }),
            "has no data",
        ),
        ("/asset", json!(3), "it is not glTF 2"),
    ];

    for (place, value, cause) in cases {
        let mut scene = scene(json!([{ "mesh": 0 }]));
        scene["extensionsRequired"] = json!([]);
        scene["extensionsUsed"] = json!([]);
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

/// A scene whose top nodes are all of these.
fn scene_of(nodes: Value) -> Value {
    let is_child = |index: usize| {
        nodes.as_array().unwrap().iter().any(|node| {
            node["children"].as_array().is_some_and(|children| children.contains(&json!(index)))
        })
    };
    let top: Vec<_> =
        (0..nodes.as_array().unwrap().len()).filter(|&index| !is_child(index)).collect();
    let mut scene = scene(nodes);
    scene["scenes"] = json!([{ "nodes": top }, { "name": "Spare" }]);
    scene
}

fn shapes_of(scene: &Value) -> Shapes {
    shapes(scene.to_string().into_bytes())
}

/// The least x of each solid mesh, which tells the nodes apart.
fn solids_at(shapes: &Shapes) -> Vec<f32> {
    shapes.meshes.iter().map(|mesh| mesh.vertices[0].x).collect()
}

#[test]
fn a_hull_stands_in_for_its_own_node_and_that_nodes_children_only() {
    let at = |name: &str, x: f32| json!({ "name": name, "mesh": 0, "translation": [x, 0, 0] });
    for (nodes, solid) in [
        (json!([at("Wall_01", 1.0), at("UCX_Wall_01", 1.0), at("Wall", 2.0)]), vec![2.0]),
        (json!([at("Rock", 1.0), at("Rock.001", 2.0), at("UCX_Rock.001", 2.0)]), vec![1.0]),
        (json!([at("Rock", 1.0), at("Rock.001", 2.0), at("UCX_Rock_03.001", 2.0)]), vec![1.0]),
        (
            json!([
                at("Rock", 1.0),
                at("UCX_Rock", 1.0),
                at("UCX_Rock.001", 1.0),
                at("Stone", 3.0)
            ]),
            vec![3.0],
        ),
        (json!([at("Rock", 1.0), at("Rock", 9.0), at("ucx_rock", 8.0)]), vec![1.0]),
        (
            json!([{ "name": "Rock", "children": [1] }, at("Part", 1.0), at("UCX_Rock", 1.0), at("Part", 4.0)]),
            vec![4.0],
        ),
        (
            json!([{ "name": "Rock.004", "mesh": 0, "children": [1] }, at("UCX_Rock.002", 0.0), at("Rock.002", 5.0)]),
            vec![5.0],
        ),
        (json!([{ "name": "UCX_Rock", "children": [1] }, at("", 1.0), at("Rock", 1.0)]), vec![]),
    ] {
        let shapes = shapes_of(&scene_of(nodes.clone()));
        assert!(solids_at(&shapes) == solid && !shapes.hulls.is_empty(), "{nodes}");
    }
}

#[test]
fn a_hull_takes_its_nodes_surface_and_a_materials_number_does_not_count() {
    let mut scene =
        scene_of(json!([{ "name": "Rock", "mesh": 0 }, { "name": "UCX_Rock", "mesh": 1 }]));
    scene["materials"][0]["name"] = json!("Ice.003");
    scene["meshes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }));
    assert!(shapes_of(&scene).hulls[0].surface.is_some());
}

/// A scene of one node, whose mesh is these triangles' corners.
fn scene_of_corners(name: &str, corners: &[Vec3], mode: u8) -> Vec<u8> {
    use base64::Engine;

    let bytes: Vec<_> =
        corners.iter().flat_map(|corner| corner.to_array()).flat_map(f32::to_le_bytes).collect();
    let mut scene = scene(json!([{ "name": name, "mesh": 0 }]));
    scene["meshes"] =
        json!([{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": mode }] }]);
    scene["accessors"] =
        json!([{ "bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3" }]);
    scene["bufferViews"] = json!([{ "buffer": 0, "byteLength": bytes.len() }]);
    scene["buffers"][0]["uri"] =
        format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes)).into();
    scene.to_string().into_bytes()
}

#[test]
fn boxes_that_stand_apart_or_touch_are_a_hull_each() {
    // Two apart, two that share an edge, and three in an L that share faces.
    for places in [
        &[[0.0, 0.0], [3.0, 0.0]][..],
        &[[0.0, 0.0], [1.0, 1.0]],
        &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]],
    ] {
        let meshes = places
            .iter()
            .map(|&[x, z]| sinew_sim::BoxDef::new(Vec3::new(x, 0.0, z), Vec3::ONE).mesh());
        let corners: Vec<_> =
            meshes.flat_map(|mesh| mesh.corners().flatten().collect::<Vec<_>>()).collect();

        let Shapes { hulls, meshes, .. } = shapes(scene_of_corners("UCX_Posts", &corners, 4));
        assert!(
            hulls.len() == places.len()
                && hulls.iter().all(|hull| hull.points.len() == 8)
                && meshes.is_empty(),
            "{places:?}"
        );
    }
}

#[test]
fn every_triangle_of_a_strip_faces_one_way() {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [2.0, 0.0]]
        .map(|[x, z]| Vec3::new(x, 0.0, z));
    let mesh = shapes(scene_of_corners("Strip", &corners, 5)).meshes.remove(0);
    assert_eq!(
        mesh.corners().map(|[a, b, c]| (b - a).cross(c - a)).collect::<Vec<_>>(),
        [Vec3::Y; 3]
    );
}

#[test]
fn sparse_data_and_instances_are_applied() {
    // The faces' second index is 2, so the third instance is moved, by the second corner.
    let mut scene = scene_of(
        json!([{ "mesh": 0, "translation": [0, 5, 0], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 2 } } } }]),
    );
    scene["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing", "KHR_materials_sheen"]);
    scene["accessors"].as_array_mut().unwrap().push(json!({
        "componentType": 5126, "count": 3, "type": "VEC3",
        "sparse": { "count": 1, "indices": { "bufferView": 1, "byteOffset": 1, "componentType": 5121 }, "values": { "bufferView": 0, "byteOffset": 16 } },
    }));

    let shapes = shapes_of(&scene);
    assert_eq!((solids_at(&shapes), shapes.meshes[2].vertices[0].y), (vec![0.0, 0.0, 2.0], 5.0));
}

#[test]
fn a_mesh_that_is_named_like_a_marker_stays_solid_and_a_misspelt_object_is_warned_of() {
    let names = ["Cover_Wall", "Start_Platform", "Object_4", "Patrol_Boat"];
    let mut nodes: Vec<_> = names.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect();
    nodes.extend([json!({ "name": "Object_7" }), json!({ "name": "Object_Barel" })]);

    let pack = load(scene_of(nodes.into()).to_string().into_bytes()).unwrap();
    let model = &pack.models[0];
    assert_eq!((model.triangles, model.starts, model.cover, model.routes.len()), (16, 0, 0, 0));
    assert!(
        pack.warnings.len() == 1 && pack.warnings[0].message.contains("`Barel`"),
        "{}",
        pack.warnings
    );
}

#[test]
fn markers_count_in_the_hash_and_near_cover_is_linked() {
    let cover = |x: f32| json!({ "name": "Cover_Low", "translation": [x, 0, 0], "extras": { "height": "0.9" } });
    let pack = |x| {
        load(
            scene_of(json!([{ "mesh": 0 }, cover(0.0), cover(5.0), cover(x)]))
                .to_string()
                .into_bytes(),
        )
        .unwrap()
    };
    assert_ne!(pack(20.0).content.hash(), pack(21.0).content.hash());

    let content = pack(20.0).content;
    let graph = content.cover_of(LevelId::from_index(0)).unwrap();
    assert_eq!((graph.neighbours(0), graph.neighbours(2)), (&[1][..], &[][..]));
    assert!(graph.anchors[0].normal.distance(Vec3::Z) < 1e-6 && graph.anchors[0].height == 0.9);
}
