//! Which pawns one client is told of, and which of them first.

use sinew_core::{PawnId, Vec3};

use super::replication_cache::{Bytes, PublicPawn, ReplicationCache};
use crate::wire::{BASELINES, Sample, Writer};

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

/// One pawn in one snapshot.
#[derive(Clone)]
pub(super) struct SentPawn {
    id: PawnId,
    number: u32,
    frame: u32,
    /// How many times the pawn had been sent.
    count: u32,
    /// The pawn's sample. `None` says that it has gone.
    sample: Option<Sample>,
    /// Until it is delivered, this is `None` if the client had that proxy already. Counting a reference stalls the
    /// processor, which would otherwise fetch many entries at once.
    proxy: Option<Bytes>,
}

/// What one client has been sent of one pawn.
struct Entry {
    id: PawnId,
    /// The pawn's index in the cache, while it is relevant.
    place: Option<usize>,
    /// A score that grows while the pawn has something new, until that is sent.
    priority: f32,
    /// Snapshots before this one were sent before the pawn last came or went, and say nothing of it now.
    floor: u32,
    /// How many times the pawn has been sent.
    count: u32,
    sent: Option<Sample>,
    /// The first snapshot since which every one has said the same of the pawn.
    same_since: u32,
    /// The latest state that the client is known to have.
    known: Option<SentPawn>,
}

impl Entry {
    /// A pawn that becomes relevant with snapshot `number`.
    fn new(id: PawnId, number: u32) -> Self {
        Self {
            id,
            place: None,
            priority: 0.0,
            floor: number,
            count: 0,
            sent: None,
            same_since: 0,
            known: None,
        }
    }

    /// Whether the client may lack something of the pawn.
    fn wants(&self, public: &PublicPawn) -> bool {
        let known = self.known.as_ref().filter(|known| known.number >= self.same_since);
        known.is_none() || !public.sample.resting || self.sent != Some(public.sample)
    }
}

#[derive(Default)]
pub(super) struct Interest {
    /// The pawns that the client has been told of, in order of id.
    entries: Vec<Entry>,
    /// Scratch space: a key for each entry that has something to send. Its high half falls as the entry's priority
    /// rises, and its low half is the entry's index.
    order: Vec<u64>,
    /// The metres to each relevant pawn, in order of id. The list is small enough to stay in the cache.
    distances: Vec<(PawnId, f32)>,
    /// Whether the latest snapshot had room for every pawn.
    had_room: bool,
}

impl Interest {
    fn find(&self, id: PawnId) -> Result<usize, usize> {
        find_by_id(&self.entries, id, |entry| entry.id)
    }

    /// How far off a pawn is, if the client is told of it.
    pub(super) fn distance(&self, id: PawnId) -> Option<f32> {
        let at = find_by_id(&self.distances, id, |own| own.0).ok()?;
        Some(self.distances[at].1)
    }

    /// Works out which pawns are relevant for snapshot `number`, and raises their priorities.
    pub(super) fn update(
        &mut self,
        cache: &ReplicationCache,
        viewer: Viewer,
        range: f32,
        number: u32,
    ) {
        let mut at = 0;
        self.distances.clear();

        let leave = |entry: &mut Entry| {
            if entry.place.take().is_some() {
                entry.floor = number;
                entry.known = None;
                entry.sent = None;
            }
        };

        for (place, public) in cache.pawns.iter().enumerate() {
            while let Some(entry) = self.entries.get_mut(at).filter(|entry| entry.id < public.id) {
                leave(entry);
                at += 1;
            }

            let listed = self.entries.get(at).is_some_and(|entry| entry.id == public.id);
            let was = listed && self.entries[at].place.is_some();
            let offset = public.at - viewer.at;
            let id = public.id;
            let distance = offset.length();

            // A pawn leaves further off than it enters, so that it does not flicker.
            let relevant = distance <= range * if was { 1.1 } else { 1.0 }
                && Some(id) != viewer.pawn
                && (!public.hidden || Some(public.team) == viewer.team);

            if !relevant {
                continue;
            }
            if !was {
                self.entries.splice(at..at + usize::from(listed), [Entry::new(id, number)]);
            }

            let entry = &mut self.entries[at];
            entry.place = Some(place);
            self.distances.push((id, distance));

            let stamps = |sample: &Sample| (sample.changed, sample.teleported, sample.resting);
            let striking = entry.sent.is_none_or(|sent| stamps(&sent) != stamps(&public.sample));
            let ahead = offset.dot(viewer.forward) >= 0.0;
            let weight = if striking { 3.0 } else { 1.0 } * if ahead { 2.0 } else { 1.0 };

            entry.priority =
                if entry.wants(public) { entry.priority + weight / (10.0 + distance) } else { 0.0 };
            at += 1;
        }

        self.entries[at..].iter_mut().for_each(leave);
    }

