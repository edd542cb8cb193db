//! Each of Sinew's readers, as a function of bytes that must not panic, hang or fill memory.
//!
//! Each goes on to use what it has read, since a bad number does its harm later. Checksums are made right first,
//! or a fuzzer would never get past them.

mod animation;
mod bundles;
mod frames;
mod packets;
mod packs;
mod peers;
mod stored;
mod tiles;

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use sinew::core::Id;
use sinew::prelude::*;

use crate::embedded::{self, FIXTURES};
use crate::random_play::RandomPlay;

/// One reader.
pub struct Reader {
    /// The name of the reader's fuzz target.
    pub name: &'static str,
    /// Reads bytes, and returns whether they were accepted.
    pub read: fn(&[u8]) -> bool,
    /// Inputs that the reader accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every reader.
pub const ALL: [Reader; 21] = [
    Reader { name: "ini", read: packs::ini, seeds: packs::ini_seeds },
    Reader { name: "formula", read: packs::formula, seeds: packs::formula_seeds },
    Reader { name: "pack", read: packs::pack, seeds: packs::pack_seeds },
    Reader { name: "bundle", read: bundles::bundle, seeds: bundles::seeds },
    Reader { name: "table", read: packs::table, seeds: packs::table_seeds },
    Reader { name: "scenario", read: packs::scenario, seeds: packs::scenario_seeds },
    Reader { name: "bvh", read: animation::bvh, seeds: animation::bvh_seeds },
    Reader { name: "gltf", read: animation::gltf, seeds: animation::gltf_seeds },
    Reader { name: "meshopt", read: animation::gltf, seeds: animation::meshopt_seeds },
    Reader { name: "draco", read: animation::gltf, seeds: animation::draco_seeds },
    Reader { name: "fbx", read: animation::fbx, seeds: animation::fbx_seeds },
    Reader {
        name: "database",
        read: animation::database,
        seeds: || vec![fixture("pack/walk.animdb")],
    },
    Reader { name: "catalog", read: animation::catalog, seeds: || vec![fixture("catalog.json")] },
    Reader { name: "replay", read: stored::replay, seeds: || vec![fixture("duel.replay")] },
    Reader { name: "save", read: stored::save, seeds: stored::save_seeds },
    Reader { name: "settings", read: stored::settings, seeds: || vec![fixture("settings.toml")] },
    Reader { name: "tiles", read: tiles::tiles, seeds: tiles::seeds },
    Reader { name: "packets", read: packets::packets, seeds: packets::seeds },
    Reader { name: "matches", read: packets::matches, seeds: packets::match_seeds },
    Reader { name: "peers", read: peers::peers, seeds: peers::seeds },
    Reader { name: "frames", read: frames::frames, seeds: frames::seeds },
];

/// Gives bytes to the reader with this name, and returns whether it took them.
///
/// # Panics
/// If there is no such reader, or it has a fault.
pub fn read(name: &str, bytes: &[u8]) -> bool {
    (ALL.iter().find(|reader| reader.name == name).expect("a reader has this name").read)(bytes)
}

const TICK: Duration = Duration::from_nanos(16_666_667);

static PACK: LazyLock<Pack> =
    LazyLock::new(|| embedded::load(&format!("{FIXTURES}/1/pack")).expect("a fixture opens"));

fn fixture(path: &str) -> Vec<u8> {
    embedded::file(&format!("{FIXTURES}/1/{path}")).expect("it is a fixture")
}

/// What was read. A problem is printed, to nowhere, since its source line is the input's too.
fn taken<T>(read: Result<T, impl ToString>) -> Option<T> {
    read.map_err(|problem| black_box(problem.to_string())).ok()
}

fn text(bytes: &[u8]) -> Option<String> {
    taken(sinew::core::file::decode("input", bytes))
}

/// The pieces of an input, each of which follows two bytes of length. The last may be cut short.
fn pieces(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, after) = bytes.split_first_chunk()?;
        let (piece, rest) = after.split_at(after.len().min(u16::from_le_bytes(*length).into()));
        bytes = rest;
        Some(piece)
    })
}

/// One of an input's [`pieces`].
fn with_length(piece: &[u8]) -> Vec<u8> {
    [&(piece.len() as u16).to_le_bytes(), piece].concat()
}

/// The command of a player who holds each of the pack's actions for three ticks.
fn each_action_in_turn(simulation: &Simulation) -> Command {
    let turn = simulation.world().tick().0 as usize / 3;
    let actions = simulation.content().input().actions().len();
    Command::default().with(Id::from_index(turn % actions), Vec3::X)
}

fn play(mut simulation: Simulation, ticks: u32) {
    simulation.step();
    let mut random_play = RandomPlay::new(&mut simulation, 1);
    for _ in 0..ticks {
        random_play.step(&mut simulation);
    }
    black_box(simulation.world().hash());
}
