//! The models that Blender, gltfpack and Draco have written. `models/make.py` has the numbers that are expected here.

use std::path::{Path, PathBuf};

use sinew::anim::{BuildSettings, Capture};
use sinew::collision::Geometry;
use sinew::core::collision::Collision;
use sinew::core::level::VolumeKind;
use sinew::core::{Id, Rng, math};
use sinew::prelude::*;
use sinew::sim::{LevelDef, LevelId};

const MILLIMETRE: f32 = 1e-3;

/// The files of the yard that keep its nodes' names.
const NAMED_YARDS: [&str; 7] = [
    "yard.glb",
    "yard.gltf",
    "yard.fbx",
    "yard-z-up.fbx",
    "yard-meshopt.glb",
    "yard-khr.glb",
    "yard-draco.glb",
];

fn model(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("models").join(name)
}

fn load(name: &str) -> Pack {
    let manifest = format!(
        "pack.version = 1\nsurfaces = {{ Ice = {{}}, Wood = {{}} }}\nobjects.Barrel = {{}}\nlevels.Yard.model = '{name}'"
    );
    let mut files = vec![("pack.toml".into(), manifest.into_bytes())];
    files.extend([name, "yard.bin"].map(|name| (name.into(), std::fs::read(model(name)).unwrap())));
    Pack::load_with(Files::Memory(files), &Extensions::default())
        .unwrap_or_else(|problems| panic!("{problems}"))
}

fn level(pack: &Pack) -> &LevelDef {
    &pack.content.levels()[LevelId::from_index(0)]
}

#[track_caller]
fn near(name: &str, actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < MILLIMETRE, "{name}: {actual} is not {expected:?}");
}

/// The height and the surface of the highest solid over a place.
fn top(pack: &Pack, geometry: &Geometry, x: f32, z: f32) -> Option<(f32, String)> {
    let hit = geometry.cast_ray(Vec3::new(x, 10.0, z), Vec3::NEG_Y, 20.0)?;
    Some((
        10.0 - hit.distance,
        hit.surface.map_or("", |surface| pack.content.names().of(surface)).into(),
    ))
}

#[test]
fn every_format_gives_the_yards_solids() {
    for name in NAMED_YARDS {
        let pack = load(name);
        let geometry = Geometry::new(&level(&pack).shapes);
        assert!(pack.warnings.is_empty(), "{name}: {}", pack.warnings);

        // The floor, a step, the mirrored block, the last crate, a post of the gate, its opening, and the pond's bed.
        for (x, z, height, surface) in [
            (1.0, 1.0, 0.0, "Ice"),
            (-4.0, 4.0, 0.5, "Ice"),
            (-4.0, -4.0, 2.0, ""),
            (4.0, 5.0, 1.0, "Wood"),
            (1.0, -4.0, 2.0, "Wood"),
            (0.0, -4.0, 0.0, "Ice"),
            (4.0, -3.0, 0.0, "Ice"),
        ] {
            let found = top(&pack, &geometry, x, z).unwrap();
            assert!(
                (found.0 - height).abs() < MILLIMETRE && found.1 == surface,
                "{name} at {x}, {z}: {found:?}"
            );
        }

        // Every mesh is a box, so each of its triangles faces away from its middle.
        for mesh in &level(&pack).shapes.meshes {
            let middle = mesh.corners().flatten().sum::<Vec3>() / (3 * mesh.triangles.len()) as f32;
            assert!(
                mesh.corners().all(|[a, b, c]| (b - a).cross(c - a).dot(a - middle) > 0.0),
                "{name} at {middle}"
            );
        }
    }
}

#[test]
fn every_format_gives_the_same_collision_within_a_millimetre() {
    let geometry = |name| Geometry::new(&level(&load(name)).shapes);
    let first = geometry(NAMED_YARDS[0]);

    for name in NAMED_YARDS {
        let other = geometry(name);
        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let at =
                Vec3::new(rng.between(-7.0, 7.0), rng.between(0.1, 3.0), rng.between(-7.0, 7.0));
            let [gap, other_gap] = [&first, &other].map(|level| {
                let mut nearest = 5.0;
                let point = sinew::core::collision::Capsule::upright(at, 0.0, 0.0);
                level.contacts(&point, 5.0, &mut |contact| {
                    nearest = math::at_most(nearest, contact.distance)
                });
                nearest
            });
            assert!(
                (gap - other_gap).abs() < MILLIMETRE,
                "{name} at {at}: {other_gap}, and not {gap}"
            );
        }
    }
}

