//! One triangle, solid from both sides, and its distance from a capsule in closed form.

use sinew_core::collision::{Capsule, Contact, RayHit};
use sinew_core::{Vec3, math};

/// The metres by which a quick test of distance errs toward a contact, so that rounding loses none.
const ROUNDING: f32 = 0.005;

/// A triangle that is ready for queries.
pub(crate) struct Triangle {
    pub corners: [Vec3; 3],
    /// On the side from which the corners run anticlockwise.
    pub normal: Vec3,
}

/// The corners, as seen from `origin`. `array::map` would not be inlined.
#[inline]
fn each_less([a, b, c]: [Vec3; 3], origin: Vec3) -> [Vec3; 3] {
    [a - origin, b - origin, c - origin]
}

impl Triangle {
    /// Returns `None` if the triangle has no area, or is outside the world.
    pub(crate) fn new(corners: [Vec3; 3]) -> Option<Self> {
        // In `f64`, so that a long thin triangle gets a true normal.
        let [a, b, c] = corners.map(Vec3::as_dvec3);
        let normal = (b - a).cross(c - a);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let has_area = normal.length() > longest * 1e-6;

        (has_area && corners.into_iter().all(math::in_world))
            .then(|| Self { corners, normal: normal.normalize().as_vec3() })
    }

    /// For each edge, how far the origin is outside it, times the edge's length.
    #[inline]
    fn outside(&self, [a, b, c]: [Vec3; 3]) -> [f32; 3] {
        let of_edge = |from: Vec3, to: Vec3| (to - from).cross(from).dot(self.normal);
        [of_edge(a, b), of_edge(b, c), of_edge(c, a)]
    }

    /// Whether a point lies over the face. `corners` are given from that point.
    #[inline]
    fn covers(&self, corners: [Vec3; 3]) -> bool {
        let [first, second, third] = self.outside(corners);
        (first <= 0.0) & (second <= 0.0) & (third <= 0.0)
    }

    /// Whether one edge shows that a whole segment is over `limit` metres from the triangle. It may say no when it is.
    ///
    /// The segment leaves the origin by `along`, and `corners` are given from there. Seen along an edge, the triangle is
    /// on one side of a point. A segment that starts on the other side and moves away comes no nearer than it starts.
    #[inline]
    fn is_beyond_an_edge(&self, [a, b, c]: [Vec3; 3], along: Vec3, limit: f32) -> bool {
        let height = -a.dot(self.normal);
        let rise = along.dot(self.normal);
        let room = (limit + ROUNDING) * (limit + ROUNDING) - height * height;

        // Each distance from an edge is times that edge's length, which saves a square root.
        let is_beyond = |from: Vec3, to: Vec3| {
            let inward = self.normal.cross(to - from);
            let outside = inward.dot(from);
            let length_squared = inward.length_squared();
            let moves_away = height * rise * length_squared >= outside * inward.dot(along);
            (outside > 0.0) & (outside * outside > room * length_squared) & moves_away
        };
        is_beyond(a, b) | is_beyond(b, c) | is_beyond(c, a)
    }

    pub(crate) fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let [a, b, c] = each_less(self.corners, origin);
        let facing = direction.dot(self.normal);
        let distance = a.dot(self.normal) / facing;
        if !(0.0..=range).contains(&distance) {
            return None;
        }

        // Two triangles work out their shared edge as the same number, so no ray slips between them.
        let sides = [(a, b), (b, c), (c, a)]
            .map(|(from, to)| from.as_dvec3().cross(to.as_dvec3()).dot(direction.as_dvec3()));
        let is_inside =
            sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);

        is_inside
            .then(|| RayHit::new(distance, if facing < 0.0 { self.normal } else { -self.normal }))
    }

    /// The metres to where a ray crosses the triangle. A ray through an edge or a corner is taken to pass a little to
    /// one side, so that it crosses just one of the triangles that meet there.
    pub(crate) fn crossing(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<f32> {
        let distance = self.cast_ray(origin, direction, range)?.distance;

        let (first_shift, second_shift) = direction.any_orthonormal_pair();
        let [a, b, c] = self.corners.map(|corner| (corner - origin).as_dvec3());
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let edge = to - from;
            let tests = [
                from.cross(to),
                edge.cross(first_shift.as_dvec3()),
                edge.cross(second_shift.as_dvec3()),
            ];
            let sides = tests.map(|test| test.dot(direction.as_dvec3()));
            sides.into_iter().find(|side| *side != 0.0).is_some_and(|side| side > 0.0)
        });

        (sides[0] == sides[1] && sides[1] == sides[2]).then_some(distance)
    }

    /// The contact of a capsule that is within `reach` metres of the triangle.
    #[inline]
    pub(crate) fn contact(&self, capsule: &Capsule, reach: f32) -> Option<Contact> {
        // Corners are taken from the lower sphere's centre, so that distance from the origin costs no precision.
        let base = capsule.up * capsule.radius;
        let along = capsule.up * (capsule.height - 2.0 * capsule.radius);
        let corners = each_less(each_less(self.corners, capsule.feet), base);

        // How far each end of the capsule's axis is in front of the triangle's plane.
        let low = -corners[0].dot(self.normal);
        let high = low + along.dot(self.normal);
        let limit = capsule.radius + reach;

        let on_face = |t: f32, normal: Vec3, gap: f32| {
            Contact::new(
                capsule.feet + (base + along * t - normal * gap),
                normal,
                gap - capsule.radius,
            )
        };
        let from = |t: f32| each_less(corners, along * t);

        if (low < 0.0) == (high < 0.0) {
            // The whole axis is on one side of the plane, so its nearer end may be over the face.
            let (t, height) = if high.abs() <= low.abs() { (1.0, high) } else { (0.0, low) };
            let to_far_end = along * (1.0 - 2.0 * t);
            if height.abs() > limit || self.is_beyond_an_edge(from(t), to_far_end, limit) {
                return None;
            } else if self.covers(from(t)) {
                return Some(on_face(
                    t,
                    if height < 0.0 { -self.normal } else { self.normal },
                    height.abs(),
                ));
            }
        } else if let t = low / (low - high)
            && self.covers(from(t))
        {
            // The face cuts the capsule's axis. Unless that is near the head, the way out is up.
            let (t, height) = if t < 0.75 { (0.0, low) } else { (1.0, high) };
            return Some(on_face(
                t,
                if height < 0.0 { self.normal } else { -self.normal },
                -height.abs(),
            ));
        }

        // Otherwise the nearest point is on an edge.
        let mut least = f32::MAX;
        let mut offset = Vec3::ZERO;
        let mut point = Vec3::ZERO;

        let [a, b, c] = corners;
        for (start, end) in [(a, b), (b, c), (c, a)] {
            let (apart, t) = math::between_segments([Vec3::ZERO, along], [start, end - start]);
            if apart.length_squared() < least {
                least = apart.length_squared();
                offset = apart;
                point = start + (end - start) * t;
            }
        }

        if least > limit * limit {
            return None;
        }

        let gap = least.sqrt();
        let side = if gap > 1e-4 { offset.dot(self.normal) } else { capsule.up.dot(self.normal) };
        let face = if side < 0.0 { -self.normal } else { self.normal };
        let normal = if gap > 1e-4 { offset / gap } else { face };
        Some(
            Contact::new(capsule.feet + (base + point), normal, gap - capsule.radius).on_face(face),
        )
    }
}
