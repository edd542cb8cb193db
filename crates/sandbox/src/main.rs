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
mod options;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod platform;
mod roster;
mod sparks;
mod timeline;
mod trace;

use bevy::prelude::*;
use bevy_sinew::RigidBodyPlugin;
use bevy_sinew::avian3d::PhysicsPlugins;
use bevy_sinew::prelude::*;

use crate::options::Options;

/// What the game starts from, which a window and a page each find in their own way.
struct Launch {
    options: Options,
    pack: Pack,
    plugin: SinewPlugin,
    assets: AssetPlugin,
    window: Window,
}

fn main() -> AppExit {
    platform::launch().and_then(run).unwrap_or_else(|(message, status)| {
        platform::fail(&message);
        AppExit::from_code(status)
    })
}

/// Plays the game. The error has a message and the exit status.
fn run(launch: Launch) -> Result<AppExit, (String, u8)> {
    let Launch { options, pack, plugin: mut sinew, assets, window } = launch;
    let lineup = games::Lineup::of(options.game, &pack.content).ok_or((
        "error: name the pawn to play as, with `player` under the pack's `[net]`\n".into(),
        1,
    ))?;
    if let Some(level) = &lineup.level {
        sinew = sinew.with_level(level);
    }

    let mut app = App::new();
    figure::prepare(&mut app, &options).map_err(|problems| (problems.to_string(), 2))?;

    let window = Window { title: "Sinew sandbox".into(), ..window };
    app.add_plugins(
        DefaultPlugins.set(assets).set(WindowPlugin { primary_window: Some(window), ..default() }),
    );
    app.add_plugins((
        sinew,
        InspectorPlugin::default(),
        PhysicsPlugins::default(),
        RigidBodyPlugin::default(),
    ));
    app.insert_resource(lineup).insert_resource(options.game).insert_resource(options);

    app.add_plugins((
        roster::plugin,
        level::plugin,
        bodies::plugin,
        sparks::plugin,
        marks::plugin,
        cameras::plugin,
    ));
    app.add_plugins((hud::plugin, menu::plugin, timeline::plugin, trace::plugin));
    app.add_plugins((online::plugin, net_graph::plugin, figure::plugin, platform::plugin));
    Ok(app.run())
}
