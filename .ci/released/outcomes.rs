//! Prints where each pawn of each shipped scenario ends, and its attributes. It builds against every release, and
//! does not depend on the layout of the world's state, as a hash does.

use std::path::PathBuf;

use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

/// Every path in a folder, in order.
fn listed(folder: PathBuf) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).expect("this runs in the repository");
    let mut paths: Vec<_> =
        entries.map(|entry| entry.expect("the folder can be read").path()).collect();
    paths.sort();
    paths
}

fn scenario_files(folder: PathBuf) -> Vec<PathBuf> {
    let files_of = |path: PathBuf| if path.is_dir() { scenario_files(path) } else { vec![path] };
    listed(folder).into_iter().flat_map(files_of).collect()
}

fn main() -> Result<(), Diagnostics> {
    for folder in listed("packs".into()) {
        let pack = Pack::load(&folder)?;
        for file in scenario_files(folder.join("scenarios")) {
            let outcome = Scenario::load(&file, &pack)?.run(&RunOptions::default());

            for pawn in outcome.world.pawns() {
                let values: Vec<_> = pawn.actor().attributes().map(|(_, value)| value).collect();
                println!("{} {} at {} has {values:?}", file.display(), pawn.id(), pawn.position());
            }
        }
    }
    Ok(())
}
