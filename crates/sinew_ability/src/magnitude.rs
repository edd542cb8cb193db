//! Magnitudes: the numbers in effects and abilities, and what they are computed from.

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::Shorthand;
use sinew_core::{Tag, math};

use crate::{AbilityRules, AttributeId};

sinew_core::define_id!(
    /// The id of a curve: a list of `[level, value]` points.
    CurveId, "$id:curve", "curves"
);
sinew_core::define_site!(
    /// One use of a formula.
    FormulaId, "$at:formula"
);
sinew_core::define_site!(
    /// One use of a magnitude written in Rust.
    CustomMagnitudeId, "$at:magnitude"
);

/// The most different inputs that one effect can read.
pub(crate) const MAX_INPUTS: usize = 16;

/// Something outside a magnitude that it reads. In an ability, the source is its own pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MagnitudeInput {
    /// The value of an attribute.
    Attribute {
        /// The attribute to read.
        attribute: AttributeId,
        /// Whether to read the source's attribute. Otherwise it is the target's.
        source: bool,
        /// Whether to read the base value. Otherwise it is the current value.
        base: bool,
        /// Whether a lasting effect reads the attribute live. Otherwise it captures the value once.
        live: bool,
    },
    /// How many counts of a tag a pawn had when the effect was applied.
    Tag {
        /// The tag to count.
        tag: Tag,
        /// Whether to count the source's tag. Otherwise it is the target's.
        source: bool,
    },
    /// A number that whoever applies the effect sets.
    Caller(Tag),
    /// A number in [0, 1), drawn once for each application or step.
    Random,
    /// In an ability: the seconds since it started.
    Elapsed,
    /// In an ability: the magnitude of the latest event that it received.
    Event,
    /// In an ability: how many targets it has.
    Targets,
    /// In an ability: 1 while its input is held.
    Held,
    /// In a step: another holder's attribute or tag, or a [`FormulaFunction`](crate::FormulaFunction), by its place in the rules.
    #[doc(hidden)]
    Outside(u32),
}

impl MagnitudeInput {
    /// The attribute that this input reads live, if it reads one from the source (`of_source`) or else the target.
    pub(crate) fn follows(self, of_source: bool) -> Option<AttributeId> {
        match self {
            Self::Attribute { attribute, source, live: true, .. } if source == of_source => {
                Some(attribute)
            }
            _ => None,
        }
    }

    /// Whether the input is an attribute or a tag of the effect's source.
    pub(crate) fn is_of_source(self) -> bool {
        matches!(self, Self::Attribute { source: true, .. } | Self::Tag { source: true, .. })
    }

    pub(crate) fn is_of_ability(self) -> bool {
        matches!(self, Self::Elapsed | Self::Event | Self::Targets | Self::Held)
    }

    /// Whether an ability reads the input from something other than its own holder.
    pub(crate) fn is_outside(self) -> bool {
        matches!(
            self,
            Self::Attribute { source: false, .. }
                | Self::Tag { source: false, .. }
                | Self::Outside(_)
        )
    }
}

/// Inputs with their values.
pub(crate) type Captured = ArrayVec<(MagnitudeInput, f32), MAX_INPUTS>;

/// The values that a magnitude is computed from.
#[derive(Clone, Copy)]
pub struct MagnitudeInputs<'a> {
    pub(crate) rules: &'a AbilityRules,
    pub(crate) level: f32,
    pub(crate) read: &'a dyn Fn(MagnitudeInput) -> f32,
}

impl MagnitudeInputs<'_> {
    /// The level of the effect or ability.
    pub fn level(&self) -> f32 {
        self.level
    }

    /// The value of an input. It is NaN if a caller left it unset, and 0 for an attribute that the pawn lacks.
    pub fn get(&self, input: MagnitudeInput) -> f32 {
        (self.read)(input)
    }
}

/// The pawn that an attribute is read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Side {
    /// The pawn that applies the effect.
    #[default]
    Source,
    /// The pawn that the effect is on.
    Target,
}

