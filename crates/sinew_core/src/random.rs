//! Ids and random numbers that derive from their cause, so that a client draws what the server does.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{PawnId, Tick, Time};

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// SplitMix64's output function.
fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// The identity of something that happened, such as an effect, a cue or a grant. It is also that thing's handle.
///
/// A key derives from the source pawn, the tick and an index, never from a shared counter, so work
/// that a client cannot predict does not shift it. Keys are not reused: a stale one names nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// The root of all keys in a world with this seed.
    pub fn seed(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// A key that is the same wherever `name` is given.
    pub fn named(name: &str) -> Self {
        Self(xxhash_rust::xxh64::xxh64(name.as_bytes(), 0))
    }

    /// The key under which `pawn` acts on `tick`.
    pub fn at(self, pawn: PawnId, tick: Tick) -> Self {
        self.child(u64::from(pawn.0) << 32 | u64::from(tick.0))
    }

    /// The key of the `index`th thing that this one causes. A fixed index is a salt, which keeps two uses of one key
    /// apart.
    pub fn child(self, index: u64) -> Self {
        Self(mix(self.0.rotate_left(23) ^ mix(index.wrapping_add(GOLDEN))))
    }

    /// The key of what this one causes at `time`.
    pub fn at_time(self, time: Time) -> Self {
        self.child(!time.units())
    }

    /// Random numbers that depend on this key alone.
    pub fn rng(self) -> Rng {
        Rng::new(self.0)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:016x}", self.0)
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.to_le_bytes().serialize(serializer)
        }
    }
}

/// Reads `#` and hexadecimal digits as that key, and other text as [`Key::named`].
impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return <[u8; 8]>::deserialize(deserializer).map(|b| Self(u64::from_le_bytes(b)));
        }

        let text = String::deserialize(deserializer)?;
        let digits = text.strip_prefix('#').and_then(|hex| u64::from_str_radix(hex, 16).ok());
        Ok(digits.map_or_else(|| Self::named(&text), Self))
    }
}

crate::schema_as_text!(Key, "A handle: any word, the same wherever it is used.");

/// Seeded random numbers (SplitMix64). The sequence is part of the replay format and stays fixed.
///
/// ```
/// use sinew_core::{Key, PawnId, Tick};
///
/// let key = Key::seed(7).at(PawnId(1), Tick(30));
/// assert_eq!(key.rng().below(6), key.rng().below(6));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(u64);

impl Rng {
    /// Makes a generator that starts from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A whole number in [0, `count`), or 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u128::from(self.next_u64()) * u128::from(count)) >> 64) as u32
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }
}
