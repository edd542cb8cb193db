//! A capsule that walks, crouches, jumps, slides along walls and dashes, over any
//! [`Collision`](sinew_core::collision::Collision).
//!
//! ```
//! use sinew_collision::{BoxDef, Geometry};
//! use sinew_core::{Time, Vec3};
//! use sinew_movement::{MoveInput, Mover, MoverDef};
//!
//! let floor = Geometry::new(&[BoxDef::new(Vec3::NEG_Y, Vec3::new(100.0, 2.0, 100.0))]);
//! let (def, mut mover) = (MoverDef::default(), Mover::at(Vec3::ZERO));
//! for _ in 0..60 {
//!     mover.step(&def, &MoveInput::toward(Vec3::X), &floor, Time::from_frames(1));
//! }
//! assert_eq!(mover.velocity, Vec3::X * 6.0);
//! ```

mod def;
mod mover;
mod planes;

pub use def::MoverDef;
pub use mover::{MoveInput, MoveMode, Moved, Mover};
