//! Attributes: the numbers that effects change.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Tag;
use sinew_core::data::Shorthand;

use crate::Magnitude;

sinew_core::define_id!(
    /// Names an [`AttributeDef`].
    AttributeId, "$id:attribute", "attributes"
);
sinew_core::define_id!(
    /// Names a list of attributes that a pawn or a cell brings.
    AttributeSetId, "$id:attribute set", "attribute_sets"
);

/// A number, or the current value of another attribute.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("number attribute"))]
pub(crate) enum Limit {
    #[serde(alias = "$number")]
    Number(f32),
    #[serde(alias = "$text")]
    Attribute(AttributeId),
}

impl Limit {
    pub(crate) fn attribute(self) -> Option<AttributeId> {
        if let Self::Attribute(attribute) = self { Some(attribute) } else { None }
    }
}

/// What happens to a value when the attribute that is its maximum changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnMaxChange {
    /// It stays, unless it is over the new maximum.
    #[default]
    Clamp,
    /// It keeps its share of the maximum.
    Proportional,
    /// It moves by as much as the maximum did.
    KeepMissing,
}

/// An attribute, as `[attributes.NAME]` defines it. A bare number is its default.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("default"))]
#[non_exhaustive]
pub struct AttributeDef {
    /// Its base value in a new pawn.
    #[serde(alias = "$value")]
    pub default: f32,
    /// The least that its base and current value can be.
    pub(crate) min: Option<Limit>,
    /// The most that its base and current value can be.
    pub(crate) max: Option<Limit>,
    /// What happens to it when `max` changes.
    pub(crate) on_max_change: OnMaxChange,
    /// Makes its base follow the pawn's other attributes.
    pub(crate) derived: Option<Magnitude>,
    /// Makes it a meta attribute: what is added to it is taken from these in turn, and it returns to 0.
    pub(crate) drains: Vec<AttributeId>,
    /// Makes it a meta attribute: what is added to it goes to these in turn, and it returns to 0.
    pub(crate) fills: Vec<AttributeId>,
    /// For a meta attribute, an event for its pawn, with the amount and the source.
    pub(crate) event: Option<Tag>,
    /// A tag that the pawn has while this is at its minimum.
    pub(crate) empty_tag: Option<Tag>,
    /// Whether the pawn is dead while this is at its minimum.
    pub(crate) fatal: bool,
}

impl AttributeDef {
    /// Whether the pawn is dead while this is at its minimum.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// The attribute that is its maximum, if one is.
    pub fn max_attribute(&self) -> Option<AttributeId> {
        self.max?.attribute()
    }

    /// Whether it only passes what it gets on to other attributes.
    pub(crate) fn is_meta(&self) -> bool {
        !self.drains.is_empty() || !self.fills.is_empty()
    }
}
