//! The systems of a listen server, which run around the plugin's own tick.

use bevy::prelude::*;
use sinew::net::{Server, ServerOptions};
use sinew::prelude::Simulation;

use crate::Sinew;
use crate::online::listen_server::ListenServer;

/// Takes in the clients' packets. It makes the server when the content is first known, and again when that changes.
pub(super) fn receive(mut sinew: ResMut<Sinew>, time: Res<Time<Real>>) {
    let Sinew { online, simulation, pack, colliders, .. } = &mut *sinew;
    let Some(listen_server) = online.listen_server.as_mut().filter(|_| !colliders.loading) else {
        return;
    };
    let content = simulation.content().clone();

    if listen_server.server.as_ref().is_some_and(|server| server.content().hash() != content.hash())
    {
        warn!("the content has changed, so clients must join again");
        listen_server.disconnect_all(simulation, &mut online.events);
    }

    let is_bare = simulation.world().level().is_none() && content.hash() == pack.content.hash();
    let server = listen_server.server.get_or_insert_with(|| {
        if let Some(level) = content.net().level.filter(|_| is_bare) {
            let name = content.names().of(level);
            warn!("this match is on a bare plane; for the level of `[net]`, give the plugin `with_level(\"{name}\")`");
        }

        let mut options = ServerOptions::of(&content);
        options.pack.clone_from(&pack.name);
        Server::new(content, options)
    });

    listen_server.now = time.elapsed();
    listen_server.socket.receive(listen_server.now, server);
    listen_server.poll_events(&mut online.events);
}

/// The server, if its content is still the world's. Colliders may change between two ticks of a frame.
fn current<'a>(
    listen_server: &'a mut ListenServer,
    simulation: &Simulation,
) -> Option<&'a mut Server> {
    listen_server
        .server
        .as_mut()
        .filter(|server| server.content().hash() == simulation.content().hash())
}

/// Queues the clients' commands for the coming tick.
pub(super) fn prepare(mut sinew: ResMut<Sinew>) {
    let running = sinew.is_running();
    let Sinew { online, simulation, .. } = &mut *sinew;
    if let Some(listen_server) = online.listen_server.as_mut().filter(|_| running) {
        let now = listen_server.now;
        if let Some(server) = current(listen_server, simulation) {
            server.prepare(now, simulation);
        }
    }
}

/// Sends the clients their snapshots of the tick that has just run.
pub(super) fn finish(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, stepped: true, .. } = &mut *sinew else { return };
    let Some(listen_server) = &mut online.listen_server else { return };

    if let Some(server) = current(listen_server, simulation) {
        server.finish(simulation);
    }
    if let Some(server) = &mut listen_server.server {
        listen_server.socket.send(listen_server.now, server);
    }

    listen_server.poll_events(&mut online.events);
}
