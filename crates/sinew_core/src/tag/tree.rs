//! A project's tags, numbered depth first.

use std::collections::BTreeMap;
use std::fmt;

use super::Tag;

/// Why a list of names is not a tag tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagError(String);

impl fmt::Display for TagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TagError {}

/// Every tag of a project, with the parents that their names imply. Names compare without case.
#[derive(Clone, Debug, Default)]
pub struct TagTree {
    names: Vec<String>,
    tags: Vec<Tag>,
    /// The tag of each name and each redirect, in lower case.
    lookup: BTreeMap<String, Tag>,
    declared: usize,
}

impl TagTree {
    /// The most tags in a tree, implied parents included.
    pub const MAX_TAGS: usize = 65_536;

    /// Builds the tree. A name may come twice; the first spelling is kept.
    ///
    /// # Errors
    /// If a name fails [`TagTree::check_name`], or there are too many.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, TagError> {
        // Dots become NULs in the key, so that children sort straight after their parent.
        let mut sorted = BTreeMap::<String, (&str, bool)>::new();
        for name in names {
            Self::check_name(name)?;
            for end in name.match_indices('.').map(|(at, _)| at).chain([name.len()]) {
                let key = name[..end].to_lowercase().replace('.', "\0");
                sorted.entry(key).or_insert((&name[..end], false)).1 |= end == name.len();
            }

            if sorted.len() > Self::MAX_TAGS {
                return Err(TagError(format!(
                    "more than {} tags, with their parents",
                    Self::MAX_TAGS
                )));
            }
        }

        let mut tree =
            Self { declared: sorted.values().filter(|tag| tag.1).count(), ..Self::default() };
        let mut ancestors = Vec::new();

        for (index, (name, _)) in sorted.into_values().enumerate() {
            ancestors.truncate(name.matches('.').count());
            ancestors.push(index);
            tree.names.push(name.to_owned());
            tree.tags.push(Tag::new(index, index));
            for &ancestor in &ancestors {
                tree.tags[ancestor] = Tag::new(ancestor, index);
            }
        }

        tree.lookup =
            tree.names.iter().map(|name| name.to_lowercase()).zip(tree.tags.clone()).collect();
        Ok(tree)
    }

    /// Checks that `name` can be a tag.
    ///
    /// # Errors
    /// If the name is over 256 bytes, has an empty part or a space at either end of a part, or holds a quote, a comma,
    /// a control character or a byte that is not UTF-8.
    #[doc(hidden)]
    pub fn check_name(name: &str) -> Result<(), TagError> {
        crate::file::check_decoded(name).map_err(TagError)?;

        let flaw = if name.len() > 256 {
            return Err(TagError("a tag is longer than the limit of 256 bytes".into()));
        } else if name.is_empty() {
            return Err(TagError("a tag has an empty name".into()));
        } else if name.split('.').any(str::is_empty) {
            "has an empty part"
        } else if name.split('.').any(|part| part.trim() != part) {
            "has a space at the start or end of a part"
        } else if name.contains(|c: char| c.is_control() || "\"',".contains(c)) {
            "holds a quote, a comma or a control character"
        } else {
            return Ok(());
        };

        Err(TagError(format!("the tag `{name}` {flaw}")))
    }

    /// Makes `old` another name for `new`. Returns false if `new` is not a tag.
    pub fn redirect(&mut self, old: &str, new: &str) -> bool {
        let Some(tag) = self.find(new) else { return false };
        self.lookup.insert(old.to_lowercase(), tag);
        true
    }

    /// The tag called `name`, or the one that `name` is redirected to.
    pub fn find(&self, name: &str) -> Option<Tag> {
        self.lookup.get(&name.to_lowercase()).copied()
    }

    /// The name of `tag`, or `?` if it is from another tree.
    pub fn name(&self, tag: Tag) -> &str {
        self.name_of_bits(tag.0).unwrap_or("?")
    }

    /// The tag one level above `tag`.
    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.find(self.name(tag).rsplit_once('.')?.0)
    }

    /// Every tag, parents before their children.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Tag> {
        self.tags.iter().copied()
    }

    /// How many tags were declared, not counting parents that are only implied.
    pub fn declared(&self) -> usize {
        self.declared
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn name_of_bits(&self, bits: u32) -> Option<&str> {
        let index = usize::from(Tag(bits).index());
        (self.tags.get(index) == Some(&Tag(bits))).then(|| self.names[index].as_str())
    }
}
