//! What the plugin keeps of a match.

use bevy::prelude::*;

use crate::online::connection::Connection;
use crate::online::event::MatchEvent;
use crate::online::listen_server::ListenServer;

/// The plugin's side of a match. At most one of the server and the connection exists.
#[derive(Default)]
pub(crate) struct Online {
    pub listen_server: Option<ListenServer>,
    pub connection: Option<Connection>,
    /// Events that observers have not been given yet.
    pub events: Vec<MatchEvent>,
}
