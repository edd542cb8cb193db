//! Sinew's files: packs, Unreal's tag lists, replays and saves.
//!
//! ```
//! use sinew_content::Pack;
//!
//! let pack = Pack::from_toml("attributes.Health = { default = 100, mn = 0 }");
//! let problems = pack.err().unwrap();
//! assert_eq!(problems[0].help.as_deref(), Some("did you mean `min`?"));
//! ```

mod animation;
mod baked_tiles;
mod bundle;
mod families;
mod files;
mod merge;
mod model;
mod pack;
pub mod presentation;
mod recorded_colliders;
mod recorder;
mod reload;
mod replay;
mod rules;
mod save;
mod save_folder;
mod schema;
mod table;
mod unreal_tags;

pub use bundle::Bundle;
pub use files::{Files, PackSource, SCENARIO_FOLDER, toml_files_under};
pub use model::ModelSummary;
pub use pack::Pack;
pub use recorder::{FileRecorder, Recorder};
pub use reload::reload;
pub use replay::{Playback, Replay};
pub use save::{Loaded, Save};
pub use save_folder::SaveFolder;
pub use schema::{pack_schema, schema_document};
pub use unreal_tags::UnrealTags;
