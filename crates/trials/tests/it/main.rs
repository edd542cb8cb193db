//! Trials of Sinew as a whole.

mod fixtures;
mod killed;
mod models;
mod readers;
mod skirmish;
