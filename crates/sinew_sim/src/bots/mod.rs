//! The built-in brain, tasks and tests. They use only the public calls that a game's own have.
//!
//! On each tick the brain perceives, decides what it wishes to do, steers, and aims. `decisions.rs` has that order.

mod aiming;
mod behaviors;
mod conditions;
mod decisions;
mod hearing;
mod orders;
mod perception;
mod presses;
mod sight;
mod steering;
mod tasks;

use crate::Extensions;

pub(crate) fn add_built_in(extensions: &mut Extensions) {
    extensions.add_brain("soldier", decisions::Soldier);
    tasks::add_built_in(extensions);
    conditions::add_built_in(extensions);
}

/// Refuses a length under `key` that is not from 0 to 1,000 m.
fn check_length(key: &str, metres: f32) -> Result<(), String> {
    if (0.0..=1000.0).contains(&metres) {
        Ok(())
    } else {
        Err(format!("`{key}` is from 0 to 1,000 m"))
    }
}
