//! The water that a pawn is in, joined from the volumes that touch.

use sinew_core::collision::{Capsule, Collision};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Vec3, math};

/// Volumes are one body of water with this many metres between them, or less.
const TOUCHING: f32 = 0.02;
/// The most layers of water that are followed up to a surface.
const MAX_LAYERS: usize = 256;

/// How far a capsule's feet are below the surface of the water that it is in, against its own gravity, and the
/// current. Where currents meet, the strongest counts.
pub(super) fn immersion(level: &dyn Collision, body: &Capsule) -> Option<(f32, Vec3)> {
    let strength = |current: Vec3| (current.length_squared(), current.to_array());
    let mut depth = 0.0;
    let mut current = Vec3::ZERO;
    level.volumes(body, &mut |volume| {
        if let Some([bottom, top]) = water_column(volume, body)
            && top > 0.0
            && bottom < body.height / 2.0
        {
            depth = math::at_least(depth, top);
            if strength(volume.current) > strength(current) {
                current = volume.current;
            }
        }
    });

    (depth > 0.0).then(|| (surface_above(level, body, depth), current))
}

/// The height of the surface above a capsule's feet, given water that reaches `depth` metres above them.
fn surface_above(level: &dyn Collision, body: &Capsule, mut depth: f32) -> f32 {
    for _ in 0..MAX_LAYERS {
        let known = depth;
        let feet = body.feet + body.up * known;
        let just_above = Capsule { feet, up: body.up, radius: TOUCHING, height: 2.0 * TOUCHING };
        level.volumes(&just_above, &mut |volume| {
            if let Some([_, top]) =
                water_column(volume, body).filter(|[bottom, _]| *bottom <= known + TOUCHING)
            {
                depth = math::at_least(depth, top);
            }
        });

        if depth == known {
            break;
        }
    }
    depth
}

/// The heights above a capsule's feet between which the line of its axis is in a volume of water.
fn water_column(volume: &Volume, body: &Capsule) -> Option<[f32; 2]> {
    if volume.is != VolumeKind::Water {
        return None;
    }

    let axes = [math::direction(volume.yaw - 90.0, 0.0), Vec3::Y, math::direction(volume.yaw, 0.0)];
    let mut bottom = f32::MIN;
    let mut top = f32::MAX;
    for (axis, half) in axes.into_iter().zip((volume.size / 2.0).to_array()) {
        let slope = body.up.dot(axis);
        if slope.abs() > f32::EPSILON {
            let face =
                |side: f32| (volume.at.dot(axis) + half * side - body.feet.dot(axis)) / slope;
            bottom = math::at_least(bottom, face(-slope.signum()));
            top = math::at_most(top, face(slope.signum()));
        } else if (body.feet - volume.at).dot(axis).abs() > half + TOUCHING / 2.0 {
            return None;
        }
    }

    (bottom <= top).then_some([bottom, top])
}
