//! The built-in back end of [`Collision`]: solid boxes in a parry3d bounding-volume tree.
//!
//! ```
//! use sinew_collision::{BoxDef, Geometry};
//! use sinew_core::Vec3;
//! use sinew_core::collision::Collision;
//!
//! let level = Geometry::new(&[BoxDef::new(Vec3::new(0.0, 1.0, -5.0), Vec3::splat(2.0))]);
//! assert_eq!(level.cast_ray(Vec3::Y, Vec3::NEG_Z, 10.0).unwrap().distance, 4.0);
//! ```

mod solid;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use sinew_core::Vec3;
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
pub use solid::{BoxDef, Solid};

/// The fixed geometry of a level.
pub struct Geometry {
    solids: Vec<Solid>,
    tree: Bvh,
}

impl Geometry {
    /// Builds the tree.
    pub fn new(boxes: &[BoxDef]) -> Self {
        let solids: Vec<_> = boxes.iter().map(Solid::new).collect();
        let bounds: Vec<_> = solids.iter().map(Solid::bounds).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), solids }
    }
}

impl Collision for Geometry {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let cast =
            |index: u32, range| self.solids[index as usize].cast_ray(origin, direction, range);
        let (nearest, _) =
            self.tree.cast_ray(&Ray::new(origin, direction), range, |index, best| {
                Some(cast(index, best)?.distance)
            })?;
        cast(nearest, range)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        let ([low, high], margin) = (capsule.axis(), capsule.radius + reach);
        for index in self.tree.intersect_aabb(&Aabb::new(low - margin, high + margin)) {
            self.solids[index as usize].contacts(capsule, reach, found);
        }
    }
}
