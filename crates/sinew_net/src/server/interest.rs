//! Which pawns one client is told of, and which of them first.
//!
//! A server has an entry for each pair of a client and a pawn, and waits on memory for them. So an entry holds only
//! numbers of frames and snapshots, and the states that they stand for are kept once, with the pawn.

use crate::wire::{PawnHeader, PawnList};
use sinew_core::{PawnId, Vec3};

use super::public_pawn::{Presence, PublicPawn};
use super::replication_cache::ReplicationCache;
use crate::wire::{BASELINES, Writer};

/// A pawn in a snapshot seldom takes fewer bytes than this.
const LEAST_PAWN_BYTES: usize = 4;

/// Where a client looks from.
#[derive(Clone, Copy, Default)]
pub(super) struct Viewer {
    pub pawn: Option<PawnId>,
    pub team: Option<u8>,
    pub at: Vec3,
    pub forward: Vec3,
}

/// Which snapshot something was in. Both numbers start at 1, so the default is before any.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    pub number: u32,
    pub frame: u32,
}

/// One pawn in one snapshot.
#[derive(Clone, Copy)]
pub(super) struct SentPawn {
    id: PawnId,
    /// The low bits of how many times the pawn had been sent.
    count: u16,
    /// False if the snapshot said that the pawn has gone.
    is_present: bool,
}

/// What one client has been sent of one pawn.
#[derive(Clone, Copy)]
struct Entry {
    id: PawnId,
    /// The pawn's index in the cache, while it is relevant.
    place: Option<u32>,
    /// The metres to the pawn, while it is relevant.
    distance: f32,
    /// A score that grows while the pawn has something new, until that is sent.
    priority: f32,
    /// Snapshots before this one were sent before the pawn last came or went, and say nothing of it now.
    floor: u32,
    /// The frame on which the pawn was last sent, or 0.
    sent_on: u32,
    /// The latest snapshot with the pawn that the client is known to have.
    known: Stamp,
    /// The low bits of how many times the pawn has been sent.
    count: u16,
    /// What `count` was in the known snapshot.
    known_count: u16,
}

impl Entry {
    /// A pawn that becomes relevant with snapshot `number`.
    fn new(id: PawnId, number: u32) -> Self {
        Self {
            id,
            place: None,
            distance: 0.0,
            priority: 0.0,
            floor: number,
            sent_on: 0,
            known: Stamp::default(),
            count: 0,
            known_count: 0,
        }
    }

    /// Notes that the pawn is not relevant to snapshot `number`.
    fn leave(&mut self, number: u32) {
        if self.place.is_some() {
            *self = Self { count: self.count, ..Self::new(self.id, number) };
        }
    }

    /// Raises the priority of a pawn that the client may lack something of.
    fn raise_priority(&mut self, pawn: &Presence, is_ahead: bool) {
        // These are as likely true as false, so they are multiplied in: a branch would often be mispredicted.
        let is_up_to_date = pawn.is_resting & (self.known.frame >= pawn.changed_on);
        let has_jumped = pawn.jumped_on > self.sent_on;
        let weight = f32::from((1 + 2 * u8::from(has_jumped)) * (1 + u8::from(is_ahead)));

        let raised = self.priority + weight / (10.0 + self.distance);
        self.priority = raised * f32::from(!is_up_to_date);
    }

    /// Writes the pawn, as a delta from the latest state that the client is known to have.
    fn write(
        &mut self,
        pawn: &mut PublicPawn,
        blank: &[u8],
        now: Stamp,
        list: &mut PawnList,
        out: &mut Writer,
    ) {
        // A client keeps only so many of a pawn's samples.
        let has_baseline = self.known.number > 0
            && u32::from(self.count.wrapping_sub(self.known_count)) < BASELINES - 1
            && pawn.remembers(self.known.frame);

        let age = if has_baseline { now.number - self.known.number } else { 0 };
        list.write(PawnHeader { id: self.id, baseline_age: Some(age) }, out);
        if has_baseline {
            pawn.write_changes(now.frame, now.frame - self.known.frame, out);
        } else {
            self.known = Stamp::default();

            pawn.write_whole(now.frame, blank, out);
        }
        self.sent_on = now.frame;
    }
}

#[derive(Default)]
pub(super) struct Interest {
    /// The pawns that the client has been told of, in order of id.
    entries: Vec<Entry>,
    /// Whether the latest snapshot had room for every pawn.
    had_room: bool,
    /// How many pawns the latest snapshot had.
    told_count: usize,
}

impl Interest {
    /// The index of a pawn's entry. Ids mostly have no gap but the client's own, and each step of a binary search misses
    /// the cache, so the two likely places are tried first.
    fn find(&self, id: PawnId) -> Option<usize> {
        let likely = id.0.wrapping_sub(self.entries.first()?.id.0) as usize;
        let is_at = |at: &usize| self.entries.get(*at).is_some_and(|entry| entry.id == id);
        let guessed = [likely, likely.wrapping_sub(1)].into_iter().find(is_at);
        guessed.or_else(|| self.entries.binary_search_by_key(&id, |entry| entry.id).ok())
    }

