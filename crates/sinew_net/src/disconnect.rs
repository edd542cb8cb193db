//! Why a connection ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::PROTOCOL;
use crate::wire::Malformed;

/// Why a connection ended, or never began. It prints as a sentence for a player or a log.
// A `BYE` packet holds a variant by its place, so new ones go at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DisconnectReason {
    /// The player left.
    Left,
    /// The server has stopped.
    ShutDown,
    /// Nothing came from the other side for too long.
    TimedOut,
    /// The server has no room.
    Full,
    /// The game dropped the client.
    Kicked,
    /// The other side sent what no Sinew sends.
    Malformed,
    /// The client sent too many packets.
    Flooding,
    /// The other side speaks another version of the protocol.
    #[non_exhaustive]
    Protocol {
        /// The other side's version.
        theirs: u32,
    },
    /// The two sides have different content.
    #[non_exhaustive]
    Content {
        /// The server's [`ServerOptions::pack`](crate::ServerOptions::pack).
        pack: String,
        /// What differs. Only the client knows.
        difference: String,
    },
    /// The transport failed, and says how.
    Transport(String),
    /// Two peers have simulated one tick with the same commands, and their worlds differ.
    #[non_exhaustive]
    Desync {
        /// The first tick after which they differ.
        tick: u32,
        /// The first field that differs, with both values.
        difference: String,
    },
}

impl DisconnectReason {
    /// Whether the connection broke, so that the player may come back for their pawn.
    pub fn is_accident(&self) -> bool {
        matches!(self, Self::TimedOut | Self::Transport(_))
    }
}

impl fmt::Display for DisconnectReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Left => f.write_str("the player left"),
            Self::ShutDown => f.write_str("the server has stopped"),
            Self::TimedOut => f.write_str("the other side has been silent for too long"),
            Self::Full => f.write_str("the server is full"),
            Self::Kicked => f.write_str("the server dropped this player"),
            Self::Malformed => f.write_str("a packet could not be read"),
            Self::Flooding => f.write_str("the client sent too many packets"),
            Self::Protocol { theirs } => {
                write!(f, "the protocols differ: {PROTOCOL} here, and {theirs} on the other side")
            }
            Self::Content { difference, .. } if difference.is_empty() => {
                f.write_str("the content differs")
            }
            Self::Content { difference, .. } => write!(f, "the content differs: {difference}"),
            Self::Transport(how) => f.write_str(how),
            Self::Desync { tick, difference } => {
                write!(f, "the worlds differ after tick {tick}: {difference}")
            }
        }
    }
}

impl std::error::Error for DisconnectReason {}

#[doc(hidden)]
impl From<Malformed> for DisconnectReason {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}
