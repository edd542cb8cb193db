//! From pawns to poses. It only reads the simulation.
//!
//! A [`MontagePlayer`] says which action clips a pawn is playing, and needs no skeleton. An [`Animator`] has one, and
//! gives the whole pose: matched motion or a blend space, those clips over it, IK, and the weapon in its hands.
//!
//! ```
//! use sinew_core::Vec3;
//! use sinew_sim::{Simulation, Spawn, World};
//! use sinew_stage::{ClipSet, Frame, Animator};
//!
//! let pack = sinew_content::Pack::from_toml("pawns.Hero = {}")?;
//! let mut sim = Simulation::new(pack.content.clone(), World::new(&pack.content, None, 0));
//! let hero = sim.spawn(Spawn::new(pack.content.names().find("Hero").unwrap(), Vec3::ZERO));
//! let mut animator = Animator::new(ClipSet::new(&pack.repertoire, None, None, None)?, hero);
//! for _ in 0..30 {
//!     sim.step();
//!     for event in sim.events() {
//!         animator.director.handle_event(&sim, event);
//!     }
//!     animator.update(&sim, Frame::new(Vec3::ZERO, 1.0 / 60.0, 1.0));
//! }
//! let head = animator.skeleton().find("Head").unwrap();
//! assert!(animator.skeleton().place(animator.pose(), head).translation.y > 1.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animator;
mod attachments;
mod clip_set;
mod crossing;
mod death;
mod deprecated;
mod frame;
mod held_weapon;
mod layers;
mod locomotion;
mod montage_player;
mod pawn_facts;
mod pawn_ik;
mod space;
mod weapon_timing;

pub use animator::Animator;
pub use attachments::{Attached, Attachment};
pub use clip_set::ClipSet;
pub use deprecated::*;
pub use frame::{Detail, Frame};
pub use montage_player::MontagePlayer;
