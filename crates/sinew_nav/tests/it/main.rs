//! The tests of navigation, in one binary.

mod baking;
mod crowds;
mod levels;
mod links;
mod paths;
mod rig;
mod soak;
