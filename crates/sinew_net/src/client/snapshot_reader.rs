//! Reading snapshots.

use std::collections::VecDeque;

use sinew_core::PawnId;
use sinew_sim::replication::{NetEvent, RemoteProjectile};
use sinew_sim::{Content, Event};

use crate::wire::{
    Ack, BASELINES, ID_ORDER, Malformed, Read, Reader, SnapshotHeader, Welcome, delta,
};

/// The most reports that wait for an update.
const MAX_REPORTS: usize = 256;

/// The most projectiles that wait for their time to be shown.
const MAX_WAITING_PROJECTILES: usize = 4096;

/// All that happened to the client's own pawn, to the other holders that it is told of, and to the world, in a run of frames.
pub(super) struct Report {
    pub frames: std::ops::Range<u32>,
    pub events: Vec<(u32, Event)>,
}

#[derive(Default)]
pub(super) struct SnapshotReader {
    pub ack: Ack,
    /// The frame of the latest snapshot.
    pub frame: u32,
    /// The owner's snapshots that the server may use as baselines, each with its number.
    owner_states: VecDeque<(u32, Vec<u8>)>,
    pub reports: VecDeque<Report>,
    /// Other players' projectiles that are not shown yet, each as it was when a frame began.
    pub projectiles: VecDeque<(u32, RemoteProjectile)>,
}

impl SnapshotReader {
    /// The latest snapshot's welcome, and the bytes of its owner's part.
    pub(super) fn latest(&self) -> Read<(Welcome, &[u8])> {
        let (_, bytes) = self.owner_states.back().ok_or(Malformed)?;
        postcard::take_from_bytes(bytes).map_err(|_| Malformed)
    }

    /// Reads the owner's part, the reports and the projectiles of a snapshot that is later than all before it.
    pub(super) fn read(
        &mut self,
        content: &Content,
        header: &SnapshotHeader,
        read: &mut Reader<'_>,
    ) -> Read<()> {
        if header.frame <= self.frame {
            return Err(Malformed);
        }

        let baseline = match self.owner_states.iter().find(|(number, _)| *number == header.baseline)
        {
            Some((_, bytes)) => &bytes[..],
            None if header.baseline == 0 => &[],
            None => return Err(Malformed),
        };
        let owner_state = delta::apply(baseline, &read.bytes()?)?;
        let oldest = header.baseline.max(header.number.saturating_sub(BASELINES));
        self.owner_states.retain(|(number, _)| *number >= oldest);
        self.owner_states.push_back((header.number, owner_state));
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
                    pawn = PawnId(read.number(ID_ORDER)?);
                }

                let event =
                    NetEvent::read(content, pawn, &read.sparse()?).map_err(|_| Malformed)?;
                events.push((frame, event));
            }

            if self.reports.len() == MAX_REPORTS {
                self.reports.pop_front();
            }
            self.reports.push_back(Report { frames: from..until, events });
        }

        while read.flag()? {
            let projectile =
                RemoteProjectile::read(content, &read.sparse()?).map_err(|_| Malformed)?;
            if self.projectiles.len() < MAX_WAITING_PROJECTILES {
                self.projectiles.push_back((header.frame, projectile));
            }
        }

        Ok(())
    }
}
