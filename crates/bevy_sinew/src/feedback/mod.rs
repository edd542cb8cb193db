//! Sounds, particles, rumble and shake for cues and events, as a pack's `[feedback]` binds them.

#[cfg(feature = "audio")]
mod audio;
mod occasions;
mod particles;

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest};
use bevy::prelude::*;
use sinew::content::presentation::{FeedbackDef, Rumble, SoundId};

use self::occasions::{Pending, Request, Site};
use self::particles::Emitter;
use crate::{Look, PawnCamera, Player, Players, Sinew, SinewSystems};

/// Plays the pack's `[feedback]` for each cue, shot, hit and so on. With none in the pack, there is the built-in feedback.
///
/// Add it after [`SinewPlugin`](crate::SinewPlugin). Sounds are [`SoundEvent`]s, which the feature `audio` plays.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// # use bevy_sinew::{FeedbackPlugin, SoundEvent};
/// App::new()
///     .add_plugins((MinimalPlugins, SinewPlugin::from_pack(Pack::from_toml("")?), FeedbackPlugin))
///     .add_observer(|sound: On<SoundEvent>| println!("{} at {}", sound.name, sound.volume));
/// # Ok::<(), bevy_sinew::sinew::core::Diagnostics>(())
/// ```
pub struct FeedbackPlugin;

/// One of the pack's `[sounds]` is to be played. A game with an audio library of its own observes this.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct SoundEvent {
    /// The sound, in [`Sinew::presentation`].
    pub sound: SoundId,
    /// The sound's name.
    pub name: String,
    /// Where the sound is.
    pub at: Vec3,
    /// The sound's volume at the nearest [`PawnCamera`], from 0 to 1.
    pub volume: f32,
    /// The side that the sound is on for that camera, from −1 on the left to 1 on the right.
    pub pan: f32,
}

impl Plugin for FeedbackPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<GamepadRumbleRequest>()
            .init_resource::<Pending>()
            .init_resource::<particles::Palette>()
            .add_observer(occasions::note_cue)
            .add_observer(occasions::note_event)
            .add_systems(
                RunFixedMainLoop,
                (occasions::repeat_loops, particles::advance, play)
                    .chain()
                    .in_set(SinewSystems::Present)
                    .after(crate::camera::follow),
            );

        #[cfg(feature = "audio")]
        audio::register(app);
    }
}

/// The local players, who hear and feel what is played.
#[derive(SystemParam)]
struct Audience<'w, 's> {
    cameras: Query<'w, 's, (&'static mut PawnCamera, &'static Transform)>,
    played: Query<'w, 's, (Entity, &'static Player, &'static Look)>,
    pads: Query<'w, 's, Entity, With<Gamepad>>,
    players: Res<'w, Players>,
    rumbles: MessageWriter<'w, GamepadRumbleRequest>,
}

/// How strongly a pawn whose eyes are at `eyes` feels some feedback, from 0 to 1.
fn strength(def: &FeedbackDef, request: &Request, site: &Site, pawn: Entity, eyes: Vec3) -> f32 {
    if def.radius > 0.0 {
        (1.0 - eyes.distance(site.at) / def.radius).max(0.0)
    } else {
        f32::from(pawn == request.holder)
    }
}

impl Audience<'_, '_> {
    /// A sound's volume and side for the camera that hears it best. It is heard from the pawn, so that a distant camera is not deaf.
    fn hear(&self, at: Vec3, range: f32) -> (f32, f32) {
        let heard = self.cameras.iter().map(|(camera, place)| {
            let pawn = camera.pawn().and_then(|pawn| self.played.get(pawn).ok());
            let way = at - pawn.map_or(place.translation, |(.., look)| look.eyes);
            let nearness = (1.0 - way.length() / range).max(0.0);
            (nearness * nearness, (way / way.length().max(2.0)).dot(*place.right()))
        });
        heard.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((1.0, 0.0))
    }

    fn shake(&mut self, def: &FeedbackDef, request: &Request, site: &Site) {
        for (mut camera, place) in &mut self.cameras {
            let Some(pawn) = camera.pawn() else { continue };
            camera.shake(def.shake * strength(def, request, site, pawn, place.translation));
        }
    }

    fn rumble(&mut self, rumble: Rumble, def: &FeedbackDef, request: &Request, site: &Site) {
        for (pawn, player, look) in &self.played {
            let strength = strength(def, request, site, pawn, look.eyes);
            let is_theirs = |pad: &Entity| self.players.owner(Players::pad(*pad)) == Some(player.0);

            for gamepad in self.pads.iter().filter(is_theirs).filter(|_| strength > 0.0) {
                let intensity = GamepadRumbleIntensity {
                    strong_motor: rumble.strong * strength,
                    weak_motor: rumble.weak * strength,
                };
                let duration = Duration::from_secs_f32(rumble.time);
                self.rumbles.write(GamepadRumbleRequest::Add { gamepad, intensity, duration });
            }
        }
    }
}

/// Plays what this frame's cues and events have asked for, now that bodies and cameras are in their places.
fn play(
    mut pending: ResMut<Pending>,
    sites: occasions::Sites,
    mut audience: Audience,
    mut emitter: Emitter,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    let presentation = sinew.presentation();

    for request in pending.requests.drain(..) {
        let Some((def, site)) = request.feedback(&sinew).zip(sites.of(&request)) else { continue };
        if def.own && !audience.played.contains(request.holder) {
            continue;
        }

        if let Some(sound) = def.sound {
            let (nearness, pan) = audience.hear(site.at, presentation.sounds[sound].range);
            let volume = presentation.sounds[sound].volume * nearness;
            if volume > 0.0 {
                let name = presentation.names.of(sound).into();
                commands.trigger(SoundEvent { sound, name, at: site.at, volume, pan });
            }
        }

        if let Some(particles) = def.particles {
            emitter.burst(&presentation.particles[particles], site.at, site.toward);
        }
        if let Some((color, ends)) = def.tracer.zip(site.line) {
            emitter.tracer(color, ends);
        }
        if let Some(rumble) = def.rumble {
            audience.rumble(rumble, def, &request, &site);
        }
        audience.shake(def, &request, &site);
    }
}
