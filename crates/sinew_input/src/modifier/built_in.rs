//! The modifiers that every pack can name. They use only the public trait.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Time, Vec3, math};

use crate::modifier::{Modifier, ModifierContext, ensure, project_on_cover};

/// Reads 0 up to `lower` and 1 from `upper`, rescaled between them.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("lower"))]
pub(crate) struct DeadZone {
    /// The size up to which the value reads as 0; 0.2 by default.
    #[serde(alias = "$value")]
    lower: f32,
    /// The size from which the value reads as 1; 1 by default.
    upper: f32,
    /// Whether each axis is treated alone, rather than the length.
    axial: bool,
}

impl Default for DeadZone {
    fn default() -> Self {
        Self { lower: 0.2, upper: 1.0, axial: false }
    }
}

impl Modifier for DeadZone {
    fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
        let rescale = |size: f32| ((size - self.lower) / (self.upper - self.lower)).clamp(0.0, 1.0);
        if self.axial {
            value.map(|axis| rescale(axis.abs()).copysign(axis))
        } else {
            value.normalize_or_zero() * rescale(value.length())
        }
    }

    fn check(&self) -> Result<(), String> {
        ensure(0.0 <= self.lower && self.lower < self.upper, "a dead zone needs 0 ≤ lower < upper")
    }
}

/// Multiplies every axis by one number, or each by its own.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("all each"))]
pub(crate) enum Scale {
    #[serde(alias = "$number")]
    All(f32),
    #[serde(alias = "$list")]
    Each(Vec<f32>),
}

impl Modifier for Scale {
    fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
        match self {
            Self::All(factor) => value * factor,
            Self::Each(factors) => {
                value * Vec3::from_array(std::array::from_fn(|i| *factors.get(i).unwrap_or(&1.0)))
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        ensure(
            !matches!(self, Self::Each(factors) if !(2..=3).contains(&factors.len())),
            "give one number, or a list of 2 or 3",
        )
    }
}

/// Flips the sign of some axes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("axes"))]
pub(crate) struct Negate {
    /// The axes to flip, as letters from "xyz"; all by default.
    #[serde(alias = "$value")]
    axes: Option<String>,
}

impl Modifier for Negate {
    fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
        let axes = self.axes.as_deref().unwrap_or("xyz").as_bytes();
        value * Vec3::from_array(b"xyz".map(|axis| if axes.contains(&axis) { -1.0 } else { 1.0 }))
    }

    fn check(&self) -> Result<(), String> {
        ensure(
            self.axes.iter().all(|axes| axes.chars().all(|c| "xyz".contains(c))),
            "axes are letters from \"xyz\"",
        )
    }
}

/// Reorders the axes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("order"))]
pub(crate) struct Swizzle {
    /// Where the new x, y and z come from; "yxz" by default.
    #[serde(alias = "$value")]
    order: Option<String>,
}

impl Modifier for Swizzle {
    fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
        let order = self.order.as_deref().unwrap_or("yxz").as_bytes();
        Vec3::from_array(std::array::from_fn(|i| value[usize::from(order[i] - b'x')]))
    }

    fn check(&self) -> Result<(), String> {
        let valid = |order: &String| order.len() == 3 && order.chars().all(|c| "xyz".contains(c));
        ensure(self.order.iter().all(valid), "an order is three letters from \"xyz\"")
    }
}

/// A response curve on the size of each axis: an exponent, or [input, output] points.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("exponent points"))]
pub(crate) enum Curve {
    #[serde(alias = "$number")]
    Exponent(f32),
    #[serde(alias = "$list")]
    Points(Vec<[f32; 2]>),
}

impl Modifier for Curve {
    fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
        value.map(|axis| match self {
            _ if axis == 0.0 => 0.0,
            Self::Exponent(exponent) => math::pow(axis.abs(), *exponent) * axis.signum(),
            Self::Points(points) => math::piecewise(points, axis.abs()) * axis.signum(),
        })
    }

    fn check(&self) -> Result<(), String> {
        match self {
            Self::Exponent(exponent) => ensure(*exponent > 0.0, "the exponent must be above 0"),
            Self::Points(points) => {
                ensure(math::is_piecewise(points), "a curve needs points whose inputs rise")
            }
        }
    }
}

/// Eases toward the value, at the same pace at any tick rate.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("half_life"))]
pub(crate) struct Smooth {
    /// The time to close half the gap; 0.05 s by default.
    #[serde(alias = "$value")]
    half_life: Option<Time>,
}

impl Modifier for Smooth {
    fn apply(&self, value: Vec3, memory: &mut Vec3, context: &ModifierContext) -> Vec3 {
        let half_life = self.half_life.unwrap_or(Time::from_millis(50));
        let gap = (*memory - value) * math::pow(0.5, context.dt.seconds() / half_life.seconds());
        *memory = if gap.length() > 1e-3 { value + gap } else { value };
        *memory
    }
}

/// Multiplies by the tick's length in seconds, turning a rate into a step.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScaleByTime {}

impl Modifier for ScaleByTime {
    fn apply(&self, value: Vec3, _: &mut Vec3, context: &ModifierContext) -> Vec3 {
        value * context.dt.seconds()
    }
}

/// Limits each axis, the length, or both. With no settings, the length is limited to 1.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("length"))]
pub(crate) struct Clamp {
    /// The least of each axis.
    min: Option<f32>,
    /// The most of each axis.
    max: Option<f32>,
    /// The longest that the value may be.
    #[serde(alias = "$value")]
    length: Option<f32>,
}

impl Modifier for Clamp {
    fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
        let value = value
            .map(|axis| axis.clamp(self.min.unwrap_or(f32::MIN), self.max.unwrap_or(f32::MAX)));
        let by_default = self.min.or(self.max).is_none().then_some(1.0);
        self.length.or(by_default).map_or(value, |length| value.clamp_length_max(length))
    }

    fn check(&self) -> Result<(), String> {
        let around_zero = self.min.unwrap_or(0.0) <= 0.0 && self.max.unwrap_or(0.0) >= 0.0;
        ensure(
            around_zero && self.length.unwrap_or(0.0) >= 0.0,
            "a clamp must allow 0, or the action never rests",
        )
    }
}

/// While the pawn is in cover, keeps only the part of the stick that runs along it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cover {}

impl Modifier for Cover {
    fn apply(&self, value: Vec3, _: &mut Vec3, context: &ModifierContext) -> Vec3 {
        context
            .cover
            .map_or(value, |tangent| project_on_cover(value.truncate(), tangent).extend(0.0))
    }
}
