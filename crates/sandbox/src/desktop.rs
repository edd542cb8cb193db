//! What the sandbox does in a window of its own. `browser.rs` has the same calls for a page.

use std::io;
use std::path::Path;

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::{Bundle, SaveFolder};
use bevy_sinew::sinew::core::{Diagnostic, Diagnostics, file};
use bevy_sinew::sinew::net::transport::Connection;
use clap::Parser;

use crate::session::Session;
use crate::{Launch, Options};

/// Reads the options and the pack. The error has the exit status.
pub(crate) fn launch() -> Result<Launch, (String, u8)> {
    let options = Options::parse();
    let named = options.pack.clone().unwrap_or_else(|| options.first_game().folder());
    let Some(path) = named.canonicalize().ok().filter(|path| Pack::is_in(path)) else {
        return Err((format!("error: there is no pack at `{}`\n", named.display()), 2));
    };
    let pack = Pack::load(&named).map_err(|problems| (problems.to_string(), 1))?;

    // The folder above is watched, so that an edit to a pack that this one extends is taken too.
    let text =
        |path: Option<&std::ffi::OsStr>| path.unwrap_or_default().to_string_lossy().into_owned();
    let assets = AssetPlugin {
        file_path: text(path.parent().map(AsRef::as_ref)),
        watch_for_changes_override: Some(true),
        ..default()
    };

    let plugin = if Bundle::is_at(&path) {
        SinewPlugin::from_pack(pack.clone())
    } else {
        SinewPlugin::new(text(path.file_name()))
    };
    let plugin = plugin.with_saves(SaveFolder::new(options.data.join("saves")));
    let resolution = options.size.as_ref().map_or_else(default, |size| (size[0], size[1]).into());
    Ok(Launch { options, pack, plugin, assets, window: Window { resolution, ..default() } })
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, grab_cursor);
}

/// Says why the game cannot start.
pub(crate) fn fail(message: &str) {
    eprint!("{message}");
}

/// Prints a line of `--trace`.
pub(crate) fn print(line: &str) {
    println!("{line}");
}

pub(crate) fn connect(_: &Options, token: &Token) -> io::Result<Connection> {
    Connection::connect(token)
}

pub(crate) fn join_peers(options: &Options, own: usize, sinew: &mut Sinew) -> io::Result<()> {
    let mut peers = PeerMatch::new(options.peers.clone(), own);
    peers.spectators.clone_from(&options.spectators);
    sinew.join_peers(peers)
}

/// A file that the game has kept, if there is one.
pub(crate) fn read(path: &Path) -> Result<Option<String>, Diagnostics> {
    Ok(path.exists().then(|| file::read_text(path)).transpose()?)
}

pub(crate) fn write(path: &Path, text: &str) -> Result<(), Diagnostic> {
    file::write_atomically(path, text.as_bytes())
}

fn grab_cursor(
    window: Single<(&Window, &mut CursorOptions)>,
    sinew: Res<Sinew>,
    session: Res<Session>,
) {
    let (window, mut cursor) = window.into_inner();
    let free =
        sinew.is_paused() || !window.focused || !session.is_playing() || sinew.is_replaying();
    if cursor.visible != free {
        cursor.visible = free;
        cursor.grab_mode = if free { CursorGrabMode::None } else { CursorGrabMode::Locked };
    }
}
