//! Tests of `sinew_input` alone, through its public API.

mod contexts;
mod cursor;
mod devices;
mod frames;
mod motions;
mod rebinding;
mod rig;
mod triggers;
mod values;
