//! One client's snapshots: what goes into each, and what becomes of it.
//!
//! State is sent against the latest that the client is known to have. An event is sent once, and again if its
//! snapshot is lost. A client takes no snapshot that a later one has overtaken, so none is heard twice.

use std::collections::VecDeque;

use sinew_core::PawnId;
use sinew_sim::replication::{self, Access};
use sinew_sim::{Content, HolderId, World};

use super::interest::{Interest, SentPawn, Stamp, Viewer};
use super::projectiles::ToldProjectiles;
use super::replication_cache::{EncodedEvent, ReplicationCache};
use crate::ServerStats;
use crate::wire::{
    Ack, BASELINES, Echo, ID_ORDER, MAX_PACKET, Malformed, OVERHEAD, Read, SnapshotHeader, Writer,
    delta,
};

/// The most events of other pawns that wait for room. The farthest are dropped first.
const MAX_WAITING_EVENTS: usize = 96;
/// The most events in one report.
const MAX_REPORTED: usize = 256;
/// Vital events are past those limits, up to this many. Only a client that has stopped taking snapshots gets there.
const MAX_VITAL: usize = 4096;

/// All the events of the client's own pawn, of the other holders that it is told of, and of the world, in a run of frames.
/// What it predicted for those frames, and is not here, never happened.
struct Report {
    from: u32,
    until: u32,
    events: Vec<EncodedEvent>,
}

/// A snapshot that has not been acknowledged, with what must go again if it is lost.
struct Sent {
    stamp: Stamp,
    owner_state: Vec<u8>,
    reports: Vec<Report>,
    /// Events of other pawns, each with its pawn's distance in metres.
    events: Vec<(f32, EncodedEvent)>,
    pawns: Vec<SentPawn>,
    projectiles: Vec<HolderId>,
}

/// What a snapshot is made of, besides the [`ReplicationCache`].
pub(super) struct SnapshotInput<'a> {
    pub world: &'a World,
    pub frame: u32,
    pub through: u32,
    pub echo: Option<Echo>,
    pub owner_state: Vec<u8>,
    pub viewer: Viewer,
    /// The client, as the rules for objects know it.
    pub audience: replication::Viewer,
}

pub(super) struct SnapshotWriter {
    /// The number of the latest snapshot.
    pub number: u32,
    frame: u32,
    pub acked: u32,
    /// The latest owner's snapshot that the client is known to have, with its number.
    baseline: Option<(u32, Vec<u8>)>,
    flying: VecDeque<Sent>,
    /// The events of the client's own pawn since the latest snapshot.
    own: Vec<EncodedEvent>,
    /// Reports that were lost, and go again.
    reports: VecDeque<Report>,
    /// Events of other pawns that wait for room, each with its pawn's distance in metres.
    events: Vec<(f32, EncodedEvent)>,
    interest: Interest,
    projectiles: ToldProjectiles,
    /// The bytes that may be sent.
    credit: i64,
}

impl SnapshotWriter {
    pub(super) fn new(frame: u32) -> Self {
        Self {
            number: 0,
            frame,
            acked: 0,
            baseline: None,
            flying: VecDeque::new(),
            own: Vec::new(),
            reports: VecDeque::new(),
            events: Vec::new(),
            interest: Interest::default(),
            projectiles: ToldProjectiles::default(),
            credit: 0,
        }
    }

    /// Notes the latest tick's events for a client that had one of `pawns` in it.
    pub(super) fn record(&mut self, cache: &ReplicationCache, pawns: [Option<PawnId>; 2]) {
        let own = cache
            .private
            .iter()
            .filter(|event| event.pawn.is_none() || pawns.contains(&event.pawn));
        self.report(own, MAX_REPORTED);
    }

