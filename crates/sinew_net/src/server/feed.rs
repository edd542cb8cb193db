//! One client's snapshots: what goes into each, and what becomes of it.
//!
//! State is sent against the latest that the client is known to have. An event is sent once, and again if its
//! snapshot is lost. A client takes no snapshot that a later one has overtaken, so none is heard twice.

use std::collections::VecDeque;

use sinew_core::PawnId;
use sinew_sim::Content;

use super::interest::{Interest, Told, Viewer};
use super::replication_cache::{News, ReplicationCache};
use crate::ServerStats;
use crate::wire::{
    Ack, BASELINES, Downward, Echo, MAX_PACKET, Malformed, OVERHEAD, Read, Writer, delta,
};

/// The most events of other pawns that wait for room. The farthest go first.
const MAX_NEWS: usize = 96;
/// The most events in one report.
const MAX_REPORTED: usize = 256;

/// All the events of the client's own pawn, and of no pawn, in a run of frames.
/// What it predicted for those frames, and is not here, never happened.
struct Report {
    from: u32,
    until: u32,
    events: Vec<News>,
}

struct Sent {
    number: u32,
    share: Vec<u8>,
    reports: Vec<Report>,
    news: Vec<(f32, News)>,
    pawns: Vec<Told>,
}

/// What a snapshot is made of, besides the census.
pub(super) struct Moment {
    pub frame: u32,
    pub through: u32,
    pub echo: Option<Echo>,
    pub share: Vec<u8>,
    pub viewer: Viewer,
}

pub(super) struct Feed {
    /// Of the latest snapshot.
    pub number: u32,
    frame: u32,
    pub acked: u32,
    baseline: Option<(u32, Vec<u8>)>,
    flying: VecDeque<Sent>,
    /// Since the latest snapshot.
    own: Vec<News>,
    reports: VecDeque<Report>,
    news: Vec<(f32, News)>,
    interest: Interest,
    /// The bytes that may be sent.
    credit: i64,
}

impl Feed {
    pub(super) fn new(frame: u32) -> Self {
        let (number, acked, baseline, flying, own, reports, news, interest, credit) =
            Default::default();
        Self { number, frame, acked, baseline, flying, own, reports, news, interest, credit }
    }

    /// Notes the latest tick's events for a client that had one of `pawns` in it.
    pub(super) fn hear(&mut self, census: &ReplicationCache, pawns: [Option<PawnId>; 2]) {
        let own =
            census.private.iter().filter(|news| news.pawn.is_none() || pawns.contains(&news.pawn));
        self.own.extend(own.take(MAX_REPORTED - self.own.len()).cloned());
    }

    pub(super) fn acknowledge(&mut self, ack: Ack) -> Read<()> {
        if ack.latest > self.number {
            return Err(Malformed);
        }

        self.acked = self.acked.max(ack.latest);
        while let Some(sent) = self.flying.pop_front_if(|sent| sent.number <= ack.latest) {
            match ack.has(sent.number) {
                Some(true) => {
                    self.baseline = Some((sent.number, sent.share));
                    self.interest.delivered(sent.pawns);
                }
                Some(false) => {
                    self.reports.extend(sent.reports);
                    self.news.extend(sent.news);
                }
                None => {}
            }
        }

        Ok(())
    }

    /// The next snapshot, which has `allowance` more bytes to spend.
    pub(super) fn snapshot(
        &mut self,
        content: &Content,
        census: &mut ReplicationCache,
        moment: Moment,
        allowance: i64,
        stats: &mut ServerStats,
    ) -> Vec<u8> {
        let Moment { frame, through, echo, share, viewer } = moment;
        self.number += 1;
        let number = self.number;
        self.baseline.take_if(|baseline| number - baseline.0 >= BASELINES);

        let (baseline, old) = self.baseline.as_ref().map_or((0, &[][..]), |(at, old)| (*at, old));
        stats.full_states += u64::from(baseline == 0);
        let mut out = Downward { number, frame, baseline, through, echo }.write();
        out.bytes(&delta::between(old, &share));
        let reports = self.write_reports(frame, &mut out);

        // Before the pawns that have gone are dropped, so that their last events are heard.
        self.gather_news(census, frame, content.tick_rate().hertz(), stats);
        self.interest.update(census, viewer, content.net().relevance, number);
        self.frame = frame;
        self.credit = (self.credit + allowance).clamp(-30 * allowance, 2 * allowance);

        // Others get a little even when the client's own state has taken all.
        let room = ((self.credit.max(0) as usize).saturating_sub(OVERHEAD + 8))
            .max(out.len() + allowance as usize / 8)
            .min(MAX_PACKET - 200);
        let news = self.write_news(frame, (out.len() * 3 + room * 2) / 5, &mut out);
        let pawns = self.interest.write(census, [number, frame], room, &mut out);

        let packet = out.finish();
        self.credit -= (packet.len() + OVERHEAD) as i64;
        if self.flying.len() == BASELINES as usize {
            self.flying.pop_front();
        }

        self.flying.push_back(Sent { number, share, reports, news, pawns });
        packet
    }

    fn write_reports(&mut self, frame: u32, out: &mut Writer) -> Vec<Report> {
        let excess = self.reports.len().saturating_sub(BASELINES as usize);
        self.reports.drain(..excess);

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
            for news in &report.events {
                out.number(news.frame - report.from, 1);
                if out.flag(
                    news.pawn.is_some() && std::mem::replace(&mut pawn, news.pawn) != news.pawn,
                ) {
                    out.number(news.pawn.unwrap_or_default().0, 6);
                }
                out.sparse(&news.bytes);
            }

            written.push(report);
            next = self.reports.pop_front_if(|_| out.len() < MAX_PACKET / 2);
        }

        out.flag(false);
        written
    }

    fn gather_news(
        &mut self,
        census: &ReplicationCache,
        frame: u32,
        second: u32,
        stats: &mut ServerStats,
    ) {
        let fresh =
            census.public.range(census.public.partition_point(|news| news.frame < self.frame)..);
        let heard =
            fresh.filter_map(|news| Some((self.interest.distance(news.pawn?)?, news.clone())));
        self.news.extend(heard);

        let before = self.news.len();
        self.news.retain(|(_, news)| frame - news.frame <= second);
        self.news.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.news.truncate(MAX_NEWS);
        stats.dropped_events += (before - self.news.len()) as u64;
    }

    fn write_news(&mut self, frame: u32, room: usize, out: &mut Writer) -> Vec<(f32, News)> {
        let mut count = 0;
        while let Some((_, news)) = self.news.get(count).filter(|_| out.len() < room || count == 0)
        {
            out.flag(true);
            out.number(frame - news.frame, 2);
            out.number(news.pawn.unwrap_or_default().0, 6);
            out.sparse(&news.bytes);
            count += 1;
        }

        out.flag(false);
        self.news.drain(..count).collect()
    }
}
