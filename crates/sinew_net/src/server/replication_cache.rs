//! What can be seen and heard of each pawn. It is worked out once a tick, for all clients.

use std::collections::VecDeque;

use sinew_core::PawnId;
use sinew_sim::replication::{
    Exposure, NetEvent, ProxyState, event_for_onlookers, event_for_others, event_for_owner,
};
use sinew_sim::{Content, Event, EventKind, Holder, Simulation, WorldEvent};

use super::projectiles::PublicProjectile;
use super::public_pawn::{Bytes, Presence, PublicPawn};

/// An event, as some clients hear it.
#[derive(Clone)]
pub(super) struct EncodedEvent {
    /// The frame that the event happened on.
    pub frame: u32,
    pub pawn: Option<PawnId>,
    pub bytes: Bytes,
    /// Whether the event is sent however short a client's budget is.
    pub is_vital: bool,
}

/// An event of an object, a player, a team or the match.
pub(super) struct HolderEvent {
    pub exposure: Exposure,
    /// The event for a client that has the holder whole.
    pub whole: Option<EncodedEvent>,
    /// The event for a client that has only the holder's public state.
    pub public: Option<EncodedEvent>,
}

pub(super) struct ReplicationCache {
    /// The pawns, in order of id.
    pub pawns: Vec<PublicPawn>,
    /// The presence of each of those pawns, side by side.
    pub presences: Vec<Presence>,
    /// Scratch space for the order in which one client is sent pawns.
    pub order: Vec<u64>,
    pub blank: Bytes,
    /// The latest second's events for other players, oldest first.
    pub public: VecDeque<EncodedEvent>,
    /// The latest tick's events, for the owners of their pawns.
    pub private: Vec<EncodedEvent>,
    /// The latest tick's events of the holders that are not pawns.
    pub of_holders: Vec<HolderEvent>,
    /// The projectiles, in order of id.
    pub projectiles: Vec<PublicProjectile>,
    writer: ProxyState,
    scratch: Vec<u8>,
}

impl ReplicationCache {
    pub(super) fn new(content: &Content) -> Self {
        Self {
            pawns: Vec::new(),
            presences: Vec::new(),
            order: Vec::new(),
            blank: ProxyState::blank(content).into(),
            public: VecDeque::new(),
            private: Vec::new(),
            of_holders: Vec::new(),
            projectiles: Vec::new(),
            writer: ProxyState::new(content),
            scratch: Vec::new(),
        }
    }

    /// Takes the world as `frame` begins, and the events of the frame before.
    pub(super) fn update(&mut self, simulation: &Simulation, frame: u32, events: &[Event]) {
        let content = simulation.content();
        let world = simulation.world();
        let mut teleported = self.record(simulation, frame - 1, events);
        teleported.sort_unstable();

        self.projectiles.clear();
        self.projectiles.extend(PublicProjectile::all_of(content, world));

        self.pawns.retain(|public| world.pawn(public.presence.id).is_some());
        self.presences.clear();

        for (place, pawn) in world.pawns().iter().enumerate() {
            if self.pawns.get(place).is_none_or(|public| public.presence.id != pawn.id()) {
                self.pawns.insert(place, PublicPawn::new(pawn));
            }

            let is_teleported = teleported.binary_search(&pawn.id()).is_ok();
            self.writer.write(content, pawn, &mut self.scratch);

            let public = &mut self.pawns[place];
            public.advance(frame, pawn, &self.scratch, is_teleported);
            public.presence.is_hidden = content.net().hides(pawn);
            self.presences.push(public.presence);
        }
    }

    /// Encodes a tick's events, and returns the pawns that were teleported.
    fn record(&mut self, simulation: &Simulation, frame: u32, events: &[Event]) -> Vec<PawnId> {
        let content = simulation.content();
        let second = content.tick_rate().hertz();
        while self.public.pop_front_if(|event| frame - event.frame > second).is_some() {}
        self.private.clear();
        self.of_holders.clear();

        for event in events {
            let mut encode = |net_event: NetEvent| {
                self.scratch.clear();
                net_event.write(&mut self.scratch);
                EncodedEvent {
                    frame,
                    pawn: event.pawn,
                    bytes: self.scratch[..].into(),
                    is_vital: sinew_sim::replication::is_vital(event),
                }
            };

            let for_owner = event_for_owner(content, event).map(&mut encode);
            match event.holder() {
                None | Some(Holder::Pawn(_)) => {
                    self.private.extend(for_owner);
                    self.public.extend(event_for_others(content, event).map(&mut encode));
                }
                Some(holder) => {
                    let Some(exposure) = Exposure::of(simulation, holder.id()) else { continue };
                    let public = event_for_onlookers(content, event).map(&mut encode);
                    self.of_holders.push(HolderEvent { exposure, whole: for_owner, public });
                }
            }
        }

        let jumps = [WorldEvent::Teleported, WorldEvent::Respawned].map(EventKind::World);
        events
            .iter()
            .filter(|event| jumps.contains(&event.kind))
            .filter_map(|event| event.pawn)
            .collect()
    }
}
