//! `sinew schema --markdown`: a JSON Schema as a page of tables.

use serde_json::Value;

/// A table for the file's own keys, and one for each kind of value that has keys or choices.
pub(super) fn markdown(schema: &Value) -> String {
    let mut page = Page { schema, titles: Vec::new(), parent: String::new() };
    let mut text = format!(
        "# {}\n\n`sinew schema --markdown` writes this page, with a game's own extensions if it has any.\n\
        A time is seconds, or `\"6 frames\"`. A key in bold must be given.\n\n{}",
        schema["title"].as_str().unwrap_or_default(),
        page.table(schema)
    );

    let mut next = 0;
    while let Some((name, title)) = page.titles.get(next).cloned() {
        let def = &schema["$defs"][name];
        let about = Some(description(def)).filter(|about| !about.is_empty());
        let about = about.map_or(String::new(), |about| about + "\n\n");
        page.parent = title.to_lowercase();
        text += &format!("\n## {title}\n\n{about}{}", page.table(def));
        next += 1;
    }

    text
}

struct Page<'s> {
    schema: &'s Value,
    /// The definitions that have been linked to, in order, each with its heading.
    titles: Vec<(&'s str, String)>,
    /// The heading of the table that is being written.
    parent: String,
}

impl<'s> Page<'s> {
    fn table(&mut self, def: &'s Value) -> String {
        let mut rows = Vec::new();
        for form in forms(def) {
            let is_choice = !std::ptr::eq(form, def);
            let about = if is_choice { description(form) } else { String::new() };
            match form["properties"].as_object() {
                Some(keys) => {
                    for (key, value) in keys {
                        let mut required = form["required"].as_array().into_iter().flatten();
                        let bold =
                            required.any(|name| name == key) && (!is_choice || keys.len() > 1);
                        let key = if bold { format!("**`{key}`**") } else { format!("`{key}`") };
                        let own =
                            [description(value), about.clone(), description(self.resolve(value))];
                        let meaning = own.into_iter().find(|text| !text.is_empty());

                        rows.push([
                            key,
                            self.kind(value),
                            default(value),
                            meaning.unwrap_or_default(),
                        ]);
                    }
                }
                None => rows.push(["alone".into(), self.kind(form), String::new(), about]),
            }
        }

        let rows = rows.iter().map(|row| format!("| {} |\n", row.join(" | ")));
        format!(
            "| key | value | default | meaning |\n|---|---|---|---|\n{}",
            rows.collect::<String>()
        )
    }

    /// The definition of a value, or of each entry of a table by name.
    fn resolve(&self, value: &'s Value) -> &'s Value {
        let value = value.get("additionalProperties").unwrap_or(value);
        named(value).map_or(value, |name| &self.schema["$defs"][name])
    }

    /// A few words for a value, with links to the tables that say more.
    fn kind(&mut self, value: &'s Value) -> String {
        let choices = forms(value);
        let sort = value["type"].get(0).unwrap_or(&value["type"]);
        if let Some(name) = named(value) {
            return self.link(name);
        } else if !std::ptr::eq(choices[0], value) {
            return choices.iter().map(|form| self.kind(form)).collect::<Vec<_>>().join(" or ");
        } else if let Some(words) = value["enum"].as_array() {
            return words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        } else if let Some(word) = value.get("const") {
            return format!("`{word}`");
        } else if let Some(keys) = value["properties"].as_object() {
            let keys = keys.iter().map(|(key, value)| format!("`{key}`: {}", self.kind(value)));
            return format!("{{ {} }}", keys.collect::<Vec<_>>().join(", "));
        }

        match (sort.as_str(), value["prefixItems"].as_array()) {
            (Some("array"), Some(items)) => {
                let items: Vec<_> = items.iter().map(|item| self.kind(item)).collect();
                format!("({})", items.join(", "))
            }
            (Some("array"), None) => match value["minItems"].as_u64() {
                Some(count) => format!("{count} × {}", self.kind(&value["items"])),
                None => format!("list of {}", self.kind(&value["items"])),
            },
            (Some("object"), _) if value["additionalProperties"].is_object() => {
                format!("by name: {}", self.kind(&value["additionalProperties"]))
            }
            (Some("object"), _) => "table".into(),
            (Some("string"), _) => "text".into(),
            (Some("boolean"), _) => "true or false".into(),
            (Some("integer"), _) => "whole number".into(),
            (sort, _) => sort.unwrap_or("anything").into(),
        }
    }

    fn link(&mut self, name: &'s str) -> String {
        let def = &self.schema["$defs"][name];
        let about = description(def);
        if let Some(section) = about.strip_prefix("A name from ") {
            return format!("name in {}", section.trim_end_matches('.'));
        } else if def.get("properties").is_none() && std::ptr::eq(forms(def)[0], def) {
            let has_words = def["type"] == "string" && def.get("enum").is_none() || name == "Time";
            return if has_words { words(name).to_lowercase() } else { self.kind(def) };
        }

        if self.titles.iter().all(|(own, _)| *own != name) {
            let title = words(name);
            let is_taken = self.titles.iter().any(|(_, own)| *own == title);
            self.titles
                .push((name, if is_taken { format!("{title} {}", self.parent) } else { title }));
        }

        let title =
            self.titles.iter().find(|(own, _)| *own == name).map(|(_, title)| title.to_lowercase());
        let title = title.unwrap_or_default();
        format!("[{title}](#{})", title.replace(' ', "-"))
    }
}

fn named(value: &Value) -> Option<&str> {
    value["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// The forms that a value may take. One with no choices is its own.
fn forms(value: &Value) -> Vec<&Value> {
    match value.get("anyOf").or(value.get("oneOf")).and_then(Value::as_array) {
        Some(choices) if !choices.is_empty() => {
            choices.iter().filter(|form| form["type"] != "null").flat_map(forms).collect()
        }
        _ => vec![value],
    }
}

/// Its first paragraph, on one line, without the brackets of Rust's links.
fn description(value: &Value) -> String {
    let first = value["description"].as_str().and_then(|text| text.split("\n\n").next());
    first
        .unwrap_or_default()
        .replace('\n', " ")
        .replace("[`", "`")
        .replace("`]", "`")
        .replace('|', "\\|")
}

fn default(value: &Value) -> String {
    fn shown(value: &Value) -> Option<String> {
        match value {
            Value::Number(number) => Some((number.as_f64()? as f32).to_string()),
            Value::Bool(_) | Value::String(_) => Some(value.to_string()),
            Value::Array(items) if !items.is_empty() => Some(format!(
                "[{}]",
                items.iter().map(shown).collect::<Option<Vec<_>>>()?.join(", ")
            )),
            _ => None,
        }
    }
    shown(&value["default"]).map_or(String::new(), |shown| format!("`{shown}`"))
}

/// `KnockBack` is "Knock back", and `AbilityDef` is "Ability".
fn words(name: &str) -> String {
    let name =
        name.trim_end_matches(char::is_numeric).trim_end_matches("Id").trim_end_matches("Def");
    let spaced = name.char_indices().map(|(at, letter)| match at {
        1.. if letter.is_uppercase() => format!(" {}", letter.to_lowercase()),
        _ => letter.into(),
    });

    spaced.collect()
}
