//! A place that a step goes to, or puts something at.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{StepContext, StepFailure};
use sinew_core::{Vec3, math};

use crate::WorldStep;

/// A place in the world.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    /// The first target of the latest `find`: a pawn or an object, which is followed, or where a ray met the level.
    #[default]
    Target,
    /// The pawn or the object whose event started the ability.
    Instigator,
    /// A point in the world.
    Point(#[schemars(with = "[f32; 3]")] Vec3),
}

impl Place {
    /// Where the place is now. Returns `None` if there is no such target or instigator.
    pub(super) fn point(self, step: &StepContext<'_, '_>) -> Option<Vec3> {
        let position_of = |id| step.view().ok()?.position_of(step.content().ok()?, id);
        match self {
            Self::Target => {
                let target = step.target(0)?;
                target.pawn.map_or(Some(target.point), position_of)
            }
            Self::Instigator => position_of(step.instigator()?),
            Self::Point(point) => Some(point),
        }
    }

    pub(super) fn is_in_world(self) -> bool {
        !matches!(self, Self::Point(point) if !math::in_world(point))
    }
}

/// Where a step puts something new, and the yaw of the step's holder in degrees.
///
/// That is `ahead` metres in front of `at` and `up` metres above it. With no `at`, it is measured from the holder.
pub(super) fn spawn_point(
    step: &StepContext<'_, '_>,
    at: Option<Place>,
    ahead: f32,
    up: f32,
) -> Result<(Vec3, f32), StepFailure> {
    let own = step.viewpoint();
    let base = match at {
        Some(place) => place.point(step).ok_or(StepFailure::NoTarget)?,
        None => own?.position,
    };

    let yaw = own.map_or(0.0, |own| own.aim.yaw());
    let frame = own.map(|own| own.frame).unwrap_or_default();
    let point = base + frame * math::direction(yaw, 0.0) * ahead + frame * Vec3::Y * up;
    if math::in_world(point) { Ok((point, yaw)) } else { Err(StepFailure::OutsideWorld) }
}
