//! What is drawn of a fight: the crosshair, hit markers, damage numbers, the way that damage came from, and the kill feed.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::combat::Zone;
use bevy_sinew::sinew::content::presentation::CameraView;
use bevy_sinew::sinew::core::PawnId;
use bevy_sinew::sinew::sim;

use super::{MARGIN, View};
use crate::bodies::team_color;
use crate::canvas::{Canvas, GOLD, MIDDLE, PALE, PANEL, TOP_RIGHT, area, text_size};
use crate::words::{pawn_name, spaced};

/// The seconds for which a hit marker, a damage number or a direction, and a line of the feed are shown.
const MARKER_TIME: f32 = 0.25;
const DAMAGE_TIME: f32 = 0.9;
const FEED_TIME: f32 = 6.0;
/// Damage from one pawn to another within this many seconds adds to one number.
const SAME_BURST: f32 = 0.35;
const FEED_LINES: usize = 5;
/// The distance at which the crosshair is true, if nothing is nearer.
const FAR: f32 = 80.0;
const HURT: Color = Color::srgb(1.0, 0.2, 0.15);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Fights>()
        .add_observer(note)
        .add_observer(|_: On<PackChanged>, mut fights: ResMut<Fights>| *fights = default())
        .add_systems(Update, age);
}

/// Damage that one pawn has done to another.
struct Damage {
    source: PawnId,
    victim: PawnId,
    amount: f32,
    /// Whether it was to the head or critical, and whether it killed.
    is_critical: bool,
    is_fatal: bool,
    /// Where the victim's head was, and where the source stood.
    at: Vec3,
    from: Vec3,
    age: f32,
}

/// One line of the kill feed, from left to right.
struct Kill {
    parts: Vec<(String, Color)>,
    age: f32,
}

#[derive(Resource, Default)]
pub(super) struct Fights {
    damage: Vec<Damage>,
    kills: Vec<Kill>,
}

impl Fights {
    fn add(
        &mut self,
        sinew: &Sinew,
        [source, victim]: [PawnId; 2],
        amount: f32,
        is_critical: bool,
    ) -> Option<()> {
        let same = |damage: &Damage| {
            damage.source == source && damage.victim == victim && damage.age < SAME_BURST
        };
        let before: f32 =
            self.damage.extract_if(.., |damage| same(damage)).map(|damage| damage.amount).sum();

        let hurt = sinew.pawn(victim)?;
        let at = hurt.capsule(sinew.content()).axis()[1].to_bevy();
        let from = sinew.pawn(source).map_or(at, |pawn| pawn.position().to_bevy());
        let is_fatal = hurt.actor().is_dead();
        self.damage.push(Damage {
            source,
            victim,
            amount: before + amount,
            is_critical,
            is_fatal,
            at,
            from,
            age: 0.0,
        });
        Some(())
    }
}

fn note(
    event: On<PawnEvent>,
    ids: Query<&Simulated>,
    sinew: Res<Sinew>,
    mut fights: ResMut<Fights>,
) {
    let Some(victim) = ids.get(event.entity).ok().and_then(|id| sinew.pawn(id.id())) else {
        return;
    };
    let is_hit_by_weapon = |event: &sim::Event| {
        event.pawn == Some(victim.id())
            && matches!(event.kind, EventKind::World(WorldEvent::Hit { .. }))
    };

    match event.kind {
        EventKind::World(WorldEvent::Hit { source, damage, zone, critical, .. }) => {
            fights.add(&sinew, [source, victim.id()], damage, critical || zone == Zone::Head);
        }
        // A weapon's hit is a loss of health too, and is counted once.
        EventKind::Ability(AbilityEvent::AttributeChanged {
            attribute,
            old,
            new,
            source: Some(source),
            ..
        }) if new < old
            && sinew.content().abilities().attributes()[attribute].is_fatal()
            && !sinew.simulation().events().iter().any(is_hit_by_weapon) =>
        {
            fights.add(&sinew, [source, victim.id()], old - new, false);
        }
        EventKind::World(WorldEvent::Killed { killer, weapon, .. }) => {
            let named =
                |pawn: &sim::Pawn| (pawn_name(pawn, &sinew), team_color(pawn.team()).lighter(0.12));
            let killer = killer.and_then(|killer| sinew.pawn(killer)).map(named);
            let means = weapon
                .map_or(">".into(), |weapon| format!("[{}]", spaced(sinew.names().of(weapon))));

            let parts = killer.into_iter().chain([(means, PALE), named(victim)]).collect();
            fights.kills.push(Kill { parts, age: 0.0 });
        }
        _ => {}
    }
}

