//! A game to try Sinew in. It uses only what any game can. docs/sandbox.md lists its keys.

mod bodies;
mod cameras;
mod canvas;
mod cues;
mod film;
mod games;
mod hud;
mod level;
mod lineup;
mod menu;
mod model;
mod net_graph;
mod online;
mod options;
mod plans;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod platform;
mod projectiles;
mod rides;
mod roster;
mod screens;
mod session;
mod timeline;
mod trace;
mod words;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_sinew::avian3d::PhysicsPlugins;
use bevy_sinew::prelude::*;
use bevy_sinew::{FeedbackPlugin, RigidBodyPlugin};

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
    let session = session::Session::first(&options, &pack)?;
    if let Some(level) = &session.level {
        sinew = sinew.with_level(level);
    }

    let mut app = App::new();
    model::prepare(&mut app, &options).map_err(|problems| (problems.to_string(), 2))?;
    film::prepare(&mut app, &options, &pack).map_err(|problems| (problems.to_string(), 1))?;

    // A picture that is saved must not be drawn before its shaders are.
    let renderer =
        RenderPlugin { synchronous_pipeline_compilation: options.frames.is_some(), ..default() };
    let window = Window { title: "Sinew sandbox".into(), ..window };
    app.add_plugins(
        DefaultPlugins
            .set(assets)
            .set(renderer)
            .set(WindowPlugin { primary_window: Some(window), ..default() }),
    );
    app.add_plugins((
        sinew,
        FeedbackPlugin,
        InspectorPlugin::default(),
        PhysicsPlugins::default(),
        RigidBodyPlugin::default(),
    ));
    app.insert_resource(session).insert_resource(options);

    app.add_plugins((session::plugin, roster::plugin, online::plugin, platform::plugin));
    app.add_plugins((level::plugin, bodies::plugin, model::plugin, rides::plugin, cameras::plugin));
    app.add_plugins((cues::plugin, projectiles::plugin, plans::plugin));
    app.add_plugins((
        canvas::plugin,
        hud::plugin,
        screens::plugin,
        menu::plugin,
        net_graph::plugin,
    ));
    app.add_plugins((timeline::plugin, film::plugin, trace::plugin));
    Ok(app.run())
}
