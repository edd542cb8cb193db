//! Finding targets among the other pawns.

use sinew_ability::{Shape, Target, TargetQuery, Teams};
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{PawnId, Quat, Vec2, Vec3, math};
use sinew_input::Aim;

use crate::replication::rewind::SeenPawn;

/// One `find`, for a debugger to draw. There is one for each hit, or one with none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetTrace {
    /// The capsule of the pawn that searched.
    pub body: Capsule,
    /// The unit vector that the pawn looked along.
    pub direction: Vec3,
    /// The shape that was searched.
    pub shape: Shape,
    /// The target that was found, if any.
    pub hit: Option<Target>,
}

/// The pawn that searches for targets.
pub(crate) struct TargetSearch {
    pub id: PawnId,
    pub team: u8,
    pub body: Capsule,
    pub aim: Aim,
    /// The rotation from the frame of the pawn's aim to the world.
    pub frame: Quat,
}

impl TargetSearch {
    /// The centre of the capsule's top, which stays inside it at any height.
    fn eyes(&self) -> Vec3 {
        self.body.axis()[1]
    }

    /// Puts what `query` hits in `hits`, each with its distance, nearest first.
    pub(crate) fn find<'a>(
        &self,
        query: &TargetQuery,
        pawns: impl Iterator<Item = SeenPawn<'a>>,
        level: &dyn Collision,
        hits: &mut Vec<(f32, Target)>,
    ) {
        hits.clear();
        let wanted = |SeenPawn { view, .. }: &SeenPawn<'_>| {
            let team = query.team == Teams::Any
                || (view.team == self.team) == (query.team == Teams::Allies);
            view.id != self.id
                && team
                && query.tags.as_ref().is_none_or(|tags| tags.matches(view.tags.iter()))
        };

        let others = pawns.filter(wanted).map(|seen| (seen.view.id, seen.capsule()));
        let eyes = self.eyes();
        let forward = self.frame * self.aim.direction();

        if let Shape::Ray(range) = query.shape {
            let wall = level.cast_ray(eyes, forward, range).map(|hit| (hit.distance, None));
            let struck = others
                .filter_map(|(id, body)| Some((ray_to_capsule(eyes, forward, &body)?, Some(id))));
            let in_range = struck.filter(|&(distance, _)| distance <= range);
            let nearest = wall.into_iter().chain(in_range).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((distance, pawn)) = nearest {
                hits.push((distance, Target::new(pawn, eyes + forward * distance)));
            }
            return;
        }

        for (id, body) in others.filter(|(_, body)| self.covers(query.shape, body)) {
            let point = body.nearest_on_axis(eyes);
            let distance = point.distance(eyes);
            let direction = (point - eyes).normalize_or(forward);
            if query.through_walls || level.cast_ray(eyes, direction, distance).is_none() {
                hits.push((distance, Target::new(Some(id), point)));
            }
        }

        hits.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.pawn.cmp(&b.1.pawn)));
    }

    /// Whether a sphere, cone or box reaches another pawn's capsule.
    fn covers(&self, shape: Shape, other: &Capsule) -> bool {
        let gap_from = |point: Vec3| other.nearest_on_axis(point).distance(point) - other.radius;
        match shape {
            Shape::Sphere(radius) => gap_from(self.body.centre()) <= radius,
            Shape::Cone { range, half_angle } => {
                let eyes = self.eyes();
                let forward = self.frame * self.aim.direction();
                // The part of the other's axis that is nearest to the middle of the cone.
                let toward =
                    other.nearest_on_axis(eyes + forward * other.centre().distance(eyes)) - eyes;
                gap_from(eyes) <= range
                    && toward.normalize_or(forward).dot(forward) >= math::sin_cos(half_angle).1
            }
            Shape::Box([width, height, length]) => {
                let offset = self.frame.conjugate() * (other.feet - self.body.feet);
                let yaw = self.aim.yaw();
                let local = Vec2::new(
                    offset.dot(math::stick_to_world(Vec2::X, yaw)),
                    offset.dot(math::stick_to_world(Vec2::Y, yaw)),
                );

                let nearest =
                    local.max(Vec2::new(-width / 2.0, 0.0)).min(Vec2::new(width / 2.0, length));
                nearest.distance(local) <= other.radius
                    && offset.y <= height
                    && offset.y + other.height >= 0.0
            }
            _ => false,
        }
    }
}

/// How far along the unit vector `direction` a ray meets a capsule; 0 if it starts inside.
pub(crate) fn ray_to_capsule(origin: Vec3, direction: Vec3, capsule: &Capsule) -> Option<f32> {
    if capsule.nearest_on_axis(origin).distance(origin) <= capsule.radius {
        return Some(0.0);
    }

    // The nearer root of |offset + t · along| = radius, found from the closest approach to keep its precision.
    let entry = |offset: Vec3, along: Vec3| {
        let closest = -offset.dot(along) / along.length_squared();
        let inside = (capsule.radius * capsule.radius
            - (offset + along * closest).length_squared())
            / along.length_squared();
        Some(closest - inside.sqrt()).filter(|t| *t >= 0.0)
    };

    let [low, high] = capsule.axis();
    let up = capsule.up;
    let length = capsule.height - 2.0 * capsule.radius;
    let across = |vector: Vec3| vector.reject_from_normalized(up);
    let is_between_caps =
        |t: &f32| (0.0..=length).contains(&(origin - low + direction * *t).dot(up));

    let side = entry(across(origin - low), across(direction)).filter(is_between_caps);
    let bottom = entry(origin - low, direction);
    let top = entry(origin - high, direction);
    [side, bottom, top].into_iter().flatten().min_by(f32::total_cmp)
}

/// The aim that looks along a vector of a pawn's own frame, off by some degrees of yaw and pitch.
pub(crate) fn aim_along(look: Vec3, [yaw, pitch]: [f32; 2]) -> Aim {
    let rise = math::angle_of(Vec2::new(look.with_y(0.0).length(), look.y));
    let signed_rise = if rise > 180.0 { rise - 360.0 } else { rise };
    Aim::new(math::yaw_of(look) + yaw, signed_rise + pitch)
}
