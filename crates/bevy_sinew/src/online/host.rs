//! A listen server around the plugin's own tick.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use bevy::prelude::*;
use sinew::net::udp::{Access, UdpServer};
use sinew::net::{Server, ServerEvent, ServerOptions};
use sinew::prelude::{ControllerId, HostCommand, Simulation};

use super::MatchEvent;
use crate::Sinew;

pub(super) struct Listener {
    pub socket: UdpServer,
    /// None until the content is known.
    pub server: Option<Server>,
    pub now: Duration,
    /// The players who have a seat, whether they are here or waited for.
    seated: Vec<ControllerId>,
}

impl Listener {
    pub(super) fn bind(address: SocketAddr, access: Access) -> io::Result<Self> {
        let socket = UdpServer::bind(address, access)?;
        Ok(Self { socket, server: None, now: Duration::ZERO, seated: Vec::new() })
    }

    fn hear(&mut self, events: &mut Vec<MatchEvent>) {
        while let Some(event) = self.server.as_mut().and_then(Server::poll_event) {
            match event {
                ServerEvent::Joined { controller, returned: false, .. } => {
                    self.seated.extend(controller)
                }
                ServerEvent::Gone { controller, .. } => {
                    self.seated.retain(|own| *own != controller)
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

    /// Sends everyone away, with the pawns that they were given.
    pub(super) fn dismiss(&mut self, simulation: &mut Simulation, events: &mut Vec<MatchEvent>) {
        self.shut_down();
        self.hear(events);

        let Some(server) = self.server.take() else { return };
        for controller in self.seated.drain(..) {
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

impl Drop for Listener {
    fn drop(&mut self) {
        self.shut_down();
    }
}

pub(super) fn receive(mut sinew: ResMut<Sinew>, time: Res<Time<Real>>) {
    let Sinew { online, simulation, pack, colliders, .. } = &mut *sinew;
    let Some(listener) = online.listener.as_mut().filter(|_| !colliders.loading) else { return };
    let content = simulation.content().clone();
    if listener.server.as_ref().is_some_and(|own| own.content().hash() != content.hash()) {
        warn!("the content has changed, so clients must join again");
        listener.dismiss(simulation, &mut online.events);
    }

    let is_bare = simulation.world().level().is_none() && content.hash() == pack.content.hash();
    let server = listener.server.get_or_insert_with(|| {
        if let Some(level) = content.net().level.filter(|_| is_bare) {
            let name = content.names().of(level);
            warn!("this match is on a bare plane; for the level of `[net]`, give the plugin `with_level(\"{name}\")`");
        }

        let mut options = ServerOptions::of(&content);
        options.pack.clone_from(&pack.name);
        Server::new(content, options)
    });

    listener.now = time.elapsed();
    listener.socket.receive(listener.now, server);
    listener.hear(&mut online.events);
}

/// The server, if its content is still the world's. Colliders may change between two ticks of a frame.
fn current<'a>(listener: &'a mut Listener, simulation: &Simulation) -> Option<&'a mut Server> {
    listener.server.as_mut().filter(|own| own.content().hash() == simulation.content().hash())
}

pub(super) fn prepare(mut sinew: ResMut<Sinew>) {
    let running = sinew.is_running();
    let Sinew { online, simulation, .. } = &mut *sinew;
    if let Some(listener) = online.listener.as_mut().filter(|_| running) {
        let now = listener.now;
        current(listener, simulation).map(|server| server.prepare(now, simulation));
    }
}

pub(super) fn finish(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, stepped: true, .. } = &mut *sinew else { return };
    let Some(listener) = &mut online.listener else { return };
    for server in current(listener, simulation) {
        server.finish(simulation);
    }
    if let Some(server) = &mut listener.server {
        listener.socket.send(listener.now, server);
    }

    listener.hear(&mut online.events);
}
