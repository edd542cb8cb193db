//! One capsule mover, and features that share it: traversal, swimming, climbing, cover, zero-G and
//! mounts. It runs over any [`Collision`](sinew_core::collision::Collision).
//!
//! ```
//! use sinew_collision::{BoxDef, Geometry, Shapes};
//! use sinew_core::{Time, Vec3};
//! use sinew_movement::{MoveInput, Mover, MoverDef};
//!
//! let floor = BoxDef::new(Vec3::NEG_Y, Vec3::new(100.0, 2.0, 100.0));
//! let step = BoxDef::new(Vec3::new(5.0, 0.2, 0.0), Vec3::new(4.0, 0.4, 4.0));
//! let level = Geometry::new(&Shapes::from_iter([floor, step]));
//!
//! let def = MoverDef::default();
//! let mut mover = Mover::at(Vec3::ZERO);
//! for _ in 0..60 {
//!     mover.step(&def, &MoveInput::toward(Vec3::X), &level, Time::from_frames(1));
//! }
//! assert_eq!(mover.velocity, Vec3::X * 6.0);
//! assert!(mover.position.y > 0.4);
//! ```

mod crowd;
mod def;
mod deprecated;
mod feature;
pub mod features;
mod force;
mod input;
mod jump;
mod locomotion;
mod mover;
mod mover_forces;
mod moving_bodies;
mod root_motion;
mod stall;
mod stance;
mod step;
mod sweep;

pub use crowd::{Crowd, CrowdMember};
pub use def::{Ledges, MoverDef};
pub use deprecated::*;
pub use feature::{
    Feature, FeatureMismatch, FeatureUse, Features, Mode, MoveContext, MoveSnapshot,
    MovementExtensions, SnapshotSection, VisibleFeatureStates,
};
pub use force::{Force, ForceKind};
pub use input::{MoveInput, MoveRefusal, Moved};
pub use mover::{Ground, MoveMode, Mover};
pub use root_motion::{RootMotion, RootMotionId};
pub use stance::Stance;
