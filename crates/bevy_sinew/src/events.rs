//! The events that a game observes.

use bevy::prelude::*;
use sinew::ability::CueAction;
use sinew::core::Key;
use sinew::input::Phase;
use sinew::prelude::{EventKind, Tick, WorldEvent};

use crate::{Sinew, ToBevy};

/// Something happened to a pawn on a tick. [`Sinew::names`] has the names of its ids.
///
/// For sights and sounds use [`CueEvent`], which is not repeated when a tick is simulated again.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PawnEvent {
    /// The pawn.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
}

/// Something happened to a prop or another object on a tick.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ObjectEvent {
    /// The object.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
}

/// Something happened to the match, a team or a player on a tick.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HolderEvent {
    /// The entity with the [`Match`](crate::Match), the [`Team`](crate::Team) or the [`PlayerState`](crate::PlayerState).
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
}

/// Something happened that is no holder's, such as the end of the match, or a change of a prop, a flag or the level.
#[derive(Event, Clone, Copy, Debug)]
pub struct LevelEvent(pub WorldEvent);

/// What a [`CueEvent`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CuePhase {
    /// Play the cue once.
    Play,
    /// The cue was played, and a correction has shown that it never happened.
    Withdraw,
    /// Start a loop.
    Start,
    /// Stop the loop with this id.
    Stop,
}

/// A sight or a sound. It comes once a frame, after transforms are interpolated.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CueEvent {
    /// The entity of the cue's holder. It is a placeholder if that is gone, as it is for the loops that stop with it.
    pub entity: Entity,
    /// What to do with the cue.
    pub phase: CuePhase,
    /// The cue's tag.
    pub name: String,
    /// The cue's id, which is the same for a loop's start and its stop.
    pub id: Key,
    /// Where the cue happens, if not at the pawn.
    pub at: Option<Vec3>,
    /// How strong the cue is.
    pub magnitude: f32,
    /// The pawn that caused the cue.
    pub source: Option<Entity>,
}

/// One of a local player's actions is not at rest on this tick. It comes while the world is paused too.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActionEvent {
    /// The entity with the [`Player`](crate::Player).
    pub entity: Entity,
    /// The action's name.
    pub action: String,
    /// How far the action's triggers have got.
    pub phase: Phase,
    /// The action's value. Unused axes are 0.
    pub value: Vec3,
    pub(crate) began: bool,
}

impl ActionEvent {
    /// Whether this is the first tick on which `action` fires: one for each press.
    pub fn is_press_of(&self, action: &str) -> bool {
        self.began && self.phase == Phase::Triggered && self.action.eq_ignore_ascii_case(action)
    }
}

/// Triggers the latest tick's events, and notes its cues for [`play_cues`].
pub(crate) fn publish(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let Sinew {
        simulation,
        cues,
        entities,
        object_entities,
        holder_entities,
        colliders,
        role,
        stepped: true,
        ..
    } = &mut *sinew
    else {
        return;
    };
    let tick = Tick(simulation.world().tick().0.wrapping_sub(1));

    if role.client_state().is_none() {
        cues.observe(tick, simulation.events().iter().filter_map(|event| event.ability()));
    }

    for event in simulation.events() {
        match (event.pawn, event.kind) {
            (Some(pawn), kind) => {
                if let Some(&entity) = entities.get(&pawn) {
                    commands.trigger(PawnEvent { entity, kind });
                } else if let Some(entity) =
                    object_entities.get(&pawn).copied().or_else(|| colliders.entity(pawn))
                {
                    commands.trigger(ObjectEvent { entity, kind });
                } else if let Some(&entity) = holder_entities.get(&pawn) {
                    commands.trigger(HolderEvent { entity, kind });
                }
            }
            (None, EventKind::World(event)) => commands.trigger(LevelEvent(event)),
            (None, _) => {}
        }
    }
}

/// Triggers a [`CueEvent`] for each cue that plays, starts, stops or is withdrawn on this frame.
pub(crate) fn play_cues(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let Sinew {
        simulation, cues, entities, object_entities, holder_entities, cue_names, role, ..
    } = &mut *sinew;
    let entity_of = |id| {
        [&*entities, object_entities, holder_entities]
            .into_iter()
            .find_map(|known| known.get(&id).copied())
    };
    let mut trigger_cue = |action| {
        let (phase, pawn, cue) = match action {
            CueAction::Play(pawn, cue) => (CuePhase::Play, pawn, cue),
            CueAction::Withdraw(pawn, cue) => (CuePhase::Withdraw, pawn, cue),
            CueAction::Start(pawn, cue) => (CuePhase::Start, pawn, cue),
            CueAction::Stop(pawn, cue) => (CuePhase::Stop, pawn, cue),
            _ => return,
        };

        // A loop may outlast the content whose tag it has.
        let started = cue_names.remove(&(pawn, cue.id)).filter(|_| phase == CuePhase::Stop);
        let name =
            started.unwrap_or_else(|| simulation.content().names().tags().name(cue.tag).to_owned());
        if phase == CuePhase::Start {
            cue_names.insert((pawn, cue.id), name.clone());
        }

        let entity = entity_of(pawn);
        let source = cue.source.and_then(entity_of);
        let at = cue.at.map(ToBevy::to_bevy);

        commands.trigger(CueEvent {
            entity: entity.unwrap_or(Entity::PLACEHOLDER),
            phase,
            name,
            id: cue.id,
            at,
            magnitude: cue.magnitude,
            source,
        });
    };

    if let Some(client_state) = role.client_state_mut() {
        for action in client_state.bursts.drain(..) {
            trigger_cue(action);
        }
    }
    cues.flush(simulation.world().looping_cues(), trigger_cue);
}
