//! What movement and targeting ask of a level. Implement [`Collision`] to bring other physics.

use glam::Vec3;

/// An upright capsule, placed by its lowest point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The lowest point, in the world.
    pub feet: Vec3,
    /// In metres.
    pub radius: f32,
    /// From the lowest point to the highest, in metres. At least twice the radius.
    pub height: f32,
}

impl Capsule {
    /// The centres of the lower and upper spheres.
    pub fn axis(&self) -> [Vec3; 2] {
        [self.feet + Vec3::Y * self.radius, self.feet + Vec3::Y * (self.height - self.radius)]
    }

    /// The middle.
    pub fn centre(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    /// The point of the axis nearest to `point`.
    pub fn nearest_on_axis(&self, point: Vec3) -> Vec3 {
        let [low, high] = self.axis();
        low.with_y(crate::math::at_most(crate::math::at_least(point.y, low.y), high.y))
    }
}

/// Where a ray met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The surface's unit normal, facing the ray.
    pub normal: Vec3,
}

impl RayHit {
    /// A hit this far along the ray.
    pub fn new(distance: f32, normal: Vec3) -> Self {
        Self { distance, normal }
    }
}

/// The nearest approach of a capsule to one convex piece of the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A unit vector from the level toward the capsule.
    pub normal: Vec3,
    /// The gap in metres; negative if they overlap.
    pub distance: f32,
}

impl Contact {
    /// A contact across this gap.
    pub fn new(distance: f32, normal: Vec3) -> Self {
        Self { normal, distance }
    }
}

/// Solid geometry. For exact prediction, the same question must get the same bits everywhere.
pub trait Collision {
    /// The first surface within `range` metres along the unit vector `direction`.
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit>;

    /// Calls `found` for each convex piece within `reach` metres of the capsule, in a fixed order.
    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact));
}
