//! Geometry on the ground plane, where a point is (x, z). Heights are carried along, and are not measured.

use sinew_core::{Vec2, Vec3, math};

/// A point of the world, seen from above.
#[inline]
pub(crate) fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

/// A vector of the plane, as a level vector of the world.
#[inline]
pub(crate) fn raised(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}

/// Twice the area of a triangle. It is above 0 if `point` is left of the line from `from` to `to`. The inside of a
/// polygon is left of each of its edges.
#[inline]
pub(crate) fn side(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    flat(to - from).perp_dot(flat(point - from))
}

/// The point of a segment that is nearest to `point`, seen from above.
#[inline]
pub(crate) fn nearest_on_segment(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let along = flat(to - from);
    let share = along.dot(flat(point - from)) / math::at_least(along.length_squared(), 1e-12);
    from + (to - from) * math::between(share, 0.0, 1.0)
}

/// The point of the segment `from`–`to` that is nearest to where the line through `start` and `end` crosses its line.
#[inline]
pub(crate) fn crossing(from: Vec3, to: Vec3, start: Vec3, end: Vec3) -> Vec3 {
    let from_side = side(start, end, from);
    let spread = from_side - side(start, end, to);
    if spread.abs() < 1e-9 {
        return nearest_on_segment(from, to, start);
    }

    from + (to - from) * math::between(from_side / spread, 0.0, 1.0)
}

/// The height of a triangle's plane at a point, and how far inside the triangle that is: its least barycentric weight.
pub(crate) fn height_in_triangle([a, b, c]: [Vec3; 3], point: Vec3) -> Option<(f32, f32)> {
    let area = side(a, b, c);
    if area.abs() < 1e-6 {
        return None;
    }

    let weights = Vec3::new(side(b, c, point), side(c, a, point), side(a, b, point)) / area;
    let height = a.y + (b.y - a.y) * weights.y + (c.y - a.y) * weights.z;
    Some((height, weights.min_element()))
}

/// The least and greatest corners of a box around some points.
pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points
        .into_iter()
        .fold([Vec3::MAX, Vec3::MIN], |[least, most], point| [least.min(point), most.max(point)])
}

/// Whether two boxes touch.
pub(crate) fn touch(first: [Vec3; 2], second: [Vec3; 2]) -> bool {
    first[0].cmple(second[1]).all() && second[0].cmple(first[1]).all()
}
