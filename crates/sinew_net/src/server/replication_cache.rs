//! What can be seen and heard of each pawn. It is worked out once a tick, for all clients.

use std::collections::VecDeque;
use std::sync::Arc;

use sinew_core::{PawnId, Vec3};
use sinew_sim::replication::{NetEvent, ProxyState, event_for_others, event_for_owner};
use sinew_sim::{Content, Event, EventKind, World, WorldEvent};

use crate::wire::{Sample, delta};

pub(super) type Bytes = Arc<[u8]>;

pub(super) struct Public {
    pub id: PawnId,
    pub team: u8,
    /// Whether only its team is told of it.
    pub hidden: bool,
    pub at: Vec3,
    pub sample: Sample,
    pub likeness: Bytes,
    /// From earlier likenesses, each by the frame that it came on; or from the blank.
    deltas: Vec<(Option<u32>, Vec<u8>)>,
}

impl Public {
    /// Its likeness as a delta from `old`, which it had from frame `since`. Most clients need the same one.
    pub(super) fn delta(&mut self, since: Option<u32>, old: &[u8]) -> &[u8] {
        let at = self.deltas.iter().position(|known| known.0 == since).unwrap_or_else(|| {
            self.deltas.push((since, delta::between(old, &self.likeness)));
            self.deltas.len() - 1
        });
        &self.deltas[at].1
    }
}

/// An event, as some clients hear it.
#[derive(Clone)]
pub(super) struct News {
    /// The frame that it happened on.
    pub frame: u32,
    pub pawn: Option<PawnId>,
    pub bytes: Bytes,
}

pub(super) struct ReplicationCache {
    /// In order of id.
    pub pawns: Vec<Public>,
    pub blank: Bytes,
    /// The latest second's events for other players, oldest first.
    pub public: VecDeque<News>,
    /// The latest tick's events, for the owners of their pawns.
    pub private: Vec<News>,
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
            writer: ProxyState::new(content),
            scratch: Vec::new(),
        }
    }

    /// Takes the world as `frame` begins, and the events of the frame before.
    pub(super) fn update(
        &mut self,
        content: &Content,
        world: &World,
        frame: u32,
        events: &[Event],
    ) {
        let mut jumped = self.hear(content, frame - 1, events);
        jumped.sort_unstable();
        self.pawns.retain(|public| world.pawn(public.id).is_some());

        for (place, pawn) in world.pawns().iter().enumerate() {
            let id = pawn.id();
            let at = pawn.position();
            if self.pawns.get(place).is_none_or(|public| public.id != id) {
                let (sample, likeness, deltas) = Default::default();
                let public = Public { id, team: 0, hidden: false, at, sample, likeness, deltas };
                self.pawns.insert(place, public);
            }

            let public = &mut self.pawns[place];
            if jumped.binary_search(&id).is_ok() {
                public.at = at;
                public.sample.jumped = frame;
            }

            public.sample.advance(frame, public.at, at, pawn.aim());
            public.at = at;
            public.team = pawn.team();
            public.hidden =
                content.net().hidden_when.iter().any(|&tag| pawn.actor().tags().has(tag));
            self.writer.write(content, pawn, &mut self.scratch);

            if *public.likeness != *self.scratch {
                public.likeness = self.scratch[..].into();
                public.sample.changed = frame;
                public.deltas.clear();
            }
        }
    }

    /// Returns the pawns that were put somewhere else.
    fn hear(&mut self, content: &Content, frame: u32, events: &[Event]) -> Vec<PawnId> {
        let second = content.tick_rate().hertz();
        while self.public.pop_front_if(|news| frame - news.frame > second).is_some() {}
        self.private.clear();

        for event in events {
            let mut news = |telling: NetEvent| {
                self.scratch.clear();
                telling.write(&mut self.scratch);
                News { frame, pawn: event.pawn, bytes: self.scratch[..].into() }
            };

            self.private.extend(event_for_owner(content, event).map(&mut news));
            self.public.extend(event_for_others(content, event).map(&mut news));
        }

        let jumps = [WorldEvent::Teleported, WorldEvent::Respawned].map(EventKind::World);
        events
            .iter()
            .filter(|event| jumps.contains(&event.kind))
            .filter_map(|event| event.pawn)
            .collect()
    }
}
