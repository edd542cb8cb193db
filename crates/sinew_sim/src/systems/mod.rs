//! The phases of a tick that can change any pawn or prop. `tick::run_systems` has their order.

pub(crate) mod hits;
pub(crate) mod host_commands;
pub(crate) mod intents;
pub(crate) mod spawning;
pub(crate) mod triggers;
pub(crate) mod world_commands;
