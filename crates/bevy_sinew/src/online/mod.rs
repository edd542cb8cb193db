//! Hosting and joining a match.

mod guest;
mod host;

use std::io;
use std::net::SocketAddr;

use bevy::prelude::*;
use sinew::net::udp::{Access, Token};
use sinew::net::{
    Client, ClientId, Correction, DisconnectReason, LinkConditions, Server, ServerEvent,
};

use self::guest::Line;
use self::host::Listener;
use crate::role::{Guest, Role};
use crate::{Player, Sinew, SinewSystems, ToSinew, collider, simulation};

/// Something happened to a match.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub enum MatchEvent {
    /// On a host: a client has come or gone.
    Server(ServerEvent),
    /// On a host: one of the game's own messages, and who sent it.
    FromClient(ClientId, Vec<u8>),
    /// On a client: it has the server's world.
    Joined,
    /// On a client: its pawn was not as predicted.
    Corrected(Correction),
    /// On a client: one of the game's own messages.
    FromServer(Vec<u8>),
    /// On a client: the connection is over. The world stands as it was until [`Sinew::leave_match`], or another match.
    Ended(DisconnectReason),
}

#[derive(Default)]
pub(crate) struct Online {
    listener: Option<Listener>,
    line: Option<Line>,
    events: Vec<MatchEvent>,
}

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
        self.leave_match();
        let listener = self.online.listener.insert(Listener::bind(address, access)?);
        let address = listener.socket.address();
        self.stop_replaying();
        self.role = Role::Host;
        Ok(address)
    }

    /// Joins a server, whose world takes the place of this one. Each pawn there gets an entity, and `player`'s has
    /// that component.
    ///
    /// # Errors
    /// If there is no socket to be had. A server that refuses or does not answer gives [`MatchEvent::Ended`].
    pub fn join_match(&mut self, token: &Token, player: Player) -> io::Result<()> {
        self.connect(token, Some(player.0))
    }

    /// Joins a server as a spectator.
    ///
    /// # Errors
    /// As [`Sinew::join_match`].
    pub fn watch_match(&mut self, token: &Token) -> io::Result<()> {
        self.connect(token, None)
    }

    fn connect(&mut self, token: &Token, player: Option<u32>) -> io::Result<()> {
        let line = Line::connect(token)?;
        self.leave_match();
        self.start_afresh();
        self.online.line = Some(line);
        self.role = Role::Guest(Box::new(Guest { player, ..default() }));
        Ok(())
    }

    /// Ends the match, and tells the other side. A host keeps its world, and a client gets an empty one.
    pub fn leave_match(&mut self) {
        if let Some(mut listener) = self.online.listener.take() {
            listener.dismiss(&mut self.simulation, &mut self.online.events);
        }
        if self.online.line.take().is_some() {
            self.start_afresh();
        }
        self.role = Role::Alone;
    }

    /// A host's server, for its members and its totals.
    pub fn server(&self) -> Option<&Server> {
        self.online.listener.as_ref()?.server.as_ref()
    }

    /// A client's status, figures and ghost.
    pub fn client(&self) -> Option<&Client> {
        self.online.line.as_ref()?.client.as_ref()
    }

    /// On a host, drops a client.
    pub fn kick(&mut self, client: ClientId) {
        if let Some(Listener { server: Some(server), now, .. }) = &mut self.online.listener {
            server.disconnect(*now, client, DisconnectReason::Kicked);
        }
    }

    /// Says where a spectator's camera is, which decides the pawns that they are told of.
    pub fn watch_from(&mut self, place: Vec3) {
        if let Some(Line { client: Some(client), .. }) = &mut self.online.line {
            client.watch(place.to_sinew());
        }
    }

    /// On a client, adds delay, jitter and loss to the real ones.
    pub fn set_lag(&mut self, conditions: LinkConditions) {
        for line in self.online.line.iter_mut() {
            line.socket.set_conditions(conditions);
        }
    }

    /// On a client, sends one of the game's own messages. They arrive once and in order. False if it cannot be queued.
    pub fn send_to_server(&mut self, message: &[u8]) -> bool {
        self.online.line.as_mut().is_some_and(|line| line.socket.send_message(message))
    }

    /// On a host, the same to one client.
    pub fn send_to_client(&mut self, client: ClientId, message: &[u8]) -> bool {
        self.online.listener.as_mut().is_some_and(|own| own.socket.send_message(client, message))
    }
}

pub(crate) fn register(app: &mut App) {
    use RunFixedMainLoopSystems::*;
    app.add_systems(
        RunFixedMainLoop,
        (
            // The colliders are part of the content, which both sides must agree on.
            (collider::gather, host::receive, guest::receive)
                .chain()
                .run_if(|sinew: Res<Sinew>| sinew.is_ready() && !sinew.role.is_alone())
                .in_set(BeforeFixedMainLoop),
            (guest::send, tell)
                .chain()
                .in_set(AfterFixedMainLoop)
                .before(SinewSystems::Interpolate),
        ),
    )
    .add_systems(
        FixedUpdate,
        (
            guest::take_turn.before(SinewSystems::Collect),
            (
                host::prepare.before(simulation::step),
                (host::finish, guest::predict).after(simulation::step),
            )
                .in_set(SinewSystems::Step),
        ),
    );
}

fn tell(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    for event in sinew.online.events.drain(..) {
        commands.trigger(event);
    }
}
