//! Other pawns: the samples that have come of each, and where they are between those.

use std::collections::VecDeque;
use std::sync::Arc;

use sinew_core::{Key, PawnId, Time, Vec3};
use sinew_sim::replication::{ClientWorld, NetEvent, PlatformRide, ProxyPose, ProxyState};
use sinew_sim::{Content, ControllerId, Event};

use crate::wire::{BASELINES, Malformed, Read, Reader, Sample, delta};

/// The most pawns that a client keeps, and the most events that wait for their time.
const MAX_TRACKS: usize = 16_384;
const MAX_NEWS: usize = 4096;
/// Old samples of a pawn are dropped once in so many ticks.
const TIDYING: u64 = 8;

struct Mark {
    /// Of its snapshot.
    number: u32,
    frame: u32,
    /// `None` says that the pawn has gone.
    state: Option<(Sample, Arc<[u8]>)>,
}

struct Track {
    id: PawnId,
    /// Oldest first, and never empty.
    marks: VecDeque<Mark>,
    /// The frame, place and stride of the last of those. It is read on each tick, and here it is in the cache.
    latest: Option<(u32, Vec3, Vec3)>,
    /// The snapshot that the server last used as its baseline. It will use none before it.
    baseline: u32,
    /// The `changed` and `jumped` of what is shown.
    shown: Option<[u32; 2]>,
    ride: PlatformRide,
}

/// When the others are shown, and to whom.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub frame: f64,
    /// How long that is before the client's own frame.
    pub delay: Time,
    pub own: Option<PawnId>,
    /// No other pawn is given to this.
    pub controller: Option<ControllerId>,
    /// Only those within this distance of this place are shown.
    pub horizon: (f32, Vec3),
}

/// A pawn at one moment.
struct Sight<'a> {
    at: Vec3,
    stride: Vec3,
    aim: sinew_input::Aim,
    likeness: &'a [u8],
    stamps: [u32; 2],
}

impl Track {
    /// `coast` is for how many frames a pawn is taken to keep its stride.
    fn see(&self, view: f64, coast: f64) -> Option<Sight<'_>> {
        let next = self.marks.partition_point(|mark| f64::from(mark.frame) <= view);
        // A pawn is shown from when it is first heard of.
        let mark = &self.marks[next.saturating_sub(1)];
        let (a, likeness) = mark.state.as_ref()?;
        let since = (view - f64::from(mark.frame)).clamp(0.0, coast) as f32;
        let mut sight = Sight {
            at: a.at() + a.stride() * since,
            stride: a.stride(),
            aim: a.aim(),
            likeness,
            stamps: [a.changed, a.jumped],
        };

        let later = self.marks.get(next).filter(|_| next > 0);
        let Some((frame, (b, likeness))) =
            later.and_then(|mark| Some((mark.frame, mark.state.as_ref()?)))
        else {
            return Some(sight);
        };

        if f64::from(b.changed) <= view {
            sight.likeness = likeness;
            sight.stamps[0] = b.changed;
        }

        if b.jumped != a.jumped {
            if f64::from(b.jumped) <= view {
                sight.at = b.at() - b.stride() * (f64::from(frame) - view) as f32;
                sight.stride = b.stride();
                sight.aim = b.aim();
                sight.stamps[1] = b.jumped;
            }
            return Some(sight);
        }

        let share = |from: u32, to: u32| {
            ((view - f64::from(from)) / f64::from(to - from).max(1e-3)).clamp(0.0, 1.0) as f32
        };
        sight.aim = a.aim_toward(b, share(mark.frame, frame));

        // A pawn at rest is not sent, so the stamp says when it set off or stopped.
        let edge = b.since.clamp(mark.frame, frame);
        let from = if a.resting && !b.resting { edge } else { mark.frame };
        let to = if b.resting && (!a.resting || b.since != a.since) { edge } else { frame };
        if a.at() != b.at() || !(a.resting && b.resting) {
            (sight.at, sight.stride) = curve([a, b], (to - from) as f32, share(from, to));
        }

        Some(sight)
    }
}

/// The place and stride on the cubic that has both samples' places and strides, which are `frames` apart.
fn curve([a, b]: [&Sample; 2], frames: f32, share: f32) -> (Vec3, Vec3) {
    if share <= 0.0 || share >= 1.0 {
        let end = if share <= 0.0 { a } else { b };
        return (end.at(), end.stride());
    }

    let way = b.at() - a.at();
    let mean = way / frames;
    // A rest says nothing of the stride beside it.
    let [start, end] = [a, b].map(|sample| if sample.resting { mean } else { sample.stride() });
    let bend = ((start - mean) * (1.0 - share) - (end - mean) * share) * share * (1.0 - share);
    (a.at() + way * share + bend * frames.min(12.0), start.lerp(end, share))
}

pub(super) struct Tracks {
    /// In order of id.
    tracks: Vec<Track>,
    blank: Arc<[u8]>,
    /// Each with the frame that it happened on.
    news: Vec<(u32, Event)>,
    told: u64,
    plays: u64,
    hertz: f32,
}

impl Tracks {
    pub(super) fn new(content: &Content) -> Self {
        let blank = ProxyState::blank(content).into();
        let hertz = content.tick_rate().hertz() as f32;
        Self { tracks: Vec::new(), blank, news: Vec::new(), told: 0, plays: 0, hertz }
    }

