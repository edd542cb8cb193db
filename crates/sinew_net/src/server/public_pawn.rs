//! What other players can know of one pawn, now and in the snapshots that they may have.

use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::Arc;

use sinew_core::{PawnId, Vec3};
use sinew_sim::Pawn;

use crate::wire::{BitRun, Sample, Writer, delta};

pub(super) type Bytes = Arc<[u8]>;

/// The most versions of one pawn that are kept. A client that has none of them is sent the pawn whole.
const MAX_VERSIONS: usize = 256;

/// What decides whether a client is told of a pawn, and how soon. Every client reads all of these, so it is small.
#[derive(Clone, Copy)]
pub(super) struct Presence {
    pub id: PawnId,
    pub at: Vec3,
    pub team: u8,
    /// Whether only the pawn's team is told of it.
    pub is_hidden: bool,
    pub is_resting: bool,
    /// The frame on which the pawn's sample last changed.
    pub changed_on: u32,
    /// The frame on which the pawn last stopped, started, was teleported or got another proxy.
    pub jumped_on: u32,
}

/// A state of a pawn that has been sent to some client.
struct Version {
    /// The first frame on which the pawn had this state.
    from: u32,
    sample: Sample,
    proxy: Bytes,
}

/// The pawn as it has been written on this frame, against one baseline.
#[derive(Clone, Copy)]
struct Written {
    /// The baseline's age in frames.
    age: u32,
    sample: BitRun,
    /// The index of the proxy's delta, if the proxy has changed since the baseline.
    delta: Option<usize>,
}

pub(super) struct PublicPawn {
    pub presence: Presence,
    sample: Sample,
    proxy: Bytes,
    /// The states that have been sent, oldest first. Clients share them as baselines.
    versions: VecDeque<Version>,
    /// The first frame whose state can still be a baseline. The oldest version of a full list may make way for the present one.
    remembered_from: u32,
    /// Whether the present state is among the versions.
    is_kept: bool,
    /// Deltas to `proxy` from earlier proxies, each by the frame that it came on, or from the blank.
    deltas: Vec<(Option<u32>, Vec<u8>)>,
    written: Vec<Written>,
}

impl PublicPawn {
    pub(super) fn new(pawn: &Pawn) -> Self {
        let presence = Presence {
            id: pawn.id(),
            at: pawn.position(),
            team: pawn.team(),
            is_hidden: false,
            is_resting: false,
            changed_on: 0,
            jumped_on: 0,
        };

        Self {
            presence,
            sample: Sample::default(),
            proxy: Bytes::default(),
            versions: VecDeque::new(),
            remembered_from: u32::MAX,
            is_kept: false,
            deltas: Vec::new(),
            written: Vec::new(),
        }
    }

    /// Moves on to `frame`, on which the pawn's public state is `proxy`.
    pub(super) fn advance(&mut self, frame: u32, pawn: &Pawn, proxy: &[u8], is_teleported: bool) {
        let before = self.sample;
        let presence = &mut self.presence;
        if is_teleported {
            presence.at = pawn.position();
            self.sample.teleported = frame;
        }

        self.sample.advance(frame, presence.at, pawn.position(), pawn.aim());
        self.written.clear();
        if *self.proxy != *proxy {
            self.proxy = proxy.into();
            self.sample.changed = frame;
            self.deltas.clear();
        }

        presence.at = pawn.position();
        presence.team = pawn.team();
        presence.is_resting = self.sample.resting;
        if self.sample != before {
            presence.changed_on = frame;
            self.is_kept = false;
        }
        if self.sample.changed == frame || is_teleported || self.sample.resting != before.resting {
            presence.jumped_on = frame;
        }
    }

    /// Whether the state that the pawn was sent with on `frame` can still be a baseline.
    pub(super) fn remembers(&self, frame: u32) -> bool {
        self.remembered_from <= frame
    }

    /// Fetches the baseline of this age into the cache. The misses of many pawns then overlap.
    pub(super) fn read_ahead(&self, age: u32) {
        let baseline = self.versions.get(self.versions.len().saturating_sub(age as usize + 1));
        black_box((
            baseline.map(|version| (version.from, version.sample.changed)),
            self.written.first().map(|written| written.age),
        ));
    }

    /// Writes the pawn for a client that has nothing of it.
    pub(super) fn write_whole(&mut self, frame: u32, blank: &[u8], out: &mut Writer) {
        self.keep();
        self.sample.write(frame, &Sample::default(), 0, out);

        let delta = find_delta(&mut self.deltas, None, blank, &self.proxy);
        out.bytes(&self.deltas[delta].1);
    }

    /// Writes the pawn against the state that it was sent with `age` frames ago. Many clients need the same bits.
    pub(super) fn write_changes(&mut self, frame: u32, age: u32, out: &mut Writer) {
        self.keep();
        let delta = match self.written.iter().find(|written| written.age == age) {
            Some(written) => {
                out.repeat(written.sample);
                written.delta
            }
            None => self.write_sample(frame, age, out),
        };

        if let Some(delta) = delta {
            out.bytes(&self.deltas[delta].1);
        }
    }

    /// Writes the sample against its baseline, and returns the index of the proxy's delta if it needs one.
    fn write_sample(&mut self, frame: u32, age: u32, out: &mut Writer) -> Option<usize> {
        // There is at most one version for each frame, so the baseline is no further back than its age.
        let mut index = (self.versions.len() - 1).saturating_sub(age as usize);
        while self.versions[index].from < frame - age
            && self.versions.get(index + 1).is_some_and(|next| next.from <= frame - age)
        {
            index += 1;
        }

        let base = &self.versions[index];
        let sample = out.capture(|out| self.sample.write(frame, &base.sample, age, out));
        let since = base.sample.changed;
        let delta = (since != self.sample.changed)
            .then(|| find_delta(&mut self.deltas, Some(since), &base.proxy, &self.proxy));

        self.written.extend(sample.map(|sample| Written { age, sample, delta }));
        delta
    }

    /// Adds the present state to the versions, since a client may come to have it.
    fn keep(&mut self) {
        if self.is_kept {
            return;
        }
        if self.versions.len() == MAX_VERSIONS {
            self.versions.pop_front();
        }

        let from = self.presence.changed_on;
        self.versions.push_back(Version { from, sample: self.sample, proxy: self.proxy.clone() });
        self.remembered_from = self.versions[usize::from(self.versions.len() == MAX_VERSIONS)].from;
        self.is_kept = true;
    }
}

/// The index of the delta to `new` from `old`, which the pawn had from frame `since`. It is made on first need.
fn find_delta(
    deltas: &mut Vec<(Option<u32>, Vec<u8>)>,
    since: Option<u32>,
    old: &[u8],
    new: &[u8],
) -> usize {
    deltas.iter().position(|known| known.0 == since).unwrap_or_else(|| {
        deltas.push((since, delta::between(old, new)));
        deltas.len() - 1
    })
}
