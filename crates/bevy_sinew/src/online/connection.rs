//! The other side of a match that this app does not host, and the ticks that it calls for.

use std::time::Duration;

use sinew::net::ClientStatus;

#[cfg(feature = "p2p")]
use super::peers::Peers;
use super::server_link::ServerLink;

/// After this long with no tick, input is no longer kept waiting for one.
const MAX_REST: Duration = Duration::from_millis(250);

/// Whom a match is played with.
pub(crate) enum Remote {
    Server(Box<ServerLink>),
    #[cfg(feature = "p2p")]
    Peers(Box<Peers>),
}

/// A connection to a server or to peers.
pub(crate) struct Connection {
    pub remote: Remote,
    pub now: Duration,
    /// The ticks that this frame still has to predict.
    pub due: u32,
    /// When the latest tick was predicted.
    pub ticked_at: Option<Duration>,
    /// How many ticks the picture on the screen is behind the world.
    pub age: f32,
    /// The status that the game was last told of.
    pub reported_status: ClientStatus,
}

impl Connection {
    pub(super) fn new(remote: Remote) -> Self {
        Self {
            remote,
            now: Duration::ZERO,
            due: 0,
            ticked_at: None,
            age: 0.0,
            reported_status: ClientStatus::Joining,
        }
    }

    pub(super) fn is_ticking(&self) -> bool {
        self.ticked_at.is_some_and(|then| self.now < then + MAX_REST)
    }

    pub(super) fn server_link(&self) -> Option<&ServerLink> {
        match &self.remote {
            Remote::Server(link) => Some(link),
            #[cfg(feature = "p2p")]
            Remote::Peers(_) => None,
        }
    }

    pub(super) fn server_link_mut(&mut self) -> Option<&mut ServerLink> {
        match &mut self.remote {
            Remote::Server(link) => Some(link),
            #[cfg(feature = "p2p")]
            Remote::Peers(_) => None,
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match &mut self.remote {
            Remote::Server(link) => link.leave(self.now),
            #[cfg(feature = "p2p")]
            Remote::Peers(peers) => peers.leave(self.now),
        }
    }
}