fn age(mut fights: ResMut<Fights>, time: Res<Time>) {
    for damage in &mut fights.damage {
        damage.age += time.delta_secs();
    }
    for kill in &mut fights.kills {
        kill.age += time.delta_secs();
    }

    fights.damage.retain(|damage| damage.age < DAMAGE_TIME);
    fights.kills.retain(|kill| kill.age < FEED_TIME);
}

pub(super) fn draw(canvas: &mut Canvas, view: &View<'_>, fights: &Fights) {
    let crosshair = crosshair(view);
    if let Some(at) = crosshair {
        canvas.disc(at, 6.0, Color::NONE).outline = (4.0, PANEL);
        canvas.disc(at, 5.0, Color::NONE).outline = (2.0, Color::WHITE);
    }

    for damage in &fights.damage {
        if damage.victim == view.pawn.id() {
            draw_direction(canvas, view, damage);
        } else if damage.source == view.pawn.id() {
            draw_dealt(canvas, view, damage, crosshair);
        }
    }

    let top = view.area.min.y + if view.is_narrow() { 170.0 } else { MARGIN };
    for (row, kill) in fights.kills.iter().rev().take(FEED_LINES).enumerate() {
        draw_kill(canvas, Vec2::new(view.area.max.x - MARGIN, top + 24.0 * row as f32), kill);
    }
}

/// The camera is beside the eyes, so the crosshair goes where the shot would, not in the middle.
fn crosshair(view: &View<'_>) -> Option<Vec2> {
    let aims = matches!(view.camera_view?, CameraView::Shoulder | CameraView::FirstPerson);
    if !aims || view.pawn.actor().is_dead() {
        return None;
    }

    let ray = Ray3d::new(view.look.eyes, view.look.camera(Vec3::ZERO).forward());
    let end = ray.get_point(view.sinew.cast_ray(ray, FAR).unwrap_or(FAR));
    view.on_screen(end)
}

/// A number that rises from the victim, and four ticks round the crosshair.
fn draw_dealt(canvas: &mut Canvas, view: &View<'_>, damage: &Damage, crosshair: Option<Vec2>) {
    let share = damage.age / DAMAGE_TIME;
    let color = match (damage.is_fatal, damage.is_critical) {
        (true, _) => HURT,
        (_, true) => GOLD,
        _ => Color::WHITE,
    };

    if let Some(at) = view.on_screen(damage.at) {
        let risen = at + Vec2::new(30.0, -26.0 - 40.0 * share);
        canvas.text(
            risen,
            MIDDLE,
            22.0,
            color.with_alpha(1.0 - share * share),
            format!("{:.0}", damage.amount),
        );
    }

    if let Some(middle) = crosshair.filter(|_| damage.age < MARKER_TIME) {
        for angle in (0..4u8).map(|corner| FRAC_PI_4 + FRAC_PI_2 * f32::from(corner)) {
            let tick = Rect::from_center_size(
                middle + Vec2::from_angle(angle) * 15.0,
                Vec2::new(10.0, 3.0),
            );
            canvas.rect(tick, color).turn = angle;
        }
    }
}

/// An arc of dashes round the middle of the view, on the side that damage came from.
fn draw_direction(canvas: &mut Canvas, view: &View<'_>, damage: &Damage) {
    let way = damage.from - view.pawn.position().to_bevy();
    let right = view.eye.right().as_vec3();
    let Some(on_canvas) = Vec2::new(way.dot(right), way.dot(right.cross(Vec3::Y))).try_normalize()
    else {
        return;
    };

    for step in -3..=3i8 {
        let angle = on_canvas.to_angle() + 0.1 * f32::from(step);
        let thickness = 11.0 - 2.5 * f32::from(step.abs());
        let dash = Rect::from_center_size(
            view.area.center() + Vec2::from_angle(angle) * 130.0,
            Vec2::new(thickness, 14.0),
        );
        canvas.rect(dash, HURT.with_alpha(1.0 - damage.age / DAMAGE_TIME)).turn = angle;
    }
}

fn draw_kill(canvas: &mut Canvas, mut right: Vec2, kill: &Kill) {
    let width: f32 = kill.parts.iter().map(|(text, _)| text_size(text, 13.0).x + 8.0).sum();
    canvas.rect(area(right - Vec2::X * (width + 8.0), width + 8.0, 21.0), PANEL);

    right += Vec2::new(-8.0, 3.0);
    for (text, color) in kill.parts.iter().rev() {
        right.x = canvas.text(right, TOP_RIGHT, 13.0, *color, text).min.x - 8.0;
    }
}
