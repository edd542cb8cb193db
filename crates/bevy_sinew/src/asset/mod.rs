//! Packs as assets.

mod listing;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;

use sinew::content::{Bundle, PackSource};
use sinew::core::{Diagnostic, Diagnostics, file};
use sinew::prelude::{Extensions, Files, Pack};

use self::listing::{Listings, slashed};
use crate::{Players, Sinew, SinewSystems};

/// A pack, loaded by the path of its `pack.toml` or of its bundle. One with problems is an asset too, so that its files stay watched.
#[derive(Asset, TypePath)]
pub struct PackAsset(pub Result<Pack, Diagnostics>);

/// The pack has loaded, an edit has been taken, or a server has another level. Ids from before are stale, and the level may have changed.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PackChanged;

/// The files that have been fetched from the asset server.
///
/// A pack is read without waiting. So what it asks for and is not here is noted, fetched, and there on the next try.
#[derive(Debug, Default)]
struct FetchedSource(Mutex<FetchedFiles>);

/// Results by path. `None` marks a path that was asked for and has not been fetched.
#[derive(Debug, Default)]
struct FetchedFiles {
    files: BTreeMap<String, Option<Result<Vec<u8>, String>>>,
    folders: BTreeMap<String, Option<Result<Vec<String>, String>>>,
}

/// The result for `path`. If there is none yet, the path is noted as wanted.
fn take<T: Clone>(
    results: &mut BTreeMap<String, Option<Result<T, String>>>,
    path: &str,
) -> Result<T, String> {
    let entry = results.entry(path.into()).or_default();
    entry.clone().unwrap_or_else(|| Err("it has not been fetched".into()))
}

/// The paths that were asked for and have not been fetched.
fn wanted<T>(results: &BTreeMap<String, Option<T>>) -> Vec<String> {
    results.iter().filter(|(_, result)| result.is_none()).map(|(path, _)| path.clone()).collect()
}

impl FetchedSource {
    fn files(&self) -> MutexGuard<'_, FetchedFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PackSource for FetchedSource {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        take(&mut self.files().files, path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        take(&mut self.files().folders, folder)
    }
}

#[derive(TypePath)]
struct PackLoader {
    server: AssetServer,
    extensions: Arc<Extensions>,
    listings: Listings,
}

impl AssetLoader for PackLoader {
    type Asset = PackAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<PackAsset> {
        let manifest_path = context.path().clone();
        let fetched = Arc::new(FetchedSource::default());
        let mut manifest = Vec::new();
        reader.read_to_end(&mut manifest).await?;

        if is_bundle(manifest_path.path()) {
            let bundle = Bundle::from_bytes(&manifest_path.to_string(), &manifest)
                .map_err(Diagnostics::from);
            return Ok(PackAsset(
                bundle.and_then(|bundle| Pack::load_with(bundle.files(), &self.extensions)),
            ));
        }

        fetched.files().files.insert(slashed(manifest_path.path()), Some(Ok(manifest)));

        let files = Files::Source(
            fetched.clone(),
            manifest_path.path().parent().map(slashed).unwrap_or_default(),
        );
        let source = manifest_path.source().clone_owned();

        loop {
            let outcome = Pack::load_with(files.clone(), &self.extensions);
            let paths = wanted(&fetched.files().files);
            let folders = wanted(&fetched.files().folders);
            if paths.is_empty() && folders.is_empty() {
                let listed = std::mem::take(&mut fetched.files().folders).into_iter();
                self.listings.set(
                    listed.filter_map(|(folder, files)| Some((folder, files?.ok()?))).collect(),
                );
                return Ok(PackAsset(outcome));
            }

            for path in paths {
                let bytes = context
                    .read_asset_bytes(
                        AssetPath::from_path(Path::new(&path))
                            .with_source(source.clone())
                            .into_owned(),
                    )
                    .await;

                fetched.files().files.insert(path, Some(bytes.map_err(|error| error.to_string())));
            }

            for folder in folders {
                let listed = listing::list(&self.server, source.clone(), &folder).await;
                fetched.files().folders.insert(folder, Some(listed));
            }
        }
    }
}

