//! What can be seen and heard of each pawn. It is worked out once a tick, for all clients.

use std::collections::VecDeque;
use std::sync::Arc;

use sinew_core::{PawnId, Vec3};
use sinew_sim::replication::{
    Exposure, NetEvent, ProxyState, event_for_onlookers, event_for_others, event_for_owner,
};
use sinew_sim::{Content, Event, EventKind, Holder, Simulation, WorldEvent};

use super::projectiles::PublicProjectile;
use crate::wire::{BitRun, Sample, Writer, delta};

pub(super) type Bytes = Arc<[u8]>;

/// What other players can know of one pawn.
pub(super) struct PublicPawn {
    pub id: PawnId,
    pub team: u8,
    /// Whether only the pawn's team is told of it.
    pub hidden: bool,
    pub at: Vec3,
    pub sample: Sample,
    pub proxy: Bytes,
    /// Deltas to `proxy` from earlier proxies, each by the frame that it came on, or from the blank.
    deltas: Vec<(Option<u32>, Vec<u8>)>,
    /// The sample as it has been written on this frame, with the age of the baseline each time.
    written: Vec<(u32, BitRun)>,
}

impl PublicPawn {
    /// Writes the pawn's sample against `base`, which it had `age` frames ago. Many clients need the same bits.
    pub(super) fn write_sample(&mut self, frame: u32, base: &Sample, age: u32, out: &mut Writer) {
        if let Some(&(_, run)) = self.written.iter().find(|known| known.0 == age) {
            return out.repeat(run);
        }

        let run = out.capture(|out| self.sample.write(frame, base, age, out));
        self.written.extend(run.map(|run| (age, run)));
    }

    /// The pawn's proxy as a delta from `old`, which it had from frame `since`. Most clients need the same one.
    pub(super) fn delta(&mut self, since: Option<u32>, old: &[u8]) -> &[u8] {
        let at = self.deltas.iter().position(|known| known.0 == since).unwrap_or_else(|| {
            self.deltas.push((since, delta::between(old, &self.proxy)));
            self.deltas.len() - 1
        });
        &self.deltas[at].1
    }
}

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

        self.pawns.retain(|public| world.pawn(public.id).is_some());

        for (place, pawn) in world.pawns().iter().enumerate() {
            let id = pawn.id();
            let at = pawn.position();
            if self.pawns.get(place).is_none_or(|public| public.id != id) {
                let public = PublicPawn {
                    id,
                    team: 0,
                    hidden: false,
                    at,
                    sample: Sample::default(),
                    proxy: Bytes::default(),
                    deltas: Vec::new(),
                    written: Vec::new(),
                };
                self.pawns.insert(place, public);
            }

            let public = &mut self.pawns[place];
            if teleported.binary_search(&id).is_ok() {
                public.at = at;
                public.sample.teleported = frame;
            }

            public.sample.advance(frame, public.at, at, pawn.aim());
            public.at = at;
            public.written.clear();
            public.team = pawn.team();
            public.hidden = content.net().hides(pawn);
            self.writer.write(content, pawn, &mut self.scratch);

            if *public.proxy != *self.scratch {
                public.proxy = self.scratch[..].into();
                public.sample.changed = frame;
                public.deltas.clear();
            }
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
