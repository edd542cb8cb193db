//! The built-in steps, systems and brain again, outside their crate. This compiles only if they use nothing private.

use sinew_sim::*;

#[path = "../src/bots/mod.rs"]
mod bots;
#[path = "../src/steps/mod.rs"]
mod steps;
#[path = "../src/systems/mod.rs"]
mod systems;

#[test]
fn a_game_can_add_its_own_copies_in_place_of_the_built_in_ones() {
    let mut extensions = Extensions::default();
    let step_count = extensions.abilities.names().count();

    steps::add_built_in(&mut extensions.abilities);
    systems::add_built_in(&mut extensions);
    bots::add_built_in(&mut extensions);
    assert_eq!(extensions.abilities.names().count(), step_count);
}
