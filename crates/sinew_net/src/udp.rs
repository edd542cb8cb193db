//! Encrypted UDP, which is the [transport](crate::transport) of native clients.
//!
//! Sinew's packets need no acknowledgement but their own, so each is one netcode payload. renet sends its
//! acknowledgements as datagrams of their own, which on every tick would double a client's headers.
//!
//! ```
//! use std::time::Duration;
//! use sinew_net::udp::{Access, Token, UdpClient, UdpServer};
//! use sinew_net::{Client, ClientId, Server, ServerOptions, ClientStatus};
//! use sinew_sim::{ControllerId, Simulation, World};
//!
//! let content = sinew_content::Pack::from_toml("pawns.Hero = {}\nnet.player = 'Hero'")?.content;
//! let world = || Simulation::new(content.clone(), World::new(&content, None, 0));
//! let (mut truth, mut shown) = (world(), world());
//!
//! let mut server = Server::new(content.clone(), ServerOptions::of(&content));
//! let mut listener = UdpServer::bind("127.0.0.1:0".parse()?, Access::Open)?;
//! let mut client = Client::new(content.clone(), ControllerId(1));
//! let mut line = UdpClient::connect(&Token::open(listener.address(), ClientId(7)))?;
//!
//! for tick in 0..600 {
//!     let now = Duration::from_secs(tick) / 60;
//!     listener.receive(now, &mut server);
//!     server.step(now, &mut truth);
//!     listener.send(now, &mut server);
//!
//!     line.receive(now, &mut client);
//!     for _ in 0..client.update(now, &mut shown) {
//!         client.step(&mut shown, Default::default());
//!     }
//!     line.send(now, &mut client);
//! }
//! assert_eq!((client.status(), shown.world().pawns().len()), (&ClientStatus::Joined, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

pub use crate::transport::{
    Access, Connection as UdpClient, Listener as UdpServer, MAX_MESSAGE, SecretKey, Token,
    TokenRefusal,
};
use crate::transport::{Arrival, ClientTransport, Datagram, MAX_READS, ServerTransport};

/// The port that a server listens on by default.
pub const PORT: u16 = 7777;

/// A UDP socket that talks to many addresses.
pub(crate) struct UdpTransport {
    socket: UdpSocket,
    address: SocketAddr,
}

impl UdpTransport {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    /// The length and the sender of the next datagram whose sender is wanted.
    fn read(
        &self,
        buffer: &mut Datagram,
        is_wanted: impl Fn(SocketAddr) -> bool,
    ) -> Option<(usize, SocketAddr)> {
        for _ in 0..MAX_READS {
            match self.socket.recv_from(buffer) {
                Ok((length, from)) if is_wanted(from) => return Some((length, from)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // The system may report here that an earlier datagram found no one.
                _ => {}
            }
        }
        None
    }
}

impl ServerTransport for UdpTransport {
    fn name(&self) -> &'static str {
        "udp"
    }

    fn address(&self) -> SocketAddr {
        self.address
    }

    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        // A datagram that cannot go is one more that is lost.
        let _ = self.socket.send_to(datagram, to);
    }

    fn receive(&mut self, buffer: &mut Datagram) -> Option<Arrival> {
        self.read(buffer, |_| true).map(|(length, from)| Arrival::Datagram(from, length))
    }
}

/// A UDP socket that talks to one server.
pub(crate) struct UdpToServer {
    socket: UdpTransport,
    server: SocketAddr,
}

impl UdpToServer {
    pub(crate) fn open(server: SocketAddr) -> io::Result<Self> {
        let own: IpAddr = match server.ip() {
            own if own.is_loopback() => own,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Ok(Self { socket: UdpTransport::bind((own, 0).into())?, server })
    }
}

impl ClientTransport for UdpToServer {
    fn send(&mut self, datagram: &[u8]) {
        self.socket.send(self.server, datagram);
    }

    fn receive(&mut self, buffer: &mut Datagram) -> io::Result<Option<usize>> {
        Ok(self.socket.read(buffer, |from| from == self.server).map(|(length, _)| length))
    }
}

/// Reads an address as people write it: `7777` or `:7777` for that port of this machine, or a host with or
/// without a port. A name is looked up, and its IPv4 address is preferred.
///
/// # Errors
/// A sentence that says what is wrong with the address.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    use std::net::ToSocketAddrs;
    let text = text.trim();
    let port = text.strip_prefix(':').unwrap_or(text);

    if !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) {
        let port = port.parse().map_err(|_| format!("a port is from 0 to 65,535, not {port}"))?;
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    } else if let Ok(host) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((host, PORT).into());
    }

    let found =
        if text.contains(':') { text.to_socket_addrs() } else { (text, PORT).to_socket_addrs() };
    let found =
        found.map_err(|error| format!("`{text}` is no address, as 127.0.0.1:7777 is: {error}"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| format!("`{text}` has no address"))
}
