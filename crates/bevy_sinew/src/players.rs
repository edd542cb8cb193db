//! The local players, and the devices that each has.

use bevy::prelude::*;
use sinew::input::{DeviceEvent, DeviceId, DeviceRouter, ProfileId};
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
    /// The players, in order of number.
    players: Vec<LocalPlayer>,
    router: DeviceRouter,
    /// Each device that has been heard from.
    devices: Vec<DeviceId>,
    /// Each pad whose player has been told of its profile, with the profile's name.
    profiled: Vec<(DeviceId, String)>,
}

impl Default for Players {
    fn default() -> Self {
        Self {
            players: Vec::new(),
            router: DeviceRouter::new(0),
            devices: Vec::new(),
            profiled: Vec::new(),
        }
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

    /// The index of the player with `number`, or else the index at which they would be inserted.
    fn index_of(&self, number: u32) -> Result<usize, usize> {
        self.players.binary_search_by_key(&number, |player| player.controller().0)
    }

    /// A player, to read their actions, prompts and stack.
    pub fn get(&self, number: u32) -> Option<&LocalPlayer> {
        self.index_of(number).ok().map(|index| &self.players[index])
    }

    /// A player, to push a context or to rebind.
    pub fn get_mut(&mut self, number: u32) -> Option<&mut LocalPlayer> {
        self.index_of(number).ok().map(|index| &mut self.players[index])
    }

    /// Every player, in order of number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &LocalPlayer> {
        self.players.iter()
    }

    /// The number of the player who has a device.
    pub fn owner(&self, device: DeviceId) -> Option<u32> {
        Some(self.players.get(self.router.player_of(device)?)?.controller().0)
    }

    /// Gives a device to a player, until one joins or leaves. What it held for another is let go.
    pub fn assign(&mut self, device: DeviceId, number: u32) {
        if let Ok(index) = self.index_of(number)
            && let Some(previous) = self.router.assign(device, index)
            && let Some(player) = self.players.get_mut(previous)
        {
            player.feed(device, DeviceEvent::Disconnect);
            self.profiled.retain(|(profiled, _)| *profiled != device);
        }
    }

    /// Drops a player, and shares the devices out again. Take their [`Player`] off its entity too.
    pub fn leave(&mut self, number: u32) {
        self.players.retain(|player| player.controller().0 != number);
        self.reassign_devices();
    }

    /// Gives an event to its device's player. Call this for devices and axes that Bevy does not report.
    pub fn feed(&mut self, device: DeviceId, event: DeviceEvent) {
        if event == DeviceEvent::Disconnect {
            self.profiled.retain(|(profiled, _)| *profiled != device);
        }

        let router = self.router.route(device, &event);
        let is_new = !self.devices.contains(&device)
            && !router.is_empty()
            && !matches!(event, DeviceEvent::Focus(_));
        if is_new {
            self.devices.push(device);
        }

        for player in &mut self.players[router] {
            if is_new && device == Self::TOUCH {
                let profiles = player.input().rules().profiles();
                let touch_profile =
                    profiles.iter().find(|(_, profile)| profile.has_touch()).map(|(id, _)| id);
                if let Some(profile) = touch_profile {
                    player.feed(device, DeviceEvent::Connect(profile));
                }
            }

            player.feed(device, event);
        }
    }

    /// Gives a pad a player and a profile, unless it has that profile already.
    pub(crate) fn connect_if_new(&mut self, device: DeviceId, profile: ProfileId) {
        let Some(player) = self.players.first() else { return };
        let name = player.input().rules().names().of(profile);
        if self.profiled.iter().any(|(profiled, known)| *profiled == device && known == name) {
            return;
        }

        self.profiled.retain(|(profiled, _)| *profiled != device);
        self.profiled.push((device, name.into()));
        self.feed(device, DeviceEvent::Connect(profile));
    }

    /// Releases every device, and gives the keyboard and the touch screen to the first player.
    fn reassign_devices(&mut self) {
        for (index, player) in self.players.iter_mut().enumerate() {
            let lost = self.devices.iter().filter(|device| index > 0 || **device != Self::KEYBOARD);
            for device in lost {
                player.feed(*device, DeviceEvent::Disconnect);
            }
        }

        self.router = DeviceRouter::new(self.players.len());
        self.devices = vec![Self::KEYBOARD];
        self.profiled.clear();
        self.router.assign(Self::KEYBOARD, 0);
        self.router.assign(Self::TOUCH, 0);
    }

    /// Carries the players over to other content.
    pub(crate) fn follow(&mut self, content: &Content) {
        for player in self.players.iter_mut() {
            *player = player.under(content);
        }
        self.devices.retain(|device| *device != Self::TOUCH);
    }
}

/// Adds a local player for each [`Player`] number that is new.
pub(crate) fn add_new_players(
    wanted: Query<&Player>,
    sinew: Res<Sinew>,
    mut players: ResMut<Players>,
) {
    // A client's player plays from the tick on which their pawn comes, which is before it has an entity.
    let in_match =
        sinew.role.client_state().into_iter().flat_map(|client_state| &client_state.players);
    for number in wanted.iter().map(|player| player.0).chain(in_match.map(|player| player.number)) {
        if let Err(index) = players.index_of(number) {
            players.players.insert(index, LocalPlayer::new(sinew.content(), ControllerId(number)));
            players.reassign_devices();
        }
    }
}

/// Turns each player's input into their command for the coming tick, and triggers their [`ActionEvent`]s.
pub(crate) fn drive(
    entities: Query<(Entity, &Player)>,
    mut sinew: ResMut<Sinew>,
    mut players: ResMut<Players>,
    mut owned: Local<Vec<(u32, Entity)>>,
    mut commands: Commands,
) {
    let live = sinew.is_running() && !sinew.is_replaying();
    let stale = std::mem::take(&mut sinew.timeline.aim_is_stale);

    for player in &mut players.players {
        if stale {
            player.adopt_aim();
        }

        let Sinew { simulation, role, .. } = &mut *sinew;
        match role
            .client_state_mut()
            .map(|client_state| client_state.player_mut(player.controller().0))
        {
            None if live => player.drive(simulation),
            Some(Some(in_match)) if live => {
                in_match.command = player.command(simulation.content(), simulation.world());
            }
            _ => player.input_mut().tick(simulation.content().tick_rate().tick_length()),
        }
    }

    // Events go out in order of player.
    owned.clear();
    owned.extend(entities.iter().map(|(entity, player)| (player.0, entity)));
    owned.sort_by_key(|&(number, _)| number);

    let mut due = Vec::new();
    for &(number, entity) in owned.iter() {
        let Some(input) = players.get(number).map(LocalPlayer::input) else { continue };
        due.extend(input.events().map(|event| DueAction {
            entity,
            event,
            began: input.action(event.action).just_triggered(),
        }));
    }

    if !due.is_empty() {
        let content = sinew.content().clone();
        commands.queue(move |world: &mut World| trigger_actions(world, &content, &due));
    }
}

/// An action's event, before it is given its name.
struct DueAction {
    entity: Entity,
    event: sinew::input::ActionEvent,
    began: bool,
}

/// Triggers one [`ActionEvent`] after another. They share the memory of one name.
fn trigger_actions(world: &mut World, content: &Content, due: &[DueAction]) {
    let mut action = String::new();
    for &DueAction { entity, event, began } in due {
        content.names().of(event.action).clone_into(&mut action);
        let value = event.value.to_bevy();
        let mut named = ActionEvent { entity, action, phase: event.phase, value, began };

        world.trigger_ref(&mut named);
        // An observer's commands are carried out before the next event.
        world.flush();
        action = named.action;
    }
}
