//! Sounds, from a file or from a few numbers.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{Key, math};

sinew_core::define_id!(
    /// Names a [`SoundDef`].
    SoundId, "$id:sound", "sounds"
);

/// The shape of a synthesised tone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wave {
    /// A pure tone.
    #[default]
    Sine,
    /// A hollow tone.
    Square,
    /// A buzzing tone.
    Saw,
}

impl Wave {
    /// The wave's height, from −1 to 1, at a share of its period.
    fn at(self, phase: f32) -> f32 {
        match self {
            Self::Sine => math::sin_cos(phase * 360.0).0,
            Self::Square => (0.5 - phase).signum(),
            Self::Saw => 2.0 * phase - 1.0,
        }
    }
}

/// A sound, as `[sounds.NAME]` defines it. With no `file`, it is synthesised from a tone and noise.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SoundDef {
    /// The path of a recording among the game's assets, in place of the keys that synthesise one.
    pub file: Option<String>,
    /// The shape of the tone.
    pub wave: Wave,
    /// The tone's frequency at the start and at the end, in hertz; 440 by default.
    pub pitch: [f32; 2],
    /// The share of the sound that is noise, from 0 to 1.
    pub noise: f32,
    /// The frequency above which the sound is dulled, at the start and at the end; 8,000 by default.
    pub cutoff: [f32; 2],
    /// The sound's length, in seconds; 0.2 by default.
    pub time: f32,
    /// The seconds in which the sound rises; 0.003 by default. It then dies away.
    pub attack: f32,
    /// The sound's volume, from 0 to 1; 0.5 by default.
    pub volume: f32,
    /// The metres within which the sound is heard; 40 by default.
    pub range: f32,
}

impl Default for SoundDef {
    fn default() -> Self {
        Self {
            file: None,
            wave: Wave::default(),
            pitch: [440.0; 2],
            noise: 0.0,
            cutoff: [8000.0; 2],
            time: 0.2,
            attack: 0.003,
            volume: 0.5,
            range: 40.0,
        }
    }
}

impl SoundDef {
    /// Synthesises the sound at `rate` samples a second. Each sample is from −1 to 1, before `volume`.
    pub fn samples(&self, rate: u32) -> Vec<f32> {
        let count = (self.time * rate as f32).round() as usize;
        let mut random = Key::seed(0).rng();
        let mut phase = 0.0;
        let mut filtered = 0.0;

        let sample = |index: usize| {
            let share = index as f32 / count as f32;
            let glide = |[from, to]: [f32; 2]| from * math::pow(to / from, share) / rate as f32;
            let raw =
                self.wave.at(phase) * (1.0 - self.noise) + (random.unit() * 2.0 - 1.0) * self.noise;
            phase = (phase + glide(self.pitch)).fract();

            // A one-pole low-pass filter.
            let angle = std::f32::consts::TAU * glide(self.cutoff);
            filtered += (raw - filtered) * angle / (angle + 1.0);

            let rising = (share * self.time / self.attack.max(1e-6)).min(1.0);
            filtered * rising * (1.0 - share) * (1.0 - share)
        };
        (0..count).map(sample).collect()
    }

    pub(super) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        for (key, value, range) in [
            ("pitch", self.pitch[0], 10.0..=20_000.0),
            ("pitch", self.pitch[1], 10.0..=20_000.0),
            ("cutoff", self.cutoff[0], 10.0..=20_000.0),
            ("cutoff", self.cutoff[1], 10.0..=20_000.0),
            ("noise", self.noise, 0.0..=1.0),
            ("time", self.time, 0.01..=10.0),
            ("attack", self.attack, 0.0..=10.0),
            ("volume", self.volume, 0.0..=1.0),
            ("range", self.range, 0.1..=10_000.0),
        ] {
            loader.require_within(node, key, value, range);
        }
    }
}
