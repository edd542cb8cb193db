//! Ticks, and the fixed-point time that timelines count in.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Add, AddAssign, Rem, Sub};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The number of a simulation step, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// The tick after this one.
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The resolution of [`Time`]. A millisecond, and a tick at every usual rate, are whole numbers of units.
const UNITS_PER_SECOND: u64 = 144_000;

/// A length of time, or a reading of a pawn's clock, in 1/144,000 s. A tick at 60 Hz is 2,400 units.
///
/// Files give seconds (`0.25`) or sixtieths of a second (`"15 frames"`).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(u64);

impl std::fmt::Debug for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if *self == Self::NEVER {
            f.write_str("never")
        } else {
            write!(f, "{} s", self.exact_seconds())
        }
    }
}

impl Time {
    /// A length of zero.
    pub const ZERO: Self = Self(0);
    /// Later than any clock gets. Adding to it or taking from it leaves it as it is.
    pub const NEVER: Self = Self(u64::MAX);
    /// The longest time short of `NEVER`: about 300 years. Up to it, seconds in an `f64` are exact enough to save.
    const MAX_SECONDS: f64 = 1e10;

    /// The nearest time to `seconds`. Negative numbers and NaN give zero.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds.clamp(0.0, Self::MAX_SECONDS) * UNITS_PER_SECOND as f64).round() as u64)
    }

    /// A whole number of milliseconds.
    pub const fn from_millis(millis: u32) -> Self {
        Self(millis as u64 * (UNITS_PER_SECOND / 1000))
    }

    /// A whole number of frames. A frame is 1/60 s at any tick rate.
    pub const fn from_frames(frames: u32) -> Self {
        Self(frames as u64 * (UNITS_PER_SECOND / 60))
    }

    /// This time in seconds.
    pub fn seconds(self) -> f32 {
        self.exact_seconds() as f32
    }

    /// Makes a time from units of 1/144,000 s.
    pub const fn from_units(units: u64) -> Self {
        Self(units)
    }

    /// This time in units of 1/144,000 s.
    pub const fn units(self) -> u64 {
        self.0
    }

    /// This time in seconds, for a clock that has run too long for an `f32`.
    pub fn exact_seconds(self) -> f64 {
        self.0 as f64 / UNITS_PER_SECOND as f64
    }
}

/// A sum past about 300 years is [`Time::NEVER`].
impl Add for Time {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let sum = self.0.saturating_add(other.0);
        if sum > Self::MAX_SECONDS as u64 * UNITS_PER_SECOND { Self::NEVER } else { Self(sum) }
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Stops at zero.
impl Sub for Time {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        if self == Self::NEVER { self } else { Self(self.0.saturating_sub(other.0)) }
    }
}

/// What is left after whole periods. A period of zero leaves nothing.
impl Rem for Time {
    type Output = Self;
    fn rem(self, period: Self) -> Self {
        Self(self.0.checked_rem(period.0).unwrap_or(0))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NEVER => f.write_str("never"),
            time => write!(f, "{} s", (time.exact_seconds() * 1000.0).round() / 1000.0),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), *self) {
            (true, Self::NEVER) => serializer.serialize_str("never"),
            (true, _) => serializer.serialize_f64(self.exact_seconds()),
            // Shifted so that `NEVER` takes one byte.
            (false, _) => serializer.serialize_u64(self.0.wrapping_add(1)),
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TimeVisitor)
        } else {
            u64::deserialize(deserializer).map(|units| Self(units.wrapping_sub(1)))
        }
    }
}

struct TimeVisitor;

impl de::Visitor<'_> for TimeVisitor {
    type Value = Time;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("seconds from 0 to 10,000,000,000, or text such as \"6 frames\"")
    }

    fn visit_i64<E: de::Error>(self, seconds: i64) -> Result<Time, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_u64<E: de::Error>(self, seconds: u64) -> Result<Time, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_f64<E: de::Error>(self, seconds: f64) -> Result<Time, E> {
        if (0.0..=Time::MAX_SECONDS).contains(&seconds) {
            Ok(Time::from_seconds(seconds))
        } else {
            Err(E::invalid_value(de::Unexpected::Float(seconds), &self))
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Time, E> {
        if text == "never" {
            return Ok(Time::NEVER);
        }

        let count = text.strip_suffix("frames").or_else(|| text.strip_suffix("frame"));
        count
            .and_then(|count| count.trim().parse().ok())
            .map(Time::from_frames)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Seconds, or sixtieths of a second as \"6 frames\".",
            "type": ["number", "string"],
            "minimum": 0,
            "pattern": "^(never|[0-9]+ *frames?)$",
        })
    }
}

/// The number of ticks in a second. The default is 60.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
pub struct TickRate(u32);

impl TickRate {
    /// The number of ticks in a second.
    pub fn hertz(self) -> u32 {
        self.0
    }

    /// The length of one tick.
    pub fn tick_length(self) -> Time {
        Time(UNITS_PER_SECOND / u64::from(self.0))
    }

    /// How many ticks it takes for `time` to pass, rounded up.
    pub fn ticks(self, time: Time) -> u32 {
        u32::try_from(time.0.div_ceil(self.tick_length().0)).unwrap_or(u32::MAX)
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self(60)
    }
}

impl TryFrom<u32> for TickRate {
    type Error = String;

    fn try_from(hertz: u32) -> Result<Self, String> {
        let rates = (10..=1000).filter(|&rate| UNITS_PER_SECOND.is_multiple_of(u64::from(rate)));
        match rates.min_by_key(|rate: &u32| rate.abs_diff(hertz)).unwrap_or(60) {
            nearest if nearest == hertz => Ok(Self(hertz)),
            nearest => Err(format!(
                "a tick rate is from 10 to 1000 and divides 144,000; the nearest to {hertz} is {nearest}"
            )),
        }
    }
}

/// Scales one pawn's clock. It carries the remainder, so no time is lost to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeScale {
    /// The time left over from earlier ticks, in 1/65,536 of a unit of [`Time`].
    remainder: u16,
}

impl TimeScale {
    /// Returns the time that passes in `tick_length` at `scale`, which is clamped to [0, 16].
    pub fn advance(&mut self, tick_length: Time, scale: f32) -> Time {
        let scale = (scale.clamp(0.0, 16.0) * 65_536.0).round() as u64;
        let fine = tick_length.0.saturating_mul(scale).saturating_add(u64::from(self.remainder));
        self.remainder = fine as u16;
        Time(fine >> 16)
    }
}
