//! Comparing numbers with what is expected.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far a number may be from the one that is expected.
pub(crate) const TOLERANCE: f64 = 0.01;

/// A number, to within 0.01, or [least, most].
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or [least, most]")]
pub(crate) enum Near {
    Number(f32),
    Between([f32; 2]),
}

impl Near {
    /// Whether this is a range whose least is above its most, which no number is in.
    pub(crate) fn is_backwards(self) -> bool {
        matches!(self, Self::Between([least, most]) if least > most)
    }
}

/// Whether each number of `actual` is as wanted, where one is wanted.
pub(crate) fn all_near<const N: usize>(wanted: [Option<Near>; N], actual: [f32; N]) -> bool {
    wanted.iter().zip(actual).all(|(wanted, actual)| match *wanted {
        Some(Near::Number(number)) => (actual - number).abs() <= TOLERANCE as f32,
        Some(Near::Between([least, most])) => (least..=most).contains(&actual),
        None => true,
    })
}
