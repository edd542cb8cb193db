//! The names behind ids, and the old names that still lead to them.

use std::collections::BTreeMap;

use crate::data::StateCodec;
use crate::suggestion::SuggestionBudget;
use crate::{Id, Tag, TagTree};

/// The names of one kind of definition.
#[derive(Clone, Debug, Default)]
struct Kind {
    names: Vec<String>,
    /// The id of each name and each redirect, in lower case.
    lookup: BTreeMap<String, u32>,
    /// The names of ids that are not among the dense ones.
    sparse: BTreeMap<u32, String>,
}

/// Every name in a pack. Names compare without letter case.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub(crate) tags: TagTree,
    kinds: BTreeMap<&'static str, Kind>,
    pub(crate) states: Vec<StateCodec>,
    suggestions: SuggestionBudget,
}

impl Names {
    /// The tag tree.
    pub fn tags(&self) -> &TagTree {
        &self.tags
    }

    /// The tag called `name`.
    pub fn tag(&self, name: &str) -> Option<Tag> {
        self.tags.find(name)
    }

    /// The id of the definition called `name`.
    pub fn find<I: Id>(&self, name: &str) -> Option<I> {
        self.resolve(I::KIND, name).map(|index| I::from_index(index as usize))
    }

    /// The name of `id`, or `?` if it is from other content.
    pub fn of<I: Id>(&self, id: I) -> &str {
        self.name(I::KIND, id.index() as u32).unwrap_or("?")
    }

    /// Gives `names` the ids 0, 1, 2… of `kind`, in place of any that it had.
    #[doc(hidden)]
    pub fn declare(&mut self, kind: &'static str, names: Vec<String>) {
        let lookup = names.iter().zip(0..).map(|(name, id)| (name.to_lowercase(), id)).collect();
        self.kinds.insert(kind, Kind { names, lookup, sparse: BTreeMap::new() });
    }

    /// Names one more id of `kind`, outside its dense range. Returns false, and does nothing, if the name is taken.
    #[doc(hidden)]
    pub fn declare_sparse(&mut self, kind: &'static str, name: &str, raw: u32) -> bool {
        let table = self.kinds.entry(kind).or_default();
        if table.lookup.contains_key(&name.to_lowercase()) {
            return false;
        }

        table.lookup.insert(name.to_lowercase(), raw);
        table.sparse.insert(raw, name.to_owned());
        true
    }

    /// Suggests the name of `kind` that is nearest to a misspelt one. A load that has asked very often gets no more.
    #[doc(hidden)]
    pub fn suggest(&self, kind: &str, name: &str) -> Option<String> {
        self.suggestions.suggest(name, self.all(kind))
    }

    /// Every name of `kind`, in id order.
    pub fn all(&self, kind: &str) -> impl Iterator<Item = &str> {
        let names = if kind == "tag" {
            self.tags.names()
        } else {
            self.kinds.get(kind).map_or(&[][..], |k| &k.names)
        };

        let sparse = self.kinds.get(kind).into_iter().flat_map(|table| table.sparse.values());
        names.iter().chain(sparse).map(String::as_str)
    }

    pub(crate) fn knows(&self, kind: &str) -> bool {
        kind == "tag" || self.kinds.contains_key(kind)
    }

    pub(crate) fn resolve(&self, kind: &str, name: &str) -> Option<u32> {
        match kind {
            "tag" => self.tags.find(name).map(Tag::bits),
            _ => self.kinds.get(kind)?.lookup.get(&name.to_lowercase()).copied(),
        }
    }

    pub(crate) fn name(&self, kind: &str, raw: u32) -> Option<&str> {
        match kind {
            "tag" => self.tags.name_of_bits(raw),
            _ => {
                let table = self.kinds.get(kind)?;
                table.names.get(raw as usize).or_else(|| table.sparse.get(&raw)).map(String::as_str)
            }
        }
    }

    /// Makes `old` another name for `new`. Returns false if `new` is unknown.
    pub(crate) fn redirect(&mut self, kind: &str, old: &str, new: &str) -> bool {
        if kind == "tag" {
            return self.tags.redirect(old, new);
        }

        let Some((raw, table)) = self.resolve(kind, new).zip(self.kinds.get_mut(kind)) else {
            return false;
        };

        table.lookup.insert(old.to_lowercase(), raw);
        true
    }
}
