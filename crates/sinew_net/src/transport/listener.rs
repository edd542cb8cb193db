//! A server's side of its connections.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::SocketAddr;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::messages::Messages;
use super::routes::{self, Route, Transports};
use super::{
    Arrival, MAX_DATAGRAM, MAX_READS, PROTOCOL_ID, SecretKey, ServerTransport, TokenRefusal,
    header, unix_time,
};
use crate::udp::UdpTransport;
use crate::{ClientId, DisconnectReason, Server};

/// The most connections that netcode allows.
const CONNECTIONS: usize = 1024;
/// The most refusals that wait to be polled.
const MAX_REFUSALS: usize = MAX_READS;

/// Who may connect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Access {
    /// Anyone who can reach the port, as any id. For development: its key is public, so it hides nothing.
    Open,
    /// Those with a [`Token`](super::Token) that was issued with this key, for this address.
    /// That is where clients reach the server, which may not be where it listens.
    Tokens(SecretKey, SocketAddr),
    /// As `Tokens`, for any of several addresses, such as a public one and a private one.
    TokensAt(SecretKey, Vec<SocketAddr>),
}

/// Carries a [`Server`]'s packets over one or more transports. Call [`Listener::receive`] before each tick and [`Listener::send`] after it.
pub struct Listener {
    transports: Transports,
    netcode: NetcodeServer,
    updated_at: Option<Duration>,
    connections: BTreeMap<ClientId, Messages>,
    key: SecretKey,
    /// The addresses that a token may name. An open server has none, and takes any.
    accepted: Vec<SocketAddr>,
    refusals: VecDeque<(SocketAddr, TokenRefusal)>,
}

impl Listener {
    /// Listens for UDP on an address. With port 0 the system chooses one.
    ///
    /// # Errors
    /// If the address cannot be bound.
    pub fn bind(address: SocketAddr, access: Access) -> io::Result<Self> {
        Ok(Self::over(UdpTransport::bind(address)?, access))
    }

    /// Listens on a transport.
    pub fn over(transport: impl ServerTransport + 'static, access: Access) -> Self {
        let address = transport.address();
        let (key, mut accepted) = match access {
            Access::Open => (None, Vec::new()),
            Access::Tokens(key, public) => (Some(key), vec![public]),
            Access::TokensAt(key, public) => (Some(key), public),
        };
        for public in accepted.iter_mut().filter(|public| public.port() == 0) {
            public.set_port(address.port());
        }

        let authentication = key.as_ref().map_or(ServerAuthentication::Unsecure, |key| {
            ServerAuthentication::Secure { private_key: key.0 }
        });

        let netcode = NetcodeServer::new(ServerConfig {
            current_time: unix_time(),
            max_clients: CONNECTIONS,
            protocol_id: PROTOCOL_ID,
            public_addresses: accepted.clone(),
            authentication,
        });

        Self {
            transports: AssertUnwindSafe(vec![Box::new(transport)]),
            netcode,
            updated_at: None,
            connections: BTreeMap::new(),
            key: key.unwrap_or(SecretKey::OPEN),
            accepted,
            refusals: VecDeque::new(),
        }
    }

    /// Listens on one more transport. Its clients need the same tokens, and play in the same match.
    pub fn add_transport(&mut self, transport: impl ServerTransport + 'static) {
        self.transports.push(Box::new(transport));
    }

    /// The address that the first transport listens on.
    pub fn address(&self) -> SocketAddr {
        self.transports[0].address()
    }

