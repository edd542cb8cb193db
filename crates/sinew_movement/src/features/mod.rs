//! The built-in features. Each is rules that need no pawn, and a [`Feature`](crate::Feature) that uses only
//! what a game's own can.

mod climbing;
mod cover;
mod crossing;
mod ladder;
mod ledge;
mod mount;
mod swimming;
mod traversal;
mod water;
mod zero_g;

pub use climbing::{Climbing, ClimbingState};
pub use cover::{Cover, CoverState};
pub use crossing::{Crossing, Progress};
pub use ledge::{Ledge, LedgeSearch, NoLedge};
pub use mount::{Mount, MountState, Ride, RideKind};
pub use swimming::{Swimming, SwimmingState};
pub use traversal::{Traversal, TraversalState};
pub use zero_g::ZeroG;

/// The error for the first setting that is not from 0 to its limit.
fn check_limits(settings: &[(&str, f32, f32)]) -> Result<(), String> {
    match settings.iter().find(|(_, value, most)| !(0.0..=*most).contains(value)) {
        Some((key, _, most)) => Err(format!("`{key}` must be from 0 to {most}")),
        None => Ok(()),
    }
}

/// The velocity that closes `gap` within `seconds`, limited to `speed`. A gap under 5 mm is left.
fn closing(gap: sinew_core::Vec3, seconds: f32, speed: f32) -> sinew_core::Vec3 {
    if gap.length() < 0.005 {
        sinew_core::Vec3::ZERO
    } else {
        (gap / seconds).clamp_length_max(speed)
    }
}
