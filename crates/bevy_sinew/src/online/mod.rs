//! Hosting and joining a match.

mod client_systems;
mod connection;
pub(crate) mod event;
mod listen_server;
#[cfg(feature = "p2p")]
pub(crate) mod peers;
mod server_link;
mod server_systems;
pub(crate) mod state;

use std::io;
use std::net::SocketAddr;

use bevy::prelude::*;
use connection::{Connection, Remote};
use listen_server::ListenServer;
use server_link::ServerLink;
use sinew::net::transport::{self, Access, Listener, Token};
use sinew::net::{Client, ClientId, DisconnectReason, LinkConditions, Server};

use crate::role::{ClientPlayer, ClientState, Role};
use crate::{Player, Sinew, SinewSystems, ToSinew, colliders, simulation};

/// Multiplayer. Each of these can be called before the pack has loaded.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// fn host(mut sinew: ResMut<Sinew>) -> Result {
///     sinew.host_match("127.0.0.1:0".parse()?, Access::Open)?;
///     Ok(())
/// }
///
/// fn join(mut sinew: ResMut<Sinew>) -> Result {
///     Ok(sinew.join_match(&Token::anonymous("127.0.0.1:7777".parse()?), Player(1))?)
/// }
/// # let pack = Pack::from_toml("")?;
/// # App::new().add_plugins((MinimalPlugins, SinewPlugin::from_pack(pack))).add_systems(Startup, host).update();
/// # Ok::<(), BevyError>(())
/// ```
impl Sinew {
    /// Lets others join this world, and returns where. The pack's `[net]` says which pawn they get.
    ///
    /// # Errors
    /// If the address cannot be bound.
    pub fn host_match(&mut self, address: SocketAddr, access: Access) -> io::Result<SocketAddr> {
        // An earlier match may have this address.
        self.leave_match();
        let listener = Listener::bind(address, access)?;
        let address = listener.address();
        self.host_match_over(listener);
        Ok(address)
    }

    /// As [`Sinew::host_match`], over any transports.
    pub fn host_match_over(&mut self, listener: Listener) {
        self.leave_match();
        self.online.listen_server = Some(ListenServer::new(listener));
        self.timeline.clear();
        self.role = Role::Host;
    }

    /// Joins a server, whose world takes the place of this one. Each pawn there gets an entity, and `player`'s has
    /// that component.
    ///
    /// # Errors
    /// If there is no socket to be had. A server that refuses or does not answer gives [`MatchEvent::Ended`](crate::MatchEvent::Ended).
    pub fn join_match(&mut self, token: &Token, player: Player) -> io::Result<()> {
        self.join_match_over(transport::Connection::connect(token)?, Some(player));
        Ok(())
    }

    /// Joins a server as a spectator.
    ///
    /// # Errors
    /// As [`Sinew::join_match`].
    pub fn watch_match(&mut self, token: &Token) -> io::Result<()> {
        self.join_match_over(transport::Connection::connect(token)?, None);
        Ok(())
    }

    /// As [`Sinew::join_match`], over any transport. With no player, it joins as a spectator.
    pub fn join_match_over(&mut self, connection: transport::Connection, player: Option<Player>) {
        let link = ServerLink { socket: connection, client: None };
        self.become_client(Remote::Server(Box::new(link)), player.map(|player| player.0));
    }

    fn become_client(&mut self, remote: Remote, player: Option<u32>) {
        self.leave_match();
        self.reset_world();
        self.online.connection = Some(Connection::new(remote));

        let players =
            player.map(|number| ClientPlayer { number, ..default() }).into_iter().collect();
        self.role = Role::Client(Box::new(ClientState { players, ..default() }));
    }

    /// On a client, brings one more local player into the match, on the same connection. Their pawn is predicted too.
    ///
    /// Returns false if this is no client with a player, or has that one already. If `local_players` under `[net]`
    /// or the server has no room for them, that gives [`MatchEvent::PlayerRefused`](crate::MatchEvent::PlayerRefused).
    pub fn add_player(&mut self, player: Player) -> bool {
        let has_server = self.server_link_mut().is_some();
        let Some(state) =
            self.role.client_state_mut().filter(|state| has_server && !state.players.is_empty())
        else {
            return false;
        };

        let is_new = state.player_mut(player.0).is_none();
        if is_new {
            state.players.push(ClientPlayer { number: player.0, ..default() });
        }
        is_new
    }

