//! Tests of `sinew_ability` alone, through its public API. Values start from 100 unless a test says.

mod abilities;
mod attributes;
mod cues;
mod effects;
mod loading;
mod magnitudes;
mod maximums;
mod model;
mod rig;
mod steps;
