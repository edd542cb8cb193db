//! A game's own conventions, written in its pack and checked against the files as written.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Data, Loader, Value};
use sinew_core::{Severity, Span};

/// A convention, as `[rules.NAME]` defines it. A path is keys joined by dots, where `*` is every entry or item.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rule {
    /// The path of the things to check, such as "actions.*".
    each: String,
    /// Only things that have this key are checked.
    having: Option<String>,
    /// Only things whose `kind` is this are checked.
    of_kind: Option<String>,
    /// The path, from each thing, of the value to check. The value must exist.
    key: Option<String>,
    /// The value must list all of these: as keys, items, or the names of modifiers and the like.
    includes: Vec<String>,
    /// The value must list nothing but these.
    only: Vec<String>,
    /// The least number of entries or items in the value, or of characters if it is text.
    min_count: Option<usize>,
    /// The greatest number of entries or items in the value, or of characters if it is text.
    max_count: Option<usize>,
    /// The text that the value must equal.
    equals: Option<String>,
    /// The text that the value must start with.
    starts_with: Option<String>,
    /// Whether the values must all differ.
    unique: bool,
    /// A path at which the name of each thing must appear as a value.
    name_in: Option<String>,
}

/// A value and the keys that lead to it.
#[derive(Clone)]
struct Found<'a> {
    path: String,
    name: &'a str,
    value: &'a Value,
}

/// Follows `path` from `start`. Returns the values that it reaches, and each place where a key is missing.
fn follow<'a>(start: Found<'a>, path: &str) -> (Vec<Found<'a>>, Vec<(Found<'a>, String)>) {
    let mut found = vec![start];
    let mut missing = Vec::new();
    for key in path.split('.').filter(|key| !key.is_empty()) {
        let mut next = Vec::new();
        for parent in found {
            let child = |name: &'a str, step: &str, value| Found {
                path: format!("{}.{step}", parent.path).trim_start_matches('.').into(),
                name,
                value,
            };

            let before = next.len();
            let entries = parent
                .value
                .entries()
                .iter()
                .filter(|entry| key == "*" || entry.key.eq_ignore_ascii_case(key));

            next.extend(entries.map(|entry| child(&entry.key, &entry.key, &entry.value)));
            if key == "*" {
                next.extend(
                    parent
                        .value
                        .items()
                        .iter()
                        .enumerate()
                        .map(|(index, item)| child(parent.name, &index.to_string(), item)),
                );
            } else if next.len() == before {
                missing.push((parent, key.to_owned()));
            }
        }

        found = next;
    }

    (found, missing)
}

/// The keys of a table, or the names in a list.
fn listed(value: &Value) -> Vec<&str> {
    let items = value.items().iter().filter_map(|item| Some(item.as_variant()?.0));
    value.entries().iter().map(|entry| entry.key.as_str()).chain(items).collect()
}

/// Reads `[rules]`, and reports each breach of one.
pub(crate) fn check(loader: &mut Loader<'_>) {
    for entry in loader.section("rules").map_or(&[][..], Value::entries) {
        let errors = loader.problems.errors();
        let Some(rule) =
            loader.read::<Rule>(&entry.value).filter(|_| loader.problems.errors() == errors)
        else {
            continue;
        };

        loader.require(
            !rule.each.is_empty(),
            &entry.value,
            "a rule needs `each`, the path of what it checks",
        );

        if !loader.doubts_names() {
            let help =
                format!("the rule `{}` is at {}", entry.key, loader.problems.place(entry.span));
            for (span, message) in rule.breaches(loader.root(), entry.span) {
                loader.problems.report(Severity::Error, span, message, Some(help.clone()));
            }
        }
    }
}

impl Rule {
    /// Every breach of the rule, with its place.
    fn breaches(&self, root: &Value, rule: Span) -> Vec<(Span, String)> {
        let root = Found { path: String::new(), name: "", value: root };
        let (subjects, missing) = follow(root.clone(), &self.each);

        // A list that is left out is empty, so only a path with no `*` after the gap must exist.
        let mut breaches: Vec<_> = missing
            .iter()
            .filter(|(parent, _)| !self.each.contains('*') || parent.path.is_empty())
            .map(|(_, key)| (rule, format!("the pack has no `{key}`")))
            .collect();

        let names = self.name_in.as_ref().map(|path| {
            follow(root, path)
                .0
                .iter()
                .map(|found| found.value.to_string().to_lowercase())
                .collect::<BTreeSet<_>>()
        });

        let mut seen = BTreeSet::new();
        let chosen = |subject: &Found<'_>| {
            self.having.iter().all(|key| subject.value.get(key).is_some())
                && self.of_kind.iter().all(|kind| subject.value.at("kind").as_text() == Some(kind))
        };

        for subject in subjects.into_iter().filter(chosen) {
            if names.as_ref().is_some_and(|names| !names.contains(&subject.name.to_lowercase())) {
                breaches.push((
                    subject.value.span,
                    format!(
                        "`{}` must appear in `{}`",
                        subject.name,
                        self.name_in.as_deref().unwrap_or_default()
                    ),
                ));
            }

            let (values, missing) = follow(subject, self.key.as_deref().unwrap_or_default());
            breaches.extend(missing.into_iter().map(|(parent, key)| {
                (parent.value.span, format!("`{}` must have `{key}`", parent.path))
            }));

            for Found { path, value, .. } in values {
                let repeated = self.unique && !seen.insert(value.to_string().to_lowercase());
                let flaws = self
                    .flaws(value)
                    .into_iter()
                    .chain(repeated.then(|| "differ from the others".into()));

                breaches.extend(flaws.map(|flaw| (value.span, format!("`{path}` must {flaw}"))));
            }
        }

        breaches
    }

    /// What a value fails to do, each as the end of a sentence that starts "it must".
    fn flaws(&self, value: &Value) -> Vec<String> {
        let names = listed(value);
        let text = value.to_string().to_lowercase();
        let count = if let Data::Text(text) = &value.data {
            text.trim().chars().count()
        } else {
            value.entries().len() + value.items().len()
        };

        let lacking = self
            .includes
            .iter()
            .filter(|wanted| !names.iter().any(|name| name.eq_ignore_ascii_case(wanted)));

        let extra = names.iter().filter(|name| {
            !self.only.is_empty()
                && !self.only.iter().any(|allowed| allowed.eq_ignore_ascii_case(name))
        });

        let others = [
            self.min_count
                .filter(|least| count < *least)
                .map(|least| format!("have a length of {least} or more, not {count}")),
            self.max_count
                .filter(|most| count > *most)
                .map(|most| format!("have a length of {most} or less, not {count}")),
            self.equals
                .as_ref()
                .filter(|wanted| wanted.to_lowercase() != text)
                .map(|wanted| format!("be `{wanted}`")),
            self.starts_with
                .as_ref()
                .filter(|start| !text.starts_with(&start.to_lowercase()))
                .map(|start| format!("start with `{start}`")),
        ];

        lacking
            .map(|name| format!("include `{name}`"))
            .chain(extra.map(|name| format!("not include `{name}`")))
            .chain(others.into_iter().flatten())
            .collect()
    }
}
