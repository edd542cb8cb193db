use std::path::{Path, PathBuf};

use sinew_content::{Pack, Recorder, Replay};
use sinew_core::{PawnId, StateHash};
use sinew_sim::HostCommand;

use crate::saves::{PACK, content, played};

/// Records 150 ticks from the middle of a match.
fn record(folder: &Path) -> (PathBuf, StateHash) {
    let pack = Pack::from_toml(PACK).unwrap();
    let mut sim = played(&pack.content);
    let mut recorder = Recorder::new(&pack, sim.world()).unwrap();

    for tick in 0..150 {
        if tick == 70 {
            sim.host(HostCommand::apply_effect(
                PawnId(0),
                pack.content.names().find("Poison").unwrap(),
            ));
        }

        sim.step();
        recorder.record(&sim);
    }

    recorder.finish(sim.world()).write(folder.join("r")).unwrap();
    (folder.join("r"), sim.world().hash())
}

#[test]
fn a_replay_ends_on_the_same_bits_and_names_changed_content() {
    let folder = tempfile::tempdir().unwrap();
    let (path, hash) = record(folder.path());
    let replay = Replay::read(path).unwrap();
    let played = replay.play(&content(PACK), |_| {}).unwrap();
    assert_eq!((played.ticks, played.world.hash()), (150, hash));

    let problems =
        replay.play(&content(&PACK.replace("add = -5", "add = -6")), |_| {}).unwrap_err();
    assert_eq!(problems[0].help.as_deref(), Some("`effects.Poison` changed"));
}

#[test]
fn a_file_cut_or_damaged_anywhere_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = record(folder.path());
    let bytes = std::fs::read(&path).unwrap();
    let problem = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Replay::read(&path).err().unwrap().message
    };

    for at in (1..bytes.len()).step_by(7).chain([bytes.len() - 1]) {
        assert!(problem(&bytes[..at]).contains("cut off"), "{at}");
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        assert!(problem(&damaged).contains("replay"), "{at}");
    }
    assert_eq!(problem(&bytes[..bytes.len() - 20]), "this replay is cut off after 120 ticks");
}
