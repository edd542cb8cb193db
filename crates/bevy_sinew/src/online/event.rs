//! What observers are told about a match.

use bevy::prelude::*;
use sinew::net::{ClientId, Correction, DisconnectReason, ServerEvent};

/// Something happened to a match.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub enum MatchEvent {
    /// On a host: a client has come or gone.
    Server(ServerEvent),
    /// On a host: one of the game's own messages, and who sent it.
    FromClient(ClientId, Vec<u8>),
    /// On a client: the server's world has arrived. On a peer: all the others are there.
    Joined,
    /// On a client: a player's pawn was not as predicted.
    Corrected(Correction),
    /// On a client: one of the game's own messages.
    FromServer(Vec<u8>),
    /// On a client or a peer: the connection is over. The world stands as it was until [`Sinew::leave_match`](crate::Sinew::leave_match), or another match.
    Ended(DisconnectReason),
    /// On a client: a player whom [`Sinew::add_player`](crate::Sinew::add_player) added is not in the match. The others play on.
    PlayerRefused(crate::Player, DisconnectReason),
    /// On a peer: one of the game's own messages, and the number of the peer who sent it.
    FromPeer(usize, Vec<u8>),
}
