//! The limit on connections that have shown no token.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio_util::sync::CancellationToken;

/// The most connections that have shown no token. netcode limits those that have.
const MAX_WAITING: usize = 256;

/// A connection's place among those that the server holds.
pub(super) struct Ticket {
    pub peer: SocketAddr,
    /// Cancelled when the connection is to close at once.
    pub eviction: CancellationToken,
    is_admitted: AtomicBool,
}

impl Ticket {
    /// Notes that the connection has shown a good token.
    pub(super) fn admit(&self) {
        self.is_admitted.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_admitted(&self) -> bool {
        self.is_admitted.load(Ordering::Relaxed)
    }
}

/// The tickets of the connections that have shown no token, oldest first.
#[derive(Default)]
pub(super) struct Tickets(Mutex<Vec<Weak<Ticket>>>);

impl Tickets {
    /// A ticket for a new connection. If there is no room, the host with the most connections loses its oldest, so
    /// silent connections keep no one out.
    pub(super) fn issue(&self, peer: SocketAddr) -> Arc<Ticket> {
        let mut issued = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut waiting: Vec<_> = issued.iter().filter_map(Weak::upgrade).collect();
        waiting.retain(|ticket| !ticket.is_admitted() && !ticket.eviction.is_cancelled());

        if waiting.len() >= MAX_WAITING {
            let mut counts = BTreeMap::new();
            for ticket in &waiting {
                *counts.entry(ticket.peer.ip()).or_insert(0_usize) += 1;
            }

            // Of equal ones, `max_by_key` gives the last.
            if let Some(oldest) =
                waiting.iter().rev().max_by_key(|ticket| counts[&ticket.peer.ip()])
            {
                oldest.eviction.cancel();
            }
        }

        let ticket = Arc::new(Ticket {
            peer,
            eviction: CancellationToken::new(),
            is_admitted: false.into(),
        });
        *issued = waiting.iter().chain([&ticket]).map(Arc::downgrade).collect();
        ticket
    }
}
