//! A host's player pushes crates down a stair, and a client watches. The match is recorded, and plays with no physics:
//!
//! ```sh
//! cargo run -p bevy_sinew --example crates --features avian,udp -- crates.replay
//! cargo run -- replay crates.replay
//! ```
//!
//! Both apps are in this program and have no window. `cargo play --pack packs/crates` shows the same stair.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::RigidBodyPlugin;
use bevy_sinew::avian3d::PhysicsPlugins;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::input::{Control, DeviceEvent};

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/crates");
const FRAME: Duration = Duration::from_nanos(16_666_667);

/// An app whose every frame is one tick.
fn app(pack: &Pack, more: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        SinewPlugin::from_pack(pack.clone()).with_level("Stair"),
    ));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    more(&mut app);
    app.finish();
    app
}

fn sinew(app: &mut App) -> Mut<'_, Sinew> {
    app.world_mut().resource_mut()
}

fn run(host: &mut App, client: &mut App, frames: u32) {
    for _ in 0..frames {
        host.update();
        client.update();
    }
}

/// Where an app shows each crate, in order of id.
fn crates(app: &mut App) -> Vec<Vec3> {
    let mut query = app.world_mut().query::<(&Object, &Transform)>();
    let mut all: Vec<_> = query.iter(app.world()).collect();
    all.sort_by_key(|(object, _)| object.id);
    all.into_iter().map(|(_, transform)| transform.transform_point(Vec3::Y * 0.4)).collect()
}

/// Plays the match and writes its replay. Returns the middle of each crate at the end, on the host and on the client.
pub(crate) fn play(replay: &Path) -> Result<[Vec<Vec3>; 2]> {
    let pack = Pack::load(PACK)?;
    let mut host = app(&pack, |app| {
        app.add_plugins((PhysicsPlugins::default(), RigidBodyPlugin::default()));
    });
    host.world_mut().spawn((Pawn::new("Hero"), Player(1), Transform::from_xyz(0.0, 2.0, 3.0)));
    let address = sinew(&mut host).host_match("127.0.0.1:0".parse()?, Access::Open)?;

    // The client has no physics.
    let mut client = app(&pack, |_| {});
    sinew(&mut client).watch_match(&Token::anonymous(address))?;
    run(&mut host, &mut client, 120);

    sinew(&mut host).start_recording()?;
    for (event, frames) in
        [(DeviceEvent::Press(Control::W), 240), (DeviceEvent::Release(Control::W), 240)]
    {
        host.world_mut().resource_mut::<Players>().feed(Players::KEYBOARD, event);
        run(&mut host, &mut client, frames);
    }

    sinew(&mut host).stop_recording().ok_or("the recording was lost")?.write(replay)?;
    Ok([crates(&mut host), crates(&mut client)])
}

fn main() -> Result {
    let replay = std::env::args().nth(1).unwrap_or("crates.replay".into());
    let [on_host, on_client] = play(replay.as_ref())?;

    for (on_host, on_client) in on_host.iter().zip(on_client) {
        println!(
            "The host has a crate at {on_host:.2}, and the client shows it at {on_client:.2}."
        );
    }
    println!("The replay is {replay}.");
    Ok(())
}
