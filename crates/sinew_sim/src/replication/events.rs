//! Which events a client hears, and in what form.

use serde::{Deserialize, Serialize};
use sinew_ability::AbilityEvent;
use sinew_core::{Key, PawnId, Vec3};

use crate::Holder;
use crate::content::Content;
use crate::replication::bytes::{append_bytes, read_checked};
use crate::world::event::{Event, EventKind, WorldEvent};

/// An event as it travels.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum NetEvent {
    /// An event of a pawn's actor.
    Ability(AbilityEvent),
    /// An event of a pawn's body or place.
    Body(WorldEvent),
    /// An event of no pawn.
    Level(WorldEvent),
}

impl NetEvent {
    /// Adds the event's bytes to `bytes`.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        append_bytes(self, bytes);
    }

    /// Reads what [`NetEvent::write`] wrote, as an event of `pawn`.
    ///
    /// # Errors
    /// If it is not an event of this content.
    pub fn read(content: &Content, pawn: PawnId, bytes: &[u8]) -> Result<Event, String> {
        Ok(match read_checked(content, bytes)? {
            Self::Ability(event) => Event { pawn: Some(pawn), kind: EventKind::Ability(event) },
            Self::Body(event) => Event::world(pawn, event),
            Self::Level(event) => Event::world(None, event),
        })
    }
}

/// Whether a client must hear an event however short its budget is: a death or a return from one, a change to the
/// attributes of a player, a team or the match, or an event of the match itself.
pub fn is_vital(event: &Event) -> bool {
    use AbilityEvent::{AttributeChanged, Died, Revived};

    match (event.holder(), event.kind) {
        (Some(Holder::Object(_)), _) => false,
        (Some(Holder::Pawn(_)), EventKind::Ability(what)) => {
            matches!(what, Died { .. } | Revived { .. })
        }
        (Some(Holder::Pawn(_)), EventKind::World(what)) => {
            matches!(what, WorldEvent::Killed { .. } | WorldEvent::Respawned)
        }
        (Some(Holder::Player(_)), EventKind::Ability(what)) => {
            matches!(what, AttributeChanged { .. })
        }
        _ => true,
    }
}

/// An event as its pawn's owner hears it; or as everyone does, if it has no pawn.
pub fn event_for_owner(content: &Content, event: &Event) -> Option<NetEvent> {
    use AbilityEvent::*;
    let net = content.net();
    let secret = match event.kind {
        EventKind::Ability(AttributeChanged { attribute, .. }) => {
            net.server_attributes.contains(&attribute)
        }
        EventKind::Ability(
            TagAdded { tag, .. } | TagRemoved { tag, .. } | Received { tag, .. },
        )
        | EventKind::World(WorldEvent::FlagChanged { tag, .. }) => net.is_server_tag(tag),
        EventKind::Ability(
            EffectApplied { effect, .. }
            | EffectRefused { effect, .. }
            | EffectRemoved { effect, .. }
            | EffectInhibited { effect, .. },
        ) => net.server_effects.contains(&effect),
        EventKind::Ability(Refused { reason, .. }) => match reason {
            sinew_ability::Refusal::ServerOnly => true,
            sinew_ability::Refusal::BlockedByTag(tag) => net.is_server_tag(tag),
            sinew_ability::Refusal::Cost { attribute, .. } => {
                net.server_attributes.contains(&attribute)
            }
            _ => false,
        },
        EventKind::World(
            WorldEvent::HostCommandIgnored { .. } | WorldEvent::CommandRefused { .. },
        ) => true,
        _ => false,
    };

    match event.kind {
        _ if secret => None,
        EventKind::Ability(event) => Some(NetEvent::Ability(event)),
        EventKind::World(what) if event.pawn.is_some() => Some(NetEvent::Body(what)),
        EventKind::World(what) => Some(NetEvent::Level(what)),
    }
}

/// Rounds away the low bits of each coordinate, since bytes that are zero cost little.
pub(super) fn coarse(vector: Vec3, dropped_bits: u32) -> Vec3 {
    let round =
        |part: f32| (part.to_bits() + (1 << (dropped_bits - 1))) >> dropped_bits << dropped_bits;
    vector.map(|part| f32::from_bits(round(part)))
}

/// An event as other players hear it. A cue loses its id, and a shot is told from the shooter's eyes.
pub fn event_for_others(content: &Content, event: &Event) -> Option<NetEvent> {
    use WorldEvent::*;
    Some(match event.kind {
        EventKind::Ability(AbilityEvent::Cue(mut cue)) if !cue.local => {
            cue.id = Key::default();
            cue.at = cue.at.map(|at| coarse(at, 8));
            NetEvent::Ability(AbilityEvent::Cue(cue))
        }
        EventKind::Ability(what @ (AbilityEvent::Died { .. } | AbilityEvent::Revived { .. })) => {
            NetEvent::Ability(what)
        }
        EventKind::Ability(
            what @ (AbilityEvent::Activated { ability, .. } | AbilityEvent::Ended { ability, .. }),
        ) if content.net().animated.contains(&ability) => NetEvent::Ability(what),
        EventKind::World(Fired { weapon, from, to }) => {
            NetEvent::Body(Fired { weapon, from: Vec3::ZERO, to: coarse(to - from, 16) })
        }
        EventKind::World(
            what @ (Jumped
            | Landed { .. }
            | Mounted { .. }
            | Swung { .. }
            | Reloaded { .. }
            | Drawn { .. }
            | Impact { .. }
            | Hit { .. }
            | HitDenied { .. }
            | Killed { .. }
            | Respawned),
        ) => NetEvent::Body(what),
        _ => return None,
    })
}

/// An event of an object, a team, a player or the match, as a client that has only its public state hears it.
pub fn event_for_onlookers(content: &Content, event: &Event) -> Option<NetEvent> {
    let net = content.net();
    let is_player = matches!(event.holder()?, Holder::Player(_));

    let ability_event = match event.kind {
        EventKind::World(what) => return Some(NetEvent::Body(what)),
        EventKind::Ability(what) => what,
    };
    let is_public = match ability_event {
        AbilityEvent::Cue(cue) => !cue.local,
        AbilityEvent::Died { .. } | AbilityEvent::Revived { .. } => true,
        AbilityEvent::AttributeChanged { attribute, .. } => net.is_public_on(is_player, attribute),
        AbilityEvent::TagAdded { tag, .. } | AbilityEvent::TagRemoved { tag, .. } => {
            net.is_public_tag(tag)
        }
        _ => false,
    };
    is_public.then_some(NetEvent::Ability(ability_event))
}
