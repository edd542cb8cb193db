//! A client's socket.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use renetcode::{ClientAuthentication, NETCODE_MAX_PACKET_BYTES, NetcodeClient};

use super::messages::Messages;
use super::{Token, unix_time};
use crate::{Client, ClientStatus, DisconnectReason, Link, LinkConditions, duration};

/// The most datagrams that one call reads, so that a flood cannot hold up a frame.
const MAX_READS: usize = 4096;

/// Carries a [`Client`]'s packets. On each frame call [`UdpClient::receive`] first and [`UdpClient::send`] last.
pub struct UdpClient {
    socket: UdpSocket,
    server: SocketAddr,
    netcode: NetcodeClient,
    /// When the socket was first updated, and when it was last.
    times: Option<[Duration; 2]>,
    messages: Messages,
    /// The added delay and loss on the way to the server.
    up: Link,
    /// The same on the way back.
    down: Link,
}

impl UdpClient {
    /// Starts to connect to a token's server.
    ///
    /// # Errors
    /// If there is no socket to be had.
    pub fn connect(token: &Token) -> io::Result<Self> {
        let server = token.address();
        let own: IpAddr = match server.ip() {
            own if own.is_loopback() => own,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };

        let socket = UdpSocket::bind((own, 0))?;
        socket.set_nonblocking(true)?;

        let authentication = ClientAuthentication::Secure { connect_token: token.0.clone() };
        let netcode = NetcodeClient::new(unix_time(), authentication).map_err(io::Error::other)?;
        let seed = token.client().0;

        Ok(Self {
            socket,
            server,
            netcode,
            times: None,
            messages: Messages::new(Duration::ZERO),
            up: Link::new(LinkConditions::default(), seed),
            down: Link::new(LinkConditions::default(), seed ^ (1 << 63)),
        })
    }

    /// Adds delay, jitter and loss to the real ones, to see how a game feels with them.
    pub fn set_conditions(&mut self, conditions: LinkConditions) {
        self.up.conditions = conditions;
        self.down.conditions = conditions;
    }

    /// The delay, jitter and loss that are added.
    pub fn conditions(&self) -> LinkConditions {
        self.up.conditions
    }

    /// Gives the client what has come. It never waits.
    pub fn receive(&mut self, now: Duration, client: &mut Client) {
        let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
        for _ in 0..MAX_READS {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) if from == self.server => {
                    if let Some(payload) = self.netcode.process_packet(&mut buffer[..length]) {
                        self.down.send(now, payload.to_vec());
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                _ => {}
            }
        }

        // The server's reason for closing comes just before it closes.
        let closed = self.netcode.disconnect_reason();
        while let Some(payload) =
            self.down.receive(if closed.is_some() { Duration::MAX } else { now })
        {
            if !self.messages.take(&payload) {
                client.receive(now, &payload);
            }
        }

        let patience = duration(client.content().net().timeout);
        if let Some(reason) = closed {
            client.end(DisconnectReason::Transport(reason.to_string()));
        } else if self.messages.is_broken() {
            client.end(DisconnectReason::Malformed);
        } else if self.netcode.is_connecting() {
            // The wait is long enough for the server to give up on an earlier connection with this id.
            client.wait(now);
            if self.times.is_some_and(|[first, _]| now > first + patience * 3 / 2) {
                client.end(DisconnectReason::Transport(format!(
                    "{} did not answer: no server is there, or it does not accept this token",
                    self.server
                )));
            }
        }
    }

    /// Sends what the client has. Once that has ended, this closes the connection.
    pub fn send(&mut self, now: Duration, client: &mut Client) {
        let [_, last] = self.times.get_or_insert([now; 2]);
        let elapsed = now.saturating_sub(std::mem::replace(last, now));
        if self.netcode.is_disconnected() {
            return;
        }

        let socket = &self.socket;
        let ended = matches!(client.status(), ClientStatus::Ended(_));

        // A datagram that cannot go is one more that is lost.
        if let Some((datagram, to)) = self.netcode.update(elapsed) {
            let _ = socket.send_to(datagram, to);
        }
        if self.netcode.is_connected() {
            let packets = std::iter::from_fn(|| client.poll_packet(now));
            for payload in packets.chain(self.messages.payloads(now)) {
                self.up.send(now, payload);
            }
        }

        while let Some(payload) = self.up.receive(if ended { Duration::MAX } else { now }) {
            if let Ok((to, datagram)) = self.netcode.generate_payload_packet(&payload) {
                let _ = socket.send_to(datagram, to);
            }
        }

        if ended && let Ok((to, datagram)) = self.netcode.disconnect() {
            let _ = socket.send_to(datagram, to);
        }
    }

    /// Queues one of the game's own messages, which arrive once and in order.
    /// False if it is over [`MAX_MESSAGE`](super::MAX_MESSAGE), or 64 KiB wait already.
    pub fn send_message(&mut self, message: &[u8]) -> bool {
        self.messages.queue(message)
    }

    /// The next of the game's own messages. The connection ends once 64 KiB of them are unread.
    pub fn poll_message(&mut self) -> Option<Vec<u8>> {
        self.messages.next()
    }
}
