//! Lines for shots, swings, blasts, projectiles, and a commander's cursor and plan.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::sim::{EventKind, Order, WorldEvent};

use crate::cameras::on_ground;

/// The seconds for which a mark is drawn.
const LIFE: f32 = 0.25;
const FIRE: Color = Color::srgb(1.0, 0.75, 0.1);
const PLAN: Color = Color::srgb(0.0, 0.35, 1.0);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Recent>().add_observer(note).add_systems(Update, (draw_fights, draw_plans));
}

/// Events that are still drawn, each with its pawn and the seconds that it has left.
#[derive(Resource, Default)]
struct Recent(Vec<(Entity, WorldEvent, f32)>);

fn note(event: On<PawnEvent>, mut recent: ResMut<Recent>) {
    if let EventKind::World(what) = event.kind {
        recent.0.push((event.entity, what, LIFE));
    }
}

fn ring(gizmos: &mut Gizmos, at: Vec3, radius: f32) {
    gizmos.circle(Isometry3d::new(at, Quat::from_rotation_x(FRAC_PI_2)), radius, PLAN);
}

fn draw_fights(
    mut recent: ResMut<Recent>,
    looks: Query<(&Look, &Simulated)>,
    sinew: Res<Sinew>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    for &(entity, event, _) in &recent.0 {
        let Ok((look, _)) = looks.get(entity) else { continue };
        let def = |weapon| sinew.content().weapons().get(weapon);
        match event {
            WorldEvent::Fired { to, .. } => gizmos.line(
                look.eyes + look.rotation * Vec3::new(0.3, -0.3, 0.0),
                to.to_bevy(),
                FIRE,
            ),
            WorldEvent::Impact { weapon, at, .. } => {
                gizmos.sphere(
                    at.to_bevy(),
                    def(weapon).map_or(0.0, |def| def.blast).max(0.2),
                    FIRE,
                );
            }
            WorldEvent::Hit { .. } => {
                gizmos.sphere(look.eyes, 0.6, Color::srgb(1.0, 0.1, 0.0));
            }
            WorldEvent::Swung { weapon, .. } => {
                let Some(def) = def(weapon) else { continue };
                let tip = |part: i8| {
                    Quat::from_rotation_y(def.arc.to_radians() * f32::from(part) / 12.0)
                        * Vec3::NEG_Z
                        * def.range
                };

                gizmos.linestrip(
                    (-6..=6).map(|part| look.eyes + look.rotation * tip(part) - Vec3::Y * 0.4),
                    FIRE,
                );
            }
            _ => {}
        }
    }

    for (.., seconds_left) in &mut recent.0 {
        *seconds_left -= time.delta_secs();
    }
    recent.0.retain(|(.., seconds_left)| *seconds_left > 0.0);

    for pawn in looks.iter().filter_map(|(_, id)| sinew.pawn(id.id())) {
        for projectile in pawn.loadout().projectiles.iter() {
            gizmos.sphere(projectile.position.to_bevy(), 0.12, FIRE);
        }
    }
}

fn draw_plans(
    commanders: Query<(&Simulated, &Player, &Tags)>,
    sinew: Res<Sinew>,
    players: Res<Players>,
    mut gizmos: Gizmos,
) {
    for (id, player, _) in commanders.iter().filter(|(.., tags)| crate::cameras::plans(tags)) {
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
            let mut from = unit.position().to_bevy() + Vec3::Y * 0.05;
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
