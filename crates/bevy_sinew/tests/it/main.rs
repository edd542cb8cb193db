//! The plugin in an app with no window.

#[cfg(feature = "animation")]
mod animation;
#[cfg(feature = "camera")]
mod cameras;
mod colliders;
mod devices;
mod entities;
#[cfg(all(feature = "feedback", feature = "figure"))]
mod feedback;
mod frames;
#[cfg(feature = "inspector")]
mod inspector;
mod moving_colliders;
mod objects;
#[cfg(feature = "udp")]
mod online;
mod peers;
mod reload;
mod rig;
#[cfg(all(feature = "avian", feature = "udp"))]
mod rigid_bodies;
mod scenarios;
mod timeline;
mod whole_games;
