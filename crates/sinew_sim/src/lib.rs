//! The pawn, the world, and the order of a tick.
//!
//! A tick is a pure function: `(content, world, inputs) -> (world, events)`. [`Content`] is the
//! definitions, [`World`] is all the state, and [`Inputs`] holds the players' commands and the game's
//! own. [`Simulation`] keeps the three together, and a [`LocalPlayer`] turns devices into commands.

mod combat;
mod content;
mod crew;
mod deeds;
mod defs;
mod event;
mod extensions;
mod flags;
mod force_steps;
mod host_command;
mod level;
mod local_player;
mod mind;
mod mobility;
mod net_def;
mod obey;
mod orders;
mod past;
mod pawn;
mod pawn_host;
mod pawn_move;
mod pawn_step;
mod presses;
mod read_ahead;
#[doc(hidden)]
pub mod replica;
mod riding;
mod route;
mod scene;
mod scenery;
mod simulation;
mod staff;
mod steps;
mod surroundings;
mod targeting;
mod tick;
mod world;
mod world_steps;

pub use content::Content;
pub use defs::{CellDef, MovementEvents, PawnDef, PawnDefId};
pub use event::{Event, EventKind, WorldEvent};
pub use extensions::Extensions;
pub use flags::{Flag, Flags};
pub use host_command::{HostCommand, Inputs, Spawn};
pub use level::{LevelDef, LevelId, PropDef, PropId, PropPose, TriggerDef};
pub use local_player::LocalPlayer;
pub use mind::{BrainDef, Mind, Order};
pub use mobility::{MoveReasonId, MovementId};
pub use net_def::{NetDef, Start};
pub use pawn::Pawn;
pub use pawn_step::{Role, StepOutput};
pub use route::{Route, Stop};
pub use scenery::Import;
pub use simulation::Simulation;
pub use sinew_collision::{HullDef, MeshDef, Shapes};
pub use staff::Staff;
pub use surroundings::{PawnView, Surroundings};
pub use targeting::Sighting;
pub use tick::PawnStep;
pub use world::{ControllerId, World};
