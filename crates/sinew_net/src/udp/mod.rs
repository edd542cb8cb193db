//! Encrypted UDP: netcode for connections, tokens and encryption, and renet for a game's own messages.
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

mod client;
mod messages;
mod refusal;
mod server;
mod token;

pub use client::UdpClient;
pub use messages::MAX_MESSAGE;
pub use refusal::TokenRefusal;
pub use server::{Access, UdpServer};
pub use token::{SecretKey, Token};

/// The port that a server listens on by default.
pub const PORT: u16 = 7777;
/// netcode's name for the protocol. It never changes, so that two versions get far enough to say that they differ.
const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"sinewnet");

/// The time since 1970, by which tokens expire.
#[expect(clippy::disallowed_types, reason = "tokens are outside any tick")]
fn unix_time() -> std::time::Duration {
    std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Reads an address as people write it: `7777` or `:7777` for that port of this machine, or a host with or
/// without a port. A name is looked up, and its IPv4 address is preferred.
///
/// # Errors
/// A sentence that says what is wrong with the address.
pub fn parse_address(text: &str) -> Result<std::net::SocketAddr, String> {
    use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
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
