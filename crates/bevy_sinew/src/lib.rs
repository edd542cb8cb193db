//! Sinew in Bevy. Add the plugin, name a pack, spawn a pawn, and you have a character.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_sinew::prelude::*;
//!
//! // A game names a folder of its assets instead: `SinewPlugin::new("game")`.
//! let pack = Pack::from_toml(r#"
//!     attributes.Health = { default = 100, min = 0, max = 100 }
//!     attribute_sets.Vitals = ["Health"]
//!     effects.Burn.modifiers = [{ attribute = "Health", add = -5 }]
//!     pawns.Hero.attribute_sets = ["Vitals"]
//! "#)?;
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, SinewPlugin::from_pack(pack)));
//!
//! // Pawns are entities, and the game's own writes are commands on them.
//! let hero = app.world_mut().commands().spawn((Pawn::new("Hero"), Player(1))).apply_effect("Burn").id();
//! app.world_mut().flush();
//!
//! // The simulation steps on the fixed schedule, and fills in components.
//! app.world_mut().run_schedule(FixedUpdate);
//! assert_eq!(app.world().get::<Attributes>(hero).unwrap().get("Health"), Some(95.0));
//! # Ok::<(), bevy_sinew::sinew::core::Diagnostics>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | make a character | [`Pawn`], and [`Player`] to give it to someone at this machine |
//! | read it | `Transform`, [`Look`], [`Body`], [`Attributes`], [`Tags`] |
//! | hear of what happens | observers of [`CueEvent`], [`PawnEvent`], [`ActionEvent`] and [`LevelEvent`] |
//! | change it | [`PawnCommands`] |
//! | animate it | `Animated`, with the feature `animation`; or [`ActionClips`] for your own graph |
//! | give it a body and weapons, with the feature `figure` | `Figure`; or `Armed` and `InSocket` for your own |
//! | follow it, with the feature `camera` | `PawnCamera` |
//! | hear and see its cues, with the features `feedback` and `audio` | `FeedbackPlugin` |
//! | build a level | the pack, or [`Collider`] |
//! | have rigid bodies, with the feature `avian` | `RigidBodyPlugin` |
//! | draw objects | [`Object`], [`Prop`], and observers of [`ObjectEvent`] |
//! | follow the match | [`Match`], [`Team`], [`PlayerState`], and observers of [`HolderEvent`] |
//! | show items and prompts | [`Items`] and [`Prompt`] |
//! | pause, record, rewind, load, restart, change the pack | [`Sinew`] |
//! | host or join, with the feature `udp` | `Sinew::host_match`, `Sinew::join_match` |
//! | play between peers, with the feature `p2p` | `Sinew::join_peers` |
//! | order your systems | [`SinewSystems`] |
//!
//! The plugin holds no rules, and needs no renderer.

mod action_clips;
#[cfg(feature = "animation")]
mod animation;
mod asset;
#[cfg(feature = "camera")]
mod camera;
mod colliders;
mod convert;
mod deprecated;
mod devices;
mod events;
#[cfg(feature = "feedback")]
mod feedback;
#[cfg(feature = "figure")]
mod figure;
mod history;
mod holders;
#[cfg(feature = "inspector")]
mod inspector;
mod interpolation;
mod items;
mod look;
#[cfg(feature = "mesh")]
mod meshes;
mod names;
mod object;
#[cfg(feature = "udp")]
mod online;
mod pawn;
mod pawn_commands;
mod pawn_state;
mod players;
mod plugin;
mod profiled_pads;
mod restart;
#[cfg(feature = "avian")]
mod rigid_bodies;
mod role;
mod schedule;
mod simulated;
mod simulation;
mod timeline;
mod transform_history;

pub use action_clips::{ActionClips, ClipTime, NotifyEvent};
#[cfg(feature = "animation")]
pub use animation::{Animated, AnimationDetail, Armed, Attachment, DefaultClips, InSocket};
pub use asset::{PackAsset, PackChanged};
#[cfg(feature = "avian")]
pub use avian3d;
#[cfg(feature = "camera")]
pub use camera::PawnCamera;
pub use colliders::{Collider, ColliderRemoved, ColliderSurface};
pub use convert::{ToBevy, ToSinew};
pub use events::{
    ActionEvent, CueEvent, CuePhase, HolderEvent, LevelEvent, ObjectEvent, PawnEvent,
};
#[cfg(feature = "feedback")]
pub use feedback::{FeedbackPlugin, SoundEvent};
#[cfg(feature = "figure")]
pub use figure::{Figure, weapon_mesh};
pub use holders::{Match, PlayerState, Team};
#[cfg(feature = "inspector")]
pub use inspector::{Inspector, InspectorPlugin};
pub use items::{Items, Prompt};
pub use look::Look;
#[cfg(feature = "mesh")]
pub use meshes::meshes_of;
pub use object::{Object, Prop};
#[cfg(feature = "udp")]
pub use online::event::MatchEvent;
#[cfg(feature = "p2p")]
pub use online::peers::PeerMatch;
pub use pawn::Pawn;
pub use pawn_commands::PawnCommands;
pub use pawn_state::{Attributes, Body, Tags};
pub use players::{Player, Players};
pub use plugin::SinewPlugin;
#[cfg(feature = "avian")]
pub use rigid_bodies::RigidBodyPlugin;
pub use schedule::SinewSystems;
pub use simulated::{OwnMovement, Simulated};
pub use simulation::Sinew;
pub use sinew;

/// What most games need.
pub mod prelude {
    #[cfg(feature = "udp")]
    pub use sinew::net::udp::{Access, Token};
    pub use sinew::prelude::{AbilityEvent, EventKind, Extensions, Pack, WorldEvent};

    #[cfg(feature = "animation")]
    pub use crate::Animated;
    #[cfg(feature = "udp")]
    pub use crate::MatchEvent;
    #[cfg(feature = "p2p")]
    pub use crate::PeerMatch;
    pub use crate::{
        ActionClips, ActionEvent, Attributes, Body, Collider, ColliderSurface, CueEvent, CuePhase,
        LevelEvent, Look, NotifyEvent, Object, ObjectEvent, OwnMovement, PackChanged, Pawn,
        PawnCommands, PawnEvent, Player, Players, Prop, Simulated, Sinew, SinewPlugin,
        SinewSystems, Tags,
    };
    #[cfg(feature = "inspector")]
    pub use crate::{Inspector, InspectorPlugin};
}
