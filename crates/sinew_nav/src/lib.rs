//! Navigation meshes, paths and avoidance.
//!
//! A mesh is baked for one [`Agent`], which is a real mover with its features. Each drop, jump, vault, ladder and
//! lift in it has been tried with that mover, by the code that later steers along it. So a path that is found can be
//! walked.
//!
//! | type | job |
//! |---|---|
//! | [`Baker`] | Makes a [`NavMesh`] from the [`Piece`]s of a level, and bakes again only the tiles that change. |
//! | [`PathSearch`] | Finds a [`Path`], at once or a slice of work at a time. |
//! | [`Navigator`] | Follows paths among other pawns, and says what to press. It is plain data, so it rolls back. |
//!
//! ```
//! use sinew_collision::{BoxDef, Geometry, Shapes};
//! use sinew_core::Vec3;
//! use sinew_movement::MoverDef;
//! use sinew_nav::{Agent, Baker, PathSearch, Piece};
//!
//! let floor = BoxDef::new(Vec3::NEG_Y, Vec3::new(30.0, 2.0, 30.0));
//! let wall = BoxDef::new(Vec3::Y * 1.5, Vec3::new(8.0, 3.0, 0.2));
//! let level = Geometry::new(&Shapes::from_iter([floor, wall]));
//!
//! let mut baker = Baker::new(Agent::new(MoverDef::default()));
//! let mesh = baker.bake(&[Piece::new(1, &level)], &[])?;
//!
//! let path = PathSearch::default().find(&mesh, Vec3::Z * 3.0, Vec3::Z * -3.0);
//! assert!(path.is_reached());
//! // Round one end of the wall: twice the slope of a 3, 4, 5 triangle, and the pawn's own width.
//! assert!((10.0..11.5).contains(&path.length()));
//! # Ok::<(), sinew_nav::BakeError>(())
//! ```

mod agent;
mod bake;
mod links;
mod mesh;
mod navigator;
mod path;
mod plane;

pub use agent::Agent;
pub use bake::file::BakedTiles;
pub use bake::piece::Piece;
pub use bake::{BakeError, Baker};
pub use links::Link;
pub use links::lifts::Lift;
pub use mesh::{NavMesh, PolygonView};
pub use navigator::surroundings::{Controls, Intent, Neighbour, Surroundings, Walker};
pub use navigator::{Navigator, PathRequest, Progress};
pub use path::search::PathSearch;
pub use path::{Path, Travel, Waypoint};
