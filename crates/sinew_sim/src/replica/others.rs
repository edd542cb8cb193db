//! What a client is told of other pawns, and which events it hears. All that is not named here is a secret.

use serde::{Deserialize, Serialize};
use sinew_ability::AbilityEvent;
use sinew_core::{Id, Key, PawnId, Tick, Vec3};

use crate::{Content, Event, EventKind, Pawn, PawnDefId, Spawn, WorldEvent};

/// Writes pawns as other players get them: new pawns, with only what can be seen copied in.
/// Place, speed and aim are left out, since they change on most ticks and are quantised.
pub struct Likeness(Pawn);

impl Likeness {
    /// A writer.
    pub fn new(content: &Content) -> Self {
        let blank = Spawn::new(PawnDefId::from_index(0), Vec3::ZERO);
        Self(Pawn::new(content, PawnId(0), &blank, Tick(0)))
    }

    /// The bytes of a pawn with nothing, which differ little from those of any.
    pub fn blank(content: &Content) -> Vec<u8> {
        let mut bytes = Vec::new();
        super::append(&Self::new(content).0, &mut bytes);
        bytes
    }

    /// Replaces `bytes` with the likeness of `pawn`.
    pub fn write(&mut self, content: &Content, pawn: &Pawn, bytes: &mut Vec<u8>) {
        let shown = &mut self.0;
        let net = content.net();
        shown.pawn_type = pawn.pawn_type;
        shown.team = pawn.team;
        shown.squad = pawn.squad;
        shown.controller = pawn.controller;
        shown.mode = pawn.mode;
        pawn.features(content).show_mover(&pawn.mover, &mut shown.mover);

        pawn.actor.show(
            &mut shown.actor,
            |id| net.is_public(id),
            |tag| net.is_public_tag(tag),
            |id| net.animated.contains(&id),
        );

        pawn.arms.show(&mut shown.arms);
        bytes.clear();
        super::append(shown, bytes);
    }

    pub(super) fn read(content: &Content, id: PawnId, bytes: &[u8]) -> Result<Pawn, String> {
        let pawn: Pawn = super::read(content, bytes)?;
        (pawn.id() == id && pawn.fits(content)).then_some(pawn).ok_or("this is no pawn".into())
    }
}

/// An event as it travels.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Telling {
    /// Of an actor.
    Ability(AbilityEvent),
    /// Of a pawn's body or place.
    Body(WorldEvent),
    /// Of no pawn.
    Level(WorldEvent),
}

impl Telling {
    /// Adds its bytes to `bytes`.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        super::append(self, bytes);
    }

    /// Reads what [`Telling::write`] wrote, as an event of `pawn`.
    ///
    /// # Errors
    /// If it is not an event of this content.
    pub fn read(content: &Content, pawn: PawnId, bytes: &[u8]) -> Result<Event, String> {
        Ok(match super::read(content, bytes)? {
            Self::Ability(event) => Event { pawn: Some(pawn), kind: EventKind::Ability(event) },
            Self::Body(event) => Event::world(pawn, event),
            Self::Level(event) => Event::world(None, event),
        })
    }
}

/// An event as its pawn's owner hears it; or as everyone does, if it has no pawn.
pub fn tell_owner(content: &Content, event: &Event) -> Option<Telling> {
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
        EventKind::World(WorldEvent::HostCommandIgnored { .. }) => true,
        _ => false,
    };

    match event.kind {
        _ if secret => None,
        EventKind::Ability(event) => Some(Telling::Ability(event)),
        EventKind::World(what) if event.pawn.is_some() => Some(Telling::Body(what)),
        EventKind::World(what) => Some(Telling::Level(what)),
    }
}

/// Keeps the top bits of each part, since bytes that are zero cost little.
fn coarse(vector: Vec3, dropped_bits: u32) -> Vec3 {
    let round =
        |part: f32| (part.to_bits() + (1 << (dropped_bits - 1))) >> dropped_bits << dropped_bits;
    vector.map(|part| f32::from_bits(round(part)))
}

/// An event as other players hear it. A cue loses its id, and a shot is told from the shooter's eyes.
pub fn tell_others(content: &Content, event: &Event) -> Option<Telling> {
    use WorldEvent::*;
    Some(match event.kind {
        EventKind::Ability(AbilityEvent::Cue(mut cue)) if !cue.local => {
            (cue.id, cue.at) = (Key::default(), cue.at.map(|at| coarse(at, 8)));
            Telling::Ability(AbilityEvent::Cue(cue))
        }
        EventKind::Ability(what @ (AbilityEvent::Died { .. } | AbilityEvent::Revived { .. })) => {
            Telling::Ability(what)
        }
        EventKind::Ability(
            what @ (AbilityEvent::Activated { ability, .. } | AbilityEvent::Ended { ability, .. }),
        ) if content.net().animated.contains(&ability) => Telling::Ability(what),
        EventKind::World(Fired { weapon, from, to }) => {
            Telling::Body(Fired { weapon, from: Vec3::ZERO, to: coarse(to - from, 16) })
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
            | Respawned),
        ) => Telling::Body(what),
        _ => return None,
    })
}
