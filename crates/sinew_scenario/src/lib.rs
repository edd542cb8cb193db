//! Scenarios: timed device events and expectations, run with no window.
//!
//! ```
//! use sinew_content::Pack;
//! use sinew_scenario::{RunOptions, Scenario};
//!
//! let pack = Pack::from_toml(r#"
//!     attributes.Health = 100
//!     attribute_sets.Vitals = ["Health"]
//!     effects.Hit.modifiers = [{ attribute = "Health", add = -20 }]
//!     pawns.Dummy.attribute_sets = ["Vitals"]
//! "#)?;
//! let scenario = Scenario::from_toml("hit", r#"
//!     version = 1
//!     pawns.dummy.type = "Dummy"
//!     script = [{ tick = 5, apply_effect = { pawn = "dummy", effect = "Hit" } }]
//!     expect = [{ at = 5, attribute = { name = "Health", is = 80 } }]
//! "#, &pack)?;
//! let outcome = scenario.run(&RunOptions::sync_test());
//! assert!(outcome.is_ok(), "{outcome}");
//! # Ok::<(), sinew_core::Diagnostics>(())
//! ```

mod animation;
mod answer;
mod bot_match;
mod check;
mod expect;
mod game_checks;
mod holder_names;
mod judge;
mod log;
mod match_tracer;
mod mesh_drawing;
mod near;
mod outcome;
mod outline;
mod over_net;
#[cfg(feature = "p2p")]
mod over_p2p;
mod pattern;
mod remote_player;
mod report;
mod run;
mod runner;
mod saves;
mod scenario;
mod script;
mod scripted_player;
mod stuck_watch;
mod sync_test;
mod tick_state;
mod trace;

pub use bot_match::{BotMatch, MatchOutcome};
pub use log::LogEntry;
pub use outcome::{Failure, NetOutcome, Outcome, PeerOutcome};
pub use report::{write_mesh_report, write_replay_report, write_report};
pub use run::RunOptions;
pub use scenario::{Scenario, scenario_schema};
pub use sync_test::{Desync, SyncTest};
