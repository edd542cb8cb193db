//! The files of a pack, merged into one tree.

use std::collections::BTreeMap;

use super::{Data, Entry, Value, parse_toml};
use crate::{Problems, Severity};

/// Checks that `table` has a `version` that this release reads. `format` names the kind of file, for the message.
#[doc(hidden)]
pub fn check_version(table: &Value, format: &str, newest: u32, problems: &mut Problems) -> bool {
    let message = match table.get("version").map(|version| &version.data) {
        Some(Data::Int(version)) if (1..=newest.into()).contains(version) => return true,
        Some(Data::Int(version)) if *version > 0 => format!(
            "this {format} has version {version}, and this release of Sinew reads up to {newest}; upgrade Sinew"
        ),
        _ => format!("a {format} needs `version = {newest}`"),
    };

    problems.error(table.at("version").span, message);
    false
}

/// The files of a pack as one table of sections.
///
/// Within a layer, a name may be defined once. A later layer replaces the definitions of earlier
/// ones, whole. Lists under `[tags]` and entries under `[redirects]` add up.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Document {
    sections: Vec<Entry>,
    /// For each section and lower-case name: its layer, and its place in the section.
    seen: BTreeMap<(String, String), (u32, usize)>,
    layer: u32,
}

impl Document {
    /// Starts a layer whose definitions replace earlier ones.
    pub fn next_layer(&mut self) {
        self.layer += 1;
    }

    /// Whether no section has been added.
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    /// Adds the sections of one file.
    pub fn merge(&mut self, file: Value, problems: &mut Problems) {
        let Data::Table(sections) = file.data else { return };
        for Entry { key: section, span, value } in sections {
            let Data::Table(entries) = value.data else {
                problems.error(
                    span,
                    format!(
                        "`{section}` must be a table, as in `[{section}]` or `[{section}.Name]`"
                    ),
                );
                continue;
            };

            let next_index = self.sections.len();
            let &mut (_, known) =
                self.seen.entry((String::new(), section.clone())).or_insert((0, next_index));

            if known == self.sections.len() {
                self.sections.push(Entry {
                    key: section.clone(),
                    span,
                    value: Value { data: Data::Table(Vec::new()), span },
                });
            }

            let Data::Table(merged) = &mut self.sections[known].value.data else { continue };
            for entry in entries {
                let key = (section.clone(), entry.key.to_lowercase());
                let Some((layer, at)) = self.seen.get_mut(&key) else {
                    self.seen.insert(key, (self.layer, merged.len()));
                    merged.push(entry);
                    continue;
                };

                let old = &mut merged[*at];
                match (section.as_str(), &mut old.value.data, entry.value.data) {
                    ("tags", Data::List(old), Data::List(new)) => old.extend(new),
                    ("redirects", Data::Table(old), Data::Table(new)) => old.extend(new),
                    (_, _, data) if *layer < self.layer => {
                        *layer = self.layer;
                        *old = Entry { value: Value { data, span: entry.value.span }, ..entry };
                    }
                    _ => {
                        let help = (!problems.is_full())
                            .then(|| format!("the other is at {}", problems.place(old.span)));
                        let message = format!("`{}` is defined twice in `[{section}]`", entry.key);
                        problems.report(Severity::Error, entry.span, message, help);
                    }
                }
            }
        }
    }

    /// The merged tree.
    pub fn finish(self) -> Value {
        Data::Table(self.sections).into()
    }

    /// The tree of TOML texts that are each a layer, given as (file name, text).
    pub fn from_layers(layers: &[(&str, &str)], problems: &mut Problems) -> Value {
        let mut document = Self::default();
        for (name, text) in layers {
            document.next_layer();
            if let Some(file) = parse_toml(name, text, problems) {
                document.merge(file, problems);
            }
        }

        document.finish()
    }
}
