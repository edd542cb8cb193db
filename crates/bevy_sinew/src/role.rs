//! Who owns the world: this app, a server, or every peer alike.
#![cfg_attr(not(feature = "udp"), allow(dead_code, reason = "only a match changes the role"))]

use bevy::prelude::*;
use sinew::prelude::{Command, CueAction, PawnId};

#[derive(Default)]
pub(crate) enum Role {
    /// The app owns the world, and is in no match.
    #[default]
    Alone,
    /// The app owns the world, and others play in it.
    Host,
    /// A server owns the world, or peers share it. Only the players' commands enter it from this app.
    Client(Box<ClientState>),
}

/// What the rest of the plugin needs to know of a client.
#[derive(Default)]
pub(crate) struct ClientState {
    /// The local players who are in the match, the first one first. A spectator has none.
    pub players: Vec<ClientPlayer>,
    pub step: ClientStep,
    /// How far the client's clock is from its latest tick to the next, from 0 to 1.
    pub tick_fraction: f32,
    /// Bursts to play or to withdraw on this frame.
    pub bursts: Vec<CueAction>,
}

/// One local player of a client.
#[derive(Default)]
pub(crate) struct ClientPlayer {
    pub number: u32,
    pub pawn: Option<PawnId>,
    /// The player's command for the coming tick.
    pub command: Command,
    /// The offset that hides the latest corrections of the pawn's position, in metres.
    pub smoothing: Vec3,
}

impl ClientState {
    pub(crate) fn player_mut(&mut self, number: u32) -> Option<&mut ClientPlayer> {
        self.players.iter_mut().find(|player| player.number == number)
    }

    /// The local player who has a pawn.
    pub(crate) fn player_of(&self, pawn: PawnId) -> Option<&ClientPlayer> {
        self.players.iter().find(|player| player.pawn == Some(pawn))
    }
}

/// What a client does in one run of the fixed schedule. Its ticks follow the server's clock, and not Bevy's.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum ClientStep {
    /// The client predicts a tick.
    Tick,
    /// The client is a little ahead, so input waits for the next run.
    Rest,
    /// The client has no world to predict, so input goes on as in a pause.
    #[default]
    Stalled,
}

impl Role {
    pub(crate) fn client_state(&self) -> Option<&ClientState> {
        if let Self::Client(client_state) = self { Some(client_state) } else { None }
    }

    pub(crate) fn client_state_mut(&mut self) -> Option<&mut ClientState> {
        if let Self::Client(client_state) = self { Some(client_state) } else { None }
    }

    pub(crate) fn is_alone(&self) -> bool {
        matches!(self, Self::Alone)
    }
}
