//! Walled yards of rough meshes, seams, wedges and stairs.

use sinew_collision::{BoxDef, Geometry, HeightFieldDef, HullDef, Shapes};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Rng, Vec3, math};

use crate::rig::{block, v};

/// Half the side of the walled yard.
pub(super) const YARD: f32 = 8.0;

pub(super) fn spot(rng: &mut Rng, low: f32, high: f32) -> Vec3 {
    v(rng.between(-YARD, YARD) * 0.85, rng.between(low, high), rng.between(-YARD, YARD) * 0.85)
}

fn rough_ground(rng: &mut Rng, shapes: &mut Shapes) {
    let (count, roughness) = [(17, 0.9), (33, 0.35), (65, 0.12), (9, 2.5)][rng.below(4) as usize];
    let heights =
        (0..count).map(|_| (0..count).map(|_| rng.between(0.0, roughness)).collect()).collect();

    shapes.height_fields.push(HeightFieldDef::new(
        v(-YARD, 0.0, -YARD),
        2.0 * YARD / (count - 1) as f32,
        heights,
    ));
}

fn tiles(rng: &mut Rng) -> Vec<BoxDef> {
    let tile = |i: u16| {
        let x = f32::from(i % 16) - YARD;
        let z = f32::from(i / 16) - YARD;
        block(
            [x, -0.2, z],
            [
                x + 1.0,
                [0.0, 0.0, 0.0, 0.001, 0.02, 0.44, 0.46, 1.2][rng.below(8) as usize],
                z + 1.0,
            ],
        )
    };

    (0..256).map(tile).collect()
}

fn wedges(rng: &mut Rng, count: u32) -> Vec<BoxDef> {
    let slab = |_| {
        let size = v(rng.between(0.1, 5.0), rng.between(0.02, 1.5), rng.between(0.1, 5.0));
        BoxDef::new(spot(rng, -0.3, 2.2), size).turned(
            rng.between(0.0, 360.0),
            if rng.chance(0.7) { rng.between(-90.0, 90.0) } else { 0.0 },
        )
    };

    (0..count).map(slab).collect()
}

fn stairs(rng: &mut Rng) -> Vec<BoxDef> {
    let flight = |_| {
        let at = spot(rng, 0.0, 0.0);
        let yaw = rng.between(0.0, 360.0);
        let rise = rng.between(0.1, 0.5);
        let tread = rng.between(0.15, 0.6);
        let open = rng.chance(0.3);

        (1..8u8).map(f32::from).map(move |i| {
            let thickness = if open { 0.05 } else { i * rise };
            BoxDef::new(
                at + math::rotation(yaw, 0.0) * v(0.0, i * rise - thickness / 2.0, -i * tread),
                v(2.0, thickness, tread),
            )
            .turned(yaw, 0.0)
        })
    };

    (0..8).flat_map(flight).collect()
}

/// A yard of one sort, and its ground alone.
pub(super) fn yard(rng: &mut Rng, sort: u32) -> (Geometry, Geometry) {
    let mut shapes = Shapes::default();
    let mut ground = Shapes::default();
    match sort % 5 {
        0 | 4 => rough_ground(rng, &mut ground),
        _ => ground.meshes.push(block([-YARD, -1.0, -YARD], [YARD, -0.1, YARD]).mesh()),
    }

    let boxes = match sort % 5 {
        0 => Vec::new(),
        1 => tiles(rng),
        2 => wedges(rng, 45),
        3 => stairs(rng),
        _ => [wedges(rng, 12), stairs(rng)[..21].to_vec()].concat(),
    };

    for solid in boxes {
        match (sort / 5 % 3, rng.below(3)) {
            (0, _) | (2, 0) => shapes.boxes.push(solid),
            (1, _) | (2, 1) => shapes.meshes.push(solid.mesh()),
            _ => shapes
                .hulls
                .push(HullDef::new(solid.corners()[..6 + 2 * rng.below(2) as usize].to_vec())),
        }
    }

    shapes.meshes.push(block([-YARD, -2.0, -YARD], [YARD, 40.0, YARD]).mesh());
    shapes.volumes.push(Volume::new(VolumeKind::Water, spot(rng, 0.0, 0.0), v(4.0, 5.0, 4.0)));
    shapes.volumes.push(Volume::new(VolumeKind::Ladder, spot(rng, 1.0, 2.0), v(0.8, 4.0, 0.2)));
    shapes.append(ground.clone());
    (Geometry::new(&shapes), Geometry::new(&ground))
}
