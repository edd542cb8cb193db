//! The world and its holders, and the order of a tick.
//!
//! A tick is a pure function: `(content, world, inputs) -> (world, events)`. [`Content`] is the
//! definitions, [`World`] is all the state, and [`Inputs`] holds the players' commands and the game's
//! own. [`Simulation`] keeps the three together, and a [`LocalPlayer`] turns devices into commands.
//!
//! | folder | holds |
//! |---|---|
//! | `tick` | The phases of a tick in order, and stepping on threads. Start reading here. |
//! | `world` | The state of a match, its holders, the view that steps read, host commands and events. |
//! | `pawn` | One pawn's state and step: presses, abilities, weapons and movement. |
//! | `commands` | The queue of changes to the world, and what carries each out. |
//! | `attack` | What shots, blasts and swings hit, and what a hit does. |
//! | `extend` | The calls by which a game adds sections, state, systems, brains and steps. |
//! | `systems` | The built-in systems: flight, attachments, triggers, lifetimes, respawns, trails, kills and joining. |
//! | `states` | What the built-in steps and systems keep on holders. |
//! | `steps` | The built-in ability steps. |
//! | `bots` | The built-in brain, with its tasks and tests. |
//! | `navigation` | Each pawn type's mesh of the world as it is now. |
//! | `content` | The definitions that a pack holds. |
//! | `replication` | What a client holds, and the lag history. |

mod attack;
mod bots;
mod commands;
mod content;
mod deprecated;
mod extend;
mod local_player;
mod navigation;
mod pawn;
#[doc(hidden)]
pub mod replication;
mod salts;
mod simulation;
mod states;
mod steps;
mod systems;
mod tick;
mod world;

pub use attack::attacker::{Attacker, Hit};
pub use commands::queue::WorldCommands;
pub use content::Content;
pub use content::behavior::{BehaviorDef, BehaviorId, BotTaskId, BotTestId, PressDef};
pub use content::brain::BrainDef;
pub use content::cell::CellDef;
pub use content::holders::{HolderDef, TeamDef, TeamDefId};
pub use content::interaction::InteractionDef;
pub use content::item::{InventoryDef, ItemDef, ItemId};
pub use content::level::{LevelDef, LevelId};
pub use content::level_table::{Import, ImportedLevel};
pub use content::loot::{Between, Loot, LootTable, LootTableId};
pub use content::match_rules::{MatchDef, MatchEvents};
pub use content::navigation::NavigationDef;
pub use content::net::{Audience, NetDef, SeatsDef, Start};
pub use content::object::{
    Blocked, Blocks, FlightDef, ObjectDef, ObjectDefId, OnContact, PropDef, PropId, TriggerDef,
};
pub use content::pawn::{FaceEnemy, Keeps, MovementEvents, PawnCapacities, PawnDef, PawnDefId};
pub use content::pawn_movement::{MoveReasonId, MovementId};
pub use content::route::{PropPose, Route, Stop};
pub use deprecated::*;
pub use extend::Extensions;
pub use extend::bot_target::{BotTarget, ObjectFilter, PawnFilter};
pub use extend::bot_view::BotView;
pub use extend::brain::{BotContext, Brain};
pub use extend::section::{Section, SectionCheck};
pub use extend::step::{Allegiance, Viewpoint, WorldStep};
pub use extend::system::{System, SystemContext, SystemView, TickPhase};
pub use extend::task::{BotTask, BotTest, BotWishes, TaskContext, TaskMemory, TaskStatus};
pub use local_player::LocalPlayer;
pub use pawn::Pawn;
pub use pawn::bot_state::{Activity, BotState, Contact, Order};
pub use pawn::squad_orders::SquadOrders;
pub use simulation::Simulation;
pub use sinew_collision::{BoxDef, HullDef, MeshDef, Shapes};
pub use states::death::{Assists, Death};
pub use states::interaction_hold::InteractionHold;
pub use states::memory::Memory;
pub use states::noises::{Noise, Noises};
pub use states::trail::Trail;
pub use tick::context::Role;
pub use tick::output::StepOutput;
pub use tick::step_pawns::PawnStep;
pub use world::World;
pub use world::controller::ControllerId;
pub use world::event::{CommandRefusal, Event, EventKind, ItemRefusal, WorldEvent};
pub use world::filter::{Channel, Filter};
pub use world::flags::{Flag, Flags};
pub use world::flight::{Flight, Penetrated};
pub use world::holder::{Holder, HolderId};
pub use world::host_command::HostCommand;
pub use world::inputs::Inputs;
pub use world::interaction::Interaction;
pub use world::inventory::{Inventory, ItemStack};
pub use world::loading::SavedProp;
pub use world::object::{Attachment, Object, ObjectKind, ObjectSpawn, Occupant};
pub use world::pawn_view::PawnView;
pub use world::placement::Placement;
pub use world::plan::{from_plan, to_plan};
pub use world::queries::{Overlap, WorldHit};
pub use world::result::MatchResult;
pub use world::spawn::Spawn;
pub use world::targeting::TargetTrace;
pub use world::view::WorldView;
