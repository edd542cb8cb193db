//! The command line. In a browser, the page makes one from its link.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_sinew::sinew::net::LinkConditions;
#[cfg(target_family = "wasm")]
use bevy_sinew::sinew::net::browser::WebProtocol;
use bevy_sinew::sinew::net::udp::{Token, parse_address};

use crate::games;

/// Plays Sinew's packs.
#[derive(clap::Parser, Resource, Clone)]
#[command(group = clap::ArgGroup::new("other_side").args(["host", "join", "peers"]))]
pub(crate) struct Options {
    /// Which game to play
    #[arg(default_value = "course")]
    pub game: games::Game,
    /// A pack or a bundle to play in its place. One without that game's level and hero is played as its `[net]` says
    #[arg(long)]
    pub pack: Option<PathBuf>,
    /// Let others join, on a port of this machine's loopback, or on an address such as 0.0.0.0:7777
    #[arg(long, num_args = 0..=1, default_missing_value = "7777", value_parser = parse_address, value_name = "ADDRESS")]
    pub host: Option<SocketAddr>,
    /// Join a sandbox that hosts, or `sinew serve`
    #[arg(long, num_args = 0..=1, default_missing_value = "7777", value_parser = parse_address, value_name = "ADDRESS")]
    pub join: Option<SocketAddr>,
    /// Join with this token from `sinew token`, at the address that it names
    #[arg(long, requires = "join")]
    pub token: Option<Token>,
    /// The URL of the server to join
    #[cfg(target_family = "wasm")]
    #[arg(long, default_value = "/", value_name = "URL")]
    pub server: String,
    /// What to join by: any, webtransport or websocket
    #[cfg(target_family = "wasm")]
    #[arg(long, default_value = "any")]
    pub transport: WebProtocol,
    /// Play between these two to four peers, who all list them in the same order
    #[arg(long, value_delimiter = ',', value_parser = parse_address, requires = "number", value_name = "ADDRESSES")]
    pub peers: Vec<SocketAddr>,
    /// The spectators of that match
    #[arg(long, value_delimiter = ',', value_parser = parse_address, requires = "peers", value_name = "ADDRESSES")]
    pub spectators: Vec<SocketAddr>,
    /// Which of those this is, counted from 1 through the peers and then the spectators
    #[arg(long = "as", requires = "peers", value_parser = clap::value_parser!(u8).range(1..), value_name = "NUMBER")]
    pub number: Option<u8>,
    /// Start with so many players at this machine, side by side
    #[arg(long, default_value_t = 1, conflicts_with = "peers", value_parser = clap::value_parser!(u32).range(1..=4), value_name = "COUNT")]
    pub players: u32,
    /// Where the lag sliders start, as in rtt=150,jitter=20,loss=5
    #[arg(long, requires = "other_side", conflicts_with = "host", value_name = "LINK")]
    pub net: Option<LinkConditions>,
    /// Match the captures in this folder, or a database, in place of the built-in clips
    #[arg(long, value_name = "DIR")]
    pub clips: Option<PathBuf>,
    /// Of those, leave out the clips with names like these, as in "*Box*,*Skip*"
    #[arg(long, requires = "clips", value_delimiter = ',', value_name = "PATTERNS")]
    pub skip: Vec<String>,
    /// Dress pawns in this skinned .glb or .gltf
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// Where keys and the replay are kept
    #[arg(long, default_value = ".sandbox")]
    pub data: PathBuf,
    /// Leave out shadows and smoothing, for a slow machine
    #[arg(long)]
    pub plain: bool,
    /// Print where the players are, and what they do
    #[arg(long)]
    pub trace: bool,
}

impl Options {
    /// Whether the world comes from a server or is shared with peers, so that this game spawns no pawns.
    pub(crate) fn is_guest(&self) -> bool {
        self.join.is_some() || !self.peers.is_empty()
    }
}
