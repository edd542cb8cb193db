//! JSON Schema for the short forms that the reader takes.

use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

/// Adds to a type's schema the bare forms of these fields or variants.
///
/// Write `#[schemars(transform = Shorthand("time"))]` on a type whose `time` has a `$` alias.
/// Separate several names with spaces.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Shorthand(pub &'static str);

impl Transform for Shorthand {
    fn transform(&mut self, schema: &mut Schema) {
        let description = schema.remove("description");
        let long = std::mem::take(schema).to_value();
        let tables = long
            .get("oneOf")
            .and_then(|forms| forms.as_array())
            .map_or(std::slice::from_ref(&long), Vec::as_slice);

        let short = self
            .0
            .split(' ')
            .filter_map(|key| tables.iter().find_map(|table| table.get("properties")?.get(key)));

        let forms: Vec<_> = short.chain([&long]).collect();
        *schema = json_schema!({ "anyOf": forms });
        if let Some(description) = description {
            schema.insert("description".into(), description);
        }
    }
}

/// The schema of a section whose entries are each a `T`, by name.
#[doc(hidden)]
pub fn named_section<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
}
