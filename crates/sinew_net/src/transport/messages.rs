//! A game's own messages, on a reliable and ordered channel of renet's.

use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

/// The most bytes in one of a game's own messages.
pub const MAX_MESSAGE: usize = 1024;
/// The first byte of a payload that is renet's. No packet of Sinew's starts with it.
const MARK: u8 = 0xFF;
/// How often acknowledgements go, and lost messages go again.
const ROUND: Duration = Duration::from_millis(200);
const CHANNEL: u8 = 0;
/// The most payloads that are taken in one round.
const PAYLOADS_PER_ROUND: u32 = 64;
/// The most bytes of messages that are sent in one round.
const BYTES_PER_ROUND: u64 = 8 << 10;
/// The most bytes of messages that wait, each way.
const MAX_WAITING_BYTES: usize = 64 << 10;

pub(crate) struct Messages {
    connection: RenetClient,
    updated_at: Duration,
    next_round: Duration,
    /// How many more payloads are taken in this round.
    allowed: u32,
}

impl Messages {
    pub(crate) fn new(now: Duration) -> Self {
        let send_type = SendType::ReliableOrdered { resend_time: ROUND * 3 / 2 };
        let channels = vec![ChannelConfig {
            channel_id: CHANNEL,
            max_memory_usage_bytes: MAX_WAITING_BYTES,
            send_type,
        }];
        let mut connection = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: BYTES_PER_ROUND,
            server_channels_config: channels.clone(),
            client_channels_config: channels,
        });

        connection.set_connected();
        Self { connection, updated_at: now, next_round: now, allowed: PAYLOADS_PER_ROUND }
    }

    /// Queues a message. Returns false if it is too long, or 64 KiB of messages have not arrived yet.
    pub(crate) fn queue(&mut self, message: &[u8]) -> bool {
        let fits = message.len() <= MAX_MESSAGE
            && self.connection.can_send_message(CHANNEL, message.len());
        if fits {
            self.connection.send_message(CHANNEL, message.to_vec());
            self.next_round = Duration::ZERO;
        }
        fits
    }

    /// Takes a payload if it is one of renet's, and returns whether it was.
    pub(crate) fn take(&mut self, payload: &[u8]) -> bool {
        let Some(packet) = payload.strip_prefix(&[MARK]) else { return false };
        // Only whole messages (0) and acknowledgements (4): renet trusts the index in a slice of a long one.
        if matches!(packet.first(), Some(0 | 4)) && self.allowed > 0 {
            self.allowed -= 1;
            self.connection.process_packet(packet);
        }
        true
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.connection.is_disconnected()
    }

    pub(crate) fn next(&mut self) -> Option<Vec<u8>> {
        self.connection.receive_message(CHANNEL).map(Vec::from)
    }

    /// The payloads that are due.
    pub(crate) fn payloads(&mut self, now: Duration) -> Vec<Vec<u8>> {
        if now < self.next_round {
            return Vec::new();
        }

        self.connection.update(now.saturating_sub(self.updated_at));
        self.updated_at = now;
        self.next_round = now + ROUND;
        self.allowed = PAYLOADS_PER_ROUND;
        self.connection
            .get_packets_to_send()
            .iter()
            .map(|packet| [&[MARK], &packet[..]].concat())
            .collect()
    }
}
