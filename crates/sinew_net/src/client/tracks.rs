//! Other pawns: the samples that have come of each, and where they are between those.

use std::collections::VecDeque;
use std::sync::Arc;

use sinew_core::{Key, PawnId, Time, Vec3};

use sinew_sim::replication::{ClientWorld, NetEvent, PlatformRide, ProxyPose, ProxyState};
use sinew_sim::{Content, ControllerId, Event};

use crate::wire::{
    BASELINES, ID_ORDER, Malformed, PawnHeader, PawnList, Read, Reader, Sample, delta,
};

/// The most pawns that a client keeps.
const MAX_TRACKS: usize = 16_384;
/// The most events that wait for their time to be shown.
const MAX_WAITING_EVENTS: usize = 4096;
/// Old samples of a pawn are dropped once in so many ticks.
const TRIM_PERIOD: u64 = 8;

/// One pawn in one snapshot.
struct Mark {
    /// The number of the snapshot.
    number: u32,
    frame: u32,
    /// The pawn's sample and proxy bytes. `None` says that the pawn has gone.
    state: Option<(Sample, Arc<[u8]>)>,
}

/// All that a client keeps of one other pawn.
struct Track {
    id: PawnId,
    /// The pawn in each recent snapshot, oldest first. It is never empty.
    marks: VecDeque<Mark>,
    /// The frame, place and stride of the last mark. It is read on each tick, and here it is in the cache.
    latest: Option<(u32, Vec3, Vec3)>,
    /// The snapshot that the server last used as this pawn's baseline. It will use none before it.
    baseline: u32,
    /// The stamps of what is shown, or `None` while the pawn is not shown.
    shown: Option<Stamps>,
    ride: PlatformRide,
}

/// The frames on which a pawn's proxy last changed, and on which it was last teleported.
#[derive(Clone, Copy)]
struct Stamps {
    changed: u32,
    teleported: u32,
}

/// When the others are shown, and to whom.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub frame: f64,
    /// How long that is before the client's own frame.
    pub delay: Time,
    pub own: Option<PawnId>,
    /// The local player's controller, which no other pawn is given to.
    pub controller: Option<ControllerId>,
    /// Only the pawns within this many metres of `centre` are shown.
    pub horizon: f32,
    pub centre: Vec3,
}

/// A pawn at one moment.
struct ProxyMoment<'a> {
    at: Vec3,
    /// The pawn's move in one tick, in metres.
    stride: Vec3,
    aim: sinew_input::Aim,
    proxy: &'a [u8],
    stamps: Stamps,
}

impl Track {
    /// The pawn's exact place, if it has been there for `ticks` by `frame`, and stays there until the next.
    fn standing_at(&self, frame: u32, ticks: u32) -> Option<Vec3> {
        let next = self.marks.partition_point(|mark| mark.frame <= frame);
        let sample_at = |index: usize| Some(&self.marks.get(index)?.state.as_ref()?.0);
        let earlier = next.checked_sub(1).and_then(sample_at).filter(|sample| sample.resting);

        // A sample's stamp says when the pawn came to rest, or while it moves, the last frame on which it was at rest.
        let resting = match sample_at(next) {
            Some(later) if later.resting => Some(later),
            Some(later) if later.since <= frame => None,
            _ => earlier,
        };
        resting.filter(|sample| sample.since.saturating_add(ticks) <= frame).map(Sample::at)
    }

    /// The pawn at frame `view`, between its samples. Past the last, it keeps its stride for `coast` frames.
    fn see(&self, view: f64, coast: f64) -> Option<ProxyMoment<'_>> {
        let next = self.marks.partition_point(|mark| f64::from(mark.frame) <= view);
        // A pawn is shown from when it is first heard of.
        let mark = &self.marks[next.saturating_sub(1)];
        let (a, proxy) = mark.state.as_ref()?;
        let since = (view - f64::from(mark.frame)).clamp(0.0, coast) as f32;
        let mut moment = ProxyMoment {
            at: a.at() + a.stride() * since,
            stride: a.stride(),
            aim: a.aim(),
            proxy,
            stamps: Stamps { changed: a.changed, teleported: a.teleported },
        };

        let later = self.marks.get(next).filter(|_| next > 0);
        let Some((frame, (b, proxy))) =
            later.and_then(|mark| Some((mark.frame, mark.state.as_ref()?)))
        else {
            return Some(moment);
        };

        if f64::from(b.changed) <= view {
            moment.proxy = proxy;
            moment.stamps.changed = b.changed;
        }

        // A pawn that was teleported is never shown between the two places.
        if b.teleported != a.teleported {
            if f64::from(b.teleported) <= view {
                moment.at = b.at() - b.stride() * (f64::from(frame) - view) as f32;
                moment.stride = b.stride();
                moment.aim = b.aim();
                moment.stamps.teleported = b.teleported;
            }
            return Some(moment);
        }

