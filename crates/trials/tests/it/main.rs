//! Trials of Sinew as a whole.

mod fixtures;
mod readers;