    /// The name of the transport that a client is connected over.
    pub fn transport_of(&self, client: ClientId) -> Option<&'static str> {
        let route = Route::of(self.netcode.client_addr(client.0)?);
        Some(self.transports[route.transport].name())
    }

    /// The addresses that a token may name. An open server has none, and takes any.
    pub fn accepted_addresses(&self) -> &[SocketAddr] {
        &self.accepted
    }

    /// The next request to connect that was refused, and where it came from. A client asks four times a second until it
    /// gives up, so log these at a bounded rate.
    pub fn poll_refusal(&mut self) -> Option<(SocketAddr, TokenRefusal)> {
        self.refusals.pop_front()
    }

    fn note_refusal(&mut self, from: SocketAddr, refusal: TokenRefusal) {
        if self.refusals.len() < MAX_REFUSALS {
            self.refusals.push_back((from, refusal));
        }
    }

    /// Gives the server what has come. It never waits. Call it between ticks too, if many clients fill the socket.
    pub fn receive(&mut self, now: Duration, server: &mut Server) {
        self.netcode.update(now.saturating_sub(self.updated_at.replace(now).unwrap_or(now)));

        let mut buffer = [0; MAX_DATAGRAM];
        for transport in 0..self.transports.len() {
            for _ in 0..MAX_READS {
                match self.transports[transport].receive(&mut buffer) {
                    Some(Arrival::Datagram(peer, length)) => self.take_datagram(
                        now,
                        Route { transport, peer },
                        &mut buffer[..length],
                        server,
                    ),
                    Some(Arrival::Closed(peer)) => {
                        self.take_closing(now, Route { transport, peer }, server)
                    }
                    Some(Arrival::Refused(peer, refusal)) => self.note_refusal(peer, refusal),
                    None => break,
                }
            }
        }
    }

    fn take_datagram(
        &mut self,
        now: Duration,
        from: Route,
        datagram: &mut [u8],
        server: &mut Server,
    ) {
        if !header::is_sound(datagram) {
            return;
        }

        let is_request = TokenRefusal::is_request(datagram);
        match self.netcode.process_packet(from.alias(), datagram) {
            ServerResult::None if is_request => self.explain_silence(from, datagram),
            result => {
                handle_result(result, &mut self.transports, &mut self.connections, now, server)
            }
        }
    }

    /// Notes why netcode has answered a request with silence. A late copy of one that it took is no refusal.
    fn explain_silence(&mut self, from: Route, request: &[u8]) {
        let refusal =
            TokenRefusal::of(request, &self.key, &self.accepted, self.netcode.current_time());
        let is_late_copy = matches!(refusal, TokenRefusal::InUse(client) if self.netcode.client_addr(client.0) == Some(from.alias()));

        if !is_late_copy {
            self.note_refusal(from.peer, refusal);
        }
    }

    /// Ends the connection of the client, if any, whose transport has closed.
    fn take_closing(&mut self, now: Duration, route: Route, server: &mut Server) {
        let is_on_route =
            |client: &&ClientId| self.netcode.client_addr(client.0) == Some(route.alias());
        if let Some(&client) = self.connections.keys().find(is_on_route) {
            let result = self.netcode.disconnect(client.0);
            handle_result(result, &mut self.transports, &mut self.connections, now, server);
        }
    }

    /// Sends what the server has, and closes the connections that it has ended.
    pub fn send(&mut self, now: Duration, server: &mut Server) {
        let mut post = |client: ClientId, payload: &[u8]| {
            if let Ok((to, datagram)) = self.netcode.generate_payload_packet(client.0, payload) {
                routes::send(&mut self.transports, to, datagram);
            }
        };

        for (&client, messages) in &mut self.connections {
            for payload in messages.payloads(now).iter() {
                post(client, payload);
            }
            if messages.is_broken() {
                server.disconnect(now, client, DisconnectReason::Malformed);
            }
        }

        while let Some((client, packet)) = server.poll_packet() {
            post(client, &packet);
        }

        for client in self.connections.keys().copied().collect::<Vec<_>>() {
            let result = if server.is_connected(client) {
                self.netcode.update_client(client.0)
            } else {
                self.netcode.disconnect(client.0)
            };
            handle_result(result, &mut self.transports, &mut self.connections, now, server);
        }
    }

    /// Queues one of the game's own messages, which arrive once and in order.
    /// False if it is over [`MAX_MESSAGE`](super::MAX_MESSAGE), the client is not there, or 64 KiB wait for them.
    pub fn send_message(&mut self, client: ClientId, message: &[u8]) -> bool {
        self.connections.get_mut(&client).is_some_and(|messages| messages.queue(message))
    }

    /// The next of the game's own messages, and who sent it. A client is dropped once 64 KiB of theirs are unread.
    pub fn poll_message(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.connections.iter_mut().find_map(|(&client, messages)| Some((client, messages.next()?)))
    }
}

/// Does what netcode asks for: passes on a payload, opens or closes a connection, or sends a reply.
fn handle_result(
    result: ServerResult<'_, '_>,
    transports: &mut Transports,
    connections: &mut BTreeMap<ClientId, Messages>,
    now: Duration,
    server: &mut Server,
) {
    match result {
        ServerResult::None => {}
        ServerResult::PacketToSend { addr, payload } => routes::send(transports, addr, payload),
        ServerResult::Payload { client_id, payload } => {
            let client = ClientId(client_id);
            if connections.get_mut(&client).is_some_and(|messages| !messages.take(payload)) {
                server.receive(now, client, payload);
            }
        }
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            connections.insert(ClientId(client_id), Messages::new(now));
            server.connect(now, ClientId(client_id));

            let Route { transport, peer } = Route::of(addr);
            transports[transport].admit(peer);
            transports[transport].send(peer, payload);
        }
        ServerResult::ClientDisconnected { client_id, addr, payload } => {
            connections.remove(&ClientId(client_id));
            let reason = DisconnectReason::Transport("the connection closed".into());
            server.disconnect(now, ClientId(client_id), reason);

            let Route { transport, peer } = Route::of(addr);
            if let Some(payload) = payload {
                transports[transport].send(peer, payload);
            }
            transports[transport].close(peer);
        }
    }
}
