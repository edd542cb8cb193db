//! Rollback between two to four peers, on GGRS, with no server.
//!
//! Each peer simulates the whole world. It guesses that the others still hold what they held, and when their real
//! commands come it goes back and simulates again. [`Session`] is the state machine, and [`PeerSocket`] carries its packets.
//!
//! ```
//! use std::time::Duration;
//! use sinew_core::Vec3;
//! use sinew_input::Command;
//! use sinew_net::p2p::{PeerSocket, Session, SessionOptions, starting_world};
//! use sinew_sim::Simulation;
//!
//! let content = sinew_content::Pack::from_toml(r#"
//!     tags.declare = ["Input.Move"]
//!     actions.Move.kind = "2d"
//!     input_configs.Walker.native = [{ action = "Move", tag = "Input.Move", handler = "move" }]
//!     pawns.Walker.input_configs = ["Walker"]
//!     net.player = "Walker"
//! "#)?.content;
//! let forward = Command::default().with(content.names().find("Move").unwrap(), Vec3::Y);
//!
//! let any_port = "127.0.0.1:0".parse()?;
//! let mut sockets = [PeerSocket::bind(any_port)?, PeerSocket::bind(any_port)?];
//! let addresses = sockets.each_ref().map(PeerSocket::address);
//!
//! let mut peers = Vec::new();
//! for (own, socket) in sockets.iter_mut().enumerate() {
//!     socket.set_peers(&addresses);
//!     let simulation = Simulation::new(content.clone(), starting_world(&content, None, 0, 2)?);
//!     let session = Session::new(&simulation, SessionOptions::new(&content, 2, own))?;
//!     peers.push((socket, session, simulation));
//! }
//!
//! for tick in 0..300 {
//!     let now = Duration::from_secs(tick) / 60;
//!     for (socket, session, simulation) in &mut peers {
//!         socket.receive(now, session);
//!         for _ in 0..session.update(now) {
//!             session.step(simulation, forward.clone());
//!         }
//!         socket.send(now, session);
//!     }
//! }
//! let (_, session, _) = &peers[0];
//! assert!(session.confirmed_world().pawns().iter().all(|pawn| pawn.position().z < -10.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod channel;
mod compact_command;
mod desync;
mod engine;
mod history;
mod message_check;
mod network;
mod options;
mod remotes;
mod session;
mod socket;

pub use compact_command::CompactCommand;
pub use history::ConfirmedTick;
pub use network::{PeerNetwork, SimulatedPeer};
pub use options::{SessionOptions, starting_world};
pub use session::{Session, SessionStats};
pub use socket::PeerSocket;

/// The most players in a match.
pub const MAX_PLAYERS: usize = 4;
/// The most spectators of a match.
pub const MAX_SPECTATORS: usize = 8;
/// The most ticks of input delay. So many frames pass before the first tick, so that it has every player's command.
const MAX_INPUT_DELAY: u32 = 20;
/// The most ticks that are rolled back. With the delay, it keeps within GGRS's queue of 128 commands.
const MAX_ROLLBACK: u32 = 40;
