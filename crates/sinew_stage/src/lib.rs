//! From pawns to poses. It only reads the simulation.
//!
//! A [`MontagePlayer`] says which action clips a pawn is playing, and needs no skeleton. A [`Animator`] has one, and
//! gives the whole pose: matched motion, those clips over it, and IK.
//!
//! ```
//! use sinew_core::Vec3;
//! use sinew_sim::{Simulation, Spawn, World};
//! use sinew_stage::{ClipSet, Frame, Animator};
//!
//! let pack = sinew_content::Pack::from_toml("pawns.Hero = {}")?;
//! let mut sim = Simulation::new(pack.content.clone(), World::new(&pack.content, None, 0));
//! let hero = sim.spawn(Spawn::new(pack.content.names().find("Hero").unwrap(), Vec3::ZERO));
//! let mut performer = Animator::new(ClipSet::new(&pack.repertoire, None, None, None)?, hero);
//! for _ in 0..30 {
//!     sim.step();
//!     sim.events().iter().for_each(|event| performer.director.hear(&sim, event));
//!     performer.update(&sim, Frame::new(Vec3::ZERO, 1.0 / 60.0, 1.0));
//! }
//! let head = performer.skeleton().find("Head").unwrap();
//! assert!(performer.skeleton().place(performer.pose(), head).translation.y > 1.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animator;
mod clip_set;
mod crossing;
mod deprecated;
mod montage_player;
mod situation;
mod touches;

pub use animator::{Animator, Frame};
pub use clip_set::ClipSet;
pub use deprecated::*;
pub use montage_player::MontagePlayer;