    /// Adds events to the next report: each that is vital, and the others while it has fewer than `room`.
    fn report<'e>(&mut self, events: impl Iterator<Item = &'e EncodedEvent>, room: usize) {
        for event in events {
            if self.own.len() < if event.is_vital { MAX_VITAL } else { room } {
                self.own.push(event.clone());
            }
        }
    }

    /// Notes the latest tick's events of the other holders within `range` metres. They may fill only half of a report,
    /// so that those of the client's own pawn have room.
    pub(super) fn record_holders(
        &mut self,
        cache: &ReplicationCache,
        viewer: &replication::Viewer,
        range: f32,
    ) {
        let heard = cache.of_holders.iter().filter_map(|event| {
            match event.exposure.access(viewer, range) {
                Access::Whole => event.whole.as_ref(),
                Access::Public => event.public.as_ref(),
                Access::None => None,
            }
        });

        self.report(heard, MAX_REPORTED / 2);
    }

    /// Takes the client's word on which snapshots came. The events of those that were lost are queued again.
    pub(super) fn acknowledge(&mut self, ack: Ack) -> Read<()> {
        if ack.latest > self.number {
            return Err(Malformed);
        }

        self.acked = self.acked.max(ack.latest);
        while let Some(sent) = self.flying.pop_front_if(|sent| sent.stamp.number <= ack.latest) {
            match ack.has(sent.stamp.number) {
                Some(true) => {
                    self.baseline = Some((sent.stamp.number, sent.owner_state));
                    self.interest.delivered(sent.stamp, &sent.pawns);
                }
                // A snapshot that is too old for the client to speak of was lost in an outage.
                Some(false) | None => {
                    self.reports.extend(sent.reports);
                    self.events.extend(sent.events);
                    self.projectiles.lost(&sent.projectiles);
                }
            }
        }
        Ok(())
    }

    /// A list with room for the next owner's snapshot.
    pub(super) fn owner_state_buffer(&self) -> Vec<u8> {
        Vec::with_capacity(self.baseline.as_ref().map_or(0, |(_, old)| old.len()) + 64)
    }

    /// The next snapshot, which has `allowance` more bytes to spend.
    pub(super) fn snapshot(
        &mut self,
        content: &Content,
        cache: &mut ReplicationCache,
        moment: SnapshotInput<'_>,
        allowance: i64,
        stats: &mut ServerStats,
    ) -> Vec<u8> {
        let SnapshotInput { world, frame, through, echo, owner_state, viewer, audience } = moment;
        self.number += 1;
        let number = self.number;
        self.baseline.take_if(|baseline| number - baseline.0 >= BASELINES);

        let (baseline, old) = self.baseline.as_ref().map_or((0, &[][..]), |(at, old)| (*at, old));
        stats.full_states += u64::from(baseline == 0);
        let mut out = SnapshotHeader { number, frame, baseline, through, echo }.write();
        out.bytes(&delta::between(old, &owner_state));
        let reports = self.write_reports(frame, &mut out);

        // Events are gathered before the pawns that have gone are dropped, so that their last ones are heard.
        self.interest.read_ahead();
        self.gather_events(cache, frame, content.tick_rate().hertz(), stats);
        self.interest.update(&cache.presences, viewer, content.net().relevance, number);
        self.frame = frame;
        self.credit = (self.credit + allowance).clamp(-30 * allowance, 2 * allowance);

        // Other pawns get a little even when the client's own state has taken all.
        let affordable = (self.credit.max(0) as usize).saturating_sub(OVERHEAD + 8);
        let least = out.len() + allowance as usize / 8;
        let room = affordable.max(least).min(MAX_PACKET - 200);

        // New projectiles may take a quarter of what is left, and events two fifths of the rest.
        let relevance = (&audience, content.net().relevance);
        let projectiles = self.projectiles.write(
            world,
            &cache.projectiles,
            relevance,
            (out.len() * 3 + room) / 4,
            &mut out,
        );
        let events = self.write_events(frame, (out.len() * 3 + room * 2) / 5, &mut out);
        let stamp = Stamp { number, frame };
        let pawns = self.interest.write(cache, stamp, room, &mut out);

        let packet = out.finish();
        self.credit -= (packet.len() + OVERHEAD) as i64;
        if self.flying.len() == BASELINES as usize {
            self.flying.pop_front();
        }

        self.flying.push_back(Sent { stamp, owner_state, reports, events, pawns, projectiles });
        packet
    }

    /// Writes the latest report, and then lost ones until half a packet is used.
    fn write_reports(&mut self, frame: u32, out: &mut Writer) -> Vec<Report> {
        if self.reports.len() > BASELINES as usize {
            self.reports.retain(|report| report.events.iter().any(|event| event.is_vital));
            self.reports.truncate(MAX_VITAL);
        }

        let latest =
            Report { from: self.frame, until: frame, events: std::mem::take(&mut self.own) };
        let mut next = Some(latest);
        let mut written = Vec::new();

        while let Some(report) = next {
            out.flag(true);
            out.number(frame - report.until, 1);
            out.number(report.until - report.from, 2);
            out.number(report.events.len() as u32, 0);

            let mut pawn = None;
            for event in &report.events {
                out.number(event.frame - report.from, 1);
                let is_other_pawn = event.pawn.is_some() && event.pawn != pawn;
                if out.flag(is_other_pawn) {
                    pawn = event.pawn;
                    out.number(event.pawn.unwrap_or_default().0, ID_ORDER);
                }
                out.sparse(&event.bytes);
            }

            written.push(report);
            next = self.reports.pop_front_if(|_| out.len() < MAX_PACKET / 2);
        }

        out.flag(false);
        written
    }

    /// Queues the new events of relevant pawns: the vital ones first, and then the nearest. Any other is dropped once it
    /// is a second old.
    fn gather_events(
        &mut self,
        cache: &ReplicationCache,
        frame: u32,
        second: u32,
        stats: &mut ServerStats,
    ) {
        let fresh =
            cache.public.range(cache.public.partition_point(|event| event.frame < self.frame)..);
        let mut offered = self.events.len();
        self.events.retain(|(_, event)| event.is_vital || frame - event.frame <= second);

        // With so many nearer ones waiting, an event that is further off would only be dropped again.
        let horizon = self.events.get(..MAX_WAITING_EVENTS / 2).map_or(f32::MAX, |waiting| {
            waiting.iter().map(|(distance, _)| *distance).fold(0.0, f32::max)
        });
        for event in fresh {
            let Some(distance) = event.pawn.and_then(|pawn| self.interest.distance(pawn)) else {
                continue;
            };
            offered += 1;
            if event.is_vital || distance <= horizon {
                self.events.push((distance, event.clone()));
            }
        }

        self.events.sort_by_key(|(distance, event)| (!event.is_vital, distance.to_bits()));
        let vital = self.events.partition_point(|(_, event)| event.is_vital);
        self.events.truncate(vital.clamp(MAX_WAITING_EVENTS, MAX_VITAL));
        stats.dropped_events += (offered - self.events.len()) as u64;
    }

    /// Writes waiting events until `out` has `room` bytes, and one at least. Vital ones may fill most of a packet.
    fn write_events(
        &mut self,
        frame: u32,
        room: usize,
        out: &mut Writer,
    ) -> Vec<(f32, EncodedEvent)> {
        let mut count = 0;
        let room_for =
            |event: &EncodedEvent| if event.is_vital { room.max(MAX_PACKET * 2 / 3) } else { room };
        while let Some((_, event)) =
            self.events.get(count).filter(|(_, event)| out.len() < room_for(event) || count == 0)
        {
            out.flag(true);
            out.number(frame - event.frame, 2);
            out.number(event.pawn.unwrap_or_default().0, ID_ORDER);
            out.sparse(&event.bytes);
            count += 1;
        }

        out.flag(false);
        self.events.drain(..count).collect()
    }
}
