//! An attribute that scales a speed, a rate or a damage.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{Actor, AttributeId};
use sinew_core::data::Shorthand;

/// An attribute used as a multiplier.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("attribute"))]
pub(crate) struct ScaleBy {
    /// The attribute whose value, divided by `normal`, is the multiplier.
    #[serde(alias = "$value")]
    attribute: AttributeId,
    /// The value that means no change; 1 by default.
    pub normal: Option<f32>,
}

impl ScaleBy {
    /// The multiplier for an actor. It is 1 with no scale, or if the actor lacks the attribute.
    pub(crate) fn read(scale: Option<Self>, actor: &Actor) -> f32 {
        let Some(scale) = scale else { return 1.0 };
        let Some(value) = actor.value(scale.attribute) else { return 1.0 };
        value / scale.normal.unwrap_or(1.0)
    }
}
