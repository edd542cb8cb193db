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
    [(); 2].map(|()| (simulation.step().len(), simulation.world().clone()).1)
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

    let (mut caught, mut kills) = (0, 0);
    while caught < 8 {
        let folder = tempfile::tempdir().unwrap();
        let (slot, is_writing) =
            (folder.path().join("slot.json"), || folder.path().read_dir().unwrap().count() > 1);
        saves[0].write(&slot).unwrap();
        let mut game = Command::new(std::env::current_exe().unwrap());
        let mut game = game.arg("killed::").env(SLOT, &slot).stdout(Stdio::null()).spawn().unwrap();
        while !is_writing() {
            assert!(game.try_wait().unwrap().is_none(), "it wrote with no draft beside the slot");
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(kills % 16 * 400));
        game.kill().unwrap();
        game.wait().unwrap();

        let loaded = Save::read(&slot).unwrap().world(&content).unwrap().value;
        assert!(worlds.contains(&loaded));
        (caught, kills) = (caught + u32::from(is_writing()), kills + 1);
        assert!(kills < 200, "only {caught} kills came in the middle of a write");
        // The draft that it left is no obstacle.
        saves[1].write(&slot).unwrap();
        assert!(Save::read(&slot).unwrap().world(&content).unwrap().value == worlds[1]);
    }
}
