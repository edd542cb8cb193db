//! A client's connection to its server.

use std::io;
use std::time::Duration;

use sinew::net::udp::{Token, UdpClient};
use sinew::net::{Client, ClientStatus};

/// A client's connection to its server.
pub(crate) struct Connection {
    pub socket: UdpClient,
    /// The client, once the content is known.
    pub client: Option<Client>,
    pub now: Duration,
    /// The ticks that this frame still has to predict.
    pub due: u32,
    /// When the latest tick was predicted.
    pub ticked_at: Option<Duration>,
    /// How many ticks the picture on the screen is behind the world.
    pub age: f32,
    /// The status that the game was last told of.
    pub reported_status: ClientStatus,
}

impl Connection {
    pub(super) fn connect(token: &Token) -> io::Result<Self> {
        let socket = UdpClient::connect(token)?;
        let now = Duration::ZERO;
        Ok(Self {
            socket,
            client: None,
            now,
            due: 0,
            ticked_at: None,
            age: 0.0,
            reported_status: ClientStatus::Joining,
        })
    }

    pub(super) fn is_ticking(&self) -> bool {
        self.ticked_at.is_some_and(|then| self.now < then + MAX_REST)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(client) = &mut self.client {
            client.leave();
            self.socket.send(self.now, client);
        }
    }
}

/// After this long with no tick, input is no longer kept waiting for one.
const MAX_REST: Duration = Duration::from_millis(250);
