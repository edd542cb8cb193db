//! Which local player each device belongs to.

use std::ops::Range;

use crate::{DeviceEvent, DeviceId, Family};

/// A stick or a trigger that is this far from rest, or further, is being moved by someone.
const DELIBERATE_TILT: f32 = 0.3;

/// A device and the player that has it.
#[derive(Clone, Copy, Debug)]
struct Assignment {
    device: DeviceId,
    player: usize,
    /// False for a keyboard or a mouse.
    is_pad: bool,
    plugged_in: bool,
}

/// Routes device events to local players, numbered from 0.
///
/// Unless assigned, keyboards and mice go to player 0. Another new device goes to a player whose pad
/// was unplugged, else to one with no device, else to one with no pad, else to player 0. A device that
/// comes back goes to the player that it had. A pad is not new until someone uses it, so its drift takes no player.
#[derive(Clone, Debug)]
pub struct DeviceRouter {
    players: usize,
    assignments: Vec<Assignment>,
}

impl DeviceRouter {
    /// A router for this many players.
    pub fn new(players: usize) -> Self {
        Self { players, assignments: Vec::new() }
    }

    /// Gives a device to a player. Returns the one that had it, who should be fed its `Disconnect`.
    pub fn assign(&mut self, device: DeviceId, player: usize) -> Option<usize> {
        let before = self.player_of(device).filter(|before| *before != player);
        self.assignments.retain(|assignment| assignment.device != device);
        self.assignments.push(Assignment { device, player, is_pad: false, plugged_in: true });
        before
    }

    /// The player that a device belongs to.
    pub fn player_of(&self, device: DeviceId) -> Option<usize> {
        self.assignments
            .iter()
            .find(|assignment| assignment.device == device)
            .map(|assignment| assignment.player)
    }

    /// The players to feed this event to: one, or all for a change of focus.
    pub fn route(&mut self, device: DeviceId, event: &DeviceEvent) -> Range<usize> {
        let is_pad = match *event {
            DeviceEvent::Focus(_) => return 0..self.players,
            DeviceEvent::Disconnect if self.player_of(device).is_none() => return 0..0,
            DeviceEvent::Press(control)
            | DeviceEvent::Release(control)
            | DeviceEvent::Repeat(control) => control.family() != Family::KeyboardMouse,
            DeviceEvent::Mouse(_) | DeviceEvent::Wheel(_) | DeviceEvent::Disconnect => false,
            _ => true,
        };

        if is_pad && !is_deliberate(event) && self.player_of(device).is_none() {
            // A player who is alone may still be given the faintest tilt, since there is no one else to take.
            return 0..usize::from(self.players == 1);
        }

        let at = self
            .assignments
            .iter()
            .position(|assignment| assignment.device == device)
            .unwrap_or_else(|| {
                let player = if is_pad { self.player_for_new_pad() } else { 0 };
                self.assignments.push(Assignment { device, player, is_pad, plugged_in: true });
                self.assignments.len() - 1
            });

        let assignment = &mut self.assignments[at];
        assignment.is_pad |= is_pad;
        assignment.plugged_in = *event != DeviceEvent::Disconnect;
        assignment.player.min(self.players)..assignment.player.saturating_add(1).min(self.players)
    }

    /// The player who most needs a pad. Smaller keys win, and `false` is smaller than `true`.
    fn player_for_new_pad(&self) -> usize {
        let need = |&player: &usize| {
            let assignments =
                || self.assignments.iter().filter(move |assignment| assignment.player == player);
            let has_pad =
                assignments().any(|assignment| assignment.is_pad && assignment.plugged_in);

            (
                has_pad,
                has_pad || !assignments().any(|assignment| assignment.is_pad),
                has_pad || assignments().next().is_some(),
            )
        };

        (0..self.players).min_by_key(need).unwrap_or(0)
    }
}

/// Whether an event shows that someone is using its device, or has just plugged it in.
fn is_deliberate(event: &DeviceEvent) -> bool {
    match *event {
        DeviceEvent::Axis(_, value) => value.abs() >= DELIBERATE_TILT,
        DeviceEvent::Stick(_, value) => value.length() >= DELIBERATE_TILT,
        DeviceEvent::RawButton(_, is_down) => is_down,
        DeviceEvent::Press(_) | DeviceEvent::Touch(..) | DeviceEvent::Connect(_) => true,
        _ => false,
    }
}
