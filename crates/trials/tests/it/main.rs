//! Trials of Sinew as a whole.

mod fixtures;
mod killed;
mod readers;
mod skirmish;
