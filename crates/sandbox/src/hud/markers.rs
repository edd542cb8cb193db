//! What is drawn over things in the world: objective markers, other pawns' health, and a lock-on's ring.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::sinew::content::presentation::LookDef;
use bevy_sinew::sinew::sim::{self, ObjectKind};

use super::{View, health_of, match_passes};
use crate::bodies::{look_of, team_color};
use crate::canvas::{Canvas, GOLD, MIDDLE, color_of};

/// The metres within which another pawn's health is shown.
const HEALTH_RANGE: f32 = 45.0;
/// How far a marker keeps from the edges of the view.
const INSET: Vec2 = Vec2::new(70.0, 130.0);

pub(super) fn draw(
    canvas: &mut Canvas,
    view: &View<'_>,
    places: &Query<&Transform>,
    locked_on: Option<Entity>,
) {
    let world = view.sinew.simulation().world();
    let place_of = |id| places.get(view.sinew.entity(id)?).ok();

    for pawn in
        world.pawns().iter().filter(|pawn| pawn.id() != view.pawn.id() && !pawn.actor().is_dead())
    {
        let Some(place) = place_of(pawn.id()) else { continue };
        let look = look_of(pawn, view.sinew);
        let height = pawn.capsule(view.sinew.content()).height
            * look.and_then(|look| look.size).unwrap_or(1.0);
        let head = place.translation + place.up() * (height + 0.25);

        draw_health(canvas, view, pawn, head);
        draw_marker(canvas, view, look, head + place.up() * 0.7, team_color(pawn.team()));
    }

    let presentation = view.sinew.presentation();
    for object in world.objects().filter(|object| object.is_on()) {
        let (look, shapes) = match object.kind() {
            ObjectKind::Prop(id) => {
                (presentation.prop_looks.get(&id), &view.sinew.content().props()[id].shapes)
            }
            ObjectKind::Typed(id) => {
                (presentation.object_looks.get(&id), &view.sinew.content().objects()[id].shapes)
            }
            _ => continue,
        };
        let Some(place) = place_of(object.id()) else { continue };

        let middle = shapes
            .volumes
            .first()
            .map(|volume| volume.at)
            .or(shapes.boxes.first().map(|solid| solid.at));
        let over = place.transform_point(middle.unwrap_or_default().to_bevy()) + Vec3::Y;
        draw_marker(canvas, view, look, over, object.team().map_or(GOLD, team_color));
    }

    let target = locked_on.and_then(|entity| places.get(entity).ok());
    if let Some(at) = target.and_then(|place| view.on_screen(place.translation + place.up() * 1.2))
    {
        canvas.disc(at, 12.0, Color::NONE).outline = (2.5, GOLD);
    }
}

/// A small bar over a pawn that the camera can see.
fn draw_health(canvas: &mut Canvas, view: &View<'_>, pawn: &sim::Pawn, head: Vec3) -> Option<()> {
    let (way, distance) = Dir3::new_and_length(head - view.eye.translation()).ok()?;
    let at = view.on_screen(head).filter(|_| distance < HEALTH_RANGE)?;

    if view.sinew.cast_ray(Ray3d::new(view.eye.translation(), way), distance).is_none() {
        let width = (420.0 / distance).clamp(22.0, 56.0);
        canvas.bar(
            Rect::from_center_size(at, Vec2::new(width, 5.0)),
            health_of(view.sinew, pawn.id())?,
            team_color(pawn.team()),
        );
    }
    Some(())
}

/// A diamond with its words and its distance. One that is out of the view stays at the edge that it is beyond.
fn draw_marker(
    canvas: &mut Canvas,
    view: &View<'_>,
    look: Option<&LookDef>,
    point: Vec3,
    usual: Color,
) -> Option<()> {
    let look = look.filter(|look| match_passes(view.sinew, look.marked_when.as_ref()))?;
    let words = look.marker.as_ref()?;
    let half = (view.area.half_size() - INSET).max(Vec2::splat(20.0));

    let offset = view.project(point).map_or_else(
        || Vec2::new(view.eye.right().dot(point - view.eye.translation()), 1.0) * view.area.width(),
        |at| at - view.area.center(),
    );
    let at = view.area.center() + offset / (offset.abs() / half).max_element().max(1.0);

    let diamond = canvas
        .rect(Rect::from_center_size(at, Vec2::splat(14.0)), look.color.map_or(usual, color_of));
    diamond.turn = FRAC_PI_4;
    diamond.round = 1.0;
    diamond.outline = (2.0, Color::WHITE);

    let text = format!("{words} {:.0} m", point.distance(view.look.eyes));
    canvas.caption(at - Vec2::Y * 22.0, MIDDLE, 12.0, Color::WHITE, text.trim());
    Some(())
}
