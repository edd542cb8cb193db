//! A server's socket.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use renetcode::{
    NETCODE_MAX_PACKET_BYTES, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult,
};
use std::collections::VecDeque;

use super::TokenRefusal;
use super::messages::Messages;
use super::{PROTOCOL_ID, SecretKey, unix_time};
use crate::{ClientId, DisconnectReason, Server};

/// The most connections that netcode allows.
const CONNECTIONS: usize = 1024;
/// The most datagrams that one call reads, so that a flood cannot hold up a tick.
const MAX_READS: usize = 4096;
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

/// Carries a [`Server`]'s packets. Call [`UdpServer::receive`] before each tick and [`UdpServer::send`] after it.
pub struct UdpServer {
    socket: UdpSocket,
    address: SocketAddr,
    netcode: NetcodeServer,
    updated_at: Option<Duration>,
    connections: BTreeMap<ClientId, Messages>,
    key: SecretKey,
    /// The addresses that a token may name. An open server has none, and takes any.
    accepted: Vec<SocketAddr>,
    refusals: VecDeque<(SocketAddr, TokenRefusal)>,
}

impl UdpServer {
    /// Listens on an address. With port 0 the system chooses one.
    ///
    /// # Errors
    /// If the address cannot be bound.
    pub fn bind(address: SocketAddr, access: Access) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;

        let address = socket.local_addr()?;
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

        Ok(Self {
            socket,
            address,
            netcode,
            updated_at: None,
            connections: BTreeMap::new(),
            key: key.unwrap_or(SecretKey::OPEN),
            accepted,
            refusals: VecDeque::new(),
        })
    }

    /// The address that the server listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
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

    /// Notes why netcode has answered a request with silence. A late copy of one that it took is no refusal.
    fn note_refusal(&mut self, from: SocketAddr, request: &[u8]) {
        let refusal =
            TokenRefusal::of(request, &self.key, &self.accepted, self.netcode.current_time());
        let is_late_copy = matches!(refusal, TokenRefusal::InUse(client) if self.netcode.client_addr(client.0) == Some(from));

        if !is_late_copy && self.refusals.len() < MAX_REFUSALS {
            self.refusals.push_back((from, refusal));
        }
    }

    /// Gives the server what has come. It never waits. Call it between ticks too, if many clients fill the socket.
    pub fn receive(&mut self, now: Duration, server: &mut Server) {
        self.netcode.update(now.saturating_sub(self.updated_at.replace(now).unwrap_or(now)));
        let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
        for _ in 0..MAX_READS {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    let is_request = TokenRefusal::is_request(&buffer[..length]);
                    match self.netcode.process_packet(from, &mut buffer[..length]) {
                        ServerResult::None if is_request => {
                            self.note_refusal(from, &buffer[..length])
                        }
                        result => {
                            handle_result(result, &self.socket, &mut self.connections, now, server)
                        }
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // The system may report here that an earlier datagram found no one.
                Err(_) => {}
            }
        }
    }

    /// Sends what the server has, and closes the connections that it has ended.
    pub fn send(&mut self, now: Duration, server: &mut Server) {
        let mut post = |client: ClientId, payload: &[u8]| {
            if let Ok((to, datagram)) = self.netcode.generate_payload_packet(client.0, payload) {
                // A datagram that cannot go is one more that is lost.
                let _ = self.socket.send_to(datagram, to);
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
            handle_result(result, &self.socket, &mut self.connections, now, server);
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
    socket: &UdpSocket,
    connections: &mut BTreeMap<ClientId, Messages>,
    now: Duration,
    server: &mut Server,
) {
    let reply = match result {
        ServerResult::None => None,
        ServerResult::PacketToSend { addr, payload } => Some((payload, addr)),
        ServerResult::Payload { client_id, payload } => {
            let client = ClientId(client_id);
            if connections.get_mut(&client).is_some_and(|messages| !messages.take(payload)) {
                server.receive(now, client, payload);
            }
            None
        }
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            connections.insert(ClientId(client_id), Messages::new(now));
            server.connect(now, ClientId(client_id));
            Some((payload, addr))
        }
        ServerResult::ClientDisconnected { client_id, addr, payload } => {
            connections.remove(&ClientId(client_id));
            server.disconnect(
                now,
                ClientId(client_id),
                DisconnectReason::Transport("the connection closed".into()),
            );
            payload.zip(Some(addr))
        }
    };

    if let Some((datagram, to)) = reply {
        // A datagram that cannot go is one more that is lost.
        let _ = socket.send_to(datagram, to);
    }
}
