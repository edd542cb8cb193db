//! Bundles: the same content as their packs, wherever a pack is taken.

use std::fs;
use std::path::Path;

use sinew::content::Bundle;
use sinew::prelude::*;

use crate::command::{sinew, sinew_json};
use crate::{pack_folder, repository};

fn bytes_of(folder: &Path) -> Vec<u8> {
    Bundle::of(folder, &Extensions::default()).unwrap().to_bytes().unwrap()
}

fn load(bytes: &[u8]) -> Pack {
    Pack::load_with(
        Bundle::from_bytes("game.sinew", bytes).unwrap().files(),
        &Extensions::default(),
    )
    .unwrap()
}

#[test]
fn each_shipped_pack_has_its_hash_and_its_models_as_a_bundle() {
    for folder in
        fs::read_dir(repository().join("packs")).unwrap().map(|entry| entry.unwrap().path())
    {
        let pack = Pack::load(&folder).unwrap();
        let bundled = load(&bytes_of(&folder));

        let summary = |pack: &Pack| {
            (pack.name.clone(), pack.content.hash(), pack.models.len(), pack.warnings.len())
        };
        assert_eq!(summary(&bundled), summary(&pack), "{}", folder.display());
    }
}

#[test]
fn a_bundle_needs_none_of_the_packs_that_it_extends_and_holds_no_stray_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        sinew::core::file::write_atomically(&folder.path().join(path), text.as_bytes()).unwrap()
    };
    let far = folder.path().join("far");
    write(
        "game/pack.toml",
        &format!("pack = {{ version = 1, extends = ['../base', 'inner', {far:?}] }}"),
    );
    write("game/inner/pack.toml", "pack.version = 1");
    write("game/inner/more.toml", "attributes.Inner = 1");
    write("game/server.key", "secret");
    write("base/pack.toml", "pack.version = 1\ntables.weapons = ['../tables/weapons.csv']");
    write("base/deep/more.toml", "attributes.Base = 2");
    write("tables/weapons.csv", "name,magazine\nPistol,7");
    write("far/pack.toml", "pack.version = 1");
    write(
        "far/more.toml",
        "attributes.Far = 3\neffects.Hit = {}\ntags.declare = ['Amount']\ncombat = { damage = 'Hit', amount = 'Amount' }",
    );

    let hash = Pack::load(folder.path().join("game")).unwrap().content.hash();
    let bytes = bytes_of(&folder.path().join("game"));
    drop(folder);

    let content = load(&bytes).content;
    assert_eq!((content.hash(), content.abilities().attributes().len()), (hash, 3));
    assert!(!bytes.windows(6).any(|window| window == b"secret"));
}

#[test]
fn a_bundle_has_its_packs_databases() {
    let folder = repository().join("crates/trials/fixtures/1/pack");
    let bundle = Bundle::from_bytes("game.sinew", &bytes_of(&folder)).unwrap();
    let database = bundle.entries().find(|(path, _)| *path == "walk.animdb").unwrap();
    assert_eq!(database.1, fs::read(folder.join("walk.animdb")).unwrap());
}

#[test]
fn the_commands_take_a_bundle_for_a_pack() {
    let folder = tempfile::tempdir().unwrap();
    let call = |arguments: &[&str]| sinew_json(folder.path(), arguments);
    let starter = pack_folder("starter");
    let starter = starter.to_str().unwrap();
    assert_eq!(call(&["bundle", starter, "-o", "game.sinew"]).0, 0);

    for command in ["check", "run"] {
        assert_eq!(call(&[command, "game.sinew"]), call(&[command, starter]), "{command}");
    }
    assert_eq!(call(&["balance", "game.sinew"]).0, call(&["balance", starter]).0);
    assert_eq!(call(&["nav", "game.sinew", "--level", "Yard", "--pawn", "Hero"]).0, 0);

    let (status, served) = call(&[
        "serve",
        "game.sinew",
        "--listen",
        "0",
        "--seconds",
        "0.2",
        "--record",
        "match.replay",
    ]);
    assert_eq!((status, &served["hash"]), (0, &call(&["replay", "match.replay"]).1["hash"]));

    let (status, _, problem) = sinew(folder.path(), &["anim", "build", "game.sinew"]);
    assert!(status == 2 && problem.contains("a bundle cannot be changed"), "{problem}");

    fs::write(folder.path().join("notes.txt"), "kept").unwrap();
    assert_eq!(call(&["bundle", starter, "-o", "notes.txt"]).0, 2);
    assert_eq!(fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "kept");
}

#[test]
fn a_damaged_bundle_says_what_is_wrong_with_it() {
    let bytes = bytes_of(&pack_folder("starter"));
    let problem = |bytes: &[u8]| Bundle::from_bytes("game.sinew", bytes).unwrap_err().message;
    let with_byte = |at: usize, value: u8| {
        let mut changed = bytes.clone();
        changed[at] = value;
        changed
    };

    assert_eq!(problem(b""), "this is not a bundle");
    assert_eq!(problem(&bytes[..10]), "this bundle is cut off");
    assert_eq!(
        problem(&bytes[..128]),
        format!("this bundle is cut off: it has 100 of its {} bytes", bytes.len() - 28)
    );
    assert_eq!(
        problem(&with_byte(8, 9)),
        "this bundle is of version 9, and this release reads version 1"
    );
    assert!(problem(&[&bytes[..], b"\r\n"].concat()).starts_with("this bundle is damaged"));

    for at in (0..bytes.len()).step_by(97) {
        assert!(Bundle::from_bytes("game.sinew", &with_byte(at, !bytes[at])).is_err(), "{at}");
    }
}
