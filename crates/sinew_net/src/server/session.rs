//! One connection: its handshake, its limits, and its packets.

use std::time::Duration;

use sinew_core::PawnId;
use sinew_sim::{Content, ControllerId};

use super::inbox::Inbox;
use super::interest::Viewer;
use super::snapshot_writer::SnapshotWriter;
use crate::wire::CorrectionTotals;
use crate::wire::{CommandsHeader, Echo, Input, Malformed, Pieces, Read, Reader};
use crate::{AHEAD, DisconnectReason, ServerStats};

/// A client may send this many packets for each tick.
const PACKETS_PER_TICK: f32 = 4.0;
/// For how many seconds a client may save its allowance of packets up.
const SAVED_UP: f32 = 4.0;

pub(super) enum SessionState {
    /// The server has waited for a hello since this time.
    Greeting(Duration),
    /// The client has other content, and has been told what the server runs since this time.
    Refused(Duration),
    Joined(Box<Member>),
}

pub(super) struct Session {
    pub state: SessionState,
    pub heard_at: Duration,
    /// A message that outgrew a packet. Nothing else is sent until it has arrived.
    pub pieces: Option<Pieces>,
    /// How many packets the client may still send.
    allowed: f32,
}

impl Session {
    pub(super) fn new(now: Duration) -> Self {
        Self { state: SessionState::Greeting(now), heard_at: now, pieces: None, allowed: f32::MAX }
    }

    pub(super) fn member(&self) -> Option<&Member> {
        if let SessionState::Joined(member) = &self.state { Some(member) } else { None }
    }

    /// Counts a packet against the client's allowance, and fails if that is spent.
    pub(super) fn admit(
        &mut self,
        now: Duration,
        content: &Content,
    ) -> Result<(), DisconnectReason> {
        let rate = PACKETS_PER_TICK * content.tick_rate().hertz().max(30) as f32;
        let waited = now.saturating_sub(std::mem::replace(&mut self.heard_at, now)).as_secs_f32();
        // After a pause of the server's, all that was sent in it comes at once.
        self.allowed = (self.allowed + waited * rate).min(rate * SAVED_UP.max(waited)) - 1.0;
        if self.allowed >= 0.0 { Ok(()) } else { Err(DisconnectReason::Flooding) }
    }
}

/// A player or a spectator.
pub(super) struct Member {
    /// `None` for a spectator.
    pub controller: Option<ControllerId>,
    pub inbox: Inbox,
    /// The highest totals that the client has reported.
    corrections: CorrectionTotals,
    pub snapshots: SnapshotWriter,
    pub viewer: Viewer,
    /// The member's pawn as the latest tick began.
    pub pawn: Option<PawnId>,
    /// The echo of the first packet to come since the latest snapshot.
    pub echo: Option<Echo>,
    /// The lowest number of the member's packets, the highest, and how many have come.
    packets: Option<[u32; 3]>,
    /// One bit for each packet that has come, back from the highest number.
    recent: u64,
}

impl Member {
    pub(super) fn new(controller: Option<ControllerId>, frame: u32) -> Self {
        Self {
            controller,
            inbox: Inbox::default(),
            corrections: [0; 3],
            snapshots: SnapshotWriter::new(frame),
            viewer: Viewer::default(),
            pawn: None,
            echo: None,
            packets: None,
            recent: 0,
        }
    }

    /// Notes that packet `number` has come in time for `frame`. False if it has come before.
    pub(super) fn count(&mut self, number: u32, frame: u32) -> bool {
        let [first, highest, come] = self.packets.get_or_insert([number, number, 0]);
        self.recent = self.recent.checked_shl(number.saturating_sub(*highest)).unwrap_or(0);
        *first = number.min(*first);
        *highest = number.max(*highest);

        let Some(bit) = 1_u64.checked_shl(*highest - number).filter(|bit| self.recent & bit == 0)
        else {
            return false;
        };

        self.recent |= bit;
        *come = come.wrapping_add(1);
        let lost = (*highest - *first).wrapping_add(1).wrapping_sub(*come) as u8;
        self.echo.get_or_insert(Echo { number, frame, lost }).lost = lost;
        true
    }

    /// Takes a packet of commands, when the next frame to be run is `frame`.
    pub(super) fn receive(
        &mut self,
        body: &[u8],
        frame: u32,
        content: &Content,
        stats: &mut ServerStats,
    ) -> Read<()> {
        let mut read = Reader::new(body);
        let header = CommandsHeader::read(&mut read)?;
        if header.count > 2 * content.tick_rate().ticks(AHEAD) {
            return Err(Malformed);
        } else if !self.count(header.number, frame) {
            return Ok(());
        }

        self.snapshots.acknowledge(header.ack)?;
        if let Some(totals) = header.corrections {
            self.count_corrections(totals, stats);
        }
        if self.controller.is_none() {
            self.viewer.at = header.focus.unwrap_or(self.viewer.at);
            return Ok(());
        }

        let mut input = Input::default();
        for own in header.first_frame..header.first_frame + header.count {
            input = Input::read(&input, content, &mut read)?;
            self.inbox.receive(frame, own, &input, content.tick_rate(), stats);
        }
        Ok(())
    }
}

impl Member {
    /// Adds what is new in a client's totals to the server's. A client may lie, so one report adds only so much.
    fn count_corrections(&mut self, totals: CorrectionTotals, stats: &mut ServerStats) {
        const MOST: CorrectionTotals = [256, 256, 100_000];

        let sums = [
            &mut stats.corrections,
            &mut stats.moving_corrections,
            &mut stats.corrected_millimetres,
        ];
        for (index, sum) in sums.into_iter().enumerate() {
            *sum +=
                u64::from(totals[index].saturating_sub(self.corrections[index]).min(MOST[index]));
            self.corrections[index] = self.corrections[index].max(totals[index]);
        }
    }
}
