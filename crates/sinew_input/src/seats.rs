//! Which local player each device belongs to.

use std::ops::Range;

use crate::{DeviceEvent, DeviceId, Family};

#[derive(Clone, Copy, Debug)]
struct Claim {
    device: DeviceId,
    seat: usize,
    /// False for a keyboard or a mouse.
    is_pad: bool,
    plugged_in: bool,
}

/// Routes device events to local players, numbered from 0.
///
/// Unless assigned, keyboards and mice go to player 0. Another new device goes to a player whose pad
/// was unplugged, else to one with no device, else to one with no pad, else to player 0. A device that
/// comes back goes to the player that it had.
#[derive(Clone, Debug)]
pub struct Seats {
    players: usize,
    claims: Vec<Claim>,
}

impl Seats {
    /// Seats for this many players.
    pub fn new(players: usize) -> Self {
        Self { players, claims: Vec::new() }
    }

    /// Gives a device to a player. Returns the one that had it, who should be fed its `Disconnect`.
    pub fn assign(&mut self, device: DeviceId, seat: usize) -> Option<usize> {
        let before = self.seat_of(device).filter(|before| *before != seat);
        self.claims.retain(|claim| claim.device != device);
        self.claims.push(Claim { device, seat, is_pad: false, plugged_in: true });
        before
    }

    /// The player that a device belongs to.
    pub fn seat_of(&self, device: DeviceId) -> Option<usize> {
        self.claims.iter().find(|claim| claim.device == device).map(|claim| claim.seat)
    }

    /// The players to feed this event to: one, or all for a change of focus.
    pub fn route(&mut self, device: DeviceId, event: &DeviceEvent) -> Range<usize> {
        let is_pad = match *event {
            DeviceEvent::Focus(_) => return 0..self.players,
            DeviceEvent::Disconnect if self.seat_of(device).is_none() => return 0..0,
            DeviceEvent::Press(c) | DeviceEvent::Release(c) | DeviceEvent::Repeat(c) => {
                c.family() != Family::KeyboardMouse
            }
            DeviceEvent::Mouse(_) | DeviceEvent::Wheel(_) | DeviceEvent::Disconnect => false,
            _ => true,
        };

        let at = self.claims.iter().position(|claim| claim.device == device).unwrap_or_else(|| {
            let seat = if is_pad { self.seat_for_new_pad() } else { 0 };
            self.claims.push(Claim { device, seat, is_pad, plugged_in: true });
            self.claims.len() - 1
        });

        let claim = &mut self.claims[at];
        claim.is_pad |= is_pad;
        claim.plugged_in = *event != DeviceEvent::Disconnect;
        claim.seat.min(self.players)..claim.seat.saturating_add(1).min(self.players)
    }

    fn seat_for_new_pad(&self) -> usize {
        let need = |&seat: &usize| {
            let claims = || self.claims.iter().filter(move |claim| claim.seat == seat);
            let has_pad = claims().any(|claim| claim.is_pad && claim.plugged_in);
            (
                has_pad,
                has_pad || !claims().any(|claim| claim.is_pad),
                has_pad || claims().next().is_some(),
            )
        };

        (0..self.players).min_by_key(need).unwrap_or(0)
    }
}
