//! Merging the files of a pack, and of the packs that it extends, into one document.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_anim::AnimationLibrary;
use sinew_core::data::{Data, Document, Entry, Loader, Value, check_version, parse_toml};
use sinew_core::{Diagnostic, Names, Problems, Span, TickRate};
use sinew_sim::Content;

use crate::files::{MANIFEST, beside};
use crate::table::{self, item_rows};
use crate::{Files, UnrealTags};

const VERSION: u32 = 1;

/// The `[pack]` table of `pack.toml`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    /// The version of the pack format: 1.
    #[expect(dead_code, reason = "checked before the table is read")]
    version: u32,
    /// The pack's name.
    pub name: Option<String>,
    /// The number of ticks in a second. By default it is that of the pack that this one extends, or 60.
    tick_rate: Option<TickRate>,
    /// The folders of packs to build on. A definition here replaces one of the same name there.
    #[serde(default)]
    extends: Vec<String>,
}

/// The `[tables]` section: CSV files, named from this file's folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tables {
    /// CSV files in which each row is a weapon.
    weapons: Vec<String>,
    /// CSV files in which each row is an item.
    items: Vec<String>,
    /// CSV files in which each row is one entry of the loot table that it names.
    loot_tables: Vec<String>,
}

/// The most packs that one can build on, directly or not.
const MAX_BASES: usize = 32;

/// The most text in all the files of a pack and its bases.
const MAX_BYTES: usize = 64 << 20;

/// Merges the files of a pack over those of its bases.
#[derive(Default)]
pub(crate) struct PackMerger {
    pub document: Document,
    pub problems: Problems,
    pub tick_rate: Option<TickRate>,
    /// The pack folders met so far, each with whether it is still being read.
    folders: Vec<(PathBuf, bool)>,
    bytes: usize,
    /// Each key that names a model, a database or clips, by its place, with the pack and the file that it names.
    pub models: Vec<(Span, Files, String)>,
    /// Whether some file could not be read, so that names may be missing through no fault of their users.
    pub incomplete: bool,
}

impl PackMerger {
    /// Merges a pack's bases and then its own files. Returns its manifest, or `None` if that cannot be read.
    pub(crate) fn pack(&mut self, files: &Files) -> Option<Manifest> {
        if let Files::Folder(folder) = files
            && !folder.join(MANIFEST).is_file()
        {
            let message = if folder.is_dir() {
                "this folder has no pack.toml"
            } else {
                "this is not a folder or a bundle"
            };

            self.problems.push(
                Diagnostic::error(folder.display(), message)
                    .with_help("`sinew new DIR` makes a pack"),
            );
            return None;
        }

        self.folders.extend(files.identity().map(|folder| (folder, true)));
        let own = self.folders.len().saturating_sub(1);
        let first = self.document.is_empty();
        let mut root = self.parse(files, MANIFEST)?;
        let table =
            root.take("pack").unwrap_or(Value { data: Data::Table(Vec::new()), span: root.span });
        if !check_version(&table, "[pack] table", VERSION, &mut self.problems) {
            return None;
        }

        let manifest: Manifest =
            Loader::new(&table, Names::default(), &mut self.problems).read(&table)?;
        if first {
            self.document.next_layer();
            for (name, text) in [
                ("built-in motions", Content::BUILT_IN),
                ("built-in animation", AnimationLibrary::BUILT_IN),
                ("built-in feedback", crate::presentation::BUILT_IN),
            ] {
                let built_in = parse_toml(name, text, &mut self.problems)?;
                self.document.merge(built_in, &mut self.problems);
            }
        }

        for (base, node) in manifest.extends.iter().zip(table.at("extends").items()) {
            self.base(files, base, node);
        }
        self.tick_rate = manifest.tick_rate.or(self.tick_rate);

        self.document.next_layer();
        self.merge(files, MANIFEST, root);
        for name in files.definitions().map_err(|problem| self.fail(problem)).unwrap_or_default() {
            if let Some(file) = self.parse(files, &name) {
                self.merge(files, &name, file);
            }
        }

        if let Some((_, is_being_read)) = self.folders.get_mut(own) {
            *is_being_read = false;
        }
        Some(manifest)
    }