/// A magnitude that is read from an attribute: `coefficient × (value + pre) + post`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("name"))]
pub(crate) struct FromAttribute {
    /// The attribute to read.
    #[serde(alias = "$value")]
    name: AttributeId,
    /// The pawn to read it from; the source by default.
    #[serde(default)]
    of: Side,
    /// Whether to read the base value. Otherwise it is the current value.
    #[serde(default)]
    base: bool,
    /// Whether a lasting effect reads the attribute live. Otherwise it captures the value once.
    #[serde(default)]
    live: bool,
    /// The factor that multiplies the value; 1 by default.
    coefficient: Option<f32>,
    /// A number that is added before `coefficient` multiplies.
    #[serde(default)]
    pre: f32,
    /// A number that is added afterwards.
    #[serde(default)]
    post: f32,
}

impl FromAttribute {
    fn input(&self) -> MagnitudeInput {
        MagnitudeInput::Attribute {
            attribute: self.name,
            source: self.of == Side::Source,
            base: self.base,
            live: self.live,
        }
    }
}

/// A number in an effect or an ability.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename = "Magnitude", rename_all = "snake_case")]
#[schemars(transform = Shorthand("constant formula custom"))]
pub(crate) enum Form {
    /// A number.
    #[serde(alias = "$number")]
    Constant(f32),
    /// A formula, such as "source.Attack * 2 - target.Armor".
    #[serde(alias = "$text")]
    Formula(FormulaId),
    /// A curve, read at the level.
    Curve(CurveId),
    /// An attribute of the source or the target.
    Attribute(FromAttribute),
    /// The number that the caller sets under this tag.
    Caller(Tag),
    /// A magnitude written in Rust.
    #[serde(alias = "$extension")]
    Custom(CustomMagnitudeId),
}

/// A number in a pack: a constant, a formula, a curve, an attribute, the caller's, or one from Rust.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct Magnitude(pub(crate) Form);

impl JsonSchema for Magnitude {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        Form::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Form::json_schema(generator)
    }
}

impl Magnitude {
    /// Computes the number. It may be NaN or infinite, and the effect or ability is then refused.
    #[inline]
    pub fn evaluate(&self, inputs: &MagnitudeInputs<'_>) -> f32 {
        match &self.0 {
            Form::Constant(number) => *number,
            Form::Formula(id) => inputs.rules.formulas[*id].evaluate(inputs),
            Form::Curve(id) => math::piecewise(&inputs.rules.curves[*id], inputs.level),
            Form::Attribute(from) => {
                from.coefficient.unwrap_or(1.0) * (inputs.get(from.input()) + from.pre) + from.post
            }
            Form::Caller(tag) => inputs.get(MagnitudeInput::Caller(*tag)),
            Form::Custom(id) => inputs.rules.magnitudes[*id]
                .as_ref()
                .map_or(f32::NAN, |custom| custom.evaluate(inputs)),
        }
    }

    pub(crate) fn inputs(&self, rules: &AbilityRules) -> Vec<MagnitudeInput> {
        match &self.0 {
            Form::Constant(_) | Form::Curve(_) => Vec::new(),
            Form::Formula(id) => rules.formulas[*id].inputs().collect(),
            Form::Attribute(from) => vec![from.input()],
            Form::Caller(tag) => vec![MagnitudeInput::Caller(*tag)],
            Form::Custom(id) => {
                rules.magnitudes[*id].as_ref().map_or(Vec::new(), |custom| custom.inputs())
            }
        }
    }

    /// The number, if it is known at load.
    pub fn constant(&self) -> Option<f32> {
        if let Form::Constant(number) = self.0 { Some(number) } else { None }
    }
}

impl Default for Magnitude {
    fn default() -> Self {
        Self::from(0.0)
    }
}

impl From<f32> for Magnitude {
    fn from(number: f32) -> Self {
        Self(Form::Constant(number))
    }
}
