//! The latest noises of a match, for bots to hear.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{Tick, Vec3};

/// A shot, an explosion, or the noise of a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where the noise was made.
    pub at: Vec3,
    /// The metres within which the noise is heard.
    pub range: f32,
    /// The team that made the noise, whose own bots pay it no heed.
    pub team: Option<u8>,
    /// When the noise was made.
    pub tick: Tick,
}

impl Noise {
    /// A noise.
    pub fn new(at: Vec3, range: f32, team: Option<u8>, tick: Tick) -> Self {
        Self { at, range, team, tick }
    }
}

/// The latest noises, as a state of the match. It is kept only while a bot has `hearing`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Noises {
    latest: ArrayVec<Noise, 64>,
}

impl Noises {
    /// A noise can be heard for this many ticks.
    pub const TICKS: u32 = 16;

    /// The noises that can be heard on a tick, oldest first.
    pub fn heard_on(&self, tick: Tick) -> impl Iterator<Item = &Noise> {
        self.latest.iter().filter(move |noise| tick.0.wrapping_sub(noise.tick.0) <= Self::TICKS)
    }

    /// Adds a noise. It takes the place of a quieter one of its team within a metre, or with no room, of the oldest.
    pub fn add(&mut self, noise: Noise) {
        self.latest.retain(|old| {
            let is_repeated = old.team == noise.team
                && old.range <= noise.range
                && old.at.distance(noise.at) < 1.0;
            !is_repeated && noise.tick.0.wrapping_sub(old.tick.0) <= Self::TICKS
        });

        if self.latest.is_full() {
            self.latest.remove(0);
        }
        self.latest.push(noise);
    }
}
