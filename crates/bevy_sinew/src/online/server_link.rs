//! A client's side of a match with a server.

use std::time::Duration;

use bevy::prelude::*;
use sinew::core::Time as Span;
use sinew::net::transport::Connection;
use sinew::net::{Client, ClientStatus, DisconnectReason};
use sinew::prelude::{ControllerId, Simulation};

use super::client_systems::{CONTENT_CHANGED, is_burst};
use super::event::MatchEvent;
use crate::ToBevy;
use crate::role::ClientState;

pub(crate) struct ServerLink {
    pub socket: Connection,
    /// The client, once the content is known.
    pub client: Option<Client>,
}

impl ServerLink {
    /// Takes in the server's packets, and returns how many ticks are due.
    pub(super) fn receive(
        &mut self,
        now: Duration,
        simulation: &mut Simulation,
        state: &mut ClientState,
        events: &mut Vec<MatchEvent>,
    ) -> u32 {
        let content = simulation.content();
        let client = self.client.get_or_insert_with(|| match state.players.first() {
            Some(first) => Client::new(content.clone(), ControllerId(first.number)),
            None => Client::spectator(content.clone()),
        });

        if client.content().hash() != content.hash() {
            client.end(DisconnectReason::Transport(CONTENT_CHANGED.into()));
        }
        follow_players(client, state, events);

        self.socket.receive(now, client);
        client.update(now, simulation)
    }

    /// Predicts one tick with the players' commands, which were aimed by a picture that was `age` ticks old.
    pub(super) fn step(&mut self, simulation: &mut Simulation, state: &mut ClientState, age: f32) {
        let Some(client) = &mut self.client else { return };
        let tick = simulation.content().tick_rate().tick_length();
        let view_delay = Span::from_seconds(tick.exact_seconds() * f64::from(age));

        client.step_each(simulation, |controller| {
            let player = state.player_mut(controller.0);
            let mut command =
                player.map(|player| std::mem::take(&mut player.command)).unwrap_or_default();
            command.view_delay = view_delay;
            command
        });

        for player in &mut state.players {
            let predicted = client.player(ControllerId(player.number));
            player.pawn = predicted.and_then(Client::pawn);
            player.smoothing =
                predicted.map_or(Vec3::ZERO, |predicted| predicted.smoothing().to_bevy());
        }
    }

    /// Sends the players' commands, and collects the cues and the events of this frame. Returns the client's status.
    pub(super) fn send(
        &mut self,
        now: Duration,
        simulation: &Simulation,
        state: &mut ClientState,
        events: &mut Vec<MatchEvent>,
    ) -> Option<&ClientStatus> {
        let client = self.client.as_mut()?;
        self.socket.send(now, client);

        state.tick_fraction = client.fraction();
        client.play_cues(simulation, |action| state.bursts.extend(Some(action).filter(is_burst)));

        events.extend(std::iter::from_fn(|| client.poll_correction()).map(MatchEvent::Corrected));
        events
            .extend(std::iter::from_fn(|| self.socket.poll_message()).map(MatchEvent::FromServer));
        Some(client.status())
    }

    pub(super) fn leave(&mut self, now: Duration) {
        if let Some(client) = &mut self.client {
            client.leave();
            self.socket.send(now, client);
        }
    }
}

/// Gives the client the local players that the game has added, and takes out those that it has removed or that are refused.
fn follow_players(client: &mut Client, state: &mut ClientState, events: &mut Vec<MatchEvent>) {
    let guests = client.players().skip(1).map(|(controller, _)| controller);
    let removed: Vec<_> = guests
        .filter(|guest| state.players.iter().all(|player| player.number != guest.0))
        .collect();
    for guest in removed {
        client.remove_player(guest);
    }

    let first = state.players.first().map(|first| first.number);
    state.players.retain(|player| {
        let controller = ControllerId(player.number);
        let refusal = match client.player(controller).map(Client::status) {
            _ if Some(player.number) == first => None,
            Some(ClientStatus::Ended(reason)) => Some(reason.clone()),
            Some(_) => None,
            None => (!client.add_player(controller)).then_some(DisconnectReason::Full),
        };

        let Some(reason) = refusal else { return true };
        events.push(MatchEvent::PlayerRefused(crate::Player(player.number), reason));
        false
    });
}