/// Whether a pack's path is that of a bundle. An asset is known only by its name, and a folder's has no ending.
fn is_bundle(path: &Path) -> bool {
    file::has_extension(path, Bundle::EXTENSION)
}

#[derive(Resource)]
struct WatchedPack(Handle<PackAsset>);

pub(crate) fn register(app: &mut App, folder: &str, extensions: Arc<Extensions>) {
    let server = app
        .world()
        .get_resource::<AssetServer>()
        .expect("add `SinewPlugin::new` after `AssetPlugin`, which `DefaultPlugins` has")
        .clone();

    let listings = Listings::default();
    app.init_asset::<PackAsset>()
        .insert_resource(listings.clone())
        .register_asset_loader(PackLoader { server: server.clone(), extensions, listings });

    app.insert_resource(WatchedPack(server.load(asset_path(folder)))).add_systems(
        PreUpdate,
        (watch, listing::look_for_new_files)
            .in_set(SinewSystems::Receive)
            .after(crate::restart::carry_out)
            .before(crate::players::add_new_players),
    );
}

/// The path of the asset of the pack in a folder, or of a bundle.
fn asset_path(folder: &str) -> String {
    let path = if is_bundle(Path::new(folder)) {
        folder.to_owned()
    } else {
        format!("{}/pack.toml", folder.trim_end_matches("pack.toml").trim_end_matches('/'))
    };
    path.trim_start_matches('/').into()
}

/// Watches the pack in another folder, and installs it once it has loaded.
pub(crate) fn switch_to(world: &mut World, folder: &str) {
    if !world.contains_resource::<WatchedPack>() {
        let why = "a plugin from `SinewPlugin::from_pack` loads no assets";
        return install(world, Err(Diagnostic::error(folder, why).into()));
    }

    let handle = world.resource::<AssetServer>().load(asset_path(folder));
    let loaded = world.resource::<Assets<PackAsset>>().get(&handle).map(|asset| asset.0.clone());
    world.insert_resource(WatchedPack(handle));
    if let Some(outcome) = loaded {
        install(world, outcome);
    }
}

/// Installs the pack when its asset has loaded, changed or failed.
fn watch(
    mut changes: MessageReader<AssetEvent<PackAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<PackAsset>>,
    watched: Res<WatchedPack>,
    assets: Res<Assets<PackAsset>>,
    mut commands: Commands,
) {
    let changed = changes
        .read()
        .filter(|change| change.is_added(&watched.0) || change.is_modified(&watched.0))
        .count()
        > 0;

    let failure = failures.read().filter(|failure| failure.id == watched.0.id()).last();
    let failure = failure.map(|failure| {
        Err(Diagnostic::error(&failure.path, failure.error.to_string())
            .with_help("`sinew new DIR` makes a pack")
            .into())
    });

    let loaded = assets.get(&watched.0).filter(|_| changed).map(|asset| asset.0.clone());
    if let Some(outcome) = loaded.or(failure) {
        commands.queue(|world: &mut World| install(world, outcome));
    }
}

/// Makes the world run a pack, or reports why it goes on as it was.
pub(crate) fn install(world: &mut World, outcome: Result<Pack, Diagnostics>) {
    let mut sinew = world.resource_mut::<Sinew>();
    match outcome.and_then(|pack| sinew.take_pack(pack)) {
        Ok(warnings) => {
            for warning in warnings {
                warn!("\n{warning}");
            }
        }
        Err(problems) => {
            error!("\n{problems}");
            sinew.problems = Some(problems);
            return;
        }
    }

    let content = sinew.content().clone();
    let tick = Duration::from_secs_f64(content.tick_rate().tick_length().exact_seconds());
    world.get_resource_or_init::<Time<Fixed>>().set_timestep(tick);
    world.resource_mut::<Players>().follow(&content);
    world.trigger(PackChanged);
}
