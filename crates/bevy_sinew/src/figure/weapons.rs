//! A shape for each class of weapon, which fits the built-in grip of that name.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sinew::combat::WeaponClass;

const DARK: Color = Color::srgb(0.13, 0.14, 0.17);
const STEEL: Color = Color::srgb(0.5, 0.53, 0.58);
const BRIGHT: Color = Color::srgb(0.85, 0.88, 0.92);
const WOOD: Color = Color::srgb(0.48, 0.28, 0.14);
const OLIVE: Color = Color::srgb(0.33, 0.4, 0.24);
const ORANGE: Color = Color::srgb(0.98, 0.55, 0.12);
const CYAN: Color = Color::srgb(0.25, 0.9, 1.0);

fn painted(mesh: impl Into<Mesh>, place: Transform, color: Color) -> Mesh {
    let mesh = mesh.into().transformed_by(place);
    let colors = vec![color.to_linear().to_f32_array(); mesh.count_vertices()];
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}

/// A box from one distance forward to another, whose middle is at `height`.
fn slab([from, to]: [f32; 2], height: f32, [wide, tall]: [f32; 2], color: Color) -> Mesh {
    let place = Transform::from_xyz(0.0, height, -from.midpoint(to));
    painted(Cuboid::new(wide, tall, to - from), place, color)
}

/// A cylinder from one distance forward to another.
fn tube([from, to]: [f32; 2], height: f32, radius: f32, color: Color) -> Mesh {
    rod([from, height], [to, height], radius, color)
}

/// A cylinder between two points, each a distance forward and a height.
fn rod(from: [f32; 2], to: [f32; 2], radius: f32, color: Color) -> Mesh {
    let [from, to] = [from, to].map(|[forward, height]| Vec3::new(0.0, height, -forward));
    let along = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    let place = Transform::from_translation(from.midpoint(to)).with_rotation(along);
    painted(Cylinder::new(radius, from.distance(to)).mesh().resolution(10), place, color)
}

/// A handle or a magazine that hangs `length` from under the barrel. A positive `rake` sweeps its end back, in degrees.
fn hanging(forward: f32, length: f32, rake: f32, color: Color) -> Mesh {
    let top = Transform::from_xyz(0.0, 0.045, -forward)
        .with_rotation(Quat::from_rotation_x(-rake.to_radians()));
    painted(
        Cuboid::new(0.03, length, 0.045),
        top * Transform::from_xyz(0.0, -length / 2.0, 0.0),
        color,
    )
}

/// A cone that points forward, flattened to `thinness` of its width.
fn point([from, to]: [f32; 2], height: f32, radius: f32, thinness: f32, color: Color) -> Mesh {
    let place = Transform::from_xyz(0.0, height, -from.midpoint(to))
        .with_rotation(Quat::from_rotation_x(-FRAC_PI_2))
        .with_scale(Vec3::new(thinness, 1.0, 1.0));
    painted(Cone::new(radius, to - from).mesh().resolution(8), place, color)
}

/// The handle, the receiver, the stock and the barrel of a gun that is held to the shoulder.
fn long_gun(muzzle: f32, receiver: f32, stock: Color) -> Vec<Mesh> {
    vec![
        hanging(0.01, 0.11, 14.0, DARK),
        slab([-0.07, receiver], 0.065, [0.044, 0.066], DARK),
        slab([-0.2, -0.07], 0.055, [0.034, 0.05], stock),
        slab([-0.28, -0.2], 0.035, [0.036, 0.1], stock),
        tube([receiver, muzzle], 0.07, 0.012, STEEL),
    ]
}

