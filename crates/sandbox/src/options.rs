//! The command line. In a browser, the page makes one from its link.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_sinew::sinew::net::LinkConditions;
#[cfg(target_family = "wasm")]
use bevy_sinew::sinew::net::browser::WebProtocol;
use bevy_sinew::sinew::net::udp::{Token, parse_address};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::games::{GAMES, Game};

/// Plays Sinew's packs.
#[derive(clap::Parser, Resource, Clone)]
#[command(group = clap::ArgGroup::new("other_side").args(["host", "join", "peers"]))]
pub(crate) struct Options {
    /// Which game to play. With none, and no pack or match, the sandbox opens on its menu
    #[arg(value_parser = game_parser())]
    pub game: Option<&'static Game>,
    /// A pack or a bundle to play in its place. One without that game's level is played as its `[net]` says
    #[arg(long)]
    pub pack: Option<PathBuf>,
    /// The level to play, in place of the game's or the pack's own
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// The type of pawn to play as, with no screen to choose it on
    #[arg(long, value_name = "TYPE")]
    pub hero: Option<String>,
    /// Leave a match's empty seats empty
    #[arg(long)]
    pub no_bots: bool,
    /// Watch this replay, from `sinew run --record` or `sinew match --record`
    #[arg(long, conflicts_with = "other_side", value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// In a replay, the pawn to follow, counted from 1 in the order that they were spawned
    #[arg(long, requires = "replay", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..), value_name = "NUMBER")]
    pub follow: u16,
    /// Save pictures of the replay in this folder, at an even rate however slowly they are drawn, and then quit
    #[arg(long, requires = "replay", value_name = "DIR")]
    pub frames: Option<PathBuf>,
    /// The ticks from one of those pictures to the next
    #[arg(long, requires = "frames", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..), value_name = "TICKS")]
    pub every: u16,
    /// The tick of the first of those pictures
    #[arg(long, requires = "frames", default_value_t = 0, value_name = "TICK")]
    pub from: u32,
    /// The tick after which no more are saved
    #[arg(long, requires = "frames", value_name = "TICK")]
    pub until: Option<u32>,
    /// Use this one of the pack's cameras throughout
    #[arg(long, value_name = "NAME")]
    pub camera: Option<String>,
    /// Draw nothing over the game
    #[arg(long)]
    pub no_hud: bool,
    /// The window's width and height, in pixels
    #[arg(long, num_args = 2, value_parser = clap::value_parser!(u32).range(16..=8192), value_names = ["WIDTH", "HEIGHT"])]
    pub size: Option<Vec<u32>>,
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
    /// Dress pawns in this skinned .glb or .gltf, and use those of its clips that have usual names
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

fn game_parser() -> impl TypedValueParser<Value = &'static Game> {
    let names = GAMES.iter().map(|game| PossibleValue::new(game.name).help(game.summary));
    PossibleValuesParser::new(names)
        .try_map(|name| Game::named(&name).ok_or("there is no such game"))
}

impl Options {
    /// Whether the game is played at this machine alone.
    pub(crate) fn is_offline(&self) -> bool {
        !self.is_guest() && self.host.is_none()
    }

    /// Whether the shipped packs can be played one after another, as they can in a window that was given no other.
    pub(crate) fn has_title_menu(&self) -> bool {
        cfg!(not(target_family = "wasm"))
            && self.pack.is_none()
            && self.replay.is_none()
            && self.is_offline()
    }

    /// The game to load first. Behind the title menu, bots play the first game.
    pub(crate) fn first_game(&self) -> &'static Game {
        let course = || Game::named("course").filter(|_| !self.has_title_menu());
        self.game.or_else(course).unwrap_or(&GAMES[0])
    }

    /// Whether the world comes from a server or is shared with peers, so that this game spawns no pawns.
    pub(crate) fn is_guest(&self) -> bool {
        self.join.is_some() || !self.peers.is_empty()
    }
}
