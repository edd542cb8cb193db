//! Who owns the world: this app, or a server.
#![cfg_attr(not(feature = "udp"), allow(dead_code, reason = "only a match changes the role"))]

use bevy::prelude::*;
use sinew::prelude::{Command, CueAction, PawnId};

#[derive(Default)]
pub(crate) enum Role {
    #[default]
    Alone,
    /// It owns the world, and others play in it.
    Host,
    Guest(Box<Guest>),
}

/// What the rest of the plugin needs to know of a client.
#[derive(Default)]
pub(crate) struct Guest {
    /// The local player who has the pawn. A spectator has none.
    pub player: Option<u32>,
    pub pawn: Option<PawnId>,
    pub turn: Turn,
    /// The player's, for this turn.
    pub command: Command,
    /// How far the client's clock is from its latest tick to the next.
    pub share: f32,
    /// What hides the latest corrections.
    pub smoothing: Vec3,
    /// Bursts to play or to withdraw on this frame.
    pub bursts: Vec<CueAction>,
}

/// What one turn of the fixed schedule is to a client, whose ticks follow the server's clock.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Turn {
    Tick,
    /// It is a little ahead, so input waits for the next turn.
    Rest,
    /// It has no world to predict, so input goes on as in a pause.
    #[default]
    Stalled,
}

impl Role {
    pub(crate) fn guest(&self) -> Option<&Guest> {
        if let Self::Guest(guest) = self { Some(guest) } else { None }
    }

    pub(crate) fn guest_mut(&mut self) -> Option<&mut Guest> {
        if let Self::Guest(guest) = self { Some(guest) } else { None }
    }

    pub(crate) fn is_alone(&self) -> bool {
        matches!(self, Self::Alone)
    }
}