fn parts(class: WeaponClass) -> Vec<Mesh> {
    let gun = |muzzle, receiver, stock, more: Vec<Mesh>| {
        [long_gun(muzzle, receiver, stock), more].concat()
    };

    match class {
        WeaponClass::Revolver => vec![
            hanging(0.0, 0.11, 22.0, WOOD),
            slab([-0.025, 0.09], 0.058, [0.022, 0.05], STEEL),
            tube([0.025, 0.08], 0.06, 0.026, DARK),
            tube([0.08, 0.25], 0.07, 0.011, BRIGHT),
        ],
        WeaponClass::Smg => gun(
            0.34,
            0.25,
            STEEL,
            vec![hanging(0.1, 0.19, 0.0, STEEL), slab([0.15, 0.26], 0.06, [0.052, 0.062], ORANGE)],
        ),
        WeaponClass::Carbine => gun(
            0.52,
            0.2,
            OLIVE,
            vec![
                hanging(0.12, 0.15, -12.0, STEEL),
                slab([0.19, 0.38], 0.064, [0.05, 0.058], OLIVE),
                slab([0.0, 0.09], 0.115, [0.028, 0.035], ORANGE),
            ],
        ),
        WeaponClass::Rifle => gun(
            0.72,
            0.2,
            WOOD,
            vec![
                hanging(0.12, 0.16, -20.0, DARK),
                slab([0.19, 0.48], 0.058, [0.046, 0.054], WOOD),
                slab([0.66, 0.68], 0.095, [0.008, 0.04], DARK),
            ],
        ),
        WeaponClass::Shotgun => gun(
            0.64,
            0.17,
            WOOD,
            vec![
                tube([0.17, 0.64], 0.078, 0.019, STEEL),
                tube([0.17, 0.56], 0.04, 0.015, DARK),
                tube([0.23, 0.4], 0.036, 0.029, ORANGE),
            ],
        ),
        WeaponClass::Sniper => gun(
            0.92,
            0.2,
            OLIVE,
            vec![
                hanging(0.12, 0.08, 0.0, STEEL),
                slab([0.19, 0.46], 0.056, [0.044, 0.048], OLIVE),
                tube([-0.04, 0.25], 0.128, 0.023, DARK),
                tube([0.85, 0.92], 0.07, 0.022, DARK),
            ],
        ),
        WeaponClass::MachineGun => gun(
            0.78,
            0.3,
            DARK,
            vec![
                slab([0.07, 0.21], -0.03, [0.12, 0.13], OLIVE),
                slab([-0.04, 0.24], 0.11, [0.06, 0.04], STEEL),
                tube([0.24, 0.6], 0.062, 0.034, DARK),
            ],
        ),
        WeaponClass::Launcher => vec![
            hanging(0.0, 0.11, 10.0, DARK),
            hanging(0.22, 0.1, 0.0, DARK),
            tube([-0.45, 0.52], 0.115, 0.058, OLIVE),
            tube([-0.5, -0.42], 0.115, 0.072, DARK),
            point([0.52, 0.72], 0.115, 0.068, 1.0, ORANGE),
        ],
        WeaponClass::Bow => bow(),
        WeaponClass::Thrown => vec![
            painted(
                Sphere::new(0.052).mesh().uv(10, 8),
                Transform::from_xyz(0.0, 0.01, -0.02),
                OLIVE,
            ),
            rod([0.02, 0.05], [0.02, 0.09], 0.018, ORANGE),
        ],
        WeaponClass::Energy => gun(
            0.5,
            0.14,
            BRIGHT,
            vec![
                slab([0.02, 0.4], 0.066, [0.062, 0.084], BRIGHT),
                slab([0.08, 0.36], 0.07, [0.068, 0.022], CYAN),
                tube([0.44, 0.47], 0.07, 0.036, CYAN),
                tube([0.52, 0.56], 0.07, 0.028, CYAN),
            ],
        ),
        WeaponClass::Blade => vec![
            tube([-0.1, 0.07], 0.0, 0.016, WOOD),
            tube([-0.13, -0.1], 0.0, 0.026, ORANGE),
            slab([0.07, 0.095], 0.0, [0.03, 0.2], ORANGE),
            slab([0.09, 0.83], 0.0, [0.014, 0.06], BRIGHT),
            point([0.83, 0.95], 0.0, 0.03, 0.25, BRIGHT),
        ],
        WeaponClass::Blunt => vec![
            tube([-0.12, 0.66], 0.0, 0.018, WOOD),
            slab([0.55, 0.7], 0.0, [0.11, 0.24], STEEL),
            slab([0.54, 0.71], 0.0, [0.12, 0.05], DARK),
        ],
        _ => vec![
            hanging(0.005, 0.11, 12.0, DARK),
            slab([-0.035, 0.17], 0.066, [0.03, 0.04], STEEL),
            slab([0.0, 0.14], 0.04, [0.028, 0.02], DARK),
        ],
    }
}

/// A drawn bow, with its string and an arrow.
fn bow() -> Vec<Mesh> {
    const LIMB: [[f32; 2]; 4] = [[0.0, 0.0], [-0.01, 0.2], [-0.08, 0.42], [-0.19, 0.58]];
    const NOCK: [f32; 2] = [-0.42, 0.05];

    let mut parts =
        vec![rod(NOCK, [0.2, 0.05], 0.006, BRIGHT), point([0.2, 0.27], 0.05, 0.018, 0.4, STEEL)];
    for sign in [-1.0, 1.0] {
        let limb = LIMB.map(|[forward, height]| [forward, height * sign]);
        parts.extend(limb.windows(2).map(|pair| rod(pair[0], pair[1], 0.016, WOOD)));
        parts.push(rod(limb[3], NOCK, 0.003, BRIGHT));
    }
    parts
}

/// The generated mesh of a class of weapon, with its colours in its vertices. It points along −Z, with its handle at the origin.
pub fn weapon_mesh(class: WeaponClass) -> Mesh {
    let join = |mut whole: Mesh, part: Mesh| {
        whole.merge(&part).expect("every part has the same attributes");
        whole
    };
    parts(class).into_iter().reduce(join).expect("every class has parts")
}
