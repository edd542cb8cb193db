//! A pawn's action clips, for a game that does its own animation.

use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::anim::ClipLayer;
use sinew::stage::MontagePlayer;

use crate::{Simulated, Sinew, SinewSystems};

/// One action clip on this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipTime<'a> {
    /// The name of its `[action_clips]`.
    pub action: &'a str,
    /// Its `clip`.
    pub clip: &'a str,
    /// The seconds to seek that to.
    pub time: f32,
    /// How much of it to show.
    pub weight: f32,
    /// The joints that it is for.
    pub layer: ClipLayer,
}

/// Add this to a pawn to read its action clips, and to hear their [`NotifyEvent`]s. With [`Body`](crate::Body)'s mode and
/// velocity, it is what a game needs to drive Bevy's `AnimationGraph`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// fn animate(pawns: Query<(&Body, &ActionClips)>) {
///     for (body, clips) in &pawns {
///         println!("{} at {}", body.mode, body.velocity.length());
///         for playing in clips.iter() {
///             // Here a game would find its node for `playing.clip`, and call `seek_to` and `set_weight`.
///             println!("{} at {} s, weight {}", playing.clip, playing.time, playing.weight);
///         }
///     }
/// }
/// # App::new().add_systems(Update, animate).update();
/// ```
#[derive(Component, Default)]
pub struct ActionClips(Option<MontagePlayer>);

impl ActionClips {
    /// What is playing, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = ClipTime<'_>> {
        self.0.iter().flat_map(times)
    }
}

pub(crate) fn times(director: &MontagePlayer) -> impl Iterator<Item = ClipTime<'_>> {
    director.actions().playing().iter().map(|own| {
        let action = director.repertoire().names().of(own.action);
        let def = &director.repertoire().action_clips()[own.action];
        ClipTime { action, clip: &def.clip, time: own.time, weight: own.weight, layer: def.layer }
    })
}

/// An action clip has passed one of its notifies. It is not told again after a rollback.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct NotifyEvent {
    /// The pawn.
    pub entity: Entity,
    /// The notify's name.
    pub name: String,
}

/// A component with a director, once its pawn is in the world.
pub(crate) trait Directed: Component<Mutability = Mutable> {
    fn director(&mut self) -> Option<&mut MontagePlayer>;
}

impl Directed for ActionClips {
    fn director(&mut self) -> Option<&mut MontagePlayer> {
        self.0.as_mut()
    }
}

#[derive(SystemParam)]
pub(crate) struct Clocks<'w> {
    pub sinew: Res<'w, Sinew>,
    frame: Res<'w, Time<Virtual>>,
    fixed: Res<'w, Time<Fixed>>,
}

impl Clocks<'_> {
    /// The seconds of this frame, which are none in a pause, and its share of a tick.
    pub(crate) fn now(&self) -> (f32, f32) {
        (
            if self.sinew.is_running() { self.frame.delta_secs() } else { 0.0 },
            self.sinew.share(&self.fixed),
        )
    }
}

pub(crate) fn hear<C: Directed>(mut pawns: Query<&mut C>, sinew: Res<Sinew>) {
    let listening = sinew.stepped && !pawns.is_empty();
    for event in sinew.simulation.events().iter().take_while(|_| listening) {
        if let Some(mut own) = event.pawn.and_then(|pawn| pawns.get_mut(sinew.entity(pawn)?).ok()) {
            for director in own.director() {
                director.hear(&sinew.simulation, event);
            }
        }
    }
}

pub(crate) fn notify<C: Directed>(mut pawns: Query<(Entity, &mut C)>, mut commands: Commands) {
    for (entity, mut own) in &mut pawns {
        let names = own
            .bypass_change_detection()
            .director()
            .into_iter()
            .flat_map(|director| director.notifies());

        for name in names {
            commands.trigger(NotifyEvent { entity, name: name.clone() });
        }
    }
}

fn cast(mut pawns: Query<(&Simulated, &mut ActionClips)>, sinew: Res<Sinew>) {
    for (id, mut clips) in &mut pawns {
        if !clips.0.as_ref().is_some_and(|own| {
            Arc::ptr_eq(own.repertoire(), sinew.repertoire()) && own.pawn() == id.id()
        }) {
            clips.0 = Some(MontagePlayer::new(sinew.repertoire().clone(), id.id()));
        }
    }
}

fn update(mut pawns: Query<&mut ActionClips>, clocks: Clocks) {
    let (seconds, share) = clocks.now();
    for mut clips in &mut pawns {
        for director in clips.0.iter_mut() {
            director.update(&clocks.sinew.simulation, seconds, share);
        }
    }
}

pub(crate) fn register(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (cast, hear::<ActionClips>).chain().in_set(SinewSystems::Publish).after(crate::pawn::adopt),
    )
    .add_systems(
        RunFixedMainLoop,
        (cast, update, notify::<ActionClips>).chain().in_set(SinewSystems::Animate),
    );
}
