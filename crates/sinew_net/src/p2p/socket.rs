//! A peer's socket.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use super::Session;
use crate::transport::{Arrival, MAX_DATAGRAM, MAX_READS, ServerTransport};
use crate::udp::UdpTransport;
use crate::{Link, LinkConditions};

/// Carries a [`Session`]'s packets. On each frame call [`PeerSocket::receive`] first and [`PeerSocket::send`] last.
///
/// Packets from any address but a peer's are dropped. They are not encrypted, unless the transport does that.
pub struct PeerSocket {
    transport: Box<dyn ServerTransport>,
    /// Each peer's address, by its number.
    peers: Vec<SocketAddr>,
    /// The added delay and loss on the way out.
    out: Link<(SocketAddr, Vec<u8>)>,
}

impl PeerSocket {
    /// Listens for UDP on an address. With port 0 the system chooses one.
    ///
    /// # Errors
    /// If the address cannot be bound.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        Ok(Self::over(UdpTransport::bind(address)?))
    }

    /// Listens on a transport.
    pub fn over(transport: impl ServerTransport + 'static) -> Self {
        let out = Link::new(LinkConditions::default(), transport.address().port().into());
        Self { transport: Box::new(transport), peers: Vec::new(), out }
    }

    /// The address that the socket listens on.
    pub fn address(&self) -> SocketAddr {
        self.transport.address()
    }

    /// Gives the address of every peer, this one too, in the order of their numbers.
    pub fn set_peers(&mut self, peers: &[SocketAddr]) {
        self.peers = peers.to_vec();
    }

    /// Adds delay, jitter and loss to what this peer sends. That is half of the round trip, so set it on each peer.
    pub fn set_conditions(&mut self, conditions: LinkConditions) {
        self.out.conditions = conditions;
    }

    /// Gives the session what has come. It never waits.
    pub fn receive(&mut self, now: Duration, session: &mut Session) {
        let mut buffer = [0; MAX_DATAGRAM];
        for _ in 0..MAX_READS {
            let Some(arrival) = self.transport.receive(&mut buffer) else { break };
            if let Arrival::Datagram(from, length) = arrival
                && let Some(peer) = self.peers.iter().position(|&peer| peer == from)
            {
                session.receive(now, peer, &buffer[..length]);
            }
        }
    }

    /// Sends what the session has.
    pub fn send(&mut self, now: Duration, session: &mut Session) {
        while let Some((peer, packet)) = session.poll_packet(now) {
            if let Some(&address) = self.peers.get(peer) {
                self.out.send(now, (address, packet));
            }
        }

        let has_ended = session.status().has_ended();
        while let Some((address, packet)) =
            self.out.receive(if has_ended { Duration::MAX } else { now })
        {
            self.transport.send(address, &packet);
        }
    }
}
