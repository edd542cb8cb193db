//! The inspector's lines for bots: the mesh, its links, each bot's path, and the inspected bot's contact.

use bevy::color::palettes::tailwind::{
    BLUE_400, EMERALD_300, FUCHSIA_400, ORANGE_400, RED_500, YELLOW_300,
};
use bevy::prelude::*;
use sinew::nav::{NavMesh, Travel};
use sinew::sim::Pawn;

use super::Inspector;
use crate::{Simulated, Sinew, ToBevy};

/// The mesh is drawn within this many metres of the inspected pawn.
const RANGE: f32 = 30.0;
/// Lines are drawn this far above the ground, so that it does not hide them.
const LIFT: Vec3 = Vec3::new(0.0, 0.08, 0.0);

/// Draws the mesh while a bot is inspected, and every bot's path while the inspector is open.
pub(super) fn draw(
    pawns: Query<&Simulated>,
    inspector: Res<Inspector>,
    sinew: Res<Sinew>,
    mut gizmos: Gizmos,
) {
    let inspected =
        inspector.pawn.filter(|_| inspector.open).and_then(|entity| pawns.get(entity).ok());
    let Some(pawn) = inspected.and_then(|simulated| sinew.pawn(simulated.id())) else { return };

    let content = sinew.content();
    let simulation = sinew.simulation();
    for bot in simulation
        .world()
        .pawns()
        .iter()
        .filter(|other| other.is_bot(content) && !other.actor().is_dead())
    {
        draw_path(&mut gizmos, bot);
    }

    if !pawn.is_bot(content) {
        return;
    }
    if let Some(mesh) = simulation.world_view().nav_mesh(content, pawn) {
        draw_mesh(&mut gizmos, &mesh, pawn.position().to_bevy());
    }
    if let Some(contact) = pawn.bot_state().contact {
        gizmos.sphere(contact.at.to_bevy() + Vec3::Y, 0.1 + 0.4 * contact.suspicion, RED_500);
    }
}

fn draw_path(gizmos: &mut Gizmos, bot: &Pawn) {
    let waypoints = bot.bot_state().navigator.path().iter().map(|point| point.at);
    let points = [bot.position()].into_iter().chain(waypoints);

    gizmos.linestrip(points.map(|point| point.to_bevy() + 2.0 * LIFT), FUCHSIA_400);
}

fn draw_mesh(gizmos: &mut Gizmos, mesh: &NavMesh, centre: Vec3) {
    let is_near = |point: Vec3| point.distance(centre) < RANGE;

    for polygon in mesh.polygons() {
        let color = match polygon.travel() {
            Travel::Crouch => YELLOW_300,
            Travel::Swim => BLUE_400,
            _ => EMERALD_300,
        };

        for (from, to, is_border) in polygon.edges().filter(|(from, ..)| is_near(from.to_bevy())) {
            gizmos.line(
                from.to_bevy() + LIFT,
                to.to_bevy() + LIFT,
                color.with_alpha(if is_border { 1.0 } else { 0.2 }),
            );
        }
    }

    for link in mesh.links().filter(|link| is_near(link.start().to_bevy())) {
        gizmos
            .arrow(link.start().to_bevy() + LIFT, link.end().to_bevy() + LIFT, ORANGE_400)
            .with_tip_length(0.2);
    }
}