        let fraction = |from: u32, to: u32| {
            ((view - f64::from(from)) / f64::from(to - from).max(1e-3)).clamp(0.0, 1.0) as f32
        };
        moment.aim = a.aim_toward(b, fraction(mark.frame, frame));

        // A pawn at rest is not sent, so the stamp says when it set off or stopped.
        let edge = b.since.clamp(mark.frame, frame);
        let from = if a.resting && !b.resting { edge } else { mark.frame };
        let to = if b.resting && (!a.resting || b.since != a.since) { edge } else { frame };
        if a.at() != b.at() || !(a.resting && b.resting) {
            (moment.at, moment.stride) = curve([a, b], (to - from) as f32, fraction(from, to));
        }

        Some(moment)
    }
}

/// The place and stride on the cubic that has both samples' places and strides, which are `frames` apart.
fn curve([a, b]: [&Sample; 2], frames: f32, t: f32) -> (Vec3, Vec3) {
    if t <= 0.0 || t >= 1.0 {
        let end = if t <= 0.0 { a } else { b };
        return (end.at(), end.stride());
    }

    let way = b.at() - a.at();
    let mean = way / frames;
    // A sample at rest says nothing of the stride beside it.
    let [start, end] = [a, b].map(|sample| if sample.resting { mean } else { sample.stride() });
    let bend = ((start - mean) * (1.0 - t) - (end - mean) * t) * t * (1.0 - t);
    (a.at() + way * t + bend * frames.min(12.0), start.lerp(end, t))
}

pub(super) struct Tracks {
    /// The pawns, in order of id.
    tracks: Vec<Track>,
    /// The proxy that a pawn's first state is a delta from.
    blank: Arc<[u8]>,
    /// The events that wait to be shown, each with the frame that it happened on.
    events: Vec<(u32, Event)>,
    /// The number of events shown so far, which gives each its id.
    told: u64,
    /// The number of ticks shown so far.
    plays: u64,
    hertz: f32,
}

impl Tracks {
    pub(super) fn new(content: &Content) -> Self {
        let blank = ProxyState::blank(content).into();
        let hertz = content.tick_rate().hertz() as f32;
        Self { tracks: Vec::new(), blank, events: Vec::new(), told: 0, plays: 0, hertz }
    }

    /// For how many frames a pawn is extrapolated: a quarter of a second.
    fn coast(&self) -> f64 {
        f64::from(self.hertz) / 4.0
    }

    /// Reads the events and the pawns of a snapshot.
    pub(super) fn read(
        &mut self,
        content: &Content,
        [number, frame]: [u32; 2],
        read: &mut Reader<'_>,
    ) -> Read<()> {
        while read.flag()? {
            let when = frame.saturating_sub(read.number(2)?);
            let pawn = PawnId(read.number(ID_ORDER)?);
            let event = NetEvent::read(content, pawn, &read.sparse()?).map_err(|_| Malformed)?;
            if self.events.len() < MAX_WAITING_EVENTS {
                self.events.push((when, event));
            }
        }

        let mut list = PawnList::new();
        while let Some(PawnHeader { id, baseline_age }) = list.read(read)? {
            let found = self.tracks.binary_search_by_key(&id, |track| track.id);
            let state = baseline_age
                .map(|age| self.read_pawn(found.ok(), age, [number, frame], read))
                .transpose()?;

            let at = match found {
                Ok(at) => at,
                Err(_) if state.is_none() => continue,
                Err(_) if self.tracks.len() >= MAX_TRACKS => return Err(Malformed),
                Err(at) => {
                    self.tracks.insert(
                        at,
                        Track {
                            id,
                            marks: VecDeque::new(),
                            latest: None,
                            baseline: 0,
                            shown: None,
                            ride: PlatformRide::default(),
                        },
                    );
                    at
                }
            };

            let Track { marks, latest, .. } = &mut self.tracks[at];
            *latest = state.as_ref().map(|(sample, _)| (frame, sample.at(), sample.stride()));
            if marks.len() >= BASELINES as usize {
                marks.pop_front();
            }
            marks.push_back(Mark { number, frame, state });
        }

        Ok(())
    }

