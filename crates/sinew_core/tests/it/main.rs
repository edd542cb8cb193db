//! Tests of `sinew_core` through its public API.

mod files;
mod numbers;
mod reading;
mod tags;
mod toml_files;
