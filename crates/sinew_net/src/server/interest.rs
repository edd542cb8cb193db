//! Which pawns one client is told of, and which of them first.

use sinew_core::{PawnId, Vec3};

use super::replication_cache::{Bytes, Public, ReplicationCache};
use crate::wire::{BASELINES, Sample, Writer};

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
pub(super) struct Told {
    id: PawnId,
    number: u32,
    frame: u32,
    /// How many times the pawn had been sent.
    count: u32,
    /// `None` says that it has gone.
    sample: Option<Sample>,
    /// Until it is delivered, this is `None` if the client had that likeness already. Counting a reference stalls the
    /// processor, which would otherwise fetch many entries at once.
    likeness: Option<Bytes>,
}

struct Entry {
    id: PawnId,
    /// Its place in the census, while it is relevant.
    place: Option<usize>,
    /// It grows while the pawn has news, until that is sent.
    priority: f32,
    /// Snapshots before this one were sent before it last came or went, and say nothing of it now.
    floor: u32,
    count: u32,
    sent: Option<Sample>,
    /// The first snapshot since which every one has said the same of it.
    same_since: u32,
    known: Option<Told>,
}

impl Entry {
    fn wants(&self, public: &Public) -> bool {
        let known = self.known.as_ref().filter(|known| known.number >= self.same_since);
        known.is_none() || !public.sample.resting || self.sent != Some(public.sample)
    }
}

#[derive(Default)]
pub(super) struct Interest {
    /// In order of id.
    entries: Vec<Entry>,
    order: Vec<(f32, usize)>,
    /// Of the pawns that are relevant, in order of id. It is small enough to stay in the cache.
    distances: Vec<(PawnId, f32)>,
}

impl Interest {
    fn find(&self, id: PawnId) -> Result<usize, usize> {
        // Ids mostly have no gap but the client's own, and each step of a search misses the cache.
        let guess = id.0.wrapping_sub(self.entries.first().map_or(0, |first| first.id.0)) as usize;
        let is_at = |at: &usize| self.entries.get(*at).is_some_and(|entry| entry.id == id);
        let guessed = [guess, guess.wrapping_sub(1)].into_iter().find(is_at);
        guessed.map_or_else(|| self.entries.binary_search_by_key(&id, |entry| entry.id), Ok)
    }

    /// How far off a pawn is, if the client is told of it.
    pub(super) fn distance(&self, id: PawnId) -> Option<f32> {
        Some(self.distances[self.distances.binary_search_by_key(&id, |own| own.0).ok()?].1)
    }

    /// Says what is relevant for snapshot `number`.
    pub(super) fn update(
        &mut self,
        census: &ReplicationCache,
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

        for (place, public) in census.pawns.iter().enumerate() {
            while let Some(entry) = self.entries.get_mut(at).filter(|entry| entry.id < public.id) {
                leave(entry);
                at += 1;
            }

            let listed = self.entries.get(at).is_some_and(|entry| entry.id == public.id);
            let was = listed && self.entries[at].place.is_some();
            let offset = public.at - viewer.at;
            let id = public.id;
            let distance = offset.length();

            // It leaves further off than it enters, so that it does not flicker.
            let relevant = distance <= range * if was { 1.1 } else { 1.0 }
                && Some(id) != viewer.pawn
                && (!public.hidden || Some(public.team) == viewer.team);

            if !relevant {
                continue;
            } else if !was {
                let (priority, count, same_since, sent, known) = Default::default();
                let fresh = Entry {
                    id,
                    place: None,
                    priority,
                    floor: number,
                    count,
                    sent,
                    same_since,
                    known,
                };

                self.entries.splice(at..at + usize::from(listed), [fresh]);
            }

            let entry = &mut self.entries[at];
            entry.place = Some(place);
            self.distances.push((id, distance));

            let stamps = |sample: &Sample| (sample.changed, sample.jumped, sample.resting);
            let striking = entry.sent.is_none_or(|sent| stamps(&sent) != stamps(&public.sample));
            let ahead = offset.dot(viewer.forward) >= 0.0;
            let weight = if striking { 3.0 } else { 1.0 } * if ahead { 2.0 } else { 1.0 };

            entry.priority = match entry.wants(public) {
                true => entry.priority + weight / (10.0 + distance),
                false => 0.0,
            };
            at += 1;
        }

        self.entries[at..].iter_mut().for_each(leave);
    }

