//! The figure's skin. Each part is a tube of elliptical rings, and each ring moves with one or two joints.

use bevy::asset::RenderAssetUsages;
use bevy::math::ops::sin_cos;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use sinew::anim::Skeleton;

use self::Paint::{Armour, Pale, Suit, Visor};

/// The vertices round one ring.
const SEGMENTS: u32 = 14;

#[derive(Clone, Copy, PartialEq)]
enum Paint {
    /// The figure's own colour.
    Armour,
    Suit,
    Pale,
    Visor,
}

/// One ring of a tube: its place along the tube, its middle's place across it, its two radii, how far along the part's
/// chain of joints it is bound, and the paint from there to the next ring.
type Ring = (f32, f32, [f32; 2], f32, Paint);

/// A part of the right side of the body, or of its middle.
struct Part {
    /// The joints that the part is bound to, in order. On a side, their names start with `Left` or `Right`.
    chain: &'static [&'static str],
    /// The metres to the right at which the part is.
    aside: f32,
    /// Whether the tube runs forward, as a foot does, and not upward. Its rings' middles are then heights.
    is_level: bool,
    rings: &'static [Ring],
}

#[rustfmt::skip]
const PARTS: [Part; 6] = [
    Part { chain: &["Hips", "Spine", "Chest", "Neck", "Head"], aside: 0.0, is_level: false, rings: &[
        (0.820, 0.005, [0.000, 0.000], 0.0, Suit),
        (0.840, 0.005, [0.085, 0.065], 0.0, Suit),
        (0.900, 0.010, [0.150, 0.105], 0.0, Suit),
        (0.970, 0.008, [0.158, 0.108], 0.0, Pale),
        (1.005, 0.004, [0.150, 0.104], 0.2, Suit),
        (1.070, 0.000, [0.128, 0.092], 0.6, Suit),
        (1.150, -0.002, [0.134, 0.098], 1.1, Armour),
        (1.230, -0.006, [0.156, 0.116], 1.6, Armour),
        (1.310, -0.010, [0.174, 0.128], 2.0, Armour),
        (1.390, -0.004, [0.180, 0.118], 2.0, Armour),
        (1.445, 0.004, [0.150, 0.088], 2.0, Armour),
        (1.475, 0.006, [0.070, 0.062], 2.3, Suit),
        (1.510, 0.004, [0.050, 0.052], 3.0, Suit),
        (1.580, 0.000, [0.050, 0.052], 4.0, Suit),
    ] },
    Part { chain: &["Head"], aside: 0.0, is_level: false, rings: &[
        (1.530, -0.030, [0.000, 0.000], 0.0, Pale),
        (1.540, -0.026, [0.048, 0.056], 0.0, Pale),
        (1.575, -0.016, [0.078, 0.092], 0.0, Pale),
        (1.630, -0.008, [0.094, 0.110], 0.0, Pale),
        (1.690, -0.004, [0.096, 0.112], 0.0, Pale),
        (1.740, -0.002, [0.078, 0.092], 0.0, Armour),
        (1.770, 0.000, [0.044, 0.054], 0.0, Armour),
        (1.780, 0.000, [0.000, 0.000], 0.0, Armour),
    ] },
    Part { chain: &["Head"], aside: 0.0, is_level: false, rings: &[
        (1.618, -0.050, [0.000, 0.000], 0.0, Visor),
        (1.626, -0.046, [0.078, 0.074], 0.0, Visor),
        (1.660, -0.044, [0.094, 0.086], 0.0, Visor),
        (1.692, -0.042, [0.086, 0.080], 0.0, Visor),
        (1.700, -0.042, [0.000, 0.000], 0.0, Visor),
    ] },
    Part { chain: &["Hand", "ForeArm", "Arm", "Shoulder"], aside: 0.19, is_level: false, rings: &[
        (0.755, 0.000, [0.000, 0.000], 0.0, Pale),
        (0.768, 0.000, [0.026, 0.036], 0.0, Pale),
        (0.810, 0.000, [0.036, 0.048], 0.0, Pale),
        (0.855, 0.000, [0.030, 0.040], 0.0, Pale),
        (0.885, 0.000, [0.027, 0.030], 0.6, Armour),
        (0.930, 0.000, [0.036, 0.038], 1.0, Armour),
        (1.040, 0.000, [0.048, 0.050], 1.0, Armour),
        (1.100, 0.000, [0.046, 0.048], 1.1, Suit),
        (1.140, 0.000, [0.041, 0.043], 1.5, Suit),
        (1.190, 0.000, [0.046, 0.049], 1.95, Suit),
        (1.290, 0.000, [0.052, 0.057], 2.0, Armour),
        (1.360, 0.000, [0.068, 0.072], 2.0, Armour),
        (1.420, 0.000, [0.072, 0.076], 2.1, Armour),
        (1.465, 0.000, [0.050, 0.055], 2.3, Armour),
        (1.482, 0.000, [0.000, 0.000], 2.4, Armour),
    ] },
    Part { chain: &["Foot", "Leg", "UpLeg"], aside: 0.09, is_level: false, rings: &[
        (0.050, 0.000, [0.040, 0.046], 0.0, Pale),
        (0.100, 0.000, [0.044, 0.050], 0.6, Pale),
        (0.180, 0.002, [0.048, 0.054], 1.0, Armour),
        (0.330, 0.010, [0.062, 0.070], 1.0, Armour),
        (0.440, 0.000, [0.060, 0.066], 1.05, Suit),
        (0.500, -0.004, [0.056, 0.060], 1.5, Suit),
        (0.560, -0.002, [0.063, 0.068], 1.95, Armour),
        (0.720, 0.000, [0.081, 0.090], 2.0, Armour),
        (0.830, 0.004, [0.085, 0.098], 2.0, Suit),
        (0.920, 0.006, [0.076, 0.090], 2.0, Suit),
        (0.975, 0.006, [0.000, 0.000], 2.0, Suit),
    ] },
    Part { chain: &["Foot", "Toe"], aside: 0.09, is_level: true, rings: &[
        (-0.072, 0.044, [0.000, 0.000], 0.0, Pale),
        (-0.058, 0.046, [0.040, 0.044], 0.0, Pale),
        (0.000, 0.054, [0.049, 0.054], 0.0, Pale),
        (0.070, 0.043, [0.052, 0.043], 0.0, Pale),
        (0.130, 0.031, [0.054, 0.031], 0.5, Pale),
        (0.180, 0.024, [0.042, 0.023], 1.0, Pale),
        (0.200, 0.020, [0.000, 0.000], 1.0, Pale),
    ] },
];

