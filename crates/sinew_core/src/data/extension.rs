//! Rust types that a pack can name.
//!
//! Where a definition holds an id made by [`define_site!`](crate::define_site), the reader only
//! notes the value. A later pass compiles all the noted values of a kind into a table.

use std::any::TypeId;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;

use super::error::Error;
use super::{Data, Loader, Value};
use crate::{Id, Severity, Table, did_you_mean};

/// Declares the [`Id`] of one use of an extension or a formula. Its serde name is `"$at:KIND"`.
#[macro_export]
macro_rules! define_site {
    ($(#[$doc:meta])* $name:ident, $serde:literal) => {
        $crate::define_id!($(#[$doc])* $name, $serde, "", "It is compiled when the pack loads.");
    };
}

type Build<T> = Box<dyn for<'a> Fn(&mut Loader<'a>, &'a Value) -> Option<Box<T>> + Send + Sync>;

struct Entry<T: ?Sized> {
    build: Build<T>,
    schema: fn(&mut SchemaGenerator) -> Schema,
    /// The type that the settings are read as.
    settings: TypeId,
}

/// The extensions of one kind, by name. `T` is the trait object that they become.
#[doc(hidden)]
pub struct Registry<T: ?Sized> {
    entries: BTreeMap<String, Entry<T>>,
}

impl<T: ?Sized> Default for Registry<T> {
    fn default() -> Self {
        Self { entries: BTreeMap::new() }
    }
}

impl<T: ?Sized> Registry<T> {
    /// Adds `name`, in place of any extension with that name. Its settings are read as `P`, and
    /// `finish` makes the extension from them or says what is wrong.
    pub fn add<P: DeserializeOwned + 'static>(
        &mut self,
        name: &str,
        schema: fn(&mut SchemaGenerator) -> Schema,
        finish: impl Fn(P, &mut Loader<'_>) -> Result<Box<T>, String> + Send + Sync + 'static,
    ) {
        let build: Build<T> = Box::new(move |loader, site| {
            let (_, payload) = site.as_variant()?;
            let left_out = loader.left_out.len();
            let settings =
                loader.read_at(payload, site).filter(|_| loader.left_out.len() == left_out)?;
            finish(settings, loader).map_err(|message| loader.error(site, message)).ok()
        });

        self.entries.insert(name.to_owned(), Entry { build, schema, settings: TypeId::of::<P>() });
    }

    /// The names that `other` lacks, or has another extension under.
    pub fn names_not_in<'r>(&'r self, other: &'r Self) -> impl Iterator<Item = &'r str> {
        let is_shared = |name: &str, entry: &Entry<T>| {
            other.entries.get(name).is_some_and(|known| known.settings == entry.settings)
        };
        self.entries
            .iter()
            .filter(move |(name, entry)| !is_shared(name, entry))
            .map(|(name, _)| name.as_str())
    }

    /// The registered names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Lets the enum whose serde name is `enum_name` take these names as its `$extension` variant.
    pub fn offer(&self, enum_name: &'static str, loader: &mut Loader<'_>) {
        loader.extensions.insert(enum_name, self.entries.keys().cloned().collect());
    }

    /// Builds each use of these extensions that `loader` has met. A use with a problem is `None`.
    pub fn link<I: Id>(&self, loader: &mut Loader<'_>) -> Table<I, Option<Box<T>>> {
        loader.compile_sites(|loader, site| {
            let Some((name, _)) = site.as_variant() else {
                loader.error(
                    site,
                    format!("expected one {0}, as \"name\" or {{ name = settings }}", I::KIND),
                );
                return None;
            };

            let Some(entry) = self.entries.get(name) else {
                let span = site.entries().first().map_or(site.span, |entry| entry.span);
                let help = did_you_mean(name, self.names());
                loader.problems.report(
                    Severity::Error,
                    span,
                    format!("unknown {} `{name}`", I::KIND),
                    help,
                );
                return None;
            };

            (entry.build)(loader, site)
        })
    }

    /// Makes the JSON Schema of `I` describe one use of any of these extensions.
    pub fn define<I: JsonSchema>(&self, generator: &mut SchemaGenerator) {
        let mut forms = vec![json_schema!({ "enum": self.names().collect::<Vec<_>>() })];
        forms.extend(self.entries.iter().map(|(name, entry)| {
            let settings = (entry.schema)(generator);
            json_schema!({ "type": "object", "properties": { name: settings }, "required": [name], "additionalProperties": false })
        }));

        generator
            .definitions_mut()
            .insert(I::schema_name().into(), json_schema!({ "anyOf": forms }).to_value());
    }
}

impl<'a> Loader<'a> {
    pub(super) fn defer(&mut self, kind: &'static str, site: &'a Value) -> Result<u32, Error> {
        let sites = self.deferred.entry(kind).or_default();
        if sites.len() == usize::from(u16::MAX) {
            return Err(Error::other(
                format!("a pack may use a {kind} in at most 65,535 places"),
                None,
            ));
        }

        sites.push(site);
        Ok(sites.len() as u32 - 1)
    }

    pub(super) fn extensions_of(&self, enum_name: &str) -> &[String] {
        self.extensions.get(enum_name).map_or(&[], Vec::as_slice)
    }

    /// Reads the payload of `site`. A bare name has none, so its problems point at the name.
    fn read_at<T: DeserializeOwned>(&mut self, payload: &'a Value, site: &'a Value) -> Option<T> {
        if !matches!(site.data, Data::Text(_)) {
            return self.read(payload);
        }

        T::deserialize(super::read::Reader::new(self, payload))
            .map_err(|error| {
                self.error(
                    site,
                    format!("`{site}` needs settings, as in {{ {site} = … }}: {error}"),
                )
            })
            .ok()
    }

    /// Compiles each value that was noted for `I`, with those that compiling itself notes.
    pub fn compile_sites<I: Id, T>(
        &mut self,
        mut compile: impl FnMut(&mut Self, &'a Value) -> T,
    ) -> Table<I, T> {
        (0..)
            .map_while(|index| self.site(I::from_index(index)).map(|site| compile(self, site)))
            .collect()
    }

    /// Where the use `id` is written.
    pub fn site<I: Id>(&self, id: I) -> Option<&'a Value> {
        self.deferred.get(I::KIND)?.get(id.index()).copied()
    }
}
