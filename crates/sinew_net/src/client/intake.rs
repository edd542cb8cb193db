//! Reading snapshots.

use std::collections::VecDeque;

use sinew_core::PawnId;
use sinew_sim::replication::NetEvent;
use sinew_sim::{Content, Event};

use crate::wire::{Ack, BASELINES, Downward, Malformed, Read, Reader, Welcome, delta};

/// The most reports that wait for an update.
const MAX_REPORTS: usize = 256;

/// All that happened to the client's own pawn, and to no pawn, in a run of frames.
pub(super) struct Report {
    pub frames: std::ops::Range<u32>,
    pub events: Vec<(u32, Event)>,
}

#[derive(Default)]
pub(super) struct Intake {
    pub ack: Ack,
    /// Of the latest snapshot.
    pub frame: u32,
    /// Those that the server may use as baselines, each with its snapshot's number.
    shares: VecDeque<(u32, Vec<u8>)>,
    pub reports: VecDeque<Report>,
}

impl Intake {
    /// The latest snapshot's welcome and share.
    pub(super) fn latest(&self) -> Read<(Welcome, &[u8])> {
        postcard::take_from_bytes(&self.shares.back().ok_or(Malformed)?.1).map_err(|_| Malformed)
    }

    /// Reads the share and the reports of a snapshot that is later than all before it.
    pub(super) fn read(
        &mut self,
        content: &Content,
        header: &Downward,
        read: &mut Reader<'_>,
    ) -> Read<()> {
        let old =
            self.shares.iter().find(|share| share.0 == header.baseline).map(|share| &share.1[..]);
        let old =
            old.or((header.baseline == 0).then_some(&[])).filter(|_| header.frame > self.frame);
        let share = delta::apply(old.ok_or(Malformed)?, &read.bytes()?)?;
        let oldest = header.baseline.max(header.number.saturating_sub(BASELINES));
        self.shares.retain(|share| share.0 >= oldest);
        self.shares.push_back((header.number, share));
        self.ack.advance(header.number);
        self.frame = header.frame;

        while read.flag()? {
            let until = header.frame.checked_sub(read.number(1)?).ok_or(Malformed)?;
            let from = until.checked_sub(read.number(2)?).ok_or(Malformed)?;
            let mut events = Vec::new();
            let mut pawn = PawnId(0);

            for _ in 0..read.number(0)? {
                let frame = from.saturating_add(read.number(1)?);
                if read.flag()? {
                    pawn = PawnId(read.number(6)?);
                }

                events.push((
                    frame,
                    NetEvent::read(content, pawn, &read.sparse()?).map_err(|_| Malformed)?,
                ));
            }

            if self.reports.len() == MAX_REPORTS {
                self.reports.pop_front();
            }
            self.reports.push_back(Report { frames: from..until, events });
        }

        Ok(())
    }
}