#[test]
fn every_format_gives_the_yards_volumes_and_markers() {
    for name in NAMED_YARDS {
        let pack = load(name);
        let level = level(&pack);

        let volume = |kind| level.shapes.volumes.iter().find(|volume| volume.is == kind).unwrap();
        near(name, volume(VolumeKind::Water).at, [4.0, 0.5, -3.0]);
        near(name, volume(VolumeKind::Water).size, [2.0, 1.0, 3.0]);
        near(name, volume(VolumeKind::Ladder).size, [1.0, 3.0, 0.4]);
        near(name, math::direction(volume(VolumeKind::Ladder).yaw, 0.0), [1.0, 0.0, 0.0]);

        for (team, z) in [(1, 2.0), (2, -2.0)] {
            let start = level.starts.iter().find(|start| start.team == team).unwrap();
            near(name, start.at, [0.0, 0.0, z]);
            near(name, start.at + 2.0 * math::direction(start.yaw, 0.0), [0.0; 3]);
        }
        near(
            name,
            level.objects[0].at + math::direction(level.objects[0].yaw, 0.0),
            [1.0, 0.0, 0.0],
        );
        near(name, level.routes["Round"][0], [-2.0, 0.0, -2.0]);
        near(name, level.routes["Round"][1], [2.0, 0.0, -2.0]);

        let anchors = &pack.content.cover_of(LevelId::from_index(0)).unwrap().anchors;
        assert_eq!(
            (anchors.len(), level.starts.len(), level.shapes.hulls.len()),
            (2, 2, 2),
            "{name}"
        );
        for anchor in anchors {
            near(name, anchor.position - 0.2 * anchor.normal, [-4.0, 0.0, 0.0]);
            near(
                name,
                Vec3::new(anchor.width, anchor.height, anchor.normal.z.abs()),
                [3.0, 1.0, 1.0],
            );
        }
    }
}

#[test]
fn gltfpacks_default_output_and_its_instances_are_solid_and_it_warns_of_the_lost_names() {
    for name in ["yard-default.glb", "yard-instanced.glb"] {
        let pack = load(name);
        let geometry = Geometry::new(&level(&pack).shapes);
        assert!(pack.warnings.to_string().contains("-kn"), "{name}");

        for (x, z, height) in
            [(0.0, 5.0, 1.0), (2.0, 5.0, 1.0), (4.0, 5.0, 1.0), (3.0, 5.0, 0.0), (-4.0, -4.0, 2.0)]
        {
            let (found, _) = top(&pack, &geometry, x, z).unwrap();
            assert!((found - height).abs() < MILLIMETRE, "{name} at {x}, {z}: {found}");
        }
    }
}

#[test]
fn every_format_gives_the_same_poses_within_a_millimetre() {
    let first = Capture::read(model("walk.glb")).unwrap();
    let first_take = &first.takes()[0];

    for name in ["walk.glb", "walk.gltf", "walk.fbx", "walk-meshopt.glb"] {
        let capture = Capture::read(model(name)).unwrap();
        let [take] = capture.takes() else { panic!("{name} has {} takes", capture.takes().len()) };
        assert!(
            take.frames == 31 && (take.seconds - 1.0).abs() < 1e-3,
            "{name}: {} frames",
            take.frames
        );

        for frame in 0..31 {
            let joints = capture.positions(Some(take), take.time_of(frame));
            let place = |joint: &str| joints.iter().find(|(name, _)| *name == joint).unwrap().1;

            // The hips go 1 m toward Blender's −Y in the second.
            near(name, place("mixamorig:Hips"), [0.0, 0.95, frame as f32 / 30.0]);
            for (joint, expected) in first.positions(Some(first_take), first_take.time_of(frame)) {
                near(name, place(joint), expected.to_array());
            }
        }
    }
}

#[test]
fn an_fbx_files_units_axes_and_pre_rotations_are_applied() {
    let capture = Capture::read(model("arm.fbx")).unwrap();
    let [take] = capture.takes() else { panic!("the empty take is left out") };
    assert_eq!((take.name.as_str(), take.frames, take.seconds), ("arm", 31, 1.0));

    // The pre-rotation lays the elbow's Z level, so the hand swings up, and not round.
    let half = 0.3 * 0.5f32.sqrt();
    for (time, hand) in
        [(0.0, [0.3, 1.0, -0.2]), (0.5, [half, 1.0 + half, -0.2]), (1.0, [0.0, 1.3, -0.2])]
    {
        let joints = capture.positions(Some(take), time);
        near("the elbow", joints[0].1, [0.0, 1.0, -0.2]);
        near("the hand", joints[1].1, hand);
    }
}

#[test]
fn a_folder_as_mixamo_gives_it_builds_a_database_of_clips_with_their_files_names() {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in [
        ("walk.fbx", "Walking.fbx"),
        ("stride.fbx", "Fast Run (1).FBX"),
        ("walk.glb", "Stroll.glb"),
    ] {
        std::fs::copy(model(from), folder.path().join(to)).unwrap();
    }

    let database = BuildSettings::default().build(folder.path(), |_, _| {}).unwrap().database;
    for (name, speed) in [("Walking", 1.0), ("Fast Run (1)", 1.75), ("Stroll", 1.0)] {
        let clip = database.clip(name).unwrap();
        assert!(
            clip.frames() == 31 && (clip.speed() - speed).abs() < 0.02,
            "{name}: {} m/s",
            clip.speed()
        );
    }
}

#[test]
fn no_cut_or_changed_byte_of_a_model_panics() {
    for (reader, name) in [
        ("meshopt", "yard-khr.glb"),
        ("meshopt", "walk-meshopt.glb"),
        ("draco", "yard-draco.glb"),
        ("fbx", "arm.fbx"),
        ("fbx", "yard.fbx"),
    ] {
        let whole = std::fs::read(model(name)).unwrap();
        assert!(
            !trials::readers::read(reader, &whole[..whole.len() / 2]) || name == "arm.fbx",
            "{name}"
        );

        let mut rng = Rng::new(1);
        for _ in 0..150 {
            let mut damaged = whole.clone();
            let at = whole.len() - 1 - rng.below(whole.len() as u32 / 2) as usize;
            damaged[at] ^= 1 << rng.below(8);
            trials::readers::read(reader, &damaged);
        }
    }
}