    /// Writes pawns by priority until `out` has `room` bytes, and one at least.
    pub(super) fn write(
        &mut self,
        census: &mut ReplicationCache,
        [number, frame]: [u32; 2],
        room: usize,
        out: &mut Writer,
    ) -> Vec<Told> {
        let priorities =
            self.entries.iter().map(|entry| entry.place.map_or(f32::MAX, |_| entry.priority));
        self.order.clear();
        self.order.extend(priorities.zip(0..).filter(|(priority, _)| *priority > 0.0));
        self.order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let mut told = Vec::with_capacity(self.order.len().min(room / 4));
        for &(_, at) in &self.order {
            if out.len() >= room && !told.is_empty() {
                break;
            }

            let entry = &mut self.entries[at];
            out.flag(true);
            out.number(entry.id.0, 6);
            out.flag(entry.place.is_some());

            let mut sample = None;
            let mut likeness = None;
            if let Some(public) = entry.place.map(|place| &mut census.pawns[place]) {
                write_pawn(entry, public, &census.blank, [number, frame], out);
                let had = entry.known.as_ref().and_then(|known| known.sample);
                let is_new = had.is_none_or(|had| had.changed != public.sample.changed);
                sample = Some(public.sample);
                likeness = is_new.then(|| public.likeness.clone());
            }

            entry.priority = 0.0;
            entry.count = entry.count + 1;
            told.push(Told { id: entry.id, number, frame, count: entry.count, sample, likeness });
        }

        out.flag(false);
        told
    }

    /// The client has taken these.
    pub(super) fn delivered(&mut self, all: Vec<Told>) {
        // Fetched first, since counting a reference would make each miss of the cache wait for the one before.
        for entry in &self.entries {
            let known = entry
                .known
                .as_ref()
                .map(|known| (known.number, known.sample.is_some(), known.likeness.is_some()));
            std::hint::black_box((entry.id, entry.floor, known));
        }

        std::hint::black_box(all.iter().map(|told| told.id.0).max());
        for told in all {
            self.take_as_known(told);
        }
    }

    fn take_as_known(&mut self, told: Told) {
        let Ok(at) = self.find(told.id) else { return };
        match (told.number >= self.entries[at].floor, told.sample) {
            (true, Some(_)) => {
                let known = &mut self.entries[at].known;
                let likeness = told.likeness.or_else(|| known.as_mut()?.likeness.take());
                *known = likeness.is_some().then_some(Told { likeness, ..told });
            }
            (true, None) => drop(self.entries.remove(at)),
            (false, _) => {}
        }
    }
}

fn write_pawn(
    entry: &mut Entry,
    public: &mut Public,
    blank: &[u8],
    [number, frame]: [u32; 2],
    out: &mut Writer,
) {
    // A client keeps only so many of a pawn's samples.
    let known = entry.known.as_ref().filter(|known| entry.count - known.count < BASELINES - 1);
    let base = known.and_then(|known| known.sample.as_ref().zip(known.likeness.as_ref()));
    out.number(known.map_or(0, |known| number - known.number), 2);

    let age = known.map_or(0, |known| frame - known.frame);
    public.sample.write(frame, &base.map(|base| *base.0).unwrap_or_default(), age, out);
    match base {
        Some((old, _)) if old.changed == public.sample.changed => {}
        Some((old, likeness)) => out.bytes(public.delta(Some(old.changed), likeness)),
        None => out.bytes(public.delta(None, blank)),
    }

    if entry.sent.replace(public.sample) != entry.sent {
        entry.same_since = number;
    }
}
