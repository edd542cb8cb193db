//! The numbers of steps. Each is a magnitude: a constant is checked at load, and any other when the step runs.

use std::ops::RangeInclusive;

use sinew_ability::{Magnitude, StepContext, StepFailure};
use sinew_core::Vec3;

/// The range of a distance in metres, or of a speed in metres a second.
pub(super) const SIZE: RangeInclusive<f32> = -1000.0..=1000.0;
/// The range of a number of items or objects.
pub(super) const COUNT: RangeInclusive<f32> = 0.0..=65_535.0;
/// The range of a team's number.
pub(super) const TEAM: RangeInclusive<f32> = 0.0..=255.0;

/// Whether a magnitude can be in `range`, as far as is known at load.
pub(super) fn may_be_in(magnitude: &Magnitude, range: RangeInclusive<f32>) -> bool {
    magnitude.constant().is_none_or(|number| range.contains(&number))
}

/// Refuses a distance or a speed that is out of range.
pub(super) fn check_size(value: &Magnitude) -> Result<(), String> {
    if may_be_in(value, SIZE) {
        Ok(())
    } else {
        Err("a distance or a speed here is at most 1,000".into())
    }
}

/// Refuses a constant under `key` that is not a whole number in `range`.
pub(super) fn check_whole(
    key: &str,
    value: Option<&Magnitude>,
    range: RangeInclusive<f32>,
) -> Result<(), String> {
    match value.and_then(Magnitude::constant) {
        Some(number) if !range.contains(&number) || number.fract() != 0.0 => {
            Err(format!("`{key}` is a whole number from {} to {}", range.start(), range.end()))
        }
        _ => Ok(()),
    }
}

/// Evaluates a number that may be left out.
pub(super) fn optional(
    step: &mut StepContext<'_, '_>,
    value: Option<&Magnitude>,
    range: RangeInclusive<f32>,
) -> Result<Option<f32>, StepFailure> {
    value.map(|value| step.number(value, range)).transpose()
}

/// Evaluates a count, and rounds it down.
pub(super) fn count(
    step: &mut StepContext<'_, '_>,
    value: Option<&Magnitude>,
) -> Result<Option<u16>, StepFailure> {
    Ok(optional(step, value, COUNT)?.map(|count| count as u16))
}

/// Evaluates a team's number.
pub(super) fn team(
    step: &mut StepContext<'_, '_>,
    value: Option<&Magnitude>,
) -> Result<Option<u8>, StepFailure> {
    Ok(optional(step, value, TEAM)?.map(|team| team as u8))
}

/// Evaluates three coordinates.
pub(super) fn vector(
    step: &mut StepContext<'_, '_>,
    [x, y, z]: &[Magnitude; 3],
    range: RangeInclusive<f32>,
) -> Result<Vec3, StepFailure> {
    Ok(Vec3::new(
        step.number(x, range.clone())?,
        step.number(y, range.clone())?,
        step.number(z, range)?,
    ))
}
