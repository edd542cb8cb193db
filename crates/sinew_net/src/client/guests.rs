//! Several players on one client, as on a split screen.
//!
//! Each further player is a client of their own, which shares the first one's connection and keeps to its frames.

use std::time::Duration;

use sinew_input::Command;
use sinew_sim::replication::{ClientWorld, LocalWorld};
use sinew_sim::{ControllerId, Simulation, World};

use super::{Client, ClientStatus};
use crate::wire::addressed;

/// One of a client's further players.
pub(super) struct Guest {
    /// The player's number on the connection, from 1 up. No number is used twice.
    pub number: u8,
    pub client: Client,
    /// The world that the player would be shown alone.
    simulation: Simulation,
}

/// A client's further players.
#[derive(Default)]
pub(super) struct Guests {
    pub all: Vec<Guest>,
    /// How many there have been.
    count: u8,
    /// While there are any, the world that the first player would be shown alone.
    first_world: Option<Box<Simulation>>,
}

/// Several players on one client.
impl Client {
    /// Adds a player on this connection, whose pawn has the controller `local` in the simulation. Give them their
    /// commands with [`Client::step_each`].
    ///
    /// Returns false if the client only watches, has that controller already, or has as many players as `[net]`
    /// allows with `local_players`. If the server is full, the new player's [status](Client::player) says so.
    pub fn add_player(&mut self, local: ControllerId) -> bool {
        let playing = || self.players().filter(|(_, player)| !player.status.has_ended());
        let has_room = playing().count() < self.content.net().local_players.into();
        let is_new = playing().all(|(controller, _)| controller != local);

        let Some(number) =
            self.guests.count.checked_add(1).filter(|_| self.local.is_some() && has_room && is_new)
        else {
            return false;
        };

        self.remove_player(local);
        let mut client = Self::new(self.content.clone(), local);
        client.horizon = self.horizon;
        let simulation = Simulation::new(self.content.clone(), World::new(&self.content, None, 0));

        self.guests.count = number;
        self.guests.all.push(Guest { number, client, simulation });
        true
    }

    /// Takes a player whom [`Client::add_player`] added out of the match.
    pub fn remove_player(&mut self, local: ControllerId) {
        for guest in self.guests.all.iter_mut().filter(|guest| guest.client.local == Some(local)) {
            guest.client.leave();
            guest.client.local = None;
        }
    }

    /// Each player's controller, with their status, pawn and figures. The first is this client itself. A spectator has none.
    pub fn players(&self) -> impl Iterator<Item = (ControllerId, &Self)> + Clone {
        let clients = [self].into_iter().chain(self.guests.all.iter().map(|guest| &guest.client));
        clients.filter_map(|client| Some((client.local?, client)))
    }

    /// One of [`Client::players`].
    pub fn player(&self, local: ControllerId) -> Option<&Self> {
        self.players().find(|(controller, _)| *controller == local).map(|(_, player)| player)
    }

    /// Runs `act` on the first player's world. With no guests that is the game's.
    pub(super) fn with_first_world<T>(
        &mut self,
        shown: &mut Simulation,
        act: impl FnOnce(&mut Self, &mut Simulation) -> T,
    ) -> T {
        let mut first_world = self.guests.first_world.take();
        if self.guests.all.is_empty() {
            if let Some(first_world) = first_world {
                shown.restore(first_world.world());
            }
            return act(self, shown);
        }

        let copy = || Box::new(Simulation::new(self.content.clone(), shown.world().clone()));
        let world = first_world.get_or_insert_with(copy);
        let result = act(self, world);
        self.guests.first_world = first_world;
        result
    }

    /// Takes each guest's latest snapshot, and brings them to the first player's frame.
    pub(super) fn update_guests(&mut self, now: Duration) {
        self.guests
            .all
            .retain(|guest| guest.client.local.is_some() || guest.client.goodbyes_left > 0);
        if self.status != ClientStatus::Joined {
            return;
        }

        for guest in self.guests.all.iter_mut().filter(|guest| !guest.client.status.has_ended()) {
            guest.client.view_delay = self.view_delay;
            guest.client.target_view_delay = self.target_view_delay;
            guest.client.follow(now, self.predictor.frame, &mut guest.simulation);
        }
    }

    /// Predicts the frame `frame` for each guest.
    pub(super) fn step_guests(
        &mut self,
        frame: u32,
        command: &mut impl FnMut(ControllerId) -> Command,
    ) {
        for Guest { client, simulation, .. } in &mut self.guests.all {
            ClientWorld(simulation).clear_events();
            if let Some(local) = client.local.filter(|_| client.predictor.frame == frame) {
                client.step_alone(simulation, command(local));
            }
        }
    }

    /// Gives `show` the players' worlds, if the client has guests.
    pub(super) fn show_players(&self, show: impl FnOnce(&[LocalWorld<'_>])) {
        let Some((simulation, controller)) = self.guests.first_world.as_deref().zip(self.local)
        else {
            return;
        };

        let playing =
            self.guests.all.iter().filter(|guest| guest.client.status == ClientStatus::Joined);
        let guests = playing.filter_map(|guest| {
            Some(LocalWorld { simulation: &guest.simulation, controller: guest.client.local? })
        });
        show(
            &[LocalWorld { simulation, controller }].into_iter().chain(guests).collect::<Vec<_>>(),
        );
    }

    /// The next packet of any guest. They join once the first player has.
    pub(super) fn poll_guest_packet(&mut self, now: Duration) -> Option<Vec<u8>> {
        let mut guests = self.guests.all.iter_mut().filter(|_| self.status == ClientStatus::Joined);
        guests.find_map(|guest| Some(addressed(guest.number, guest.client.poll_packet(now)?)))
    }
}
