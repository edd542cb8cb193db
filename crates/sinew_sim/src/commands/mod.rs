//! Changes to a world: the queue that steps and systems write, and what carries out each kind of command.

mod bots;
pub(crate) mod budgets;
mod equipment;
pub(crate) mod flush;
pub(crate) mod holders;
pub(crate) mod host;
pub(crate) mod intents;
mod interaction;
pub(crate) mod items;
mod levels;
mod matches;
mod objects;
pub(crate) mod players;
pub(crate) mod queue;
mod respawning;
mod seats;
mod spawning;
mod teams;
