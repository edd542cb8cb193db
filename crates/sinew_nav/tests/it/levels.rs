//! Seeded levels of five kinds.

use sinew_collision::{BoxDef, HeightFieldDef, MeshDef, Shapes};
use sinew_core::{Rng, Vec3, math};

use crate::rig::{at, block, yard};

/// A kind of level, by name.
pub(crate) type Kind = (&'static str, fn(&mut Rng) -> Shapes);

pub(crate) const KINDS: [Kind; 5] = [
    ("maze", maze),
    ("stairs", stairs),
    ("floors", floors),
    ("terrain", terrain),
    ("triangles", triangles),
];

/// A level of one kind, turned and moved so that nothing in it lines up with the tiles.
pub(crate) fn generate(kind: Kind, rng: &mut Rng) -> Shapes {
    let mut shapes = kind.1(rng);
    if !shapes.height_fields.is_empty() {
        return shapes;
    }

    let yaw = if rng.chance(0.5) { 0.0 } else { rng.between(0.0, 90.0) };
    let shift = at(rng.between(-50.0, 50.0), rng.between(-5.0, 5.0), rng.between(-50.0, 50.0));
    let place = |point: Vec3| math::rotation(yaw, 0.0) * point + shift;

    for solid in shapes.boxes.iter_mut().chain(&mut shapes.ramps) {
        solid.at = place(solid.at);
        solid.yaw += yaw;
    }
    for vertex in shapes.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
        *vertex = place(*vertex);
    }
    shapes
}

/// Walls on a grid of corridors from 1.1 m to 2.7 m wide, with one way between any two cells and a few more.
fn maze(rng: &mut Rng) -> Shapes {
    const CELLS: usize = 8;
    let pitch = rng.between(1.4, 3.0);
    let half = pitch * CELLS as f32 / 2.0;

    // Each cell opens toward +X or +Z at random, which makes a tree.
    let mut walls = Vec::new();
    for [x, z] in (0..CELLS).flat_map(|x| (0..CELLS).map(move |z| [x, z])) {
        let opens_along_x = z + 1 == CELLS || (x + 1 < CELLS && rng.chance(0.5));
        let [x, z] = [x, z].map(|cell| (cell + 1) as f32 * pitch - half);

        if !rng.chance(0.1) {
            let (least_x, least_z) = if opens_along_x { (x - pitch, z) } else { (x, z - pitch) };
            walls.push(block([least_x - 0.15, 0.0, least_z - 0.15], [x + 0.15, 3.0, z + 0.15]));
        }
    }

    yard(half + 1.0, walls)
}

/// A straight flight of steps that starts at `foot`, and rises toward −Z. Returns it with its length.
fn flight(rng: &mut Rng, foot: Vec3, width: f32, height: f32) -> (Vec<BoxDef>, f32) {
    let count = (height / rng.between(0.12, 0.3)).ceil();
    let tread = rng.between(0.28, 0.45);
    let step = |index: u32| {
        let near = foot.z - index as f32 * tread;
        let top = foot.y + height * (index + 1) as f32 / count;
        block([foot.x - width / 2.0, foot.y, near - tread], [foot.x + width / 2.0, top, near])
    };

    ((0..count as u32).map(step).collect(), count * tread)
}

/// Platforms of several heights, each with a flight of steps, among crates.
fn stairs(rng: &mut Rng) -> Shapes {
    let mut boxes = crates(rng, 8, 13.0, |_, _| 0.0);

    for x in [-9.0, 0.0, 9.0] {
        let height = rng.between(0.6, 3.0);
        let width = rng.between(1.3, 3.0);
        let foot = at(x, 0.0, rng.between(3.0, 8.0));
        let (steps, length) = flight(rng, foot, width, height);

        boxes.extend(steps);
        boxes.push(block(
            [x - rng.between(2.0, 4.0), 0.0, foot.z - length - 5.0],
            [x + rng.between(2.0, 4.0), height, foot.z - length],
        ));
    }

    yard(14.0, boxes)
}

/// Three floors above the ground, with ramps and steps at alternate sides, and walls on each.
fn floors(rng: &mut Rng) -> Shapes {
    let storey = rng.between(2.4, 3.4);
    let mut shapes = yard(13.0, []);

    for floor in 0..3 {
        let base = floor as f32 * storey;
        let x = if floor % 2 == 0 { 7.5 } else { -7.5 };
        let length = if rng.chance(0.5) {
            let length = rng.between(4.5, 9.0);
            shapes.ramps.push(block([x - 1.5, base, 6.0 - length], [x + 1.5, base + storey, 6.0]));
            length
        } else {
            let (steps, length) = flight(rng, at(x, base, 6.0), 3.0, storey);
            shapes.boxes.extend(steps);
            length
        };

        let slab = |least: [f32; 2], most: [f32; 2]| {
            block([least[0], base + storey - 0.3, least[1]], [most[0], base + storey, most[1]])
        };
        shapes.boxes.push(slab([-6.0, -9.0], [6.0, 9.0]));
        shapes.boxes.push(slab([x - 1.5, 3.0 - length], [x + 1.5, 6.0 - length]));
        shapes.boxes.push(slab([-x - 1.5, -9.0], [-x + 1.5, 9.0]));
        shapes.boxes.extend(crates(rng, 4, 4.0, |_, _| base));
    }

    shapes
}

/// Hills with slopes on both sides of the limit, and rocks.
fn terrain(rng: &mut Rng) -> Shapes {
    let phase = rng.between(0.0, 360.0);
    let scale = rng.between(0.8, 2.4);
    let wave = |degrees: f32| math::sin_cos(degrees + phase).0;
    let hills = |x: f32, z: f32| {
        scale * (wave(x * 14.0) * wave(z * 11.0) + 0.3 * wave(x * 37.0 + z * 23.0))
    };

    let roughness = rng.between(0.0, 0.15);
    let mut height =
        |x: i32, z: i32| hills(x as f32, z as f32) + rng.between(-roughness, roughness);
    let heights = (-14..=14).map(|z| (-14..=14).map(|x| height(x, z)).collect()).collect();

    let mut shapes: Shapes = crates(rng, 14, 12.0, hills).into_iter().collect();
    shapes.height_fields.push(HeightFieldDef::new(at(-14.0, 0.0, -14.0), 1.0, heights));
    shapes
}

/// Another kind of level as loose triangles, which is how a glTF file gives it.
fn triangles(rng: &mut Rng) -> Shapes {
    let solid = KINDS[rng.below(3) as usize].1(rng);
    let meshes: Vec<MeshDef> = solid.convex_meshes().collect();

    let mut shapes = Shapes::default();
    shapes.meshes = meshes;
    shapes
}

/// Boxes of any size and turn, each sunk into the ground, whose height `ground` gives.
fn crates(rng: &mut Rng, count: u32, half: f32, ground: impl Fn(f32, f32) -> f32) -> Vec<BoxDef> {
    let mut one = || {
        let x = rng.between(-half, half);
        let z = rng.between(-half, half);
        let size = at(rng.between(0.3, 3.0), rng.between(0.3, 2.2), rng.between(0.3, 3.0));
        BoxDef::new(at(x, ground(x, z) + size.y / 2.0 - 0.1, z), size)
            .turned(rng.between(0.0, 90.0), 0.0)
    };

    (0..count).map(|_| one()).collect()
}
