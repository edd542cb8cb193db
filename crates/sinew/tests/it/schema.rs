use serde_json::{Value, json};
use sinew::content::{pack_schema, toml_files_under};
use sinew::prelude::*;

use crate::{pack_folder, repository};

#[test]
fn the_schemas_take_every_shipped_file_and_refuse_a_misspelt_key() {
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    let [pack, scenario] = [
        ("urn:pack", pack_schema(&Extensions::default())),
        ("urn:scenario", sinew::scenario::scenario_schema()),
    ]
    .map(|(name, schema)| {
        compiler.add_resource(name, schema).unwrap();
        compiler.compile(name, &mut schemas).unwrap()
    });

    let folders = std::fs::read_dir(pack_folder("")).unwrap().map(|entry| entry.unwrap().path());
    for file in folders.flat_map(|folder| toml_files_under(&folder).unwrap()) {
        let tree = sinew::core::data::parse_toml(
            "",
            &std::fs::read_to_string(&file).unwrap(),
            &mut Default::default(),
        )
        .unwrap();

        let tree: Value = json!(tree);
        let is_scenario = file.components().any(|part| part.as_os_str() == "scenarios");
        if let Err(error) = schemas.validate(&tree, if is_scenario { scenario } else { pack }) {
            panic!(
                "{}: {}",
                file.display(),
                &format!("{error:#}").chars().take(1500).collect::<String>()
            );
        }
    }

    assert!(schemas.validate(&json!({ "budgets": { "objects": 9 } }), pack).is_ok());
    for wrong in [
        json!({ "effects": { "E": { "perod": 1 } } }),
        json!({ "abilities": { "A": { "steps": [{ "dash": { "distanse": 1 } }] } } }),
        json!({ "efects": {} }),
    ] {
        assert!(schemas.validate(&wrong, pack).is_err(), "{wrong}");
    }
}

#[test]
fn the_manual_says_where_each_section_is_covered() {
    let page = std::fs::read_to_string(repository().join("docs/packs.md")).unwrap();
    let schema = json!(pack_schema(&Extensions::default()));

    for section in schema["properties"].as_object().unwrap().keys() {
        assert!(page.contains(&format!("`{section}`")), "{section}");
    }
}
