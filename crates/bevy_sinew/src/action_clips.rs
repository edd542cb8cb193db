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
    /// The `NAME` of the `[action_clips.NAME]` that is playing.
    pub action: &'a str,
    /// The animation that the action clip names in its `clip` key.
    pub clip: &'a str,
    /// The time to seek the animation to, in seconds.
    pub time: f32,
    /// The animation's blend weight, from 0 to 1.
    pub weight: f32,
    /// The joints that the animation moves.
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
    /// The action clips that are playing, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = ClipTime<'_>> {
        self.0.iter().flat_map(times)
    }
}

/// The clips that `montages` is playing, oldest first.
pub(crate) fn times(montages: &MontagePlayer) -> impl Iterator<Item = ClipTime<'_>> {
    let library = montages.library();

    montages.actions().playing().iter().map(|playing| {
        let def = &library.action_clips()[playing.action];
        ClipTime {
            action: library.names().of(playing.action),
            clip: &def.clip,
            time: playing.time,
            weight: playing.weight,
            layer: def.layer,
        }
    })
}

/// An action clip has passed one of its notifies. The event is not repeated after a rollback.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct NotifyEvent {
    /// The pawn.
    pub entity: Entity,
    /// The notify's name.
    pub name: String,
}

/// A component that has a montage player once its pawn is in the world.
pub(crate) trait PlaysMontages: Component<Mutability = Mutable> {
    fn montage_player(&mut self) -> Option<&mut MontagePlayer>;
}

impl PlaysMontages for ActionClips {
    fn montage_player(&mut self) -> Option<&mut MontagePlayer> {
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
    /// The length of this frame in seconds, which is 0 in a pause, and how far the frame is between two ticks, from 0 to 1.
    pub(crate) fn now(&self) -> (f32, f32) {
        let seconds = if self.sinew.is_running() { self.frame.delta_secs() } else { 0.0 };
        (seconds, self.sinew.tick_fraction(&self.fixed))
    }
}

/// Gives each of the latest tick's events to the montage player of its pawn.
pub(crate) fn handle_events<C: PlaysMontages>(mut pawns: Query<&mut C>, sinew: Res<Sinew>) {
    if !sinew.stepped || pawns.is_empty() {
        return;
    }

    for event in sinew.simulation.events() {
        if let Some(entity) = event.pawn.and_then(|pawn| sinew.entity(pawn))
            && let Ok(mut component) = pawns.get_mut(entity)
            && let Some(montages) = component.montage_player()
        {
            montages.handle_event(&sinew.simulation, event);
        }
    }
}

/// Triggers a [`NotifyEvent`] for each notify that was passed on this frame.
pub(crate) fn notify<C: PlaysMontages>(mut pawns: Query<(Entity, &mut C)>, mut commands: Commands) {
    for (entity, mut component) in &mut pawns {
        let Some(montages) = component.bypass_change_detection().montage_player() else { continue };

        for name in montages.notifies() {
            commands.trigger(NotifyEvent { entity, name: name.clone() });
        }
    }
}

/// Gives each [`ActionClips`] a montage player, and a new one when its pawn or the pack has changed.
fn create_montage_players(mut pawns: Query<(&Simulated, &mut ActionClips)>, sinew: Res<Sinew>) {
    let library = sinew.animation_library();

    for (simulated, mut clips) in &mut pawns {
        let is_current = clips.0.as_ref().is_some_and(|montages| {
            Arc::ptr_eq(montages.library(), library) && montages.pawn() == simulated.id()
        });
        if !is_current {
            clips.0 = Some(MontagePlayer::new(library.clone(), simulated.id()));
        }
    }
}

fn update(mut pawns: Query<&mut ActionClips>, clocks: Clocks) {
    let (seconds, tick_fraction) = clocks.now();
    for mut clips in &mut pawns {
        if let Some(montages) = &mut clips.0 {
            montages.update(&clocks.sinew.simulation, seconds, tick_fraction);
        }
    }
}

pub(crate) fn register(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (create_montage_players, handle_events::<ActionClips>)
            .chain()
            .in_set(SinewSystems::Publish)
            .after(crate::pawn::adopt),
    )
    .add_systems(
        RunFixedMainLoop,
        (create_montage_players, update, notify::<ActionClips>)
            .chain()
            .in_set(SinewSystems::Animate),
    );
}
