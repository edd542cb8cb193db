//! Connections over any transport that carries datagrams.
//!
//! A transport only moves bytes, and may lose, double or reorder them. [`Connection`] and [`Listener`] add the rest, so it
//! is the same on each: netcode's tokens and encryption, and renet for a game's own reliable messages.
//!
//! [`udp`](crate::udp) has the loop that drives them. This transport is a pair of queues within one process:
//!
//! ```
//! use std::collections::VecDeque;
//! use std::sync::{Arc, Mutex};
//! use sinew_net::transport::{ClientTransport, Datagram};
//!
//! type Queue = Arc<Mutex<VecDeque<Vec<u8>>>>;
//!
//! struct Pipe {
//!     up: Queue,
//!     down: Queue,
//! }
//!
//! impl ClientTransport for Pipe {
//!     fn send(&mut self, datagram: &[u8]) {
//!         self.up.lock().unwrap().push_back(datagram.to_vec());
//!     }
//!
//!     fn receive(&mut self, buffer: &mut Datagram) -> std::io::Result<Option<usize>> {
//!         let Some(datagram) = self.down.lock().unwrap().pop_front() else { return Ok(None) };
//!         buffer[..datagram.len()].copy_from_slice(&datagram);
//!         Ok(Some(datagram.len()))
//!     }
//! }
//! ```

mod connection;
#[cfg(any(feature = "browser", feature = "web_server"))]
pub(crate) mod halves;
mod header;
mod listener;
pub(crate) mod messages;
mod refusal;
mod routes;
mod token;

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

pub use connection::Connection;
pub use listener::{Access, Listener};
pub use messages::MAX_MESSAGE;
pub use refusal::TokenRefusal;
pub use token::{SecretKey, Token};

/// The most bytes in a datagram that a transport is given, or gives.
pub const MAX_DATAGRAM: usize = renetcode::NETCODE_MAX_PACKET_BYTES;
/// The most datagrams that one call reads from a transport, so that a flood cannot hold up a tick.
pub(crate) const MAX_READS: usize = 4096;
/// netcode's name for the protocol. It never changes, so that two versions get far enough to say that they differ.
const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"sinewnet");

/// Room for one datagram.
pub type Datagram = [u8; MAX_DATAGRAM];

/// Carries datagrams between a client and its one server. No method may wait.
pub trait ClientTransport: Send + Sync {
    /// Sends a datagram. One that cannot go is dropped.
    fn send(&mut self, datagram: &[u8]);

    /// Puts the next datagram that has come in `buffer`, and returns its length.
    ///
    /// # Errors
    /// Once the transport has failed or closed, and all that came before has been given. That ends the client.
    fn receive(&mut self, buffer: &mut Datagram) -> io::Result<Option<usize>>;
}

/// What a [`ServerTransport`] has received.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// A datagram of this length, from this address, is in the buffer.
    Datagram(SocketAddr, usize),
    /// The transport's connection with this address has closed.
    Closed(SocketAddr),
    /// The transport has refused a connection from this address.
    Refused(SocketAddr, TokenRefusal),
}

/// Carries datagrams between one side and many others. No method may wait.
///
/// A transport that has no addresses of its own makes one up for each connection.
pub trait ServerTransport: Send + Sync {
    /// The transport's name, in logs.
    fn name(&self) -> &'static str;

    /// The address that the transport listens on.
    fn address(&self) -> SocketAddr;

    /// Sends a datagram. One that cannot go is dropped.
    fn send(&mut self, to: SocketAddr, datagram: &[u8]);

    /// The next thing that has come. A datagram is put in `buffer`.
    fn receive(&mut self, buffer: &mut Datagram) -> Option<Arrival>;

    /// Tells the transport that an address has shown a good token. It may close other connections after a while.
    fn admit(&mut self, _peer: SocketAddr) {}

    /// Tells the transport that nothing more will be sent to an address.
    fn close(&mut self, _peer: SocketAddr) {}
}

/// The time since 1970, by which tokens expire.
#[allow(clippy::disallowed_types, reason = "tokens are outside any tick")]
pub(crate) fn unix_time() -> Duration {
    web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
