//! `sinew schema --markdown`: a JSON Schema as a page of tables.

use std::ptr;

use serde_json::Value;

/// A table for the file's own keys, and one for each type of value that has keys or choices.
pub(super) fn markdown(schema: &Value) -> String {
    let mut page = Page { schema, sections: Vec::new(), parent: String::new() };
    let mut text = format!(
        "# {}\n\n`sinew schema --markdown` writes this page, with a game's own extensions if it has any.\n\
        A time is seconds, or `\"6 frames\"`. A key in bold must be given.\n\n{}",
        schema["title"].as_str().unwrap_or_default(),
        page.table(schema)
    );

    // Writing a table adds the sections that it links to.
    let mut next = 0;
    while let Some(Section { def, title }) = page.sections.get(next).cloned() {
        text += &format!("\n## {title}\n\n");
        let about = description(def);
        if !about.is_empty() {
            text += &format!("{about}\n\n");
        }

        page.parent = title.to_lowercase();
        text += &page.table(def);
        next += 1;
    }

    text
}

/// A definition that has a table of its own.
#[derive(Clone)]
struct Section<'s> {
    def: &'s Value,
    title: String,
}

struct Page<'s> {
    schema: &'s Value,
    /// The sections that have been linked to, in order.
    sections: Vec<Section<'s>>,
    /// The heading of the table that is being written, in lower case.
    parent: String,
}

/// The key, the value, the default and the meaning.
type Row = [String; 4];

impl<'s> Page<'s> {
    /// The keys that a definition always has, and then those of each of its choices.
    fn table(&mut self, def: &'s Value) -> String {
        let mut rows = self.key_rows(def, false);

        for choice in choices(def) {
            if choice.get("properties").is_some() {
                rows.extend(self.key_rows(choice, true));
            } else if !accepts_nothing(self.resolve(choice)) {
                let meaning = description(choice);
                rows.push(["alone".into(), self.summary(choice, ""), String::new(), meaning]);
            }
        }

        let mut text = String::from("| key | value | default | meaning |\n|---|---|---|---|\n");
        for row in rows {
            text += &format!("| {} |\n", row.join(" | "));
        }
        text
    }

    /// A row for each key of `form`.
    fn key_rows(&mut self, form: &'s Value, is_choice: bool) -> Vec<Row> {
        let Some(keys) = form["properties"].as_object() else { return Vec::new() };
        let required = form["required"].as_array().map_or(&[][..], Vec::as_slice);
        // The only key of a choice is its name, and another choice may be taken instead.
        let is_name_of_choice = is_choice && keys.len() == 1;
        let about_choice = if is_choice { description(form) } else { String::new() };

        let mut rows = Vec::new();
        for (key, value) in keys {
            let is_bold = !is_name_of_choice && required.iter().any(|name| name == key);
            let shown_key = if is_bold { format!("**`{key}`**") } else { format!("`{key}`") };
            let meanings =
                [description(value), about_choice.clone(), description(self.resolve(value))];
            let meaning = meanings.into_iter().find(|text| !text.is_empty()).unwrap_or_default();

            rows.push([shown_key, self.summary(value, key), default(value), meaning]);
        }
        rows
    }

