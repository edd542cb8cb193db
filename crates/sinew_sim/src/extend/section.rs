//! A section of a pack that a game defines.

use std::any::Any;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use sinew_core::data::{Loader, Value};

/// A section of a pack that is the game's own. The type holds its keys.
///
/// Unknown keys, wrong types and unknown names are reported with their file and line, as in any section.
///
/// ```
/// use sinew_sim::{Section, SectionCheck};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Weather { wind: f32 }
///
/// impl Section for Weather {
///     fn check(&self, check: &mut SectionCheck) {
///         check.require(self.wind <= 40.0, "wind", "the wind is at most 40 m/s");
///     }
/// }
/// ```
pub trait Section: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// Reports what the types alone do not refuse. It is called only if the section was read with no error.
    fn check(&self, check: &mut SectionCheck<'_, '_>) {
        let _ = check;
    }
}

/// Reports problems in a [`Section`], each at its place in the pack's files.
pub struct SectionCheck<'l, 'a> {
    loader: &'l mut Loader<'a>,
    section: &'a Value,
}

impl SectionCheck<'_, '_> {
    /// Reports an error at the value that `path` leads to, unless `holds`. A path is keys and list indices with dots
    /// between them, such as `waves.2.count`. If it leads nowhere, the error is at the last value on the way.
    pub fn require(&mut self, holds: bool, path: &str, message: &str) {
        let node = path.split('.').fold(self.section, |node, part| {
            let item = part.parse().ok().and_then(|index: usize| node.items().get(index));
            item.unwrap_or(node.at(part))
        });
        self.loader.require(holds, node, message);
    }
}

type ReadSection = for<'a> fn(&mut Loader<'a>, &'a Value) -> Option<Box<dyn Any + Send + Sync>>;

/// A registered [`Section`], with its type erased.
pub(super) struct SectionEntry {
    pub name: &'static str,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    read: ReadSection,
}

impl SectionEntry {
    pub(super) fn new<S: Section>(name: &'static str) -> Self {
        let read: ReadSection = |loader, section| {
            let errors = loader.problems.errors();
            let value: S = loader.read(section)?;
            if loader.problems.errors() == errors && !loader.doubts_names() {
                value.check(&mut SectionCheck { loader, section });
            }
            Some(Box::new(value))
        };

        Self { name, schema: SchemaGenerator::subschema_for::<S>, read }
    }

    /// Reads the section, if the pack has it.
    pub(super) fn read(&self, loader: &mut Loader<'_>) -> Option<Box<dyn Any + Send + Sync>> {
        let section = loader.section(self.name)?;
        (self.read)(loader, section)
    }
}
