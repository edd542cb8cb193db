//! The pawn, the world, and the order of a tick.
//!
//! A tick is a pure function: `(content, world, inputs) -> (world, events)`. [`Content`] is the
//! definitions, [`World`] is all the state, and [`Inputs`] holds the players' commands and the game's
//! own. [`Simulation`] keeps the three together, and a [`LocalPlayer`] turns devices into commands.

mod content;
mod defs;
mod event;
mod flags;
mod host_command;
mod level;
mod local_player;
mod obey;
mod orders;
mod pawn;
mod pawn_host;
mod pawn_step;
mod presses;
mod simulation;
mod steps;
mod surroundings;
mod targeting;
mod tick;
mod world;

pub use content::{Content, Extensions};
pub use defs::{CellDef, PawnDef, PawnDefId};
pub use event::{Event, EventKind, WorldEvent};
pub use flags::{Flag, Flags};
pub use host_command::{HostCommand, Inputs, Spawn};
pub use level::{LevelDef, LevelId, PropDef, PropId};
pub use local_player::LocalPlayer;
pub use pawn::Pawn;
pub use pawn_step::{Role, StepOutput};
pub use simulation::Simulation;
pub use surroundings::{PawnView, Surroundings};
pub use tick::PawnStep;
pub use world::{ControllerId, World};
