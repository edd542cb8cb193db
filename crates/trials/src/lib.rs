//! Tries Sinew as a whole, through its public API. It is not published.
//!
//! | part | shows | is run by |
//! |---|---|---|
//! | [`bits`] | that each platform gives the same hashes | `.ci/determinism` |
//! | `readers` | that no file or packet causes a panic | `fuzz/run` |
//! | `tests/it` | that stored files open, limits hold and saves survive a kill | `cargo test` |
#![cfg(not(packaged))]

pub mod bits;
mod embedded;
mod random_play;
#[cfg(feature = "readers")]
pub mod readers;

/// Compiles and runs the manual's Rust that needs no Bevy.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
#[doc = include_str!("../../../docs/extending.md")]
#[doc = include_str!("../../../docs/input.md")]
#[doc = include_str!("../../../docs/saves-and-replays.md")]
struct Manual;
