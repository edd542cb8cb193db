//! A client's side of a connection.

use std::io;
use std::net::SocketAddr;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use renetcode::{ClientAuthentication, NetcodeClient};

use super::messages::Messages;
use super::{ClientTransport, MAX_DATAGRAM, MAX_READS, Token, header, unix_time};
use crate::udp::UdpToServer;
use crate::{Client, DisconnectReason, Link, LinkConditions, duration};

/// Carries a [`Client`]'s packets over a transport. On each frame call [`Connection::receive`] first and [`Connection::send`] last.
pub struct Connection {
    transport: AssertUnwindSafe<Box<dyn ClientTransport>>,
    /// The address in the token.
    server: SocketAddr,
    netcode: NetcodeClient,
    /// When the connection was first updated, and when it was last.
    times: Option<[Duration; 2]>,
    messages: Messages,
    /// The added delay and loss on the way to the server.
    up: Link,
    /// The same on the way back.
    down: Link,
}

impl Connection {
    /// Starts to connect to a token's server, over UDP.
    ///
    /// # Errors
    /// If there is no socket to be had.
    pub fn connect(token: &Token) -> io::Result<Self> {
        Self::over(UdpToServer::open(token.address())?, token)
    }

    /// Starts to connect with a token, over a transport that leads to its server.
    ///
    /// # Errors
    /// If netcode cannot use the token.
    pub fn over(transport: impl ClientTransport + 'static, token: &Token) -> io::Result<Self> {
        let authentication = ClientAuthentication::Secure { connect_token: token.0.clone() };
        let netcode = NetcodeClient::new(unix_time(), authentication).map_err(io::Error::other)?;
        let seed = token.client().0;

        Ok(Self {
            transport: AssertUnwindSafe(Box::new(transport)),
            server: token.address(),
            netcode,
            times: None,
            messages: Messages::new(Duration::ZERO),
            up: Link::new(LinkConditions::default(), seed),
            down: Link::new(LinkConditions::default(), !seed),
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
        let failure = self.read_transport(now).err();

        // The server's reason for closing comes just before it closes.
        let closed = self.netcode.disconnect_reason().map(|reason| reason.to_string());
        let closed = closed.or(failure.map(|error| error.to_string()));
        while let Some(payload) =
            self.down.receive(if closed.is_some() { Duration::MAX } else { now })
        {
            if !self.messages.take(&payload) {
                client.receive(now, &payload);
            }
        }

        let patience = duration(client.content().net().timeout);
        if let Some(reason) = closed {
            client.end(DisconnectReason::Transport(reason));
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

    /// Decrypts the datagrams that have come, and puts their payloads on the link down.
    fn read_transport(&mut self, now: Duration) -> io::Result<()> {
        let mut buffer = [0; MAX_DATAGRAM];
        for _ in 0..MAX_READS {
            let Some(length) = self.transport.receive(&mut buffer)? else { break };
            let datagram = &mut buffer[..length];
            if header::is_sound(datagram)
                && let Some(payload) = self.netcode.process_packet(datagram)
            {
                self.down.send(now, payload.to_vec());
            }
        }
        Ok(())
    }

    /// Sends what the client has. Once that has ended, this closes the connection.
    pub fn send(&mut self, now: Duration, client: &mut Client) {
        let [_, last] = self.times.get_or_insert([now; 2]);
        let elapsed = now.saturating_sub(std::mem::replace(last, now));
        if self.netcode.is_disconnected() {
            return;
        }

        let ended = client.status().has_ended();

        if let Some((datagram, _)) = self.netcode.update(elapsed) {
            self.transport.send(datagram);
        }
        if self.netcode.is_connected() {
            let packets = std::iter::from_fn(|| client.poll_packet(now));
            for payload in packets.chain(self.messages.payloads(now)) {
                self.up.send(now, payload);
            }
        }

        while let Some(payload) = self.up.receive(if ended { Duration::MAX } else { now }) {
            if let Ok((_, datagram)) = self.netcode.generate_payload_packet(&payload) {
                self.transport.send(datagram);
            }
        }

        if ended && let Ok((_, datagram)) = self.netcode.disconnect() {
            self.transport.send(datagram);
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