    /// Reads one pawn, as a delta from its baseline. `at` is the index of its track, if it has one.
    fn read_pawn(
        &mut self,
        at: Option<usize>,
        baseline_age: u32,
        [number, frame]: [u32; 2],
        read: &mut Reader<'_>,
    ) -> Read<(Sample, Arc<[u8]>)> {
        if baseline_age == 0 {
            let sample = Sample::read(frame, &Sample::default(), 0, read)?;
            return Ok((sample, delta::apply(&self.blank, &read.bytes()?)?.into()));
        }

        let track = &mut self.tracks[at.ok_or(Malformed)?];
        track.baseline = number.checked_sub(baseline_age).ok_or(Malformed)?;

        let mark =
            track.marks.iter().rfind(|mark| mark.number == track.baseline).ok_or(Malformed)?;
        let (base, proxy) = mark.state.as_ref().ok_or(Malformed)?;
        let sample = Sample::read(frame, base, frame - mark.frame, read)?;

        if sample.changed == base.changed {
            return Ok((sample, proxy.clone()));
        }
        Ok((sample, delta::apply(proxy, &read.bytes()?)?.into()))
    }

    /// Shows every pawn but the client's own, `seconds` after they were last shown.
    pub(super) fn show(
        &mut self,
        client_world: &mut ClientWorld<'_>,
        view: View,
        seconds: f32,
    ) -> Read<()> {
        let View { delay, own, controller, .. } = view;
        let coast = self.coast();
        for track in &mut self.tracks {
            // A pawn that is shown may go a little further, so that none flickers at the edge.
            let reach = view.horizon * if track.shown.is_some() { 1.1 } else { 1.0 };
            let is_far = track.latest.is_some_and(|(_, at, _)| at.distance(view.centre) > reach);
            let seen = (Some(track.id) != own && !is_far).then(|| track.see(view.frame, coast));
            let Some(moment) = seen.flatten() else {
                track.shown = None;
                continue;
            };

            if track.shown.is_none_or(|shown| shown.changed != moment.stamps.changed) {
                client_world
                    .show_proxy(track.id, moment.proxy, controller)
                    .map_err(|_| Malformed)?;
            }

            let teleported =
                track.shown.is_some_and(|shown| shown.teleported != moment.stamps.teleported);
            let pose = ProxyPose {
                at: moment.at,
                velocity: moment.stride * self.hertz,
                aim: moment.aim,
                delay,
                teleported,
            };

            track.shown = Some(moment.stamps);
            client_world.place_proxy(track.id, pose, &mut track.ride, seconds);
        }

        Ok(())
    }

    /// Shows the pawns a tick on, reports their events up to then, and drops what is not needed any more.
    pub(super) fn play(&mut self, client_world: &mut ClientWorld<'_>, view: View) -> Read<()> {
        self.show(client_world, view, 1.0 / self.hertz)?;
        let View { frame: view, own, .. } = view;
        self.events.sort_by_key(|event| event.0);

        let due = self.events.partition_point(|event| f64::from(event.0) + 1.0 <= view);
        for (frame, event) in self.events.drain(..due) {
            self.told += 1;
            // After a freeze, old bursts do not all play at once.
            if view - f64::from(frame) < f64::from(self.hertz)
                || sinew_sim::replication::is_vital(&event)
            {
                client_world.add_proxy_event(event, Key::named("told").child(self.told));
            }
        }

        let tracks = &self.tracks;
        let is_shown = |id| {
            let found = tracks.binary_search_by_key(&id, |track| track.id);
            found.is_ok_and(|at| tracks[at].shown.is_some())
        };

        client_world.retain(|id| Some(id) == own || is_shown(id));
        self.plays += 1;
        self.tracks.retain_mut(|Track { id, marks, baseline, .. }| {
            if !(u64::from(id.0) + self.plays).is_multiple_of(TRIM_PERIOD) {
                return true;
            }

            // A command may look back by up to two frames more.
            let passed = |mark: &Mark| f64::from(mark.frame) + 2.0 <= view;
            while marks.get(1).is_some_and(passed) && marks[0].number < *baseline {
                marks.pop_front();
            }
            marks.back().is_some_and(|mark| mark.state.is_some() || !passed(mark))
        });

        Ok(())
    }

    fn track(&self, id: PawnId) -> Option<&Track> {
        Some(&self.tracks[self.tracks.binary_search_by_key(&id, |track| track.id).ok()?])
    }

    /// A pawn's exact place, if it has been there for `ticks` by `frame`, and stays there until the next.
    pub(super) fn standing_at(&self, id: PawnId, frame: u32, ticks: u32) -> Option<Vec3> {
        self.track(id)?.standing_at(frame, ticks)
    }

    /// Where a pawn has probably got to by `frame`, and its velocity.
    pub(super) fn ahead(&self, id: PawnId, frame: u32) -> Option<[Vec3; 2]> {
        let (then, at, stride) = self.track(id)?.latest?;
        let frames = (frame.saturating_sub(then) as f32).min(self.hertz / 2.0);
        Some([at + stride * frames, stride * self.hertz])
    }
}
