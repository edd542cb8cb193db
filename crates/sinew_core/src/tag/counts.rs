//! The tags that one pawn holds.

use serde::{Deserialize, Serialize};

use super::Tag;
use crate::List;

/// Tags with counts, since two effects may grant the same one. Its size depends on what it holds,
/// not on how many tags the project has.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TagCounts {
    /// Each tag with its count, in tag order.
    held: List<(Tag, u16)>,
}

crate::clone_in_place!(TagCounts { held });

impl TagCounts {
    /// Adds one count. Returns whether the tag is new.
    pub fn add(&mut self, tag: Tag) -> bool {
        match self.held.iter_mut().find(|held| held.0 == tag) {
            Some(held) => {
                held.1 = held.1.saturating_add(1);
                false
            }
            None => {
                let at = self.held.partition_point(|held| held.0 < tag);
                self.held.insert(at, (tag, 1));
                true
            }
        }
    }

    /// Takes one count away. Returns whether that was the last. Removing a tag that is not held does nothing.
    pub fn remove(&mut self, tag: Tag) -> bool {
        let Some(at) = self.held.iter().position(|held| held.0 == tag) else { return false };
        self.held[at].1 = self.held[at].1.saturating_sub(1);

        let last = self.held[at].1 == 0;
        if last {
            self.held.remove(at);
        }
        last
    }

    /// Becomes equal to `other`, without taking on its reserved room as `clone_from` does.
    #[doc(hidden)]
    pub fn copy_from(&mut self, other: &Self) {
        Vec::clone_from(&mut self.held, &other.held);
    }

    /// Sorts tags that were read by name, and joins those that a redirect has made one.
    #[doc(hidden)]
    pub fn renumber(&mut self) {
        self.held.sort_unstable();
        self.held.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 = kept.1.saturating_add(if same { next.1 } else { 0 });
            same
        });
    }

    /// Drops every count of the tags that are not to be kept.
    pub fn retain(&mut self, keep: impl Fn(Tag) -> bool) {
        self.held.retain(|held| keep(held.0));
    }

    /// Drops every tag.
    pub fn clear(&mut self) {
        self.held.clear();
    }

    /// Whether `tag` or one under it is held.
    #[inline]
    pub fn has(&self, tag: Tag) -> bool {
        self.held.iter().any(|held| held.0.matches(tag))
    }

    /// Whether `tag` itself is held.
    pub fn has_exact(&self, tag: Tag) -> bool {
        self.held.iter().any(|held| held.0 == tag)
    }

    /// The counts of `tag` and all under it, summed.
    pub fn count(&self, tag: Tag) -> u32 {
        self.held.iter().filter(|held| held.0.matches(tag)).map(|held| u32::from(held.1)).sum()
    }

    /// Each tag held, once.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Tag> + Clone {
        self.held.iter().map(|held| held.0)
    }

    /// Reserves room for `total` different tags.
    #[doc(hidden)]
    pub fn make_room(&mut self, total: usize) {
        self.held.make_room(total);
    }

    /// The bytes that the list holds on the heap.
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> usize {
        self.held.heap_bytes()
    }
}

impl Extend<Tag> for TagCounts {
    fn extend<I: IntoIterator<Item = Tag>>(&mut self, tags: I) {
        for tag in tags {
            self.add(tag);
        }
    }
}
