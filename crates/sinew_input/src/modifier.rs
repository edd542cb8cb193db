//! Modifiers: functions that shape a value on its way to the triggers.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Time, Vec2, Vec3, math};

use crate::InputExtensions;

sinew_core::define_site!(
    /// One use of a [`Modifier`].
    ModifierId, "$at:modifier"
);

/// What a modifier may read besides the value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModifierContext {
    /// The length of this tick.
    pub dt: Time,
    /// The direction along the pawn's cover in stick space, while it is in cover.
    pub cover: Option<Vec2>,
}

/// Shapes a value. Add one with [`InputExtensions::add_modifier`].
///
/// It is not called while its input and its memory are both zero.
pub trait Modifier: Send + Sync + 'static {
    /// The new value. `memory` belongs to this use and this player, and starts at zero.
    fn apply(&self, value: Vec3, memory: &mut Vec3, context: &ModifierContext) -> Vec3;

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong with them, in a designer's words.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// The part of `input` that runs along the cover. A tangent with no length counts as (1, 0).
pub fn project_on_cover(input: Vec2, tangent: Vec2) -> Vec2 {
    let along = tangent.normalize_or(Vec2::X);
    along * input.dot(along)
}

pub(crate) fn add_built_in(extensions: &mut InputExtensions) {
    extensions
        .add_modifier::<DeadZone>("dead_zone")
        .add_modifier::<Scale>("scale")
        .add_modifier::<Negate>("negate")
        .add_modifier::<Swizzle>("swizzle")
        .add_modifier::<Curve>("curve")
        .add_modifier::<Smooth>("smooth")
        .add_modifier::<ScaleByTime>("scale_by_time")
        .add_modifier::<Clamp>("clamp")
        .add_modifier::<Cover>("cover");
}

pub(crate) fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Reads 0 up to `lower` and 1 from `upper`, rescaled between them.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("lower"))]
struct DeadZone {
    /// 0.2 by default.
    #[serde(alias = "$value")]
    lower: f32,
    /// 1 by default.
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
enum Scale {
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
struct Negate {
    /// Letters from "xyz"; all by default.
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
struct Swizzle {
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
enum Curve {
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
struct Smooth {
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
struct ScaleByTime {}

impl Modifier for ScaleByTime {
    fn apply(&self, value: Vec3, _: &mut Vec3, context: &ModifierContext) -> Vec3 {
        value * context.dt.seconds()
    }
}

/// Limits each axis, the length, or both. With no settings, the length is limited to 1.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("length"))]
struct Clamp {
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
struct Cover {}

impl Modifier for Cover {
    fn apply(&self, value: Vec3, _: &mut Vec3, context: &ModifierContext) -> Vec3 {
        context
            .cover
            .map_or(value, |tangent| project_on_cover(value.truncate(), tangent).extend(0.0))
    }
}
