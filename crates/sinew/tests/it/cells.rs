//! The shipped cells and their abilities, and the manual's fourteenth.

use std::collections::BTreeSet;

use sinew::content::toml_files_under;
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use crate::pack_folder;

/// An ability as a file defines it, with its steps gone.
fn without_steps(text: &str, ability: &str) -> Option<toml::Value> {
    let mut def = text.parse::<toml::Table>().unwrap().get("abilities")?.get(ability)?.clone();
    def["steps"] = toml::Value::Array(Vec::new());
    Some(def)
}

/// What happened in a scenario, less the abilities' own comings and goings, and where each pawn ended.
fn story(file: &std::path::Path, pack: &Pack) -> (Vec<String>, BTreeSet<String>) {
    let outcome = Scenario::load(file, pack).unwrap().run(&RunOptions::default());
    let activated = outcome
        .log
        .iter()
        .filter(|entry| entry.kind == "activated")
        .filter_map(|entry| entry.field("ability"))
        .collect();

    let own = ["activated", "committed", "ended", "refused"];
    let events = outcome
        .log
        .iter()
        .filter(|entry| !own.contains(&entry.kind.as_str()))
        .map(ToString::to_string);

    let bodies = outcome
        .world
        .pawns()
        .iter()
        .map(|pawn| format!("{} {:?} {:?}", pawn.position(), pawn.aim(), pawn.squad_orders()));

    (events.chain(bodies).chain([outcome.failed().to_string()]).collect(), activated)
}

#[test]
fn every_ability_activates_in_a_scenario_and_its_steps_change_what_happens() {
    let mut idle = Vec::new();
    for folder in ["starter", "course", "six-genres", "seven-worlds"].map(pack_folder) {
        let pack = Pack::load(&folder).unwrap();
        assert_eq!(pack.warnings.to_string(), "");

        let texts: Vec<_> = toml_files_under(&folder)
            .unwrap()
            .iter()
            .map(|file| std::fs::read_to_string(file).unwrap())
            .collect();

        let stories: Vec<_> = toml_files_under(&folder.join("scenarios"))
            .unwrap()
            .into_iter()
            .map(|file| (story(&file, &pack), file))
            .collect();

        for ability in pack.content.names().all("ability") {
            let def = texts.iter().find_map(|text| without_steps(text, ability)).unwrap();
            let over = tempfile::tempdir().unwrap();
            let text = format!(
                "pack = {{ version = 1, extends = [{folder:?}] }}\nabilities.{ability} = {def}"
            );
            std::fs::write(over.path().join("pack.toml"), text).unwrap();

            let hollow = Pack::load(over.path()).unwrap();
            let mut uses = stories.iter().filter(|((_, activated), _)| activated.contains(ability));
            if !uses.any(|((told, _), file)| story(file, &hollow).0 != *told) {
                idle.push(ability.to_owned());
            }
        }
    }

    assert!(idle.is_empty(), "{idle:?}");
}
