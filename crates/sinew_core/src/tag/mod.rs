//! Gameplay tags: dotted names in a tree.

mod counts;
mod query;
mod tree;

pub use counts::TagCounts;
pub use query::TagQuery;
use serde::{Deserialize, Serialize};
pub use tree::{TagError, TagTree};

/// A gameplay tag.
///
/// Tags are numbered depth first, and a tag holds its own number and that of its last descendant.
/// So a match is two comparisons and needs no table, however many tags the project has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "$id:tag")]
pub struct Tag(u32);

crate::schema_as_text!(Tag, "A gameplay tag, such as `State.Stunned`.");

impl Tag {
    fn new(index: usize, last: usize) -> Self {
        Self((index as u32) << 16 | last as u32)
    }

    #[inline]
    fn index(self) -> u16 {
        (self.0 >> 16) as u16
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    /// Whether this is `other` or lies under it: `A.B.C` matches `A.B`. For an exact match use `==`.
    #[inline]
    pub fn matches(self, other: Tag) -> bool {
        other.index() <= self.index() && self.index() <= other.0 as u16
    }
}
