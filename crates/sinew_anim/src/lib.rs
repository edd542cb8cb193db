//! Clips, motion matching, IK and retargeting. It needs no engine and nothing else of Sinew's but the core.
//!
//! Animation is cosmetic: nothing here reaches a tick. Units are metres, seconds and degrees. Y is up, a body faces
//! −Z, and yaw grows to the left.
//!
//! ```
//! use sinew_anim::{Database, Drive, Flat, Matcher, Side};
//! use sinew_core::Vec3;
//!
//! // Or `BuildSettings::default().build(folder, …)`, or `Database::read(file)`.
//! let database = Database::built_in();
//! let mut matcher = Matcher::new(database.clone(), Default::default(), 0);
//!
//! let mut pawn = Drive::at(Vec3::ZERO);
//! pawn.filter = database.filter(["crouch"], []);
//! for _ in 0..60 {
//!     matcher.update(&pawn, &Flat, 1.0 / 60.0);
//! }
//! let hips = database.skeleton().place(matcher.pose(), 0);
//! assert!(hips.translation.y < 0.7 && matcher.is_locked(Side::Left));
//! ```
//!
//! | to | use |
//! |---|---|
//! | read BVH, glTF and FBX | [`Capture`], [`import`] |
//! | sample, blend, mask, add and mirror | [`Clip`], [`Pose`], [`Mask`] |
//! | match motion | [`BuildSettings`], [`Database`], [`Matcher`]; [`Index`] is the search alone |
//! | move with a few looping clips | [`BlendSpace`], [`BlendSpacePlayer`], [`Lean`] |
//! | hold and aim things | [`Hands`], [`Socket`], [`AimOffset`] |
//! | bend a pose to the world | [`ik`], [`Warp`] |
//! | use another body | [`Retarget`] |
//! | play and choose actions | [`AnimationLibrary`], [`Actions`], [`TraversalWeights`] |
//! | check a studio's clips | [`Catalog`] |
#![expect(
    clippy::disallowed_methods,
    reason = "no pose reaches a tick, so the platform's sines will do"
)]

mod action;
mod aim_offset;
mod blend;
mod blend_space;
mod catalog;
mod chooser;
mod clip;
mod deprecated;
mod foot_contacts;
mod gait;
mod handling;
pub mod ik;
mod import;
mod lean;
mod library;
mod matching;
mod mirror;
mod model_clips;
mod pose;
mod retarget;
mod rig;
mod search;
mod skeleton;
mod socket;
mod transform;
mod traversal;
mod usage;

pub use action::{ActionClip, ActionClipId, Actions, ClipLayer, ClipSection, Notify, Playing};
pub use aim_offset::{AimOffset, AimPose};
pub use blend::Mask;
pub use blend_space::{
    BlendSample, BlendSettings, BlendSpace, BlendSpaceDef, BlendSpaceId, BlendSpacePlayer,
};
pub use catalog::{Catalog, CatalogEntry, CatalogProfile, CatalogProfileId};
pub use chooser::{Chooser, ChooserId, Facts};
pub use clip::{Clip, Root};
pub use deprecated::*;
pub use handling::{GripDef, GripId, Handling, Hands, SwingPhase, WeaponMotion};
pub use import::{Capture, ImportOptions, Imported, Take, Up, import};
pub use lean::Lean;
pub use library::{AnimationLibrary, BodyDef, BodyId, DatabaseDef, DatabaseId, Fetch};
pub use matching::{
    BuildSettings, Built, Choice, Database, Drive, Flat, MatchSettings, Matcher, Schema, Terrain,
    Weights,
};
pub use pose::Pose;
pub use retarget::{Physique, Retarget};
pub use rig::{Limb, Rig, RigNames, Side};
pub use search::{Filter, Index, Nearest, Query};
pub use skeleton::{Joint, Skeleton};
pub use socket::{Placement, Socket, SocketDef, SocketId};
pub use transform::Transform;
#[doc(hidden)]
pub use transform::wrap;
pub use traversal::{Approach, ClipLedge, Pace, TraversalMatch, TraversalWeights, Warp};
