//! The pawn, the world, and the order of a tick.
//!
//! A tick is a pure function: `(content, world, inputs) -> (world, events)`. [`Content`] is the
//! definitions, [`World`] is all the state, and [`Inputs`] holds the players' commands and the game's
//! own. [`Simulation`] keeps the three together, and a [`LocalPlayer`] turns devices into commands.
//!
//! | folder | holds |
//! |---|---|
//! | `tick` | The phases of a tick in order, and stepping on threads. Start reading here. |
//! | `world` | The state of a match, the view that pawns read, commands and events. |
//! | `pawn` | One pawn's state and step: presses, abilities, weapons and movement. |
//! | `systems` | The phases that can change any pawn: intents, hits, triggers and respawns. |
//! | `steps` | The built-in ability steps. |
//! | `bots` | Perception, decisions and squad orders. |
//! | `content` | The definitions that a pack holds. |
//! | `replication` | What a client holds, and the lag history. |

mod bots;
mod content;
mod deprecated;
mod local_player;
mod pawn;
#[doc(hidden)]
pub mod replication;
mod salts;
mod simulation;
mod steps;
mod systems;
mod tick;
mod world;

pub use bots::squad_orders::SquadOrders;
pub use bots::state::{BotState, Order};
pub use content::Content;
pub use content::brain::BrainDef;
pub use content::cell::CellDef;
pub use content::extensions::Extensions;
pub use content::level::{LevelDef, LevelId, PropDef, PropId, TriggerDef};
pub use content::level_table::Import;
pub use content::net::{NetDef, Start};
pub use content::pawn::{MovementEvents, PawnDef, PawnDefId};
pub use content::pawn_movement::{MoveReasonId, MovementId};
pub use content::route::{PropPose, Route, Stop};
pub use deprecated::*;
pub use local_player::LocalPlayer;
pub use pawn::Pawn;
pub use pawn::targeting::TargetTrace;
pub use simulation::Simulation;
pub use sinew_collision::{HullDef, MeshDef, Shapes};
pub use tick::context::Role;
pub use tick::output::StepOutput;
pub use tick::step_pawns::PawnStep;
pub use world::World;
pub use world::controller::ControllerId;
pub use world::event::{Event, EventKind, WorldEvent};
pub use world::flags::{Flag, Flags};
pub use world::host_command::HostCommand;
pub use world::inputs::Inputs;
pub use world::pawn_view::PawnView;
pub use world::spawn::Spawn;
pub use world::view::WorldView;
