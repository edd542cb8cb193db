//! Changes to a world: the queue that steps and systems write, and what carries out each kind of command.

pub(crate) mod flush;
pub(crate) mod holders;
pub(crate) mod host;
pub(crate) mod intents;
mod levels;
mod objects;
pub(crate) mod players;
pub(crate) mod queue;
mod spawning;
