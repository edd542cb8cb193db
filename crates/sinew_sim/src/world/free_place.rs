//! The nearest place where a pawn fits.

use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Quat, Vec3, math};
use smallvec::SmallVec;

use crate::{Content, Filter, WorldView};

/// The metres between one shell of candidates and the next.
const SHELL_SPACING: f32 = 0.25;
/// How many shells are tried, so that the search reaches 4 m.
const SHELLS: u8 = 16;
/// The degrees between two level directions of a shell.
const TURN: u16 = 30;
/// A capsule that is sunk by less than this many metres fits, as one that stands on the floor does.
const TOLERANCE: f32 = 0.01;
/// A place has ground if there is some within this many metres below it.
const GROUND_DEPTH: f32 = 0.5;

impl WorldView {
    /// The feet of the nearest place within 4 m where `body` overlaps nothing that stops `filter`, and no living pawn
    /// that it does not ignore. A place that is not behind a wall, and not past a ledge, comes before any that is.
    pub fn nearest_free_place(
        &self,
        content: &Content,
        body: Capsule,
        filter: Filter,
    ) -> Option<Vec3> {
        let level = self.filtered(content, filter);
        let reach = f32::from(SHELLS) * SHELL_SPACING + body.height;

        let others = self.pawns.iter().filter(|pawn| !pawn.dead && !filter.ignores(pawn.id));
        let near = others
            .map(|pawn| pawn.capsule)
            .filter(|other| other.feet.distance(body.feet) <= reach + other.height);
        let near: SmallVec<[Capsule; 16]> = near.collect();

        let fits = |feet: &Vec3| {
            let moved = Capsule { feet: *feet, ..body };
            let mut is_free =
                math::in_world(*feet) && !near.iter().any(|other| overlaps(&moved, other));
            if is_free {
                level
                    .contacts(&moved, 0.0, &mut |contact| is_free &= contact.distance > -TOLERANCE);
            }
            is_free
        };

        let has_ground = |feet: Vec3| {
            level
                .cast_ray(feet + body.up * body.radius, -body.up, body.radius + GROUND_DEPTH)
                .is_some()
        };
        let needs_ground = has_ground(body.feet);
        let is_reachable = |feet: &Vec3| {
            let (way, distance) = (*feet - body.feet).normalize_and_length();
            distance == 0.0
                || (level.cast_ray(body.centre(), way, distance).is_none()
                    && (!needs_ground || has_ground(*feet)))
        };

        candidates(body).filter(fits).find(is_reachable).or_else(|| candidates(body).find(fits))
    }
}

/// The place itself, and then shells around it. Each has a level ring, a ring that rises at 45°, and its top.
fn candidates(body: Capsule) -> impl Iterator<Item = Vec3> {
    let frame = Quat::from_rotation_arc(Vec3::Y, body.up);
    let ring = |pitch| {
        (0..360).step_by(TURN.into()).map(move |yaw: u16| math::direction(yaw.into(), pitch))
    };
    let directions = ring(0.0).chain(ring(45.0)).chain([Vec3::Y]);
    let directions: SmallVec<[Vec3; 32]> = directions.map(|way| frame * way).collect();

    let shell = move |index| {
        let distance = f32::from(index) * SHELL_SPACING;
        directions.clone().into_iter().map(move |way| body.feet + way * distance)
    };
    std::iter::once(body.feet).chain((1..=SHELLS).flat_map(shell))
}

fn overlaps(body: &Capsule, other: &Capsule) -> bool {
    let on_other = other.nearest_on_axis(body.centre());
    body.nearest_on_axis(on_other).distance(on_other) < body.radius + other.radius
}
