//! What the sandbox does in a page. `crates/web/page/page.js` is the other side, and `desktop.rs` has the same calls for a window.

use std::io;
use std::path::Path;

use bevy::asset::AssetMetaCheck;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::Bundle;
use bevy_sinew::sinew::core::{Diagnostic, Diagnostics};
use bevy_sinew::sinew::net::browser::BrowserTransport;
use bevy_sinew::sinew::net::transport::Connection;
use clap::Parser;
use wasm_bindgen::prelude::*;

use crate::session::Session;
use crate::{Launch, Options};

/// The frames that are drawn behind the progress bar, while the shaders are built.
const HIDDEN_FRAMES: u32 = 3;

#[wasm_bindgen(js_namespace = sinewPage)]
extern "C" {
    /// The command line that the page's link stands for.
    fn options() -> Vec<String>;
    /// The bytes of the bundle that the page has fetched.
    fn bundle() -> Vec<u8>;
    /// Takes the progress bar away.
    fn started();
    /// Says why the game cannot start.
    pub(crate) fn fail(message: &str);
    /// Prints a line of `--trace`.
    pub(crate) fn print(line: &str);
    /// Says whether a click should lock the pointer.
    #[wasm_bindgen(js_name = wantPointer)]
    fn want_pointer(is_wanted: bool);
    #[wasm_bindgen(catch)]
    fn stored(name: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    fn store(name: &str, text: &str) -> Result<(), JsValue>;
}

/// Reads the options and the pack. The error has the exit status.
pub(crate) fn launch() -> Result<Launch, (String, u8)> {
    let options = Options::try_parse_from(options()).map_err(|error| (error.to_string(), 2))?;
    let bundle = Bundle::from_bytes("pack.sinew", &bundle()).map_err(Diagnostics::from);
    let pack = bundle
        .and_then(|bundle| Pack::load_with(bundle.files(), &default()))
        .map_err(|problems| (problems.to_string(), 1))?;

    Ok(Launch {
        options,
        plugin: SinewPlugin::from_pack(pack.clone()),
        pack,
        assets: AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() },
        window: Window { canvas: Some("#game".into()), fit_canvas_to_parent: true, ..default() },
    })
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (show_game, follow_pause));
}

pub(crate) fn connect(options: &Options, token: &Token) -> io::Result<Connection> {
    Connection::over(BrowserTransport::new(&options.server, options.transport)?, token)
}

pub(crate) fn join_peers(_: &Options, _: usize, _: &mut Sinew) -> io::Result<()> {
    Err(io::Error::other("a browser cannot play between peers, since it has no UDP"))
}

/// A file that the game has kept in the page's storage, if there is one.
pub(crate) fn read(path: &Path) -> Result<Option<String>, Diagnostics> {
    Ok(stored(&path.to_string_lossy()).unwrap_or_default())
}

pub(crate) fn write(path: &Path, text: &str) -> Result<(), Diagnostic> {
    store(&path.to_string_lossy(), text)
        .map_err(|_| Diagnostic::error(path.display(), "this page may not store anything"))
}

fn show_game(mut frames: Local<u32>) {
    *frames = frames.saturating_add(1);
    if *frames == HIDDEN_FRAMES {
        started();
    }
}

/// A page may lock the pointer only on a click, so it is told when one should.
fn follow_pause(sinew: Res<Sinew>, session: Res<Session>, mut was_wanted: Local<bool>) {
    let is_wanted = !sinew.is_paused() && session.is_playing();
    if std::mem::replace(&mut *was_wanted, is_wanted) != is_wanted {
        want_pointer(is_wanted);
    }
}