    /// Fetches the entries into the cache in order, which is quicker than missing them one by one.
    pub(super) fn read_ahead(&self) {
        std::hint::black_box(self.entries.iter().fold(0, |sum, entry| sum ^ entry.floor));
    }

    /// How far off a pawn is, if the client is told of it.
    pub(super) fn distance(&self, id: PawnId) -> Option<f32> {
        let entry = &self.entries[self.find(id)?];
        entry.place.map(|_| entry.distance)
    }

    /// Works out which pawns are relevant for snapshot `number`, and raises their priorities.
    pub(super) fn update(&mut self, pawns: &[Presence], viewer: Viewer, range: f32, number: u32) {
        let mut at = 0;
        for (pawn, place) in pawns.iter().zip(0..) {
            while let Some(entry) = self.entries.get_mut(at).filter(|entry| entry.id < pawn.id) {
                entry.leave(number);
                at += 1;
            }

            let is_listed = self.entries.get(at).is_some_and(|entry| entry.id == pawn.id);
            let was_relevant = is_listed && self.entries[at].place.is_some();
            let offset = pawn.at - viewer.at;
            let distance = offset.length();

            // A pawn leaves further off than it enters, so that it does not flicker.
            let is_relevant = distance <= range * if was_relevant { 1.1 } else { 1.0 }
                && Some(pawn.id) != viewer.pawn
                && (!pawn.is_hidden || Some(pawn.team) == viewer.team);
            if !is_relevant {
                continue;
            }
            if !was_relevant {
                self.entries.splice(at..at + usize::from(is_listed), [Entry::new(pawn.id, number)]);
            }

            let entry = &mut self.entries[at];
            entry.place = Some(place);
            entry.distance = distance;
            entry.raise_priority(pawn, offset.dot(viewer.forward) >= 0.0);
            at += 1;
        }

        for entry in &mut self.entries[at..] {
            entry.leave(number);
        }
    }

    /// Fills `order` with a key for each entry that has something to send, the first to go first. A key's high half falls
    /// as the entry's priority rises, and its low half is the entry's index.
    fn rank(&self, most: usize, order: &mut Vec<u64>) {
        let priorities =
            self.entries.iter().map(|entry| entry.place.map_or(f32::MAX, |_| entry.priority));
        let wanting = priorities.zip(0..).filter(|(priority, _)| *priority > 0.0);
        order.clear();
        order.extend(wanting.map(|(priority, index)| u64::from(!priority.to_bits()) << 32 | index));

        // While all fit, they go in order of id, which takes less time and fewer bits.
        if !self.had_room {
            if most < order.len() {
                order.select_nth_unstable(most);
            }
            let sorted = most.min(order.len());
            order[..sorted].sort_unstable();
        }
    }

    /// Writes pawns by priority until `out` has `room` bytes, and one at least.
    pub(super) fn write(
        &mut self,
        cache: &mut ReplicationCache,
        now: Stamp,
        room: usize,
        out: &mut Writer,
    ) -> Vec<SentPawn> {
        let most = room.saturating_sub(out.len()) / LEAST_PAWN_BYTES;
        self.rank(most, &mut cache.order);

        for entry in
            cache.order.iter().take(self.told_count).map(|&key| &self.entries[key as u32 as usize])
        {
            if let Some(place) = entry.place {
                cache.pawns[place as usize].read_ahead(now.frame - entry.known.frame);
            }
        }

        let mut told = Vec::with_capacity(cache.order.len().min(most + 1));
        let mut list = PawnList::new();
        for at in cache.order.iter().map(|&key| key as u32 as usize) {
            if out.len() >= room && !told.is_empty() {
                break;
            }

            let entry = &mut self.entries[at];
            match entry.place {
                Some(place) => {
                    entry.write(&mut cache.pawns[place as usize], &cache.blank, now, &mut list, out)
                }
                None => list.write(PawnHeader { id: entry.id, baseline_age: None }, out),
            }

            entry.priority = 0.0;
            entry.count = entry.count.wrapping_add(1);
            told.push(SentPawn {
                id: entry.id,
                count: entry.count,
                is_present: entry.place.is_some(),
            });
        }

        self.had_room = told.len() == cache.order.len();
        self.told_count = told.len();
        PawnList::end(out);
        told
    }

    /// Notes that the client has taken the snapshot that had these pawns.
    pub(super) fn delivered(&mut self, snapshot: Stamp, pawns: &[SentPawn]) {
        for told in pawns {
            let Some(at) = self.find(told.id) else { continue };
            let entry = &mut self.entries[at];
            if snapshot.number < entry.floor {
                continue;
            }

            if told.is_present {
                entry.known = snapshot;
                entry.known_count = told.count;
            } else {
                self.entries.remove(at);
            }
        }
    }
}
