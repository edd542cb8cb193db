//! What a server tells its game.

use sinew_sim::ControllerId;

use super::ClientId;
use crate::DisconnectReason;

/// Something that happened to a connection.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are what their names say")]
pub enum ServerEvent {
    /// A client is in the match. A spectator has no controller. One who has `returned` has their old one.
    /// This comes once for each player of a client.
    #[non_exhaustive]
    Joined { client: ClientId, controller: Option<ControllerId>, returned: bool },
    /// A connection is over, whether it had joined or not. A transport sends what waits, and closes it.
    #[non_exhaustive]
    Left { client: ClientId, reason: DisconnectReason },
    /// A player who left is not waited for any more.
    #[non_exhaustive]
    Gone { client: ClientId, controller: ControllerId },
}

/// Totals since a server began. Bytes include 48 for each packet's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// The bytes that have come from clients.
    pub bytes_in: u64,
    /// The bytes that have gone to clients.
    pub bytes_out: u64,
    /// Ticks for which a player's command had not come.
    pub missed_commands: u64,
    /// Presses that came late, and ran on a later tick.
    pub late_presses: u64,
    /// Presses that came more than 250 ms late.
    pub discarded_presses: u64,
    /// Snapshots that had no baseline.
    pub full_states: u64,
    /// Events of other pawns that a client's budget had no room for.
    pub dropped_events: u64,
    /// Corrections, as the clients report them.
    pub corrections: u64,
    /// How many of those moved a pawn.
    pub moving_corrections: u64,
    /// The millimetres that they moved pawns by, in all.
    pub corrected_millimetres: u64,
}
