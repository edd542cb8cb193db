//! Named data in, dense ids out, and back again.
//!
//! Files parse to a [`Value`] tree that remembers where each part came from. The loader reads any
//! `Deserialize` type from that tree: ids and tags are looked up by name, unknown keys are errors,
//! and reading goes on after a problem, so that all of them are reported at once. [`to_value`] goes
//! the other way, for saves, logs and [`first_difference`].
//!
//! # Short forms
//! A serde alias that starts with `$` gives a type a short form in files.
//!
//! | alias | on | meaning |
//! |---|---|---|
//! | `$number`, `$text`, `$list` | an enum variant | a bare value of that type is this variant; text such as `"6 frames"` counts as a number if there is no `$text` |
//! | `$time` | an enum variant | text such as `"6 frames"` is this variant, even if there is a `$text` |
//! | `$extension` | an enum variant | any registered extension is this variant |
//! | `$value` | a struct field | a bare value is the struct with only this field |
//! | `$rest` | a struct field | the keys that no other field takes are this field |
//!
//! serde's `untagged`, `tag` and `flatten` hide types from the reader, so names do not resolve under them.

mod check;
mod difference;
mod document;
mod error;
mod extension;
mod loader;
mod read;
mod schema;
mod shape;
mod state;
mod toml;
mod value;
mod write;

pub use check::check_state;
pub use difference::{Difference, first_difference};
pub use document::{Document, check_version};
pub use extension::Registry;
pub use loader::Loader;
pub use schema::{Shorthand, named_section};
pub use shape::variants_of;
pub(crate) use state::StateCodec;
pub use state::{PlainState, RollbackState, StateBytes, StateKind};
pub use toml::parse_toml;
pub use value::{Data, Entry, Value};
pub use write::{describe, to_value};
