//! How much of a target a blast reaches.

use crate::replication::rewind::SeenPawn;
use sinew_combat::WeaponId;
use sinew_core::collision::{Body, Capsule, Collision};
use sinew_core::{Key, Vec3, math};

use super::Attack;
use crate::world::holder::body_number;
use crate::{Hit, Object, StepOutput, WorldEvent};

/// The radius of a blast's core, in metres. Rays start on it too, so that a blast gets round what is smaller.
const CORE_RADIUS: f32 = 0.25;
/// The heights of the rows of samples on a body, as fractions of its height.
const ROWS: [f32; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
/// The places of the samples in a row, as fractions of half the body's width there.
const COLUMNS: [f32; 3] = [-0.7, 0.0, 0.7];
/// The most of an object that is sampled, in metres across and up, around its nearest point.
const OBJECT_PATCH: f32 = 2.0;

impl Attack<'_> {
    /// Reports an impact, and hits each pawn and object within the weapon's blast radius, by how much of it is exposed.
    pub(crate) fn explode(&self, weapon: WeaponId, at: Vec3, key: Key, out: &mut StepOutput) {
        let def = &self.context.content.weapons()[weapon];
        out.emit(self.attacker.source, WorldEvent::Impact { weapon, at });
        if def.blast <= 0.0 {
            return;
        }

        self.in_order_of_target(out, |out| {
            let mut hit = |target, gap, exposure: f32, direction, point| {
                if exposure > 0.0 {
                    let damage = def.blast_at(gap) * exposure;
                    out.commands.hit(
                        self.attacker,
                        Hit { point, ..Hit::new(target, weapon, damage, direction, key) },
                    );
                }
            };

            self.context.view.seen_within([at - def.blast, at + def.blast], |seen| {
                let body = self.carried_capsule(&seen);
                let gap = body.nearest_on_axis(at).distance(at) - body.radius;
                if gap < def.blast {
                    let direction = (body.centre() - at).normalize_or(body.up);
                    hit(seen.view.id, gap, self.exposure_of_pawn(at, &body), direction, None);
                }
            });

            let centre = Capsule::upright(at, 0.0, 0.0);
            self.collision.objects_near(&centre, def.blast, |object, contact| {
                if object.takes_hits() {
                    let exposure = self.exposure_of_object(at, object, contact.point);
                    hit(
                        object.id,
                        contact.distance,
                        exposure,
                        -contact.normal,
                        Some(contact.point),
                    );
                }
            });
        });
    }

    /// A pawn's capsule where its ground leaves it on this tick, since that is where the blast meets the ground.
    fn carried_capsule(&self, seen: &SeenPawn<'_>) -> Capsule {
        let mut body = seen.capsule();
        if let Some(Body::Moving(ground)) = seen.view.ground
            && let Some(motion) = self.collision.motion(ground)
        {
            body.feet += motion.carries(body.feet);
        }
        body
    }

    /// The share of a pawn's body that a blast at `at` reaches.
    fn exposure_of_pawn(&self, at: Vec3, body: &Capsule) -> f32 {
        let side = across(body.centre() - at, body.up);
        let samples = ROWS.into_iter().flat_map(|row| {
            let middle = body.feet + body.up * (body.height * row);
            let past_axis = middle.distance_squared(body.nearest_on_axis(middle));
            let half_width = math::at_least(body.radius * body.radius - past_axis, 0.0).sqrt();
            COLUMNS.map(|column| middle + side * (half_width * column))
        });

        self.exposure(at, [body.up, side], samples, None)
    }

    /// The share of an object that a blast at `at` reaches. The samples lie in its bounding box, around `nearest`.
    fn exposure_of_object(&self, at: Vec3, object: &Object, nearest: Vec3) -> f32 {
        let Some(view) = self.context.view.objects.get(object.id) else { return 0.0 };
        let least = view.nearest_point(nearest - OBJECT_PATCH / 2.0);
        let most = view.nearest_point(nearest + OBJECT_PATCH / 2.0);
        let side = across(nearest - at, Vec3::Y);
        let half_width = (most - least).dot(side.abs()) / 2.0;

        let samples = ROWS.into_iter().flat_map(|row| {
            let middle = nearest.with_y(least.y + (most.y - least.y) * row);
            COLUMNS.map(|column| view.nearest_point(middle + side * (half_width * column)))
        });

        self.exposure(at, [Vec3::Y, side], samples, Some(object))
    }

    /// The share of `samples` that can be seen from `at`, or from the blast's core either way along one of `axes`.
    fn exposure(
        &self,
        at: Vec3,
        [up, side]: [Vec3; 2],
        samples: impl Iterator<Item = Vec3>,
        target: Option<&Object>,
    ) -> f32 {
        let core =
            std::cell::LazyCell::new(|| [up, side, -side, -up].map(|way| self.on_core(at, way)));
        let mut reached = 0.0;
        let mut sheltered = 0.0;
        for sample in samples {
            let sees = |origin: &Vec3| self.collision.is_clear(*origin, sample, target);
            if sees(&at) || core.iter().any(sees) {
                reached += 1.0;
            } else if !self.is_sunk(sample, target) {
                sheltered += 1.0;
            }
        }

        reached / math::at_least(reached + sheltered, 1.0)
    }

    /// Whether a sample is inside a solid other than `target`, as the foot of a crate may be in the ground. It then counts
    /// for nothing.
    fn is_sunk(&self, sample: Vec3, target: Option<&Object>) -> bool {
        let own = target.map(|object| Body::Moving(body_number(object.id)));
        self.collision.cast_ray(sample, Vec3::Y, 0.0).is_some_and(|hit| Some(hit.body) != own)
    }

    /// The edge of a blast's core along the unit vector `way`. A wall holds it back, so that it passes through none.
    fn on_core(&self, at: Vec3, way: Vec3) -> Vec3 {
        let wall = self.collision.cast_ray(at, way, 2.0 * CORE_RADIUS);
        at + way * wall.map_or(CORE_RADIUS, |wall| wall.distance / 2.0)
    }
}

/// The unit vector at right angles to `line` and to `up`.
fn across(line: Vec3, up: Vec3) -> Vec3 {
    line.cross(up).normalize_or(up.any_orthonormal_vector())
}
