//! The JSON Schema of pack files, for editors.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use sinew_core::data::named_section;
use sinew_sim::Extensions;

use crate::merge::{Manifest, Tables};
use crate::rules::Rule;

/// The JSON Schema of any TOML file of a pack, with the settings of `extensions`.
pub fn pack_schema(extensions: &Extensions) -> Value {
    schema_document("Sinew pack file", |generator| {
        let own = [
            ("pack", generator.subschema_for::<Manifest>()),
            ("tables", generator.subschema_for::<Tables>()),
            ("rules", named_section::<Rule>(generator)),
        ];

        let sections = extensions
            .section_schemas(generator)
            .into_iter()
            .chain(own)
            .chain(sinew_anim::AnimationLibrary::section_schemas(generator))
            .chain(crate::presentation::Presentation::section_schemas(generator));

        let mut properties: Map<_, _> =
            sections.map(|(name, schema)| (name.to_owned(), schema.to_value())).collect();
        let list = |description| json!({ "description": description, "type": "array", "items": { "type": "string" } });
        let tags = json!({
            "description": "The pack's gameplay tags.",
            "type": "object",
            "properties": {
                "declare": list("Tags to declare. Their parents are implied."),
                "import": list("Unreal .ini tag lists, from this file's folder."),
                "required": list("Tags that must be declared."),
            },
            "additionalProperties": false,
        });
        properties.insert("tags".into(), tags);

        let redirects = json!({
            "description": "Old names and their new ones, by section.",
            "type": "object",
            "additionalProperties": { "type": "object", "additionalProperties": { "type": "string" } },
        });
        properties.insert("redirects".into(), redirects);

        json!({ "type": "object", "properties": properties, "additionalProperties": false })
    })
}

/// A whole schema document around the object schema that `root` makes.
#[doc(hidden)]
pub fn schema_document(title: &str, root: impl FnOnce(&mut SchemaGenerator) -> Value) -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let mut document = root(&mut generator);
    document["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    document["title"] = title.into();
    document["$defs"] = generator.take_definitions(true).into();
    document
}
