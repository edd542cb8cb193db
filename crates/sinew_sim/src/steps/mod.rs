//! The built-in ability steps, by subject. Each implements the trait that a game's own steps do.

mod cells;
mod flags;
mod force;
mod movement;
mod request;
mod squad;
mod weapons;
mod world;

use sinew_ability::AbilityExtensions;

/// Registers every built-in step. Saved abilities depend on the order, so a new step goes at the end.
pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    cells::add_built_in(extensions);
    flags::add_built_in(extensions);
    movement::add_built_in(extensions);
    weapons::add_built_in(extensions);
    squad::add_built_in(extensions);
    world::add_built_in(extensions);
}
