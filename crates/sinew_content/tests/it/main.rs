//! Tests of packs, tag lists, saves and replays.

mod gltf;
mod packs;
mod replays;
mod saves;
mod unreal_tags;

use std::path::Path;

/// Writes files under a folder.
fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), text).unwrap();
    }
}
