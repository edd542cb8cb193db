//! The built-in back end of [`Collision`](sinew_core::collision::Collision): boxes, ramps, convex
//! hulls, triangle meshes, height fields and volumes, in a parry3d bounding-volume tree.
//!
//! ```
//! use sinew_collision::{BoxDef, Geometry, Shapes};
//! use sinew_core::Vec3;
//! use sinew_core::collision::Collision;
//!
//! let mut shapes = Shapes::default();
//! shapes.boxes.push(BoxDef::new(Vec3::new(0.0, 1.0, -5.0), Vec3::splat(2.0)));
//! let level = Geometry::new(&shapes);
//! assert_eq!(level.cast_ray(Vec3::Y, Vec3::NEG_Z, 10.0).unwrap().distance, 4.0);
//! ```

mod bounds_tree;
mod check;
mod column_grid;
mod cuboid;
mod geometry;
mod hull;
mod mesh_spans;
mod placed;
mod shapes;
mod triangle;

pub use bounds_tree::BoundsTree;
pub use geometry::Geometry;
pub use placed::Placed;
pub use shapes::{BoxDef, HeightFieldDef, HullDef, MeshDef, Shapes};
