//! Device events in, actions and commands out. It needs no other part of Sinew and no engine.
//!
//! [`InputRules`] holds the definitions. Each local player has a [`PlayerInput`]: feed it events
//! at any frame rate, and tick it at the simulation's.
//!
//! ```
//! use sinew_core::Time;
//! use sinew_input::{Control, DeviceEvent, DeviceId, InputRules, PlayerInput};
//!
//! let rules = InputRules::from_toml(r#"
//!     [actions.Jump]
//!     [contexts.OnFoot]
//!     bindings = [{ action = "Jump", keys = "Space" }]
//! "#)?;
//! let jump = rules.names().find("Jump").unwrap();
//!
//! let mut player = PlayerInput::new(rules.clone());
//! player.push_context(rules.names().find("OnFoot").unwrap(), 0, "game");
//! player.feed(DeviceId(0), DeviceEvent::Press(Control::Space));
//! player.feed(DeviceId(0), DeviceEvent::Release(Control::Space));
//!
//! player.tick(Time::from_frames(1));
//! assert!(player.action(jump).just_triggered());
//! player.tick(Time::from_frames(1));
//! assert!(!player.action(jump).is_triggered());
//! # Ok::<(), sinew_core::Diagnostics>(())
//! ```

mod action;
mod action_state;
mod buffer;
mod check;
mod command;
mod command_builder;
mod config;
mod context;
mod control;
mod cursor;
mod deprecated;
mod device;
mod device_router;
mod extension;
mod firing;
mod ids;
mod input_configs;
mod input_settings;
mod keys;
mod modifier;
mod motion;
mod motion_history;
mod player;
mod profile;
mod rules;
mod settings;
mod trigger;

pub use action::{ActionDef, ActionKind, Combine, Opposite};
pub use action_state::{ActionEvent, ActionState, Phase};
pub use buffer::{InputBuffer, Press};
pub use command::{ActionSample, Aim, Command, Payload, Point};
pub use command_builder::CommandBuilder;
pub use config::{AbilityBinding, ConfigDef, ConfigId, Handler, NativeBinding, PressOn};
pub use context::{BindingDef, ContextDef, ContextId, ModeDef, ModeId, Toward};
pub use control::{Control, Family};
pub use cursor::{CursorDef, PlanCursor, Selection, VisionCone, wheel_spoke};
pub use deprecated::*;
pub use device::{DeviceEvent, DeviceId};
pub use device_router::DeviceRouter;
pub use extension::InputExtensions;
pub use firing::Firing;
pub use ids::ActionId;
pub use input_configs::{InputConfigs, Miss};
pub use input_settings::InputSettings;
pub use keys::Keys;
pub use modifier::{Modifier, ModifierContext, ModifierId, project_on_cover};
pub use motion::{Direction, Facing, MotionDef};
pub use motion_history::MotionHistory;
pub use player::{ActionDiagnosis, BindingRef, OnConflict, PlayerInput, StackEntry, Swap};
pub use profile::{Calibration, DeviceKind, ProfileDef, ProfileId};
pub use rules::InputRules;
pub use settings::{ActionSettings, PlayerSettings};
pub use trigger::{Trigger, TriggerContext, TriggerId, TriggerKind, TriggerMemory};
