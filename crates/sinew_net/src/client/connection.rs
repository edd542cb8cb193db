//! A client's packets, in and out.

use std::time::Duration;

use super::{Client, ClientStatus};
use crate::wire::CorrectionTotals;
use crate::wire::{
    CommandsHeader, Hello, Malformed, Mismatch, OVERHEAD, Reader, SnapshotHeader, decode, encode,
    kind, unaddressed,
};
use crate::{DisconnectReason, duration};

/// With no commands to send, a packet goes this often.
const KEEP_ALIVE: Duration = Duration::from_millis(100);

impl Client {
    /// Takes a packet from the server.
    pub fn receive(&mut self, now: Duration, packet: &[u8]) {
        let (number, body) = unaddressed(packet);
        if number > 0 {
            // A guest who has left may still be sent a few packets.
            if let Some(guest) = self.guests.all.iter_mut().find(|guest| guest.number == number) {
                guest.client.receive(now, body);
            }
        } else if !self.status.has_ended() {
            self.stats.bytes_down += (packet.len() + OVERHEAD) as u64;
            self.heard_at = Some(now);
            if let Err(reason) = self.read(now, packet, true) {
                self.end(reason);
            }
        }
    }

    fn read(
        &mut self,
        now: Duration,
        packet: &[u8],
        may_be_piece: bool,
    ) -> Result<(), DisconnectReason> {
        match packet.split_first().ok_or(Malformed)? {
            (&kind::SNAPSHOT, body) => self.read_snapshot(now, body),
            (&kind::PIECE, body) if may_be_piece => match self.assembly.add(body)? {
                Some(whole) => self.read(now, &whole, false),
                None => Ok(()),
            },
            (&kind::MISMATCH, body) => {
                Err(decode::<Mismatch>(body)?.against(&self.content, "server"))
            }
            (&kind::BYE, body) => Err(decode(body)?),
            (&kind::HELLO, body) => {
                Hello::check_protocol(body).and(Err(DisconnectReason::Malformed))
            }
            _ => Err(DisconnectReason::Malformed),
        }
    }

    fn read_snapshot(&mut self, now: Duration, body: &[u8]) -> Result<(), DisconnectReason> {
        let mut read = Reader::new(body);
        let header = SnapshotHeader::read(&mut read)?;
        // A snapshot that a later one has overtaken is dropped.
        let Some(skipped) = header.number.checked_sub(self.snapshots.ack.latest.saturating_add(1))
        else {
            return Ok(());
        };

        self.snapshots.read(&self.content, &header, &mut read)?;
        self.tracks.read(&self.content, [header.number, header.frame], &mut read)?;
        self.outbox.acknowledge(header.through);

        // A long gap is an outage, which says little of the link after it.
        let skipped = f64::from(skipped.min(4));
        self.clock.loss_down.add(skipped, skipped + 1.0);

        let time = self.ticks(now);
        if let Some(echo) = header.echo {
            self.clock.record(time, header.frame, echo);
        }
        self.unread = true;
        self.snapshot_at = now;
        Ok(())
    }

    /// Holds off the client's time-out, while a transport is still connecting.
    #[cfg(feature = "udp")]
    pub(crate) fn wait(&mut self, now: Duration) {
        self.heard_at = Some(now);
    }

    pub(super) fn time_out(&mut self, now: Duration) {
        if now > *self.heard_at.get_or_insert(now) + duration(self.content.net().timeout) {
            self.end(DisconnectReason::TimedOut);
        }
    }

    /// Ends the client's connection. Only the first reason is kept. A transport calls this when it fails.
    pub fn end(&mut self, reason: DisconnectReason) {
        if !self.status.has_ended() {
            // After an accident no goodbye is sent, so that the server keeps the player's slot.
            self.goodbyes_left = if reason.is_accident() { 0 } else { crate::GOODBYES };
            self.status = ClientStatus::Ended(reason);
        }
    }

    /// Leaves the match. Send the client's last packets, and the server frees its slot at once.
    pub fn leave(&mut self) {
        self.end(DisconnectReason::Left);
    }

    /// The totals that go with packet `number`, for the server's metrics. They are sent about twice a second.
    fn correction_totals(&self, number: u32) -> Option<CorrectionTotals> {
        const PERIOD: u32 = 16;

        let stats = self.stats;
        let totals = [stats.corrections, stats.moves, (stats.moved_metres * 1000.0) as u64];
        (stats.corrections > 0 && number.is_multiple_of(PERIOD))
            .then(|| totals.map(|total| total as u32))
    }

    /// The next packet to send. Call it until it gives none.
    pub fn poll_packet(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.poll_own_packet(now).or_else(|| self.poll_guest_packet(now))
    }

    fn poll_own_packet(&mut self, now: Duration) -> Option<Vec<u8>> {
        let is_time = self.sent_at.is_none_or(|sent| now >= sent + KEEP_ALIVE);
        let packet = if let ClientStatus::Ended(_) = self.status {
            self.goodbyes_left = self.goodbyes_left.checked_sub(1)?;
            vec![kind::BYE]
        } else if !is_time && !self.outbox.is_due(self.send_interval()) {
            return None;
        } else if self.snapshots.ack.latest == 0 {
            let number = self.clock.stamp(self.ticks(now));
            let content = Hello::hash(&self.content);
            encode(&Hello::start(), &Hello { number, content, spectator: self.local.is_none() })
        } else {
            let number = self.clock.stamp(self.ticks(now));
            let focus = self.local.is_none().then_some(self.focus);
            self.outbox.packet(CommandsHeader {
                number,
                ack: self.snapshots.ack,
                focus,
                corrections: self.correction_totals(number),
                first_frame: 0,
                count: 0,
            })
        };

        self.sent_at = Some(now);
        self.stats.bytes_up += (packet.len() + OVERHEAD) as u64;
        Some(packet)
    }
}
