//! Tests of the whole: the shipped packs, the simulation and the command.

mod allocation;
mod anim_command;
mod animated;
mod animation;
mod armed;
mod blend_spaces;
mod bots;
mod budgets;
mod bundles;
mod cells;
mod combat;
mod command;
mod expectations;
mod extensions;
#[path = "../../examples/fire/fire.rs"]
mod fire;
mod first_tick;
mod game_state;
mod item_ledger;
mod items;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod match_rules;
mod mistakes;
mod movement;
mod objects;
mod over_net;
mod pack_rules;
mod packs;
mod peers;
mod presentation;
mod projectiles;
#[path = "../../examples/custom_step/ramp.rs"]
mod ramp;
mod roster;
mod schema;
#[cfg(unix)]
mod serve;
mod shots;
mod simulation;
mod sync_test;
mod together;
mod triggers;
#[path = "../../examples/wall_run/wall_run.rs"]
mod wall_run;
mod web_server;

use std::path::{Path, PathBuf};

use sinew::prelude::*;
use sinew::scenario::{Outcome, RunOptions, Scenario};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pack_folder(name: &str) -> PathBuf {
    repository().join("packs").join(name)
}

/// The starter pack, with these definitions over it.
fn starter_with(text: &str, extensions: &Extensions) -> Pack {
    pack_with("starter", text, extensions).unwrap_or_else(|problems| panic!("{problems}"))
}

/// A shipped pack, with these definitions over it.
fn pack_with(base: &str, text: &str, extensions: &Extensions) -> Result<Pack, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("pack.toml"),
        format!("pack = {{ version = 1, extends = [{:?}] }}\n{text}", pack_folder(base)),
    )
    .unwrap();
    Pack::load_with(folder.path(), extensions)
}

/// Runs a scenario under the sync test. It has a `hero` with a player.
fn run(pack: &Pack, text: &str) -> Outcome {
    let text = format!("version = 1\npawns.hero = {{ type = 'Hero', player = 1 }}\n{text}");
    Scenario::from_toml("test.toml", &text, pack).unwrap().run(&RunOptions::sync_test())
}

/// Runs a scenario on the starter pack with more definitions, and requires all to hold.
fn holds(definitions: &str, scenario: &str) {
    let outcome = run(&starter_with(definitions, &Extensions::default()), scenario);
    assert!(outcome.is_ok() && outcome.passed > 0, "{outcome}");
}

/// As [`holds`], on the outpost pack. The scenario names its own pawns.
fn holds_on_outpost(definitions: &str, scenario: &str) {
    let pack = pack_with("outpost", definitions, &Extensions::default())
        .unwrap_or_else(|problems| panic!("{problems}"));
    holds_on(&pack, scenario);
}

/// Runs a scenario that names its own pawns under the sync test, and requires all to hold.
fn holds_on(pack: &Pack, scenario: &str) {
    let scenario = Scenario::from_toml("test.toml", &format!("version = 1\n{scenario}"), pack);
    let outcome =
        scenario.unwrap_or_else(|problems| panic!("{problems}")).run(&RunOptions::sync_test());
    assert!(outcome.is_ok() && outcome.passed > 0, "{outcome}");
}
