//! The files in a pack's folders. Bevy watches only files that have been read, so a new one is found by listing them again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::asset::AssetPath;
use bevy::asset::io::AssetSourceId;
use bevy::prelude::*;
use bevy::tasks::IoTaskPool;
use bevy::tasks::futures_lite::StreamExt;
use std::sync::{Arc, Mutex, PoisonError};

/// The most files and folders under one pack.
const MAX_ENTRIES: usize = 100_000;
/// The time from one look for new files to the next.
const PERIOD: Duration = Duration::from_millis(500);
/// The endings of the files that a pack may read. An editor's backups and a game's saves are not among them.
const ENDINGS: [&str; 9] = ["toml", "csv", "ini", "gltf", "glb", "bin", "fbx", "animdb", "nav"];

pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// The paths of all files under `folder`, relative to it and in order. An asset source need not be a file system, so this asks its reader.
pub(super) async fn list(
    server: &AssetServer,
    source: AssetSourceId<'static>,
    folder: &str,
) -> Result<Vec<String>, String> {
    let reader = server.get_source(source).map_err(|error| error.to_string())?.reader();
    let mut files = Vec::new();
    let mut waiting = vec![PathBuf::from(folder)];
    let mut seen = 0;

    while let Some(next) = waiting.pop() {
        let mut entries = reader.read_directory(&next).await.map_err(|error| error.to_string())?;
        while let Some(path) = entries.next().await {
            seen += 1;
            if seen > MAX_ENTRIES {
                return Err(format!("a pack has at most {MAX_ENTRIES} files and folders"));
            } else if reader.is_directory(&path).await.unwrap_or(false) {
                waiting.push(path);
            } else {
                files.push(slashed(path.strip_prefix(folder).unwrap_or(&path)));
            }
        }
    }

    files.sort();
    Ok(files)
}

/// The files that the latest load found in each folder of the pack and of its bases. The loader and the watcher share it.
#[derive(Resource, Clone, Default)]
pub(super) struct Listings(Arc<Mutex<BTreeMap<String, Vec<String>>>>);

impl Listings {
    pub(super) fn set(&self, folders: BTreeMap<String, Vec<String>>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = folders;
    }

    fn get(&self) -> BTreeMap<String, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Loads the pack again if a file that it may read has come or gone.
    async fn reload_if_changed(self, server: AssetServer, manifest: AssetPath<'static>) {
        let may_be_read = |file: &&String| {
            ENDINGS.iter().any(|ending| file.to_lowercase().ends_with(&format!(".{ending}")))
        };

        for (folder, then) in self.get() {
            let Ok(now) = list(&server, manifest.source().clone_owned(), &folder).await else {
                continue;
            };
            if !now.iter().filter(may_be_read).eq(then.iter().filter(may_be_read)) {
                // There is nothing to compare with until the load has ended.
                self.set(BTreeMap::new());
                return server.reload(manifest);
            }
        }
    }
}

/// Looks for new files now and then, while Bevy watches for changes.
pub(super) fn look_for_new_files(
    server: Res<AssetServer>,
    watched: Res<super::WatchedPack>,
    listings: Res<Listings>,
    time: Res<Time<Real>>,
    mut next_look: Local<Duration>,
) {
    let Some(manifest) = watched.0.path().filter(|_| server.watching_for_changes()) else { return };
    if time.elapsed() >= *next_look {
        *next_look = time.elapsed() + PERIOD;
        IoTaskPool::get()
            .spawn(listings.clone().reload_if_changed(server.clone(), manifest.clone()))
            .detach();
    }
}
