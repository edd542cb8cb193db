//! Multiplayer: a server that owns the world, and clients that each predict their own pawn whole.
//!
//! [`Server`] and [`Client`] are state machines that take packets and the time, and give packets. Those may be lost,
//! doubled or reordered on the way. [`Network`] joins them in one process for tests. Each of these features adds the module of its name:
//!
//! | feature | what it adds |
//! |---|---|
//! | `udp` | Encrypted UDP, and the module `transport`, for any other. |
//! | `web_server` | WebTransport and WebSocket for a server. |
//! | `browser` | The same for a client in a browser. |
//! | `p2p` | Rollback between two to four peers, with no server. |

#[cfg(feature = "browser")]
pub mod browser;
mod client;
mod deprecated;
mod disconnect;
mod link;
mod network;
#[cfg(feature = "p2p")]
pub mod p2p;
#[doc(hidden)]
pub mod rematch;
mod server;
#[cfg(feature = "udp")]
pub mod transport;
#[cfg(feature = "udp")]
pub mod udp;
#[cfg(feature = "web_server")]
pub mod web_server;
mod wire;

pub use client::{Client, ClientStats, ClientStatus, Correction};
pub use deprecated::*;
pub use disconnect::DisconnectReason;
pub use link::{Link, LinkConditions};
pub use network::{Network, Peer};
pub use server::{ClientId, Server, ServerEvent, ServerOptions, ServerStats};
use sinew_core::Time;
pub use wire::MAX_PACKET;

/// The version of the protocol. It rises with any change to packets, to state, or to what a tick does.
pub const PROTOCOL: u32 = 2;

/// How long held input is repeated when no command comes, and how late a press may be.
const GRACE: Time = Time::from_millis(250);
/// How far ahead of the server a client may be.
const AHEAD: Time = Time::from_millis(2000);
/// How often a goodbye is sent, since nothing will say that it was lost.
const GOODBYES: u8 = 3;

fn duration(time: Time) -> std::time::Duration {
    std::time::Duration::from_secs_f64(time.exact_seconds())
}
