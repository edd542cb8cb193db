//! A game that is killed as it saves.

use std::process::{Command, Stdio};
use std::time::Duration;

use sinew::core::file::write_atomically;
use sinew::prelude::*;

use crate::fixtures::{pack, saved_world};

const SLOT: &str = "SINEW_KILLED_SLOT";

/// Two worlds, a tick apart.
fn worlds(content: &std::sync::Arc<Content>) -> [World; 2] {
    let mut simulation = Simulation::new(content.clone(), saved_world(content));
    [(); 2].map(|()| {
        simulation.step();
        simulation.world().clone()
    })
}

/// Runs itself again as the game, which saves until it is killed.
#[test]
fn the_slot_holds_a_whole_save_whenever_the_kill_comes() {
    let content = pack().content;
    let worlds = worlds(&content);
    let saves = worlds.each_ref().map(|world| Save::of_world(&content, world).unwrap());

    if let Some(slot) = std::env::var_os(SLOT) {
        // Blank space makes a write long enough to be caught in.
        let padded = saves[1].to_json() + &" ".repeat(1 << 20);
        for _ in 0..10_000 {
            saves[0].write(&slot).unwrap();
            write_atomically(slot.as_ref(), padded.as_bytes()).unwrap();
        }
        return;
    }

    const KILLS: u64 = 24;
    let mut leftovers = 0;
    for kill in 0..KILLS {
        let folder = tempfile::tempdir().unwrap();
        let slot = folder.path().join("slot.json");

        // The game does nothing but write once the slot is there, so nearly every kill comes in mid-write.
        let mut game = Command::new(std::env::current_exe().unwrap());
        let mut game = game.arg("killed::").env(SLOT, &slot).stdout(Stdio::null()).spawn().unwrap();
        while !slot.exists() {
            assert!(game.try_wait().unwrap().is_none(), "the game ended before it saved");
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(kill * 400));
        game.kill().unwrap();
        game.wait().unwrap();

        let loaded = Save::read(&slot).unwrap().world(&content).unwrap().value;
        assert!(worlds.contains(&loaded));
        leftovers += folder.path().read_dir().unwrap().count() as u64 - 1;

        saves[1].write(&slot).unwrap();
        assert!(Save::read(&slot).unwrap().world(&content).unwrap().value == worlds[1]);
    }

    // On Linux the new file has a name only between being whole and taking the slot's place.
    assert!(leftovers < KILLS || !cfg!(target_os = "linux"), "every kill left a file behind");
}