    /// A quarter of a second.
    fn coast(&self) -> f64 {
        f64::from(self.hertz) / 4.0
    }

    /// Reads the news and the pawns of a snapshot.
    pub(super) fn read(
        &mut self,
        content: &Content,
        [number, frame]: [u32; 2],
        read: &mut Reader<'_>,
    ) -> Read<()> {
        while read.flag()? {
            let when = frame.saturating_sub(read.number(2)?);
            let pawn = PawnId(read.number(6)?);
            let event = NetEvent::read(content, pawn, &read.sparse()?).map_err(|_| Malformed)?;
            self.news.extend((self.news.len() < MAX_NEWS).then_some((when, event)));
        }

        while read.flag()? {
            let id = PawnId(read.number(6)?);
            let found = self.tracks.binary_search_by_key(&id, |track| track.id);
            let state = match read.flag()? {
                true => Some(self.read_pawn(found.ok(), [number, frame], read)?),
                false => None,
            };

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

    fn read_pawn(
        &mut self,
        at: Option<usize>,
        [number, frame]: [u32; 2],
        read: &mut Reader<'_>,
    ) -> Read<(Sample, Arc<[u8]>)> {
        let back = read.number(2)?;
        if back == 0 {
            let sample = Sample::read(frame, &Sample::default(), 0, read)?;
            return Ok((sample, delta::apply(&self.blank, &read.bytes()?)?.into()));
        }

        let track = &mut self.tracks[at.ok_or(Malformed)?];
        track.baseline = number.checked_sub(back).ok_or(Malformed)?;

        let mark =
            track.marks.iter().rfind(|mark| mark.number == track.baseline).ok_or(Malformed)?;
        let (base, likeness) = mark.state.as_ref().ok_or(Malformed)?;
        let sample = Sample::read(frame, base, frame - mark.frame, read)?;

        match sample.changed == base.changed {
            true => Ok((sample, likeness.clone())),
            false => Ok((sample, delta::apply(likeness, &read.bytes()?)?.into())),
        }
    }

    /// Shows every pawn but the client's own, `seconds` after it last did.
    pub(super) fn show(
        &mut self,
        picture: &mut ClientWorld<'_>,
        view: View,
        seconds: f32,
    ) -> Read<()> {
        let View { delay, own, controller, .. } = view;
        let coast = self.coast();
        for track in &mut self.tracks {
            // One that is shown may go a little further, so that none flickers at the edge.
            let reach = view.horizon.0 * if track.shown.is_some() { 1.1 } else { 1.0 };
            let is_far = track.latest.is_some_and(|own| own.1.distance(view.horizon.1) > reach);
            let seen = (Some(track.id) != own && !is_far).then(|| track.see(view.frame, coast));
            let Some(sight) = seen.flatten() else {
                track.shown = None;
                continue;
            };

            if track.shown.is_none_or(|shown| shown[0] != sight.stamps[0]) {
                picture.show_proxy(track.id, sight.likeness, controller).map_err(|_| Malformed)?;
            }

            let teleported = track.shown.is_some_and(|shown| shown[1] != sight.stamps[1]);
            let pose = ProxyPose {
                at: sight.at,
                velocity: sight.stride * self.hertz,
                aim: sight.aim,
                delay,
                teleported,
            };

            track.shown = Some(sight.stamps);
            picture.place_proxy(track.id, pose, &mut track.ride, seconds);
        }

        Ok(())
    }

    /// Shows them a tick on, tells the events up to then, and drops what is not needed any more.
    pub(super) fn play(&mut self, picture: &mut ClientWorld<'_>, view: View) -> Read<()> {
        self.show(picture, view, 1.0 / self.hertz)?;
        let View { frame: view, own, .. } = view;
        self.news.sort_by_key(|news| news.0);

        let due = self.news.partition_point(|news| f64::from(news.0) + 1.0 <= view);
        for (frame, event) in self.news.drain(..due) {
            self.told += 1;
            // After a freeze, old bursts do not all play at once.
            if view - f64::from(frame) < f64::from(self.hertz) {
                picture.add_proxy_event(event, Key::named("told").child(self.told));
            }
        }

        let tracks = &self.tracks;
        let is_shown = |id| {
            let found = tracks.binary_search_by_key(&id, |track| track.id);
            found.is_ok_and(|at| tracks[at].shown.is_some())
        };

        picture.retain(|id| Some(id) == own || is_shown(id));
        self.plays += 1;
        self.tracks.retain_mut(|Track { id, marks, baseline, .. }| {
            if !(u64::from(id.0) + self.plays).is_multiple_of(TIDYING) {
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

    /// Where a pawn has probably got to by `frame`, and its velocity.
    pub(super) fn ahead(&self, id: PawnId, frame: u32) -> Option<(Vec3, Vec3)> {
        let track = &self.tracks[self.tracks.binary_search_by_key(&id, |track| track.id).ok()?];
        let (then, at, stride) = track.latest?;
        let frames = frame.saturating_sub(then) as f32;
        Some((at + stride * frames.min(self.hertz / 2.0), stride * self.hertz))
    }
}
