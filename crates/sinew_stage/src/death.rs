//! Which way a body falls when it dies.

use sinew_anim::Transform;
use sinew_core::collision::Collision;
use sinew_core::{Vec3, math};

/// The turns from the way that it would fall that a body tries, in degrees.
const TURNS: [f32; 8] = [0.0, 40.0, -40.0, 85.0, -85.0, 130.0, -130.0, 180.0];
/// The seconds in which a falling body turns.
const TURNING: f32 = 0.4;
/// The height at which walls are looked for, and the room that is kept from them, in metres.
const PROBE_HEIGHT: f32 = 0.4;
const CLEARANCE: f32 = 0.3;

/// Turns a dying body, so that it falls away from what killed it, and not into a wall or over an edge.
#[derive(Default)]
pub(crate) struct DeathFall {
    /// The degrees to turn by, and the seconds since the death.
    turn: Option<(f32, f32)>,
}

impl DeathFall {
    /// The degrees that the body has turned by on this frame. `choose` gives the whole turn, and is asked once.
    pub(crate) fn update(
        &mut self,
        is_dead: bool,
        seconds: f32,
        choose: impl FnOnce() -> f32,
    ) -> f32 {
        self.turn = is_dead.then(|| self.turn.unwrap_or_else(|| (choose(), 0.0)));
        let Some((degrees, age)) = &mut self.turn else { return 0.0 };

        *age += seconds;
        *degrees * (*age / TURNING).min(1.0)
    }
}

/// The turn nearest to `wanted` at which a body has room to lie. `head` is where its clip leaves its head, `to_world` is the
/// body's place, and `normal` is the ground's, in the world.
pub(crate) fn turn_with_room(
    level: &impl Collision,
    to_world: Transform,
    normal: Vec3,
    head: Vec3,
    wanted: f32,
) -> f32 {
    let up = to_world.rotation * Vec3::Y;
    let from = to_world.point(Vec3::Y * PROBE_HEIGHT);
    let length = head.with_y(0.0).length() + CLEARANCE;

    let has_room = |turn: &f32| {
        let way = to_world.rotation * math::rotation(*turn, 0.0) * head.with_y(0.0);
        let along_ground =
            (way - up * way.dot(normal) / normal.dot(up).max(0.5)).normalize_or_zero();
        let end = from + along_ground * (length - CLEARANCE);

        level.cast_ray(from, along_ground, length).is_none()
            && level.cast_ray(end, -up, 2.0 * PROBE_HEIGHT).is_some()
    };
    TURNS.into_iter().map(|turn| sinew_anim::wrap(wanted + turn)).find(has_room).unwrap_or(wanted)
}
