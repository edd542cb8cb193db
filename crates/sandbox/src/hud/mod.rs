//! What is drawn over each player's view.

mod combat;
mod markers;
mod player;
mod standings;
mod wheel;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::ability::AttributeId;
use bevy_sinew::sinew::content::presentation::CameraView;
use bevy_sinew::sinew::core::{Tag, TagQuery};
use bevy_sinew::sinew::prelude::LocalPlayer;
use bevy_sinew::sinew::sim::{self, Holder, HolderId};
use bevy_sinew::{PawnCamera, Prompt};

pub(crate) use self::standings::{clock_text, draw_scoreboard};
use crate::Options;
use crate::canvas::{Canvas, Layer};
use crate::session::Session;

/// The space that is kept clear at the edges of a view.
const MARGIN: f32 = 14.0;

pub(crate) fn plugin(app: &mut App) {
    let is_shown =
        |session: Res<Session>, options: Res<Options>| session.is_playing() && !options.no_hud;
    app.add_plugins(combat::plugin).add_systems(Update, draw.in_set(Layer::Hud).run_if(is_shown));
}

/// One camera's part of the window, and the pawn that it follows.
struct View<'a> {
    /// The view's place on the canvas.
    area: Rect,
    sinew: &'a Sinew,
    pawn: &'a sim::Pawn,
    look: &'a Look,
    /// The pawn's player, if they are at this machine.
    player: Option<&'a LocalPlayer>,
    camera_view: Option<CameraView>,
    camera: &'a Camera,
    eye: GlobalTransform,
    /// The window's logical pixels for each unit of the canvas.
    scale: f32,
}

impl View<'_> {
    /// Where a point of the world is on the canvas, if it is in front of the camera.
    fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.camera.world_to_viewport(&self.eye, point).ok()? / self.scale)
    }

    /// Where a point of the world is on the canvas, if it is in the view.
    fn on_screen(&self, point: Vec3) -> Option<Vec2> {
        self.project(point).filter(|at| self.area.contains(*at))
    }

    /// Whether the view is too narrow for all that a whole window shows.
    fn is_narrow(&self) -> bool {
        self.area.width() < 1100.0
    }

    /// An attribute and its maximum: the pawn's, or else its player's, its team's or the match's.
    fn attribute(&self, attribute: AttributeId) -> Option<(f32, Option<f32>)> {
        let holders = [
            Some(self.pawn.id()),
            self.pawn.player(),
            Some(Holder::Team(self.pawn.team()).id()),
            Some(Holder::Match.id()),
        ];
        holders.into_iter().flatten().find_map(|holder| attribute_of(self.sinew, holder, attribute))
    }
}

/// One holder's attribute, and its maximum.
fn attribute_of(
    sinew: &Sinew,
    holder: HolderId,
    attribute: AttributeId,
) -> Option<(f32, Option<f32>)> {
    let actor = sinew.simulation().world().actor(holder)?;
    Some((actor.value(attribute)?, actor.max(sinew.content().abilities(), attribute)))
}

/// The share that a holder has left of its first fatal attribute.
fn health_of(sinew: &Sinew, holder: HolderId) -> Option<f32> {
    let mut fatal =
        sinew.content().abilities().attributes().iter().filter(|(_, def)| def.is_fatal());
    let (left, most) = fatal.find_map(|(id, _)| attribute_of(sinew, holder, id))?;
    Some(left / most?)
}

/// The tags that the match holds.
fn match_tags(sinew: &Sinew) -> impl Iterator<Item = Tag> + Clone {
    let actor = sinew.simulation().world().actor(Holder::Match.id());
    actor.into_iter().flat_map(|actor| actor.tags().iter())
}

/// Whether the match's tags pass a query. With no query, they do.
fn match_passes(sinew: &Sinew, query: Option<&TagQuery>) -> bool {
    query.is_none_or(|query| query.matches(match_tags(sinew)))
}

fn draw(
    cameras: Query<(&PawnCamera, &Camera, &Transform)>,
    pawns: Query<(&Simulated, &Look, Option<&Player>, Option<&Prompt>)>,
    places: Query<&Transform>,
    pads: Query<&Gamepad>,
    mut canvas: ResMut<Canvas>,
    (sinew, players, fights): (Res<Sinew>, Res<Players>, Res<combat::Fights>),
    keys: Res<ButtonInput<KeyCode>>,
) {
    let canvas = &mut *canvas;
    for (follower, camera, place) in &cameras {
        let Some((id, look, player, prompt)) =
            follower.pawn().and_then(|pawn| pawns.get(pawn).ok())
        else {
            continue;
        };
        let Some((pawn, viewport)) = sinew.pawn(id.id()).zip(camera.logical_viewport_rect()) else {
            continue;
        };

        let view = View {
            area: Rect::from_corners(viewport.min / canvas.scale, viewport.max / canvas.scale),
            sinew: &sinew,
            pawn,
            look,
            player: player.and_then(|player| players.get(player.0)),
            camera_view: follower.current_view(),
            camera,
            eye: (*place).into(),
            scale: canvas.scale,
        };

        markers::draw(canvas, &view, &places, follower.locked_on());
        combat::draw(canvas, &view, &fights);
        standings::draw(canvas, &view);
        player::draw(canvas, &view, prompt);
        wheel::draw(canvas, &view);
    }

    if keys.pressed(KeyCode::Tab) || pads.iter().any(|pad| pad.pressed(GamepadButton::Select)) {
        draw_scoreboard(canvas, Vec2::new(canvas.size.x / 2.0, 170.0), &sinew);
    }
}