    /// Writes pawns by priority until `out` has `room` bytes, and one at least.
    pub(super) fn write(
        &mut self,
        cache: &mut ReplicationCache,
        [number, frame]: [u32; 2],
        room: usize,
        out: &mut Writer,
    ) -> Vec<SentPawn> {
        let priorities =
            self.entries.iter().map(|entry| entry.place.map_or(f32::MAX, |_| entry.priority));
        self.order.clear();
        let wanting = priorities.zip(0..).filter(|(priority, _)| *priority > 0.0);
        self.order
            .extend(wanting.map(|(priority, index)| u64::from(!priority.to_bits()) << 32 | index));

        // While all fit, they go in order of id, which takes less time and fewer bits.
        if !self.had_room {
            let most = room.saturating_sub(out.len()) / LEAST_PAWN_BYTES;
            if most < self.order.len() {
                self.order.select_nth_unstable(most);
            }
            let sorted = most.min(self.order.len());
            self.order[..sorted].sort_unstable();
        }

        let mut told = Vec::with_capacity(self.order.len().min(room / 4));
        let mut next_id = 0;
        for at in self.order.iter().map(|&key| key as u32 as usize) {
            if out.len() >= room && !told.is_empty() {
                break;
            }

            let entry = &mut self.entries[at];
            out.flag(true);
            if !out.flag(entry.id.0 == next_id) {
                out.number(entry.id.0, 6);
            }
            next_id = entry.id.0.wrapping_add(1);
            out.flag(entry.place.is_some());

            let mut sample = None;
            let mut proxy = None;
            if let Some(public) = entry.place.map(|place| &mut cache.pawns[place]) {
                write_pawn(entry, public, &cache.blank, [number, frame], out);
                let had = entry.known.as_ref().and_then(|known| known.sample);
                let is_new = had.is_none_or(|had| had.changed != public.sample.changed);
                sample = Some(public.sample);
                proxy = is_new.then(|| public.proxy.clone());
            }

            entry.priority = 0.0;
            entry.count += 1;
            told.push(SentPawn { id: entry.id, number, frame, count: entry.count, sample, proxy });
        }

        self.had_room = told.len() == self.order.len();
        out.flag(false);
        told
    }

    /// Notes that the client has taken these pawns.
    pub(super) fn delivered(&mut self, all: Vec<SentPawn>) {
        // The entries are fetched first, since counting a reference would make each miss of the cache wait for the one before.
        for entry in &self.entries {
            let known = entry
                .known
                .as_ref()
                .map(|known| (known.number, known.sample.is_some(), known.proxy.is_some()));
            std::hint::black_box((entry.id, entry.floor, known));
        }

        std::hint::black_box(all.iter().map(|told| told.id.0).max());
        for told in all {
            self.take_as_known(told);
        }
    }

    fn take_as_known(&mut self, told: SentPawn) {
        let Ok(at) = self.find(told.id) else { return };
        if told.number < self.entries[at].floor {
            return;
        }
        if told.sample.is_none() {
            self.entries.remove(at);
            return;
        }

        let known = &mut self.entries[at].known;
        let proxy = told.proxy.or_else(|| known.as_mut()?.proxy.take());
        *known = proxy.is_some().then_some(SentPawn { proxy, ..told });
    }
}

/// Writes one pawn, as a delta from the latest state that the client is known to have.
fn write_pawn(
    entry: &mut Entry,
    public: &mut PublicPawn,
    blank: &[u8],
    [number, frame]: [u32; 2],
    out: &mut Writer,
) {
    // A client keeps only so many of a pawn's samples.
    let known = entry.known.as_ref().filter(|known| entry.count - known.count < BASELINES - 1);
    let base = known.and_then(|known| known.sample.as_ref().zip(known.proxy.as_ref()));
    out.number(known.map_or(0, |known| number - known.number), 2);

    let age = known.map_or(0, |known| frame - known.frame);
    match base {
        Some((old, _)) => public.write_sample(frame, old, age, out),
        None => public.sample.write(frame, &Sample::default(), age, out),
    }
    match base {
        Some((old, _)) if old.changed == public.sample.changed => {}
        Some((old, proxy)) => out.bytes(public.delta(Some(old.changed), proxy)),
        None => out.bytes(public.delta(None, blank)),
    }

    if entry.sent != Some(public.sample) {
        entry.sent = Some(public.sample);
        entry.same_since = number;
    }
}

/// Searches a list that is in order of id. Ids mostly have no gap but the client's own, and each step of a binary search
/// misses the cache, so the two likely places are tried first.
fn find_by_id<T>(list: &[T], id: PawnId, id_of: impl Fn(&T) -> PawnId) -> Result<usize, usize> {
    let likely = id.0.wrapping_sub(list.first().map_or(0, |first| id_of(first).0)) as usize;
    let is_at = |at: &usize| list.get(*at).is_some_and(|item| id_of(item) == id);
    let guessed = [likely, likely.wrapping_sub(1)].into_iter().find(is_at);
    guessed.map_or_else(|| list.binary_search_by_key(&id, &id_of), Ok)
}
