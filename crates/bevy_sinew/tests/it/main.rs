//! The plugin in an app with no window.

#[cfg(feature = "animation")]
mod animation;
mod colliders;
mod devices;
mod entities;
mod frames;
#[cfg(feature = "inspector")]
mod inspector;
mod objects;
#[cfg(feature = "udp")]
mod online;
mod reload;
mod rig;
mod scenarios;
mod timeline;
mod whole_games;
