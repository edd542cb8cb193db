//! Attributes: the numbers that effects change.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Tag;
use sinew_core::data::Shorthand;

use crate::Magnitude;
use crate::ids::AttributeId;

/// A limit of an attribute: a number, or the current value of another attribute.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("number attribute"))]
pub(crate) enum Limit {
    /// A fixed limit.
    #[serde(alias = "$number")]
    Number(f32),
    /// The current value of this attribute is the limit.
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
    /// The value stays, unless it is over the new maximum.
    #[default]
    Clamp,
    /// The value keeps its share of the maximum.
    Proportional,
    /// The value moves by as much as the maximum did.
    KeepMissing,
}

/// An attribute, as `[attributes.NAME]` defines it. A bare number is its default.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("default"))]
#[non_exhaustive]
pub struct AttributeDef {
    /// The base value in a new pawn.
    #[serde(alias = "$value")]
    pub default: f32,
    /// The least that the base and the current value can be.
    pub(crate) min: Option<Limit>,
    /// The most that the base and the current value can be.
    pub(crate) max: Option<Limit>,
    /// What happens to the value when the attribute named by `max` changes.
    pub(crate) on_max_change: OnMaxChange,
    /// A formula of the pawn's other attributes, which the base value follows.
    pub(crate) derived: Option<Magnitude>,
    /// Makes this a meta attribute, such as damage: what is added to it is taken from these attributes in turn.
    pub(crate) drains: Vec<AttributeId>,
    /// Makes this a meta attribute, such as healing: what is added to it goes to these attributes in turn.
    pub(crate) fills: Vec<AttributeId>,
    /// A gameplay event that a meta attribute sends to its pawn, with the amount and the source.
    pub(crate) event: Option<Tag>,
    /// A tag that the pawn has while the attribute is at its minimum.
    pub(crate) empty_tag: Option<Tag>,
    /// Whether the pawn is dead while the attribute is at its minimum.
    pub(crate) fatal: bool,
}

impl AttributeDef {
    /// Whether the pawn is dead while the attribute is at its minimum.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// The tag that a pawn has while the attribute is at its minimum.
    pub fn empty_tag(&self) -> Option<Tag> {
        self.empty_tag
    }

    /// The other attribute that is this one's maximum, if there is one.
    pub fn max_attribute(&self) -> Option<AttributeId> {
        self.max?.attribute()
    }

    /// Whether this is a meta attribute, which only passes what it gets on to others.
    pub(crate) fn is_meta(&self) -> bool {
        !self.drains.is_empty() || !self.fills.is_empty()
    }
}
