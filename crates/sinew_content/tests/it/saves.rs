use std::sync::Arc;

use sinew_content::{Pack, Save};
use sinew_core::{PawnId, Vec3};
use sinew_sim::{Content, HostCommand, Simulation, Spawn, World};

pub(crate) const PACK: &str = r#"
tags.declare = ["Poisoned", "Channelling", "Met"]
attributes = { MaxHealth = 100, Health = { default = 100, min = 0, max = "MaxHealth" } }
attribute_sets.Vitals = ["Health", "MaxHealth"]
ability_sets.Own = ["Channel"]
pawns.Hero = { attribute_sets = ["Vitals"], ability_sets = ["Own"] }
cells = { Town = {}, Wilds = {} }
abilities.Channel = { owns = ["Channelling"], steps = [{ apply = { effect = "Focus", while_active = true } }, { wait = 60 }] }
[effects]
Focus.infinite = true
Vigour = { duration = 10, modifiers = [{ attribute = "MaxHealth", add = 50 }] }
Poison = { duration = 5, period = 1, grants_tags = ["Poisoned"], modifiers = [{ attribute = "Health", add = -5 }] }
"#;

pub(crate) fn content(text: &str) -> Arc<Content> {
    Pack::from_toml(text).unwrap().content
}

/// 1.5 s in: 60 of 150 Health after two hits of poison, and channelling.
pub(crate) fn played(content: &Arc<Content>) -> Simulation {
    let names = content.names();
    let mut sim = Simulation::new(content.clone(), World::new(content, None, 1));
    let pawn = sim.spawn(Spawn::new(names.find("Hero").unwrap(), Vec3::ZERO));

    sim.host(HostCommand::SetAttribute {
        pawn,
        attribute: names.find("Health").unwrap(),
        value: 70.0,
    });

    sim.host(HostCommand::Activate {
        pawn,
        ability: names.find("Channel").unwrap(),
        source_tags: Vec::new(),
    });

    for effect in ["Vigour", "Poison"] {
        sim.host(HostCommand::apply_effect(pawn, names.find(effect).unwrap()));
    }
    for _ in 0..90 {
        _ = sim.step();
    }
    sim
}

fn saved() -> Save {
    let content = content(PACK);
    Save::from_json("slot", &Save::of_world(&content, played(&content).world()).unwrap().to_json())
        .unwrap()
}

fn value(sim: &Simulation, attribute: &str) -> f32 {
    sim.world().pawns()[0].actor().value(sim.content().names().find(attribute).unwrap()).unwrap()
}

/// Checks that the save goes on as it would have: hits at 2, 3, 4 and 5 s, and no other.
fn goes_on_unchanged(content: &Arc<Content>, world: World, health: &str) {
    let mut sim = Simulation::new(content.clone(), world);
    assert_eq!((value(&sim, health), value(&sim, "MaxHealth")), (60.0, 150.0));

    let hertz = content.tick_rate().hertz();
    let later = [hertz / 2, 1, hertz * 8 - 1, 1].map(|ticks| {
        for _ in 0..ticks {
            _ = sim.step();
        }
        (value(&sim, health), value(&sim, "MaxHealth"))
    });

    assert_eq!(later, [(60.0, 150.0), (55.0, 150.0), (40.0, 150.0), (40.0, 100.0)]);
}

#[test]
fn a_load_keeps_the_values_and_the_time_left_with_no_extra_hit() {
    let content = content(PACK);
    let folder = tempfile::tempdir().unwrap();
    saved().write(folder.path().join("slot")).unwrap();

    let loaded = Save::read(folder.path().join("slot")).unwrap().world(&content).unwrap();
    assert_eq!((loaded.warnings.len(), &loaded.value), (0, played(&content).world()));
    goes_on_unchanged(&content, loaded.value, "Health");
}

#[test]
fn a_save_loads_after_the_pack_gains_reorders_and_redirects_things() {
    let later = PACK
        .replace("\"Health\"", "\"Vitality\"")
        .replace(" Health =", " Armor = 7, Vitality =")
        .replace("Vitals = [", "Vitals = [\"Armor\", ")
        .replace("\"Poisoned\"", "\"Aaa.Venom\"")
        .replace("Poison =", "Aaa = {}\nVenom =")
        + "[redirects]\nattributes.Health = 'Vitality'\neffects.Poison = 'Venom'\ntags.Poisoned = 'Aaa.Venom'";

    let content = content(&later);
    let loaded = saved().world(&content).unwrap();
    let actor = loaded.value.pawns()[0].actor();
    let names = content.names();

    assert_eq!(
        (loaded.warnings.len(), actor.value(names.find("Armor").unwrap()), actor.running().count()),
        (0, Some(7.0), 1)
    );

    assert!(actor.tags().has(names.tag("Aaa").unwrap()));
    goes_on_unchanged(&content, loaded.value, "Vitality");
}

