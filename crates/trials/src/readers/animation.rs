//! What an animator exports, and what is built from it.

use std::hint::black_box;
use std::sync::Arc;

use sinew::anim::{BuildSettings, Capture, Catalog, Database, Drive, Flat, Matcher};
use sinew::core::Vec3;
use xxhash_rust::xxh64::xxh64;

use super::packs::load_and_play;
use super::{PACK, taken};
use crate::embedded;

fn walk_with(database: Database) {
    Catalog::default().add(&database, "", "", "");
    let mut matcher = Matcher::new(Arc::new(database), Default::default(), 1);
    let mut pawn = Drive::at(Vec3::ZERO);
    pawn.wish = Vec3::X;
    for _ in 0..8 {
        pawn.advance(0.1);
        matcher.update(&pawn, &Flat, 0.1);
    }
}

fn capture(name: &str, bytes: &[u8]) -> bool {
    let Some(capture) = taken(Capture::from_bytes(name, bytes, |_| Err("it is alone".into())))
    else {
        return false;
    };

    for take in capture.takes().iter() {
        black_box(capture.positions(Some(take), 0.3));
    }

    // An hour's take is allowed, and is no hang.
    if capture.takes().iter().map(|take| take.seconds).sum::<f64>() < 10.0
        && let Some(built) = taken(BuildSettings::default().build_from(name, &[capture], |_| {}))
    {
        walk_with(built.database);
    }
    true
}

pub(super) fn bvh(bytes: &[u8]) -> bool {
    capture("input.bvh", bytes)
}

pub(super) fn bvh_seeds() -> Vec<Vec<u8>> {
    vec![include_bytes!("../../seeds/walk.bvh").into()]
}

/// Reads a file as a capture, and as a level.
fn model(name: &str, bytes: &[u8]) -> bool {
    let manifest = format!(
        "pack.version = 1\nlevels.L.model = '{name}'\npawns.P = {{}}\nobjects.Barrel = {{}}\nsurfaces.Wood = {{}}"
    );
    capture(name, bytes) | load_and_play(&[("pack.toml", manifest.as_bytes()), (name, bytes)], 5)
}

pub(super) fn gltf(bytes: &[u8]) -> bool {
    model("input.gltf", bytes)
}

pub(super) fn fbx(bytes: &[u8]) -> bool {
    model("input.fbx", bytes)
}

pub(super) fn meshopt_seeds() -> Vec<Vec<u8>> {
    vec![
        include_bytes!("../../models/yard-meshopt.glb").into(),
        include_bytes!("../../models/yard-khr.glb").into(),
        include_bytes!("../../models/yard-instanced.glb").into(),
        include_bytes!("../../models/walk-meshopt.glb").into(),
    ]
}

pub(super) fn draco_seeds() -> Vec<Vec<u8>> {
    vec![include_bytes!("../../models/yard-draco.glb").into()]
}

pub(super) fn fbx_seeds() -> Vec<Vec<u8>> {
    vec![
        include_bytes!("../../models/arm.fbx").into(),
        include_bytes!("../../models/yard.fbx").into(),
    ]
}

pub(super) fn gltf_seeds() -> Vec<Vec<u8>> {
    let level = embedded::file("packs/course/levels/ruin.gltf").expect("the course has it");
    vec![include_bytes!("../../seeds/turn.gltf").into(), level]
}

pub(super) fn database(bytes: &[u8]) -> bool {
    let body = bytes.split_last_chunk::<8>().map_or(bytes, |(body, _)| body);
    let sealed = [body, &xxh64(body, 0).to_le_bytes()].concat();
    Database::from_bytes("walk.animdb", &sealed).map(walk_with).is_ok()
}

pub(super) fn catalog(bytes: &[u8]) -> bool {
    let Some(catalog) = taken(Catalog::from_json("input", bytes)) else { return false };
    for (_, profile) in PACK.repertoire.catalog_profiles().iter() {
        black_box(profile.judge(&catalog));
    }
    true
}
