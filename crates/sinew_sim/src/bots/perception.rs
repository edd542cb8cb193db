//! Which enemy a bot sees.

use arrayvec::ArrayVec;
use sinew_core::collision::Collision;
use sinew_core::{PawnId, Vec3, math};

use crate::bots::plan::{from_plan, to_plan};
use crate::bots::state::Order;
use crate::content::Content;
use crate::content::brain::BrainDef;
use crate::pawn::Pawn;
use crate::world::pawn_view::PawnView;
use crate::world::view::WorldView;

/// A bot checks its line of sight to this many of the nearest enemies in each range.
const CANDIDATES: usize = 3;
/// The ranges that are searched, as fractions of the bot's sight. Near ones come first, so that a crowd costs no
/// more than an empty field.
const RANGE_FRACTIONS: [f32; 3] = [0.125, 0.35, 1.0];

/// The part of the world that a bot looks at.
struct ViewCone {
    eyes: Vec3,
    /// The level unit vector along the middle of the cone.
    front: Vec3,
    /// The degrees to each side.
    half_angle: f32,
    /// In metres.
    range: f32,
}

impl Pawn {
    /// The nearest enemy that the bot can see. A bot that is blind, or has a `Go` order, sees none.
    pub(super) fn look_for_enemy(
        &self,
        brain: &BrainDef,
        order: Option<Order>,
        eyes: Vec3,
        content: &Content,
        view: &WorldView,
    ) -> Option<PawnId> {
        if matches!(order, Some(Order::Go(_)))
            || brain.blind_when.iter().any(|&tag| self.actor.tags().has(tag))
        {
            return None;
        }

        let cone = self.view_cone(brain, order, eyes);
        let collision = view.world_collision(content);
        for fraction in RANGE_FRACTIONS {
            for (_, enemy) in self.nearest_enemies(brain, &cone, fraction * cone.range, view) {
                let (way, distance) = (enemy.capsule.axis()[1] - eyes).normalize_and_length();
                if collision.cast_ray(eyes, way, distance).is_none() {
                    return Some(enemy.id);
                }
            }
        }
        None
    }

    fn view_cone(&self, brain: &BrainDef, order: Option<Order>, eyes: Vec3) -> ViewCone {
        if let Some(Order::Watch(place, half_angle)) = order {
            let (front, distance) = from_plan(place - to_plan(eyes)).normalize_and_length();
            return ViewCone {
                eyes,
                front,
                half_angle,
                range: math::at_most(distance, brain.sight),
            };
        }

        ViewCone {
            eyes,
            front: self.mover.level(self.look()).normalize_or_zero(),
            half_angle: if self.bot_state.alert { 180.0 } else { brain.half_angle },
            range: brain.sight,
        }
    }

    /// The nearest enemies in the cone and within `range` metres, each with its distance, nearest first.
    fn nearest_enemies<'v>(
        &self,
        brain: &BrainDef,
        cone: &ViewCone,
        range: f32,
        view: &'v WorldView,
    ) -> ArrayVec<(f32, &'v PawnView), { CANDIDATES + 1 }> {
        let (_, cos) = math::sin_cos(cone.half_angle);
        let min_cos = cos - 1e-4;
        let is_in_cone = |offset: Vec3| {
            cone.half_angle >= 180.0
                || self.mover.level(offset).normalize_or(cone.front).dot(cone.front) >= min_cos
        };

        let mut nearest: ArrayVec<(f32, &PawnView), _> = ArrayVec::new();
        view.crowd.within([cone.eyes - range, cone.eyes + range], |member| {
            // The test with no square root comes first, since most members fail it.
            let offset = member.capsule.centre() - cone.eyes;
            let limit = nearest.get(CANDIDATES - 1).map_or(range, |&(distance, _)| distance);
            if offset.length_squared() > limit * limit * 1.001 {
                return;
            }

            let distance = offset.length();
            if distance <= range
                && is_in_cone(offset)
                && let Some(other) = view.view_of(member.id)
                && self.is_enemy(brain, other)
            {
                let index = nearest
                    .partition_point(|(known, pawn)| (*known, pawn.id) < (distance, other.id));
                nearest.insert(index, (distance, other));
                nearest.truncate(CANDIDATES);
            }
        });
        nearest
    }

    fn is_enemy(&self, brain: &BrainDef, other: &PawnView) -> bool {
        other.team != self.team
            && !other.civilian
            && brain.sees.as_ref().is_none_or(|query| query.matches(other.tags.iter()))
    }
}