#[derive(Default)]
struct Skin {
    positions: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Skin {
    /// Adds a part. `prefix` goes before the names of its joints.
    fn add(
        &mut self,
        part: &Part,
        (prefix, sign): (&str, f32),
        skeleton: &Skeleton,
        armour: Color,
    ) {
        let joint = |link: f32| {
            let name = format!("{prefix}{}", part.chain[link as usize]);
            skeleton.find(&name).unwrap_or_default() as u16
        };

        // Where the paint changes, a ring is laid twice, a hair apart, so that the edge is sharp.
        let mut rings = vec![part.rings[0]];
        for pair in part.rings.windows(2) {
            let (along, middle, radii, link, paint) = pair[1];
            if paint != pair[0].4 {
                rings.push((along - 0.003, middle, radii, link, pair[0].4));
            }
            rings.push(pair[1]);
        }

        for (index, &(along, middle, [wide, deep], link, paint)) in rings.iter().enumerate() {
            let first = self.positions.len() as u32;
            for segment in 0..SEGMENTS {
                let (sin, cos) = sin_cos(std::f32::consts::TAU * segment as f32 / SEGMENTS as f32);
                let x = part.aside * sign + wide * sin;
                let across = middle + deep * cos;

                self.positions.push(if part.is_level {
                    Vec3::new(x, across, -along)
                } else {
                    Vec3::new(x, along, across)
                });
                self.colors.push(color_of(paint, armour).to_linear().to_f32_array());
                self.joints.push([joint(link.floor()), joint(link.ceil()), 0, 0]);
                self.weights.push([1.0 - link.fract(), link.fract(), 0.0, 0.0]);
            }

            if index > 0 {
                self.join_rings(first - SEGMENTS, first);
            }
        }
    }

    fn join_rings(&mut self, lower: u32, upper: u32) {
        for segment in 0..SEGMENTS {
            let next = (segment + 1) % SEGMENTS;
            self.indices.extend([lower + segment, lower + next, upper + next]);
            self.indices.extend([lower + segment, upper + next, upper + segment]);
        }
    }
}

fn color_of(paint: Paint, armour: Color) -> Color {
    match paint {
        Armour => armour,
        Suit => Color::srgb(0.17, 0.18, 0.22),
        Pale => Color::srgb(0.9, 0.9, 0.87),
        Visor => Color::srgb(0.03, 0.04, 0.07),
    }
}

/// The skin of the built-in skeleton, in its rest pose.
pub(super) fn mesh(skeleton: &Skeleton, armour: Color) -> Mesh {
    let mut skin = Skin::default();
    for part in &PARTS {
        let sides: &[_] =
            if part.aside == 0.0 { &[("", 0.0)] } else { &[("Left", -1.0), ("Right", 1.0)] };
        for &side in sides {
            skin.add(part, side, skeleton, armour);
        }
    }

    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, skin.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, skin.colors)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(skin.joints),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, skin.weights)
        .with_inserted_indices(Indices::U32(skin.indices));
    mesh.compute_area_weighted_normals();
    mesh
}