    /// On a client, takes a player whom [`Sinew::add_player`] added out of the match. [`Players::leave`](crate::Players::leave) frees their devices.
    pub fn remove_player(&mut self, player: Player) {
        if let Some(state) = self.role.client_state_mut()
            && let Some(index @ 1..) =
                state.players.iter().position(|added| added.number == player.0)
        {
            state.players.remove(index);
        }
    }

    fn server_link_mut(&mut self) -> Option<&mut ServerLink> {
        self.online.connection.as_mut()?.server_link_mut()
    }

    /// Ends the match, and tells the other side. A host keeps its world, and a client gets an empty one.
    pub fn leave_match(&mut self) {
        if let Some(mut listen_server) = self.online.listen_server.take() {
            listen_server.disconnect_all(&mut self.simulation, &mut self.online.events);
        }
        if self.online.connection.is_some() {
            // A peer's recording ends on its confirmed world, which the connection has.
            self.reset_timeline();
            self.online.connection = None;
            self.reset_world();
        }
        self.role = Role::Alone;
    }

    /// The server, if this game hosts a match. It has the members and the totals.
    pub fn server(&self) -> Option<&Server> {
        self.online.listen_server.as_ref()?.server.as_ref()
    }

    /// The client, if this game has joined a match. It has the status, the statistics and the server's version of the pawn.
    pub fn client(&self) -> Option<&Client> {
        self.online.connection.as_ref()?.server_link()?.client.as_ref()
    }

    /// On a host, drops a client.
    pub fn kick(&mut self, client: ClientId) {
        if let Some(ListenServer { server: Some(server), now, .. }) = &mut self.online.listen_server
        {
            server.disconnect(*now, client, DisconnectReason::Kicked);
        }
    }

    /// Says where a spectator's camera is, which decides the pawns that they are told of.
    pub fn watch_from(&mut self, place: Vec3) {
        if let Some(ServerLink { client: Some(client), .. }) = self.server_link_mut() {
            client.watch(place.to_sinew());
        }
    }

    /// On a client or a peer, adds delay, jitter and loss to the real ones. A peer adds only its own half of the round trip.
    pub fn set_lag(&mut self, conditions: LinkConditions) {
        match self.online.connection.as_mut().map(|connection| &mut connection.remote) {
            Some(Remote::Server(link)) => link.socket.set_conditions(conditions),
            #[cfg(feature = "p2p")]
            Some(Remote::Peers(peers)) => peers.socket.set_conditions(conditions),
            None => {}
        }
    }

    /// On a client, sends one of the game's own messages. They arrive once and in order. Returns false if it cannot be queued.
    pub fn send_to_server(&mut self, message: &[u8]) -> bool {
        self.server_link_mut().is_some_and(|link| link.socket.send_message(message))
    }

    /// On a host, sends one of the game's own messages to one client, as [`Sinew::send_to_server`] does.
    pub fn send_to_client(&mut self, client: ClientId, message: &[u8]) -> bool {
        self.online
            .listen_server
            .as_mut()
            .is_some_and(|listen_server| listen_server.socket.send_message(client, message))
    }
}

pub(crate) fn register(app: &mut App) {
    use RunFixedMainLoopSystems::*;
    app.add_systems(
        RunFixedMainLoop,
        (
            // The colliders are part of the content, which both sides must agree on.
            (colliders::building::gather, server_systems::receive, client_systems::receive)
                .chain()
                .run_if(|sinew: Res<Sinew>| sinew.is_ready() && !sinew.role.is_alone())
                .in_set(BeforeFixedMainLoop),
            (client_systems::send, trigger_events)
                .chain()
                .in_set(AfterFixedMainLoop)
                .before(SinewSystems::Interpolate),
        ),
    )
    .add_systems(
        FixedUpdate,
        (
            client_systems::choose_step.before(SinewSystems::Collect),
            (
                server_systems::prepare.before(simulation::step),
                (server_systems::finish, client_systems::predict).after(simulation::step),
            )
                .in_set(SinewSystems::Step),
        ),
    );
}

fn trigger_events(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    for event in sinew.online.events.drain(..) {
        commands.trigger(event);
    }
}