#[test]
fn what_no_longer_exists_is_reported_and_leaves_nothing_behind() {
    let content = content(&PACK.replace("Poison =", "Other =").replace("wait = 60", "wait = 30"));
    let loaded = saved().world(&content).unwrap();
    let warnings: Vec<_> = loaded.warnings.iter().map(|warning| warning.message.as_str()).collect();

    assert_eq!(
        warnings,
        [
            "the effect `Poison` no longer exists, and is left out",
            "the steps of `Channel` have changed, so it was stopped"
        ]
    );

    let actor = loaded.value.pawns()[0].actor();
    assert_eq!((actor.effects().len(), actor.tags().iter().count()), (1, 0));

    let loaded = saved().world(&self::content(&PACK.replace("pawns.Hero", "pawns.Other"))).unwrap();
    assert!(
        loaded.value.pawns().is_empty()
            && loaded.warnings.iter().any(|warning| warning.message == "pawn 0 is left out")
    );
}

#[test]
fn a_pawn_moves_to_another_world() {
    let content = content(PACK);
    let save = Save::of_pawn(&content, played(&content).world().pawn(PawnId(0)).unwrap()).unwrap();
    assert!(save.world(&content).is_err());

    goes_on_unchanged(
        &content,
        save.pawns_into(&content, &World::new(&content, None, 9)).unwrap().value,
        "Health",
    );
}

#[test]
fn a_damaged_file_is_an_error_and_is_left_alone() {
    let json = saved().to_json();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot");

    for (text, message) in [
        (&json[..json.len() / 2], "cut off"),
        (&json.replace("60.0", "90.0"), "checksum"),
        (&json.replace("\"version\":2", "\"version\":3"), "upgrade"),
        ("{}", "not a Sinew save"),
        (&"[".repeat(100_000), "damaged"),
    ] {
        std::fs::write(&path, text).unwrap();
        assert!(Save::read(&path).unwrap_err()[0].message.contains(message), "{message}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn flags_make_a_round_trip_across_cells() {
    let content = content(PACK);
    let names = content.names();
    let mut sim = played(&content);
    let town = names.find("Town").unwrap();
    let wilds = names.find("Wilds").unwrap();
    let flag = names.tag("Met").unwrap();

    for (time, cell, value) in
        [(1000, town, Some(1)), (2000, wilds, Some(7)), (3000, town, None), (4000, town, Some(2))]
    {
        sim.host(HostCommand::SetUnixTime(time));
        sim.host(HostCommand::SetFlag { cell, flag, value });
    }

    sim.step();
    let json = Save::of_flags(&content, sim.world().flags()).unwrap().to_json();
    let mut flags = Save::from_json("flags", &json).unwrap().flags(&content).unwrap().value;
    let read = [town, wilds]
        .map(|cell| flags.get(cell, flag).map(|flag| (flag.value, flag.revision, flag.unix_time)));
    assert_eq!(read, [Some((Some(2), 3, 4000)), Some((Some(7), 1, 2000))]);
    flags.clear(town, flag, 5000);

    assert_eq!(
        World::new(&content, None, 0)
            .with_flags(flags)
            .flags()
            .iter()
            .map(|flag| flag.cell)
            .collect::<Vec<_>>(),
        [wilds]
    );
}

#[test]
fn snapshot_bytes_are_checked_before_they_run() {
    let content = content(PACK);
    let mut bytes = Vec::new();
    played(&content).world().write_bytes(&mut bytes);

    let mut refused = 0;
    for (at, flip) in (0..bytes.len()).flat_map(|at| [1, 4, 0x7F, 0x80].map(|flip| (at, flip))) {
        let mut damaged = bytes.clone();
        damaged[at] ^= flip;
        match World::from_bytes(&content, &damaged) {
            Ok(world) => _ = Simulation::new(content.clone(), world).step(),
            Err(_) => refused += 1,
        }
    }

    assert!(refused > bytes.len(), "and the rest ran with no panic");
}

#[test]
fn a_dash_that_a_load_stops_lets_go_of_the_pawn() {
    let dashing = PACK.replace("wait = 60", "dash = { distance = 60, time = 60 }");
    let before = content(&dashing);
    let save = Save::of_world(&before, played(&before).world()).unwrap();

    for (pack, speed) in [
        (format!("{dashing}Extra = {{}}"), 1.0),
        (PACK.to_owned(), 0.0),
        (dashing.replace("Channel\"", "Other\"").replace(".Channel", ".Other"), 0.0),
    ] {
        let content = content(&pack);
        let mut sim = Simulation::new(content.clone(), save.world(&content).unwrap().value);
        sim.step();
        assert!((sim.world().pawns()[0].mover().velocity.length() - speed).abs() < 1e-4);
    }
}
