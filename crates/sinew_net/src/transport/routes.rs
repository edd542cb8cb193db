//! A listener's transports. netcode knows a client by an address alone, and two transports may both have one.
//! So netcode is given an IPv6 address whose flow label says which transport is meant.

use std::net::{IpAddr, SocketAddr, SocketAddrV6};
use std::panic::AssertUnwindSafe;

use super::ServerTransport;

/// An address on one of a listener's transports.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The transport's index.
    pub transport: usize,
    pub peer: SocketAddr,
}

impl Route {
    /// The address by which netcode knows this route.
    pub(super) fn alias(self) -> SocketAddr {
        let (host, scope) = match self.peer {
            SocketAddr::V4(peer) => (peer.ip().to_ipv6_mapped(), 0),
            SocketAddr::V6(peer) => (*peer.ip(), peer.scope_id()),
        };

        let label = self.transport as u32 * 2 + u32::from(self.peer.is_ipv4());
        SocketAddrV6::new(host, self.peer.port(), label, scope).into()
    }

    /// The reverse of [`Route::alias`].
    pub(super) fn of(alias: SocketAddr) -> Self {
        let SocketAddr::V6(mut peer) = alias else { return Self { transport: 0, peer: alias } };
        let label = peer.flowinfo();
        peer.set_flowinfo(0);

        let peer = match peer.ip().to_ipv4_mapped().filter(|_| label % 2 == 1) {
            Some(host) => SocketAddr::new(IpAddr::V4(host), peer.port()),
            None => peer.into(),
        };
        Self { transport: label as usize / 2, peer }
    }
}

/// The transports of a listener. A panic leaves none of them in a state that is unsound to use.
pub(super) type Transports = AssertUnwindSafe<Vec<Box<dyn ServerTransport>>>;

/// Sends a datagram to the address that netcode has given.
pub(super) fn send(transports: &mut Transports, alias: SocketAddr, datagram: &[u8]) {
    let route = Route::of(alias);
    transports[route.transport].send(route.peer, datagram);
}
