//! Matches over simulated links, on the arena pack. Unless a test says otherwise, the link is `rig::BAD`.

mod commands;
mod connections;
mod holders;
mod others;
mod prediction;
mod rewinding;
mod rig;
mod secrets;
mod skirmish;
mod split_screen;
mod timing;
#[cfg(feature = "udp")]
mod udp;
