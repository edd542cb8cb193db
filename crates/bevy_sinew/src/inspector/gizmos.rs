//! The inspector's lines: the capsule's sweeps and contacts, and what abilities looked for and hit.

use std::collections::VecDeque;

use bevy::color::palettes::tailwind::{AMBER_300, CYAN_300, LIME_400, RED_500};
use bevy::prelude::*;
use sinew::ability::Shape;
use sinew::core::collision::{Capsule, Collision};
use sinew::core::math;
use sinew::sim::TargetTrace;

use super::Inspector;
use crate::{Simulated, Sinew, ToBevy};

/// For how many ticks a sweep or a hit is drawn.
const DRAWN_TICKS: u32 = 90;

#[derive(Resource, Default)]
pub(super) struct Traces {
    /// The inspected pawn after each tick.
    sweeps: VecDeque<Capsule>,
    /// Each target query, with the number of ticks for which it is still drawn.
    target_traces: Vec<(u32, TargetTrace)>,
}

pub(super) fn record(
    pawns: Query<&Simulated>,
    inspector: Res<Inspector>,
    sinew: Res<Sinew>,
    mut traces: ResMut<Traces>,
) {
    let inspected =
        inspector.pawn.filter(|_| inspector.open).and_then(|entity| pawns.get(entity).ok());
    let Some(pawn) = inspected.and_then(|simulated| sinew.pawn(simulated.id())) else {
        *traces = Traces::default();
        return;
    };

    if sinew.stepped {
        traces.sweeps.truncate(DRAWN_TICKS as usize);
        traces.sweeps.push_front(pawn.capsule(sinew.content()));

        for (ticks_left, _) in &mut traces.target_traces {
            *ticks_left -= 1;
        }
        traces.target_traces.retain(|(ticks_left, _)| *ticks_left > 0);
        traces.target_traces.extend(
            sinew
                .simulation()
                .target_traces()
                .iter()
                .map(|target_trace| (DRAWN_TICKS, *target_trace)),
        );
    }
}

fn capsule(gizmos: &mut Gizmos, body: &Capsule, color: Srgba) {
    let place = Isometry3d::new(
        body.centre().to_bevy(),
        Quat::from_rotation_arc(Vec3::Y, body.up.to_bevy()),
    );

    gizmos
        .primitive_3d(&Capsule3d::new(body.radius, body.height - 2.0 * body.radius), place, color)
        .resolution(8);
}

fn target_trace(gizmos: &mut Gizmos, seen: &TargetTrace, alpha: f32) {
    let eyes = seen.body.axis()[1].to_bevy();
    let way = seen.direction.to_bevy();
    let up = seen.body.up.to_bevy();
    let color = AMBER_300.with_alpha(alpha);

    match seen.shape {
        Shape::Ray(range) if seen.hit.is_none() => gizmos.ray(eyes, way * range, color),
        Shape::Sphere(radius) => {
            gizmos.sphere(seen.body.centre().to_bevy(), radius, color);
        }
        Shape::Cone { range, half_angle } => {
            let (sin, cos) = math::sin_cos(half_angle);
            let turn = Quat::from_rotation_arc(Vec3::Z, way);
            gizmos.circle(Isometry3d::new(eyes + way * range * cos, turn), range * sin, color);
            for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
                gizmos.ray(eyes, (way * cos + turn * side * sin) * range, color);
            }
        }
        Shape::Box(size) => {
            let size = Vec3::from(size);
            let ahead = way.reject_from(up).normalize_or_zero();
            let middle = seen.body.feet.to_bevy() + (ahead * size.z + up * size.y) / 2.0;
            gizmos.cube(
                Transform::from_translation(middle).looking_to(ahead, up).with_scale(size),
                color,
            );
        }
        _ => {}
    }

    if let Some(hit) = seen.hit {
        gizmos.line(eyes, hit.point.to_bevy(), RED_500.with_alpha(alpha));
        gizmos.sphere(hit.point.to_bevy(), 0.08, RED_500.with_alpha(alpha));
    }
}

pub(super) fn draw(traces: Res<Traces>, sinew: Res<Sinew>, mut gizmos: Gizmos) {
    let Some(now) = traces.sweeps.front() else { return };

    capsule(&mut gizmos, now, CYAN_300);
    gizmos.linestrip(traces.sweeps.iter().map(|body| body.axis()[0].to_bevy()), CYAN_300);
    for body in
        traces.sweeps.iter().step_by(15).filter(|body| body.feet.distance(now.feet) > now.radius)
    {
        capsule(&mut gizmos, body, CYAN_300.with_alpha(0.2));
    }

    sinew.simulation().world_view().collision(sinew.content()).contacts(
        now,
        0.02,
        &mut |contact| {
            gizmos.arrow(
                contact.point.to_bevy(),
                (contact.point + contact.normal * 0.7).to_bevy(),
                LIME_400,
            );
        },
    );

    for (left, seen) in traces.target_traces.iter() {
        target_trace(&mut gizmos, seen, *left as f32 / DRAWN_TICKS as f32);
    }
}
