//! The hash of each definition, by which a save, a replay or a client tells whether its content is the same.

use std::collections::BTreeMap;

use sinew_core::data::Loader;
use sinew_core::{Id, StateHash, TickRate};
use sinew_input::{ContextId, ProfileId};

use crate::Extensions;
use crate::content::net::NetDef;

/// The sections that cannot change a tick: they act before a command is made, after a tick, or only at load.
pub(crate) const UNHASHED_SECTIONS: [&str; 26] = [
    "pack",
    "tags",
    "redirects",
    "rules",
    NetDef::SECTION,
    ContextId::SECTION,
    ProfileId::SECTION,
    "action_clips",
    "bodies",
    "catalog_profiles",
    "choosers",
    "databases",
    "blend_spaces",
    "sockets",
    "grips",
    "cameras",
    "feedback",
    "sounds",
    "particles",
    "hud",
    "bars",
    "wheels",
    "scenes",
    "pawn_looks",
    "object_looks",
    "prop_looks",
];

/// The most changes that a message lists by name.
const MAX_LISTED: usize = 8;

/// Hashes each definition that can change a tick, under the key `section.name`.
pub(super) fn hash_parts(
    loader: &Loader<'_>,
    tick_rate: TickRate,
    extensions: &Extensions,
) -> BTreeMap<String, StateHash> {
    let mut parts = BTreeMap::new();
    for section in loader.root().entries() {
        if UNHASHED_SECTIONS.contains(&section.key.as_str()) {
            continue;
        }
        for entry in section.value.entries() {
            // Tiles that were baked ahead are those that a tick would bake.
            if (section.key.as_str(), entry.key.as_str())
                != (super::NavigationDef::SECTION, "baked")
            {
                parts.insert(format!("{}.{}", section.key, entry.key), entry.value.fingerprint());
            }
        }
    }

    // Every program has the built-in steps and features, so a release that adds one changes no hash.
    let built_in = Extensions::default();
    let steps = extensions.abilities.names_not_in(&built_in.abilities);

    let features = extensions
        .movement
        .names()
        .filter(|name| !built_in.movement.names().any(|own| own == *name));

    let added: Vec<_> = steps.chain(features).chain(extensions.added_names()).collect();

    let tags: Vec<_> = loader.names.all("tag").collect();
    parts.insert("tags".into(), StateHash::of(&tags));
    parts.insert("tick_rate".into(), StateHash::of(&tick_rate.hertz()));
    parts.insert("extensions".into(), StateHash::of(&added));
    parts
}

/// Lists the definitions that have changed, gone or been added.
pub(super) fn describe_changes(
    then: &BTreeMap<String, StateHash>,
    now: &BTreeMap<String, StateHash>,
) -> String {
    let mut changes = Vec::new();
    for (name, old_hash) in then {
        match now.get(name) {
            None => changes.push(format!("`{name}` is gone")),
            Some(hash) if hash != old_hash => changes.push(format!("`{name}` changed")),
            Some(_) => {}
        }
    }
    for name in now.keys().filter(|name| !then.contains_key(*name)) {
        changes.push(format!("`{name}` is new"));
    }

    if changes.len() > MAX_LISTED {
        let unlisted = changes.len() - MAX_LISTED;
        changes.truncate(MAX_LISTED);
        changes.push(format!("and {unlisted} more"));
    }
    changes.join(", ")
}
