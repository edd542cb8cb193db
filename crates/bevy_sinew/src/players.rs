//! The people at this machine.

use bevy::prelude::*;
use sinew::input::{DeviceEvent, DeviceId, Seats};
use sinew::prelude::{Content, ControllerId, LocalPlayer};

use crate::{ActionEvent, Sinew, ToBevy};

/// Gives a pawn to the local player with this number. Move it to another pawn to possess that one.
///
/// On an entity with no [`Pawn`](crate::Pawn) it is input alone: the player has the pack's shared contexts, and
/// the entity gets their [`ActionEvent`]s.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player(pub u32);

/// Each local player's input. One joins when a [`Player`] first has their number, and stays until [`Players::leave`].
///
/// The lowest number has the keyboard, the mouse and the screen. A pad goes to a player with no device, else to one
/// with no pad, when it is first used.
#[derive(Resource)]
pub struct Players {
    /// In order of number.
    players: Vec<LocalPlayer>,
    seats: Seats,
    /// Each device that has been heard from.
    devices: Vec<DeviceId>,
}

impl Default for Players {
    fn default() -> Self {
        Self { players: Vec::new(), seats: Seats::new(0), devices: Vec::new() }
    }
}

impl Players {
    /// The keyboard and the mouse.
    pub const KEYBOARD: DeviceId = DeviceId(0);
    /// The touch screen. It has the first of the pack's profiles that has touch regions.
    pub const TOUCH: DeviceId = DeviceId(1);

    /// The device of a gamepad's entity.
    pub fn pad(gamepad: Entity) -> DeviceId {
        DeviceId(gamepad.index_u32().saturating_add(2))
    }

    fn seat_of(&self, number: u32) -> Result<usize, usize> {
        self.players.binary_search_by_key(&number, |player| player.controller().0)
    }

    /// A player, to read their actions, prompts and stack.
    pub fn get(&self, number: u32) -> Option<&LocalPlayer> {
        self.seat_of(number).ok().map(|seat| &self.players[seat])
    }

    /// A player, to push a context or to rebind.
    pub fn get_mut(&mut self, number: u32) -> Option<&mut LocalPlayer> {
        self.seat_of(number).ok().map(|seat| &mut self.players[seat])
    }

    /// Every player, in order of number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &LocalPlayer> {
        self.players.iter()
    }

    /// The number of the player who has a device.
    pub fn owner(&self, device: DeviceId) -> Option<u32> {
        Some(self.players.get(self.seats.seat_of(device)?)?.controller().0)
    }

    /// Gives a device to a player, until one joins or leaves. What it held for another is let go.
    pub fn assign(&mut self, device: DeviceId, number: u32) {
        if let Some(before) =
            self.seat_of(number).ok().and_then(|seat| self.seats.assign(device, seat))
        {
            for player in self.players.get_mut(before) {
                player.feed(device, DeviceEvent::Disconnect);
            }
        }
    }

    /// Drops a player, and shares the devices out again. Take their [`Player`] off its entity too.
    pub fn leave(&mut self, number: u32) {
        self.players.retain(|player| player.controller().0 != number);
        self.reseat();
    }

    /// Gives an event to its device's player. Call this for devices that Bevy does not report, such as a wheel.
    pub fn feed(&mut self, device: DeviceId, event: DeviceEvent) {
        let seats = self.seats.route(device, &event);
        let is_new = !self.devices.contains(&device)
            && !seats.is_empty()
            && !matches!(event, DeviceEvent::Focus(_));
        self.devices.extend(is_new.then_some(device));

        for player in &mut self.players[seats] {
            if is_new && device == Self::TOUCH {
                let profile = player
                    .input()
                    .rules()
                    .profiles()
                    .iter()
                    .find(|profile| profile.1.has_touch())
                    .map(|profile| profile.0);

                for profile in profile {
                    player.feed(device, DeviceEvent::Connect(profile));
                }
            }

            player.feed(device, event);
        }
    }

    fn reseat(&mut self) {
        for (seat, player) in self.players.iter_mut().enumerate() {
            let lost = self.devices.iter().filter(|device| seat > 0 || **device != Self::KEYBOARD);
            for device in lost {
                player.feed(*device, DeviceEvent::Disconnect);
            }
        }

        self.seats = Seats::new(self.players.len());
        self.devices = vec![Self::KEYBOARD];
        self.seats.assign(Self::KEYBOARD, 0);
        self.seats.assign(Self::TOUCH, 0);
    }

    /// Carries the players over to other content.
    pub(crate) fn follow(&mut self, content: &Content) {
        for player in self.players.iter_mut() {
            *player = player.under(content);
        }
        self.devices.retain(|device| *device != Self::TOUCH);
    }
}

pub(crate) fn seat(wanted: Query<&Player>, sinew: Res<Sinew>, mut players: ResMut<Players>) {
    // A guest plays from the tick on which their pawn comes, which is before it has an entity.
    let guest = sinew.role.guest().and_then(|guest| guest.player);
    for number in wanted.iter().map(|player| player.0).chain(guest) {
        if let Err(seat) = players.seat_of(number) {
            players.players.insert(seat, LocalPlayer::new(sinew.content(), ControllerId(number)));
            players.reseat();
        }
    }
}

pub(crate) fn drive(
    entities: Query<(Entity, &Player)>,
    mut sinew: ResMut<Sinew>,
    mut players: ResMut<Players>,
    mut commands: Commands,
) {
    let live = sinew.is_running() && !sinew.is_replaying();
    let stale = std::mem::take(&mut sinew.timeline.aim_is_stale);
    for player in &mut players.players {
        if stale {
            player.adopt_aim();
        }

        let Sinew { simulation, role, .. } = &mut *sinew;
        match role.guest_mut() {
            None if live => player.drive(simulation),
            Some(guest) if live && guest.player == Some(player.controller().0) => {
                guest.command = player.command(simulation.content(), simulation.world());
            }
            _ => player.input_mut().tick(simulation.content().tick_rate().tick_length()),
        }

        for (entity, _) in entities.iter().filter(|(_, owner)| owner.0 == player.controller().0) {
            for event in player.input().events() {
                let action = sinew.names().of(event.action).into();
                let began = player.input().action(event.action).just_triggered();
                commands.trigger(ActionEvent {
                    entity,
                    action,
                    phase: event.phase,
                    value: event.value.to_bevy(),
                    began,
                });
            }
        }
    }
}