    /// Merges a pack that `files` extends, unless it has been merged already.
    fn base(&mut self, files: &Files, base: &str, node: &Value) {
        let found = files.base(base);
        let identity = found.as_ref().and_then(Files::identity);
        let flaw = match (found, self.folders.iter().find(|met| Some(&met.0) == identity.as_ref()))
        {
            (None, _) => format!("there is no pack at `{base}`"),
            (_, Some((_, false))) => return,
            (_, Some((_, true))) => "packs extend each other in a circle".into(),
            _ if self.folders.len() > MAX_BASES => {
                format!("a pack can build on at most {MAX_BASES} others")
            }
            (Some(found), None) => {
                self.incomplete |= self.pack(&found).is_none();
                return;
            }
        };

        self.problems.error(node.span, flaw);
        self.incomplete = true;
    }

    fn fail(&mut self, problem: Diagnostic) {
        self.problems.push(problem);
        self.incomplete = true;
    }

    fn read(&mut self, files: &Files, name: &str) -> Result<(String, String), Diagnostic> {
        let too_much = || {
            Diagnostic::error(
                name,
                format!("a pack's files hold at most {} MiB in all", MAX_BYTES >> 20),
            )
        };

        let file = if self.bytes > MAX_BYTES { Err(too_much()) } else { files.read(name) }?;
        self.bytes += file.1.len();
        Ok(file)
    }

    fn parse(&mut self, files: &Files, name: &str) -> Option<Value> {
        let (name, text) = self.read(files, name).map_err(|problem| self.fail(problem)).ok()?;
        let value = parse_toml(&name, &text, &mut self.problems);
        self.incomplete |= value.is_none();
        value
    }

    /// Reads a file that `path` names, from the folder of the file `from`.
    fn import(&mut self, files: &Files, from: &str, path: &Value) -> Option<(String, String)> {
        let failed = match self.read(files, &beside(from, path.as_text()?)) {
            Ok(file) => return Some(file),
            Err(problem) if problem.line > 0 => problem,
            Err(problem) => {
                self.problems.locate(path.span, format!("`{}`: {}", problem.file, problem.message))
            }
        };

        self.fail(failed);
        None
    }

    /// Adds the rows of the CSV files that a `[tables]` section names.
    fn tables(&mut self, files: &Files, from: &str, tables: &Value) {
        if Loader::new(tables, Names::default(), &mut self.problems)
            .read::<Tables>(tables)
            .is_none()
        {
            self.incomplete = true;
            return;
        }

        let paths = tables
            .entries()
            .iter()
            .flat_map(|list| list.value.items().iter().map(|path| (&list.key, path)));
        for (section, path) in paths {
            let errors = self.problems.errors();
            let rows = self
                .import(files, from, path)
                .and_then(|(name, text)| table::section(&name, &text, &mut self.problems));

            self.incomplete |= self.problems.errors() > errors;
            if let Some(rows) = rows {
                let value = match section.as_str() {
                    "items" => item_rows::items(rows),
                    "loot_tables" => item_rows::loot_tables(rows),
                    "weapons" => rows,
                    _ => continue,
                };

                let span = value.span;
                let key = section.clone();
                self.document.merge(
                    Value { data: Data::Table(vec![Entry { key, span, value }]), span },
                    &mut self.problems,
                );
            }
        }
    }

    /// Adds a file, and the tables and Unreal tag lists that it imports, which are named from the file's own folder.
    fn merge(&mut self, files: &Files, name: &str, mut file: Value) {
        if let Some(script) = ["script", "expect"].into_iter().find_map(|key| file.get(key)) {
            return self.problems.error(
                script.span,
                "this file is a scenario; move it into the pack's `scenarios` folder",
            );
        }

        let imports = file
            .get("tags")
            .and_then(|tags| tags.get("import"))
            .map_or(Vec::new(), |list| list.items().to_vec());

        let keys = [
            ("levels", "model"),
            ("props", "model"),
            ("objects", "model"),
            ("levels", "gltf"),
            ("props", "gltf"),
            ("objects", "gltf"),
            ("databases", "file"),
            ("databases", "clips"),
        ];
        let paths = keys.into_iter().flat_map(|(section, key)| {
            file.get(section)
                .into_iter()
                .flat_map(Value::entries)
                .filter_map(move |entry| entry.value.get(key))
        });

        let baked_tiles = file.get("navigation").and_then(|section| section.get("baked"));
        for path in paths.chain(baked_tiles) {
            self.models
                .extend(path.as_text().map(|text| (path.span, files.clone(), beside(name, text))));
        }

        let tables = file.take("tables");
        self.document.merge(file, &mut self.problems);
        for import in imports {
            if let Some((name, text)) = self.import(files, name, &import) {
                let sections = UnrealTags::sections(&name, &text, &mut self.problems);
                self.document.merge(sections, &mut self.problems);
            }
        }

        if let Some(tables) = tables {
            self.tables(files, name, &tables);
        }
    }
}
