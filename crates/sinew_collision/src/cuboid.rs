//! One box, and its distance from a capsule in closed form.

use parry3d::query::{Ray, RayCast};
use sinew_core::collision::{Capsule, Contact, RayHit};
use sinew_core::{Vec3, math};

use crate::BoxDef;
use crate::hull::{clip, depenetrate};

/// A box that is ready for queries.
pub(crate) struct Cuboid {
    centre: Vec3,
    axes: [Vec3; 3],
    /// Half of the box's size along each of its axes.
    half: Vec3,
}

impl Cuboid {
    pub(crate) fn new(def: &BoxDef) -> Self {
        Self { centre: def.at, axes: def.axes(), half: def.size / 2.0 }
    }

    /// The box's surface as triangles that face out.
    pub(crate) fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let corner = |bits: u32| {
            let signs = [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { 1.0 } else { -1.0 });
            self.centre + self.world(self.half * Vec3::from_array(signs))
        };

        BoxDef::triangles().map(move |triangle| triangle.map(corner))
    }

    /// Turns a vector of the world into the box's frame.
    fn local(&self, vector: Vec3) -> Vec3 {
        let [x, y, z] = self.axes;
        Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    /// Turns a vector of the box's frame into the world.
    fn world(&self, vector: Vec3) -> Vec3 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    /// The vector from the nearest point of the box to `point`, in the box's frame. It is zero inside the box.
    fn offset(&self, point: Vec3) -> Vec3 {
        let axis = |at: f32, half: f32| at - math::between(at, -half, half);
        Vec3::new(
            axis(point.x, self.half.x),
            axis(point.y, self.half.y),
            axis(point.z, self.half.z),
        )
    }

    /// The greatest `t` in [0, 1] at which `start + t · along` is nearest to the box.
    ///
    /// The slope of the squared distance is piecewise linear in `t`, with a corner wherever the segment
    /// crosses the plane of a face. So its root lies between two of those, on a straight piece.
    fn nearest(&self, start: Vec3, along: Vec3) -> f32 {
        let slope = |t: f32| self.offset(start + along * t).dot(along);
        let mut low = 0.0;
        let mut high = 1.0;

        if slope(low) > 0.0 {
            return low;
        } else if slope(high) <= 0.0 {
            return high;
        }

        let crossings = [(-self.half - start) / along, (self.half - start) / along];
        for t in crossings.into_iter().flat_map(|crossings| crossings.to_array()) {
            if low < t && t < high {
                if slope(t) <= 0.0 {
                    low = t;
                } else {
                    high = t;
                }
            }
        }

        low + (high - low) * slope(low) / (slope(low) - slope(high))
    }

    pub(crate) fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(self.local(origin - self.centre), self.local(direction));
        let hit = parry3d::shape::Cuboid::new(self.half)
            .cast_local_ray_and_get_normal(&ray, range, true)?;

        let inside = hit.time_of_impact == 0.0;

        Some(RayHit::new(
            hit.time_of_impact,
            if inside { -direction } else { self.world(hit.normal).normalize_or(-direction) },
        ))
    }

    /// Each face's normal, and how far a point of the box's frame is in front of it.
    fn planes(&self, point: Vec3) -> impl Iterator<Item = (Vec3, f32)> + Clone {
        let faces = (0..3).flat_map(|axis| [1.0, -1.0].map(|sign| (axis, sign)));
        faces
            .map(move |(axis, sign)| (self.axes[axis] * sign, point[axis] * sign - self.half[axis]))
    }

    /// The metres to where a ray enters the box, and to where it leaves.
    pub(crate) fn span(&self, origin: Vec3, direction: Vec3) -> Option<[f32; 2]> {
        clip(self.planes(self.local(origin - self.centre)), direction)
    }

    /// The contact of a capsule that is within `reach` metres of the box.
    #[inline]
    pub(crate) fn contact(&self, capsule: &Capsule, reach: f32) -> Option<Contact> {
        let length = capsule.height - 2.0 * capsule.radius;
        let up = self.local(capsule.up);
        let start = self.local(capsule.feet - self.centre) + up * capsule.radius;

        let t = self.nearest(start, up * length);
        let offset = self.offset(start + up * length * t);
        let gap = offset.length();

        if gap - capsule.radius > reach {
            return None;
        } else if gap < 1e-4 {
            // The capsule's axis is inside the box.
            return depenetrate(self.planes(start), capsule);
        }

        let from_box = self.world(offset);
        let main = offset.abs().max_position();
        let point = capsule.feet + (capsule.up * (capsule.radius + length * t) - from_box);
        let contact = Contact::new(point, from_box / gap, gap - capsule.radius);
        Some(contact.on_face(self.axes[main] * offset[main].signum()))
    }
}
