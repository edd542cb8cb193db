//! A game to try Sinew in. It uses only what any game can. docs/sandbox.md lists its keys.

mod bodies;
mod cameras;
mod figure;
mod games;
mod hud;
mod level;
mod marks;
mod menu;
mod net_graph;
mod online;
mod roster;
mod sparks;
mod timeline;
mod trace;

use bevy_sinew::RigidBodyPlugin;
use bevy_sinew::avian3d::PhysicsPlugins;
use bevy_sinew::sinew::content::SaveFolder;
use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::net::LinkConditions;
use bevy_sinew::sinew::net::udp::parse_address;
use clap::Parser;

/// Plays Sinew's packs.
#[derive(Parser, Resource, Clone)]
struct Options {
    /// Which game to play
    #[arg(default_value = "course")]
    game: games::Game,
    /// A pack to play in its place. One without that game's level and hero is played as its `[net]` says
    #[arg(long)]
    pack: Option<PathBuf>,
    /// Let others join, on a port of this machine's loopback, or on an address such as 0.0.0.0:7777
    #[arg(long, num_args = 0..=1, default_missing_value = "7777", value_parser = parse_address, value_name = "ADDRESS")]
    host: Option<SocketAddr>,
    /// Join a sandbox that hosts, or `sinew serve`
    #[arg(long, num_args = 0..=1, default_missing_value = "7777", value_parser = parse_address, value_name = "ADDRESS", conflicts_with = "host")]
    join: Option<SocketAddr>,
    /// Where the lag sliders start, as in rtt=150,jitter=20,loss=5
    #[arg(long, requires = "join", value_name = "LINK")]
    net: Option<LinkConditions>,
    /// Match the captures in this folder, or a database, in place of the built-in clips
    #[arg(long, value_name = "DIR")]
    clips: Option<PathBuf>,
    /// Of those, leave out the clips with names like these, as in "*Box*,*Skip*"
    #[arg(long, requires = "clips", value_delimiter = ',', value_name = "PATTERNS")]
    skip: Vec<String>,
    /// Dress pawns in this skinned .glb or .gltf
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Where keys and the replay are kept
    #[arg(long, default_value = ".sandbox")]
    data: PathBuf,
    /// Leave out shadows and smoothing, for a slow machine
    #[arg(long)]
    plain: bool,
    /// Print where the players are, and what they do
    #[arg(long)]
    trace: bool,
}

fn main() -> AppExit {
    let options = Options::parse();
    let folder = options.pack.clone().unwrap_or_else(|| options.game.folder());
    let Some(pack) = folder.canonicalize().ok().filter(|pack| Pack::is_in(pack)) else {
        eprintln!("error: there is no pack at `{}`", folder.display());
        return AppExit::from_code(2);
    };

    let lineup = match Pack::load(&folder)
        .map(|pack| games::Lineup::of(options.game, &pack.content))
    {
        Ok(Some(lineup)) => lineup,
        Ok(None) => {
            eprintln!("error: name the pawn to play as, with `player` under the pack's `[net]`");
            return AppExit::error();
        }
        Err(problems) => {
            eprint!("{problems}");
            return AppExit::error();
        }
    };

    // The folder above is watched, so that an edit to a pack that this one extends is taken too.
    let text =
        |path: Option<&std::ffi::OsStr>| path.unwrap_or_default().to_string_lossy().into_owned();
    let assets = AssetPlugin {
        file_path: text(pack.parent().map(AsRef::as_ref)),
        watch_for_changes_override: Some(true),
        ..default()
    };

    let window = Window { title: "Sinew sandbox".into(), ..default() };

    let mut app = App::new();

    if let Err(problems) = figure::prepare(&mut app, &options) {
        eprint!("{problems}");
        return AppExit::from_code(2);
    }

    let mut sinew = SinewPlugin::new(text(pack.file_name()))
        .with_saves(SaveFolder::new(options.data.join("saves")));
    if let Some(level) = &lineup.level {
        sinew = sinew.with_level(level);
    }

    app.add_plugins(
        DefaultPlugins.set(assets).set(WindowPlugin { primary_window: Some(window), ..default() }),
    )
    .add_plugins((
        sinew,
        InspectorPlugin::default(),
        PhysicsPlugins::default(),
        RigidBodyPlugin::default(),
    ))
    .insert_resource(lineup)
    .insert_resource(options.game)
    .insert_resource(options)
    .add_plugins((
        roster::plugin,
        level::plugin,
        bodies::plugin,
        sparks::plugin,
        marks::plugin,
        cameras::plugin,
    ))
    .add_plugins((hud::plugin, menu::plugin, timeline::plugin, trace::plugin))
    .add_plugins((online::plugin, net_graph::plugin, figure::plugin))
    .run()
}
