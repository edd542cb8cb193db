//! Tries Sinew as a whole, through its public API. It is not published.
//!
//! | part | shows | is run by |
//! |---|---|---|
//! | [`bits`] | that each platform gives the same hashes | `.ci/determinism` |
//! | `readers` | that no file or packet causes a panic | `fuzz/run` |
//! | `tests/it` | that stored files open, limits hold and saves survive a kill | `cargo test` |

pub mod bits;
mod monkey;
#[cfg(feature = "readers")]
pub mod readers;
mod shelf;
