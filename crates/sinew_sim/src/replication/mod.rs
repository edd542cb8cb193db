//! The parts of a world that leave the server, and the world that a client makes of them.
//!
//! This is how `sinew_net` reaches into a pawn. It changes with that crate, and is not for games.

pub use blocking::STANDING_TIME;
pub use obstacles::{StandingPawns, TouchingPawns};
pub(crate) mod audience;
mod blocking;
mod bytes;
mod client_world;
mod events;
pub(crate) mod lag_history;
mod obstacles;
mod owner_snapshot;
pub(crate) mod platform_ride;
mod predicted_world;
mod proxy;
mod remote_projectiles;
pub(crate) mod rewind;
mod split_screen;

pub use audience::{Access, Exposure, Viewer};
pub use client_world::{ClientWorld, ProxyPose};
pub use events::{NetEvent, event_for_onlookers, event_for_others, event_for_owner, is_vital};
pub use owner_snapshot::OwnerSnapshot;
pub use platform_ride::PlatformRide;
pub use predicted_world::PredictedWorld;
pub use proxy::ProxyState;
pub use remote_projectiles::RemoteProjectile;
pub use split_screen::LocalWorld;
