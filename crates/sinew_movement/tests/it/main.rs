//! The mover and its features. Distances are worked out from the default speeds.

mod cases;
mod climbing;
mod cover;
mod crowd;
mod feature_system;
mod forces;
mod mover;
mod moving_props;
mod other_physics;
mod props;
mod rides;
mod rig;
mod soak;
mod swimming;
mod traversal;
mod volumes;

// The built-in features again, outside their crate: this compiles only if they use nothing private.
use sinew_movement::{Feature, Mode, MoveContext, MoveMode, SnapshotSection, Stance};
#[path = "../../src/features/mod.rs"]
#[allow(dead_code, unreachable_pub, unused_imports, reason = "it is only compiled")]
mod features;
