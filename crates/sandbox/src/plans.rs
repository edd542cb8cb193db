//! Lines for a commander's cursor and plan.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::presentation::CameraView;
use bevy_sinew::sinew::sim::Order;
use bevy_sinew::{PawnCamera, ToBevy};

const PLAN: Color = Color::srgb(1.0, 0.85, 0.1);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_plans);
}

/// A place on the plan, a little above the floor.
fn on_ground(place: bevy_sinew::sinew::core::Vec2) -> Vec3 {
    Vec3::new(place.x, 0.12, -place.y)
}

fn ring(gizmos: &mut Gizmos, at: Vec3, radius: f32) {
    gizmos.circle(Isometry3d::new(at, Quat::from_rotation_x(FRAC_PI_2)), radius, PLAN);
}

fn draw_plans(
    cameras: Query<&PawnCamera>,
    commanders: Query<(&Simulated, &Player)>,
    sinew: Res<Sinew>,
    players: Res<Players>,
    mut gizmos: Gizmos,
) {
    let planning = cameras.iter().filter(|camera| camera.current_view() == Some(CameraView::Plan));
    for (id, player) in commanders.iter_many(planning.filter_map(PawnCamera::pawn)) {
        let Some((pawn, local_player)) = sinew.pawn(id.id()).zip(players.get(player.0)) else {
            continue;
        };
        let cursor = local_player.command_builder().cursor();
        for radius in [0.15, 0.4] {
            ring(&mut gizmos, on_ground(cursor.position()), radius);
        }

        if let Some(area) = cursor.selection() {
            let corners = [
                area.min,
                area.min.with_x(area.max.x),
                area.max,
                area.max.with_x(area.min.x),
                area.min,
            ];

            gizmos.linestrip(corners.map(on_ground), PLAN);
        }

        if let Some(cone) = cursor.cone() {
            gizmos.line(on_ground(cone.origin), on_ground(cursor.position()), PLAN)
        }

        for unit in pawn.squad_orders().selection().iter().filter_map(|&unit| sinew.pawn(unit)) {
            let mut from = unit.position().to_bevy() + Vec3::Y * 0.12;
            ring(&mut gizmos, from, 0.8);

            let planned = pawn
                .squad_orders()
                .plan()
                .iter()
                .filter(|entry| entry.0 == unit.id())
                .map(|entry| &entry.1);

            for order in unit.bot_state().orders().iter().chain(planned) {
                match *order {
                    Order::Go(place) | Order::Attack(place) => {
                        let to = on_ground(place);
                        gizmos.arrow(from, to, PLAN);
                        from = to;
                    }
                    Order::Watch(place, half_angle) => {
                        let edge = |side: f32| {
                            from + Quat::from_rotation_y(side * half_angle.to_radians())
                                * (on_ground(place) - from)
                        };
                        gizmos.linestrip([from, edge(-1.0), edge(0.0), edge(1.0), from], PLAN);
                    }
                    _ => ring(&mut gizmos, from, 1.1),
                }
            }
        }
    }
}
