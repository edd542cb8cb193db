//! Reading a pack's sections: names first, then definitions, then checks.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;

use super::error::{Cause, Error, address};
use super::read::Reader;
use super::{Data, Entry, Value};
use crate::{Id, Names, Problems, Severity, Table, TagTree, did_you_mean};

/// Reads definitions from a tree of sections, and reports every problem that it meets.
///
/// ```
/// use sinew_core::data::{Document, Loader};
/// use sinew_core::{Names, Problems, define_id};
///
/// define_id!(
///     /// Names a potion.
///     PotionId, "$id:potion", "potions"
/// );
/// #[derive(Default, serde::Deserialize)]
/// struct Potion { cures: Option<PotionId> }
///
/// let mut problems = Problems::default();
/// let text = "[potions]\nVenom = {}\nAntidote = { cures = 'Venim' }";
/// let root = Document::from_layers(&[("potions.toml", text)], &mut problems);
/// let mut loader = Loader::new(&root, Names::default(), &mut problems);
/// loader.declare::<PotionId>();
/// loader.read_all::<PotionId, Potion>();
///
/// let found = problems.finish();
/// assert_eq!((found[0].line, found[0].help.as_deref()), (3, Some("did you mean `Venom`?")));
/// ```
#[doc(hidden)]
pub struct Loader<'a> {
    root: &'a Value,
    /// The names declared so far.
    pub names: Names,
    /// The problems found so far.
    pub problems: &'a mut Problems,
    /// The sections that some part of the load has asked for.
    sections: BTreeSet<&'static str>,
    /// Each section's entries, in id order.
    declared: BTreeMap<&'static str, Vec<&'a Entry>>,
    /// The addresses of values that failed to read, which the next attempt leaves out.
    pub(super) left_out: BTreeSet<usize>,
    /// The addresses of definitions that hold such a value.
    flawed: BTreeSet<usize>,
    /// Values that a later pass compiles, by kind.
    pub(super) deferred: BTreeMap<&'static str, Vec<&'a Value>>,
    /// Registered names, by the enum that takes them as `$extension`.
    pub(super) extensions: BTreeMap<&'static str, Vec<String>>,
    /// Whether an unknown name is a warning.
    forgiving: bool,
    /// Whether a file could not be read, so that unknown names are not reported.
    doubtful: bool,
    /// The names, in lower case, whose own declarations have been reported. Their uses are not reported again.
    refused_names: BTreeSet<String>,
}

impl<'a> Loader<'a> {
    /// Starts reading `root`, with the names that are already known.
    pub fn new(root: &'a Value, names: Names, problems: &'a mut Problems) -> Self {
        Self {
            root,
            names,
            problems,
            sections: BTreeSet::from(["redirects"]),
            declared: BTreeMap::new(),
            left_out: BTreeSet::new(),
            flawed: BTreeSet::new(),
            deferred: BTreeMap::new(),
            extensions: BTreeMap::new(),
            forgiving: false,
            doubtful: false,
            refused_names: BTreeSet::new(),
        }
    }

    /// Makes an unknown name a warning, as saves need. The list item or optional field that holds
    /// the name is left out.
    pub fn forgiving(self) -> Self {
        Self { forgiving: true, ..self }
    }

    /// Stops reporting unknown names. Call it when a file could not be read, since that file may declare them.
    pub fn doubt_names(&mut self) {
        self.doubtful = true;
    }

    /// Whether [`Loader::doubt_names`] has been called.
    pub fn doubts_names(&self) -> bool {
        self.doubtful
    }