    /// The definition of a value, or of each entry of a table by name.
    fn resolve(&self, value: &'s Value) -> &'s Value {
        let value = value.get("additionalProperties").unwrap_or(value);
        definition_name(value).map_or(value, |name| &self.schema["$defs"][name])
    }

    /// A few words for the value of `key`, with links to the tables that say more.
    fn summary(&mut self, value: &'s Value, key: &str) -> String {
        if let Some(name) = definition_name(value) {
            return self.summary_of_definition(name);
        }
        if accepts_nothing(value) {
            return "one that the game adds in Rust".into();
        }
        if value.get("properties").is_some() {
            let title = format!("{} {}", words(key), self.parent);
            return self.link(value, title.trim());
        }
        if let Some([only]) = value["allOf"].as_array().map(Vec::as_slice) {
            return self.summary(only, key);
        }

        let forms: Vec<_> = choices(value).iter().map(|form| self.summary(form, key)).collect();
        if !forms.is_empty() {
            return forms.join(" or ");
        }
        if let Some(words) = value["enum"].as_array() {
            return words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        }
        if let Some(word) = value.get("const") {
            return format!("`{word}`");
        }

        // An optional value has two types, of which the second is null.
        let json_type = value["type"].get(0).unwrap_or(&value["type"]);
        match json_type.as_str() {
            Some("array") => self.summary_of_array(value, key),
            Some("object") if value["additionalProperties"].is_object() => {
                format!("by name: {}", self.summary(&value["additionalProperties"], key))
            }
            Some("object") => "table".into(),
            Some("string") => "text".into(),
            Some("boolean") => "true or false".into(),
            Some("integer") => "whole number".into(),
            other => other.unwrap_or("anything").into(),
        }
    }

    fn summary_of_array(&mut self, array: &'s Value, key: &str) -> String {
        if let Some(items) = array["prefixItems"].as_array() {
            let items: Vec<_> = items.iter().map(|item| self.summary(item, key)).collect();
            return format!("({})", items.join(", "));
        }

        let item = self.summary(&array["items"], key);
        match array["minItems"].as_u64() {
            Some(count) => format!("{count} × {item}"),
            None => format!("list of {item}"),
        }
    }

    fn summary_of_definition(&mut self, name: &'s str) -> String {
        let def = &self.schema["$defs"][name];
        if let Some(section) = description(def).strip_prefix("A name from ") {
            return format!("name in {}", section.trim_end_matches('.'));
        }

        let has_table = def.get("properties").is_some() || !choices(def).is_empty();
        if has_table && !accepts_nothing(def) {
            return self.link(def, &words(name));
        }

        let is_free_text = def["type"] == "string" && def.get("enum").is_none();
        if is_free_text || name == "Time" {
            words(name).to_lowercase()
        } else {
            self.summary(def, name)
        }
    }

    /// A link to the section of `def`, which is added under `title` if it is new.
    fn link(&mut self, def: &'s Value, title: &str) -> String {
        let known = self.sections.iter().position(|section| ptr::eq(section.def, def));
        let index = known.unwrap_or_else(|| {
            let is_taken = self.sections.iter().any(|section| section.title == title);
            let title = if is_taken { format!("{title} {}", self.parent) } else { title.into() };
            self.sections.push(Section { def, title });
            self.sections.len() - 1
        });

        let title = self.sections[index].title.to_lowercase();
        format!("[{title}](#{})", title.replace(' ', "-"))
    }
}

/// The name of the definition that a value refers to.
fn definition_name(value: &Value) -> Option<&str> {
    value["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// The forms that a value may take, if it has a choice of them. Nested choices are flattened.
fn choices(value: &Value) -> Vec<&Value> {
    let listed = value.get("anyOf").or(value.get("oneOf")).and_then(Value::as_array);
    let mut forms = Vec::new();

    for form in listed.into_iter().flatten().filter(|form| form["type"] != "null") {
        match choices(form) {
            nested if nested.is_empty() => forms.push(form),
            nested => forms.extend(nested),
        }
    }
    forms
}

/// Whether a value is one of an empty list, as an extension is when the game has added none.
fn accepts_nothing(value: &Value) -> bool {
    let is_empty_list = |form: &Value| form["enum"].as_array().is_some_and(Vec::is_empty);
    match choices(value).as_slice() {
        [] => is_empty_list(value),
        forms => forms.iter().copied().all(is_empty_list),
    }
}

/// The first paragraph of a value's description, on one line, without the brackets of Rust's links.
fn description(value: &Value) -> String {
    let first = value["description"].as_str().and_then(|text| text.split("\n\n").next());
    first
        .unwrap_or_default()
        .replace('\n', " ")
        .replace("[`", "`")
        .replace("`]", "`")
        .replace('|', "\\|")
}

/// A value's default as a pack would write it, or nothing if it is absent, empty or a table.
fn default(value: &Value) -> String {
    fn shown(value: &Value) -> Option<String> {
        match value {
            Value::Number(number) => Some((number.as_f64()? as f32).to_string()),
            Value::Bool(_) | Value::String(_) => Some(value.to_string()),
            Value::Array(items) if !items.is_empty() => {
                let items: Vec<_> = items.iter().map(shown).collect::<Option<_>>()?;
                Some(format!("[{}]", items.join(", ")))
            }
            _ => None,
        }
    }

    shown(&value["default"]).map_or(String::new(), |shown| format!("`{shown}`"))
}

/// `KnockBack` is "Knock back", `AbilityDef` is "Ability", and `zero_g` is "Zero g".
fn words(name: &str) -> String {
    let name =
        name.trim_end_matches(char::is_numeric).trim_end_matches("Id").trim_end_matches("Def");

    let mut spaced = String::new();
    for (index, letter) in name.char_indices() {
        match letter {
            _ if index == 0 => spaced.extend(letter.to_uppercase()),
            '_' => spaced.push(' '),
            _ if letter.is_uppercase() => spaced += &format!(" {}", letter.to_lowercase()),
            _ => spaced.push(letter),
        }
    }
    spaced
}
