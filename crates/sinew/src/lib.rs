//! The gameplay layer for Rust games: input, abilities, movement, combat and animation as one deterministic character.
//!
//! A tick is a pure function of the content, the world and the commands. So snapshots, rollback,
//! replays, saves and tests are one mechanism.
//!
//! ```
//! use sinew::prelude::*;
//!
//! let pack = Pack::from_toml(r#"
//!     tags.declare = ["Input.Move"]
//!     actions.Move.kind = "2d"
//!     contexts.OnFoot.bindings = [{ action = "Move", keys = "W", toward = "up" }]
//!     input_configs.Walker.native = [{ action = "Move", tag = "Input.Move", handler = "move" }]
//!     pawns.Walker = { contexts = ["OnFoot"], input_configs = ["Walker"] }
//! "#)?;
//! let content = pack.content;
//! let mut sim = Simulation::new(content.clone(), World::new(&content, None, 0));
//! let mut player = LocalPlayer::new(&content, ControllerId(1));
//! let walker = content.names().find("Walker").unwrap();
//! let pawn = sim.spawn(Spawn::new(walker, Vec3::ZERO).possessed_by(ControllerId(1)));
//!
//! player.feed(DeviceId(0), DeviceEvent::Press(Control::W));
//! for _ in 0..60 {
//!     player.drive(&mut sim);
//!     sim.step();
//! }
//! assert!(sim.world().pawn(pawn).unwrap().position().z < -4.0);
//! # Ok::<(), Diagnostics>(())
//! ```

#[cfg(feature = "cli")]
pub mod cli;

pub use sinew_ability as ability;
pub use sinew_anim as anim;
pub use sinew_collision as collision;
pub use sinew_combat as combat;
pub use sinew_content as content;
pub use sinew_core as core;
pub use sinew_input as input;
pub use sinew_movement as movement;
pub use sinew_nav as nav;
pub use sinew_net as net;
pub use sinew_scenario as scenario;
pub use sinew_sim as sim;
pub use sinew_stage as stage;

/// What most games need.
pub mod prelude {
    pub use sinew_ability::{
        AbilityEvent, AbilityId, AttributeId, CueAction, CuePlayer, CustomStep, EffectId, Flow,
        Refusal, StepContext,
    };
    pub use sinew_content::{Files, Pack, Recorder, Replay, Save};
    pub use sinew_core::{Diagnostics, Key, PawnId, Tag, Tick, Time, Vec2, Vec3};
    pub use sinew_input::{ActionId, Command, Control, DeviceEvent, DeviceId};
    pub use sinew_movement::{Feature, Mode, MoveContext, Mover};
    pub use sinew_sim::{
        Content, ControllerId, Event, EventKind, Extensions, HostCommand, LocalPlayer, Pawn,
        Simulation, Spawn, World, WorldEvent,
    };
}
