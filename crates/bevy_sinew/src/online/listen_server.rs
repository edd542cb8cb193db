//! A server that runs inside a game.

use std::time::Duration;

use bevy::prelude::*;
use sinew::net::transport::Listener;
use sinew::net::{Server, ServerEvent};
use sinew::prelude::{ControllerId, HostCommand, Simulation};

use crate::online::event::MatchEvent;

/// A server that runs inside a game.
pub(crate) struct ListenServer {
    pub socket: Listener,
    /// The server, once the content is known.
    pub server: Option<Server>,
    pub now: Duration,
    /// The players who have a slot, whether they are connected or waited for.
    players: Vec<ControllerId>,
}

impl ListenServer {
    pub(super) fn new(socket: Listener) -> Self {
        Self { socket, server: None, now: Duration::ZERO, players: Vec::new() }
    }

    /// Moves the server's events and the clients' messages to `events`.
    pub(super) fn poll_events(&mut self, events: &mut Vec<MatchEvent>) {
        while let Some(event) = self.server.as_mut().and_then(Server::poll_event) {
            match event {
                ServerEvent::Joined { controller, returned: false, .. } => {
                    self.players.extend(controller)
                }
                ServerEvent::Gone { controller, .. } => {
                    self.players.retain(|player| *player != controller)
                }
                _ => {}
            }

            events.push(MatchEvent::Server(event));
        }

        while let Some((client, message)) = self.socket.poll_message() {
            events.push(MatchEvent::FromClient(client, message));
        }
    }

    fn shut_down(&mut self) {
        if let Some(server) = &mut self.server {
            server.shut_down(self.now);
            self.socket.send(self.now, server);
        }
    }

    /// Disconnects every client, and removes or releases the pawns that they were given.
    pub(super) fn disconnect_all(
        &mut self,
        simulation: &mut Simulation,
        events: &mut Vec<MatchEvent>,
    ) {
        self.shut_down();
        self.poll_events(events);

        let Some(server) = self.server.take() else { return };
        for controller in self.players.drain(..) {
            let Some(pawn) = simulation.world().pawn_of(controller).map(|pawn| pawn.id()) else {
                continue;
            };

            simulation.host(match server.content().net().player {
                Some(_) => HostCommand::Despawn { pawn },
                None => HostCommand::Possess { pawn, controller: None },
            });
        }

        simulation.host(HostCommand::CompensateLag { limit: default() });
    }
}

impl Drop for ListenServer {
    fn drop(&mut self) {
        self.shut_down();
    }
}
