//! Playing [`SoundEvent`]s through Bevy's audio.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use bevy::audio::{AddAudioSource, AudioPlugin, ChannelCount, SampleRate, Source, Volume};
use bevy::prelude::*;
use sinew::content::presentation::SoundId;

use super::SoundEvent;
use crate::{PackChanged, Sinew};

const RATE: SampleRate = NonZero::new(32_000).unwrap();
const CHANNELS: ChannelCount = NonZero::new(2).unwrap();
/// The most sounds at once. Past that, new ones are left out.
const MAX_VOICES: usize = 24;
/// How much of a sound the far ear loses when it is right to one side.
const PANNING: f32 = 0.7;

/// A synthesised sound in stereo, and how far it has been played.
#[derive(Asset, TypePath, Clone)]
struct Synthesised {
    samples: Arc<[f32]>,
    /// The gain of the left channel and of the right.
    gains: [f32; 2],
    played: usize,
}

impl Iterator for Synthesised {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let sample = self.samples.get(self.played / 2)? * self.gains[self.played % 2];
        self.played += 1;
        Some(sample)
    }
}

impl Source for Synthesised {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        CHANNELS
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Decodable for Synthesised {
    type Decoder = Self;

    fn decoder(&self) -> Self {
        self.clone()
    }
}

/// The samples of each sound that has been played.
#[derive(Resource, Default)]
struct Samples(BTreeMap<SoundId, Arc<[f32]>>);

/// A sound that is playing, with the time after which it is dropped. With no sound card, none would ever end.
#[derive(Component)]
struct Voice(Timer);

pub(super) fn register(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        app.add_audio_source::<Synthesised>()
            .init_resource::<Samples>()
            .add_observer(|_: On<PackChanged>, mut samples: ResMut<Samples>| samples.0.clear())
            .add_observer(play)
            .add_systems(Update, drop_old_voices);
    }
}

fn play(
    sound: On<SoundEvent>,
    voices: Query<(), With<Voice>>,
    sinew: Res<Sinew>,
    assets: Res<AssetServer>,
    mut samples: ResMut<Samples>,
    mut synthesised: ResMut<Assets<Synthesised>>,
    mut commands: Commands,
) {
    let def = &sinew.presentation().sounds[sound.sound];
    let settings = PlaybackSettings::DESPAWN.with_volume(Volume::Linear(sound.volume));

    if let Some(file) = &def.file {
        commands.spawn((AudioPlayer::new(assets.load(file.clone())), settings));
    } else if voices.iter().len() < MAX_VOICES {
        let samples =
            samples.0.entry(sound.sound).or_insert_with(|| def.samples(RATE.get()).into());
        let gains = [sound.pan, -sound.pan].map(|away| 1.0 - PANNING * away.max(0.0));
        let source = synthesised.add(Synthesised { samples: samples.clone(), gains, played: 0 });

        let voice = Voice(Timer::from_seconds(def.time + 1.0, TimerMode::Once));
        commands.spawn((AudioPlayer(source), settings, voice));
    }
}

fn drop_old_voices(
    mut voices: Query<(Entity, &mut Voice)>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    for (entity, mut voice) in &mut voices {
        if voice.0.tick(time.delta()).is_finished() {
            commands.entity(entity).try_despawn();
        }
    }
}
