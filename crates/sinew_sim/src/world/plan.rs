//! The plan: the world seen from above, where a point is (x, −z). Orders and selections are made on it.

use sinew_core::{Vec2, Vec3};

/// A point of the world, on the plan.
pub fn to_plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, -point.z)
}

/// A vector of the plan, as a level vector of the world.
pub fn from_plan(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, -vector.y)
}
