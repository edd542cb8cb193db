use serde_json::{Value, json};
use sinew::content::{pack_schema, toml_files_under};
use sinew::prelude::*;

use crate::pack_folder;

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

    for file in ["starter", "six-genres", "seven-worlds"]
        .into_iter()
        .flat_map(|name| toml_files_under(&pack_folder(name)).unwrap())
    {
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

    for wrong in [
        json!({ "effects": { "E": { "perod": 1 } } }),
        json!({ "abilities": { "A": { "steps": [{ "dash": { "distanse": 1 } }] } } }),
        json!({ "efects": {} }),
    ] {
        assert!(schemas.validate(&wrong, pack).is_err(), "{wrong}");
    }
}
