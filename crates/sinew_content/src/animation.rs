//! A pack's animation: its database files, and the names that it borrows from the simulation.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use sinew_anim::{AnimationLibrary, Database, DatabaseId};
use sinew_core::data::{Loader, Value};
use sinew_core::{Id, Severity, Span};
use sinew_sim::MovementId;

use crate::Files;

/// A key that names a file: where the key is, the pack that it is in, and the file's path in that pack.
type Named = (Span, Files, String);

/// Reports an error unless `name` is a name of `kind`.
fn require_known(loader: &mut Loader<'_>, kind: &str, name: &str, node: &Value) {
    if !loader.doubts_names() && !loader.names.all(kind).any(|own| own.eq_ignore_ascii_case(name)) {
        let help = loader.suggest(kind, name);
        loader.problems.report(
            Severity::Error,
            node.span,
            format!("unknown {kind} `{name}`"),
            help,
        );
    }
}

/// Reports each of a definition's `modes` that is neither a pace nor a movement mode.
fn require_modes(loader: &mut Loader<'_>, modes: &[String], node: &Value) {
    for (mode, node) in modes.iter().zip(node.at("modes").items()) {
        if !["run", "walk", "crouch"].iter().any(|pace| pace.eq_ignore_ascii_case(mode)) {
            require_known(loader, MovementId::KIND, mode, node);
        }
    }
}

/// Reads the animation sections. Also returns, for each database on disk, the paths of its clips and of its file.
pub(crate) fn read(
    loader: &mut Loader<'_>,
    paths: &[Named],
) -> (AnimationLibrary, Vec<(DatabaseId, [PathBuf; 2])>) {
    let named = |key: &Value| paths.iter().find(|own| own.0 == key.span);
    let mut read = BTreeMap::new();
    let repertoire = AnimationLibrary::read(loader, &mut |key| {
        let Some((_, files, name)) = named(key) else { return Ok(None) };
        let once = || match files.read_bytes(name, Database::MAX_BYTES) {
            Ok((shown, bytes)) => Database::from_bytes(&shown, &bytes)
                .map(|own| Some(Arc::new(own)))
                .map_err(|problem| format!("`{shown}`: {}", problem.message)),
            Err(problem) if matches!(files, Files::Folder(folder) if folder.join(name).exists()) => {
                Err(problem.message)
            }
            Err(_) => Ok(None),
        };

        read.entry((files.identity(), name)).or_insert_with(once).clone()
    });

    loader.check_all(repertoire.action_clips(), |loader, _, def, node| {
        for name in def.ability.iter() {
            require_known(loader, "ability", name, node.at("ability"));
        }
    });

    loader.check_all(repertoire.databases(), |loader, _, def, node| {
        require_modes(loader, &def.modes, node);
    });
    loader.check_all(repertoire.blend_spaces(), |loader, _, def, node| {
        require_modes(loader, &def.modes, node);
    });
    loader.check_all(repertoire.grips(), |loader, _, def, node| {
        let listed = def.weapons.iter().zip(node.at("weapons").items());
        for (name, node) in listed.filter(|(name, _)| !name.contains('*')) {
            require_known(loader, "weapon", name, node);
        }
    });

    let on_disk = |id: DatabaseId, key: &str| match named(loader.node(id).get(key)?)? {
        (_, Files::Folder(folder), name) => Some(folder.join(name)),
        _ => None,
    };

    let paths = repertoire
        .databases()
        .iter()
        .filter_map(|(id, _)| Some((id, [on_disk(id, "clips")?, on_disk(id, "file")?])))
        .collect();

    (repertoire, paths)
}