    /// The table of all sections.
    pub fn root(&self) -> &'a Value {
        self.root
    }

    /// Returns a section, and marks it as known to [`Loader::refuse_unknown_sections`].
    pub fn section(&mut self, name: &'static str) -> Option<&'a Value> {
        self.sections.insert(name);
        self.root.get(name)
    }

    /// Builds the tag tree from `[tags]`, with its redirects, and checks the required tags.
    pub fn declare_tags(&mut self) {
        /// Read only to check the section's form.
        #[derive(Default, serde::Deserialize)]
        #[serde(default)]
        struct Section {
            declare: Vec<String>,
            import: Vec<String>,
            required: Vec<String>,
        }

        let section = self.section("tags").unwrap_or(&super::value::EMPTY);
        self.read::<Section>(section);

        let texts = |key| {
            section.at(key).items().iter().filter_map(|item| Some((item.as_text()?, item.span)))
        };
        let mut valid = Vec::new();
        for (name, span) in texts("declare") {
            match TagTree::check_name(name) {
                Ok(()) => valid.push(name),
                Err(flaw) => {
                    self.problems.error(span, flaw.to_string());
                    self.refused_names.insert(name.to_lowercase());
                }
            }
        }

        match TagTree::new(valid) {
            Ok(tree) => self.names.tags = tree,
            Err(flaw) => {
                self.problems.error(section.span, flaw.to_string());
                self.doubt_names();
            }
        }

        self.redirect("tag", "tags");
        for (name, span) in texts("required") {
            if self.names.tag(name).is_none() && !self.doubtful {
                let help = self.suggest("tag", name);
                self.problems.report(
                    Severity::Error,
                    span,
                    format!("the required tag `{name}` is not declared"),
                    help,
                );
            }
        }
    }

    /// Gives ids to the names in `I`'s section, in order of name, and reads their redirects.
    pub fn declare<I: Id>(&mut self) {
        let mut entries: Vec<_> =
            self.section(I::SECTION).map_or(&[][..], Value::entries).iter().collect();
        entries.sort_by_cached_key(|entry| entry.key.to_lowercase());
        if let Some(extra) = entries.get(usize::from(u16::MAX)) {
            self.problems
                .error(extra.span, format!("`[{}]` has more than 65,535 entries", I::SECTION));
            entries.truncate(usize::from(u16::MAX));
            self.doubt_names();
        }

        for entry in entries.iter().filter(|entry| entry.key.trim().is_empty()) {
            self.problems.error(entry.span, format!("the {} has an empty name", I::KIND));
        }

        self.names.declare(I::KIND, entries.iter().map(|entry| entry.key.clone()).collect());
        self.declared.insert(I::SECTION, entries);
        self.redirect(I::KIND, I::SECTION);
    }

    /// Reads `[redirects.SECTION]`, and makes each old name lead to its new one.
    fn redirect(&mut self, kind: &'static str, section: &str) {
        let Some(table) = self.root.get("redirects").and_then(|all| all.get(section)) else {
            return;
        };

        self.require(
            matches!(table.data, Data::Table(_)),
            table,
            "expected a table of old names and new",
        );

        let next: BTreeMap<_, _> =
            table.entries().iter().map(|e| (e.key.to_lowercase(), e.value.as_text())).collect();
        let in_use: Vec<_> =
            table.entries().iter().map(|e| self.names.resolve(kind, &e.key).is_some()).collect();

        for (Entry { key: old, span, value }, in_use) in table.entries().iter().zip(in_use) {
            let Some(first) = value.as_text() else {
                self.error(
                    value,
                    "expected the new name in quotes; quote an old name with dots in it too",
                );
                continue;
            };

            let onward = |name: &&str| match self.names.resolve(kind, name) {
                Some(_) => None,
                None => *next.get(&name.to_lowercase())?,
            };

            let chain: Vec<_> = std::iter::successors(Some(first), onward).take(65).collect();
            let new = chain[chain.len() - 1];
            if in_use {
                self.problems.warn(
                    *span,
                    format!("the {kind} `{old}` still exists, so its redirect is not used"),
                );
            } else if chain.len() > 64 {
                self.refused_names.insert(old.to_lowercase());
                self.problems.error(
                    *span,
                    format!(
                        "the redirect of `{old}` goes in a circle, or through more than 64 names"
                    ),
                );
            } else if !self.names.redirect(kind, old, new) {
                let help = self.suggest(kind, new);
                self.problems.report(
                    Severity::Warning,
                    value.span,
                    format!("`{old}` is redirected to the unknown {kind} `{new}`"),
                    help,
                );
            }
        }
    }

    /// Suggests the name of `kind` that is nearest to a misspelt `name`.
    pub fn suggest(&self, kind: &str, name: &str) -> Option<String> {
        if self.problems.is_full() {
            return None;
        }
        let declare = || (kind == "tag").then(|| "add it to `declare` under `[tags]`".into());
        self.names.suggest(kind, name).or_else(declare)
    }

    /// Reads one value. After a problem, the result lacks the parts that were wrong.
    pub fn read<T: DeserializeOwned>(&mut self, value: &'a Value) -> Option<T> {
        let left_out = self.left_out.len();
        let marks: BTreeMap<_, _> =
            self.deferred.iter().map(|(kind, sites)| (*kind, sites.len())).collect();
        let mut result = None;

        while !self.is_left_out(value) {
            match T::deserialize(Reader::new(self, value)) {
                Ok(read) => {
                    result = Some(read);
                    break;
                }
                Err(error) => self.leave_out(error.within(value)),
            }

            for (kind, sites) in &mut self.deferred {
                sites.truncate(marks.get(kind).copied().unwrap_or(0));
            }

            // Each attempt starts over, so a value with thousands of faults is given up.
            if self.problems.is_full()
                || self.doubtful && self.left_out.len() - left_out > Problems::MAX_LISTED
                || std::ptr::eq(value, &super::value::EMPTY)
            {
                break;
            }
        }

        if self.left_out.len() > left_out {
            self.flawed.insert(address(value));
        }
        result
    }

    fn leave_out(&mut self, error: Error) {
        self.left_out.extend(error.culprit);
        let span = error.span.unwrap_or_default();
        let message = error.to_string();

        match error.cause {
            Cause::Reported => {}
            Cause::UnknownName { name, .. }
                if self.doubtful || self.refused_names.contains(&name.to_lowercase()) => {}
            Cause::UnknownName { kind, name } if self.forgiving => {
                self.problems
                    .warn(span, format!("the {kind} `{name}` no longer exists, and is left out"));
            }
            Cause::UnknownName { kind, name } => {
                let help = self.suggest(kind, &name);
                self.problems.report(Severity::Error, span, message, help);
            }
            Cause::MissingKey(_) => self.problems.error(span, message),
            Cause::Other { help, .. } => self.problems.report(Severity::Error, span, message, help),
        }
    }

    pub(super) fn is_left_out(&self, value: &Value) -> bool {
        self.left_out.contains(&address(value))
    }

    /// Reads a section of settings, or gives the defaults if it is absent.
    pub fn read_section<T: DeserializeOwned + Default>(&mut self, name: &'static str) -> T {
        self.section(name).and_then(|section| self.read(section)).unwrap_or_default()
    }

    /// Reads every definition in `I`'s section, which has been declared.
    pub fn read_all<I: Id, T: DeserializeOwned + Default>(&mut self) -> Table<I, T> {
        let entries = self.declared.get(I::SECTION).cloned().unwrap_or_default();
        entries.into_iter().map(|entry| self.read(&entry.value).unwrap_or_default()).collect()
    }

    /// The value that defines `id`, to point a message at.
    pub fn node<I: Id>(&self, id: I) -> &'a Value {
        self.declared
            .get(I::SECTION)
            .and_then(|all| all.get(id.index()))
            .map_or(self.root, |entry| &entry.value)
    }

    /// Whether `id`'s definition was read with no error. Checks on part of a definition would raise false alarms.
    pub fn is_sound<I: Id>(&self, id: I) -> bool {
        !self.flawed.contains(&address(self.node(id)))
    }

    /// Calls `check` on each definition that was read whole, with its place in the files.
    pub fn check_all<I: Id, T>(
        &mut self,
        table: &Table<I, T>,
        mut check: impl FnMut(&mut Self, I, &T, &'a Value),
    ) {
        for (id, definition) in table.iter() {
            if self.is_sound(id) {
                check(self, id, definition, self.node(id));
            }
        }
    }

    /// Reports an error at `node`.
    pub fn error(&mut self, node: &Value, message: impl Into<String>) {
        self.problems.error(node.span, message);
    }

    /// Reports an error at `node` unless `holds`.
    pub fn require(&mut self, holds: bool, node: &Value, message: &str) {
        if !holds {
            self.error(node, message);
        }
    }

    /// Reports an error unless `value`, which is `key` of `node`, is within `range`.
    pub fn require_within(
        &mut self,
        node: &Value,
        key: &str,
        value: f32,
        range: std::ops::RangeInclusive<f32>,
    ) {
        if !range.contains(&value) {
            self.error(
                node.at(key),
                format!("`{key}` must be from {} to {}", range.start(), range.end()),
            );
        }
    }

    /// Reports each section, and each table of redirects, that nothing has asked for.
    pub fn refuse_unknown_sections(&mut self) {
        let named = self.declared.keys().copied().chain(["tags"]).collect();
        let redirects = self.root.get("redirects").map_or(&[][..], Value::entries);
        for (entries, known) in [(self.root.entries(), &self.sections), (redirects, &named)] {
            for entry in entries.iter().filter(|entry| !known.contains(entry.key.as_str())) {
                let help = did_you_mean(&entry.key, known.iter().copied());
                self.problems.report(
                    Severity::Error,
                    entry.span,
                    format!("unknown section `{}`", entry.key),
                    help,
                );
            }
        }
    }
}
