//! TOML files, parsed and merged into one tree.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Data, Entry, Value};
use crate::file::check_decoded;
use crate::{FileId, Problems, Severity};

/// How deep tables and lists may nest.
const MAX_DEPTH: usize = 64;

/// Parses one TOML file. Syntax errors go to `problems`, and then there is no value.
#[doc(hidden)]
pub fn parse_toml(name: &str, text: &str, problems: &mut Problems) -> Option<Value> {
    let file = problems.admit_file(name, text)?;
    let (table, errors) = DeTable::parse_recoverable(text);
    let before = problems.errors();
    let mut spans: Vec<_> =
        errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    spans.sort_by_key(|(span, _)| span.start);

    // One syntax error confuses the parser for the rest of its line, so each line reports one.
    let mut line_end = None;
    for (span, message) in spans {
        if line_end.is_none_or(|end| span.start > end) {
            let rest = text.get(span.start..).unwrap_or_default();
            line_end = Some(span.start + rest.find('\n').unwrap_or(rest.len()));

            let help = syntax_help(text.get(..span.start).unwrap_or_default(), rest);
            let span = file.span(span.start..span.end.max(1));
            problems.report(
                Severity::Error,
                span,
                format!("invalid TOML: {message}"),
                help.map(String::from),
            );
        }
    }

    if problems.errors() > before {
        return None;
    }

    let value = convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), file, 0, problems);
    (problems.errors() == before).then_some(value)
}

/// Suggests a fix for the syntax errors that word processors and other locales cause.
fn syntax_help(before: &str, rest: &str) -> Option<&'static str> {
    let digit = |c: char| c.is_ascii_digit();
    let line = rest.lines().next().unwrap_or_default();
    let (before, rest) =
        before.strip_suffix(',').map_or((before, rest.strip_prefix(',')), |b| (b, Some(rest)));

    if before.ends_with(digit) && rest.is_some_and(|rest| rest.starts_with(digit)) {
        Some("write decimals with a point, as in 1.5")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes")
    } else {
        line.contains('\u{a0}').then_some("this line holds a no-break space")
    }
}

/// Converts a parsed TOML value to a [`Value`], and reports what Sinew cannot hold.
fn convert(
    node: &Spanned<DeValue<'_>>,
    file: FileId,
    depth: usize,
    problems: &mut Problems,
) -> Value {
    let span = file.span(node.span());
    let mut refuse = |message: String| {
        problems.error(span, message);
        Data::Null
    };

    let data = match node.get_ref() {
        _ if depth > MAX_DEPTH => {
            refuse(format!("this nests deeper than the limit of {MAX_DEPTH}"))
        }
        DeValue::String(text) => match check_decoded(text) {
            Ok(()) => Data::Text(text.to_string()),
            Err(message) => refuse(message),
        },
        DeValue::Boolean(value) => Data::Bool(*value),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(
                |_| refuse("this number is too large".into()),
                |number| Data::Int(number.into()),
            ),
        DeValue::Float(number) => Data::Float(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Array(items) => {
            Data::List(items.iter().map(|v| convert(v, file, depth + 1, problems)).collect())
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let span = file.span(key.span());
                if let Err(message) = check_decoded(key.get_ref()) {
                    problems.error(span, message);
                }

                let value = convert(value, file, depth + 1, problems);
                Entry { key: key.get_ref().to_string(), span, value }
            });

            Data::Table(entries.collect())
        }
    };

    Value { data, span }
}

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
