//! State that is copied on every tick without allocating.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

/// A `Vec` whose copies keep its capacity, so that a snapshot has room for all that its world has.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct List<T>(Vec<T>);

impl<T> List<T> {
    /// Reserves room for `total` items in all.
    #[doc(hidden)]
    pub fn make_room(&mut self, total: usize) {
        self.0.reserve_exact(total.saturating_sub(self.0.len()));
    }

    /// Reserves room for one more item. A full list grows by an eighth, where a push would double it. This is for long
    /// lists of large items, whose spare room every snapshot has too.
    #[doc(hidden)]
    pub fn make_room_for_one(&mut self) {
        if self.0.len() == self.0.capacity() {
            self.0.reserve_exact((self.0.len() / 8).max(4));
        }
    }

    /// The bytes that the list holds on the heap, used or not.
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<T>()
    }
}

impl<T: Clone> List<T> {
    /// Fetches the list's first item into the cache.
    #[inline]
    #[doc(hidden)]
    pub fn read_ahead(&self) {
        std::hint::black_box(self.0.first().cloned());
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for List<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.0.capacity() < source.0.capacity() {
            self.make_room(source.0.capacity());
        }

        // Most lists are empty, or of items with no memory to reuse. `Vec::clone_from` would copy twice even for those.
        if source.0.is_empty() {
            self.0.clear();
        } else if std::mem::needs_drop::<T>() {
            self.0.clone_from(&source.0);
        } else {
            self.0.clear();
            self.0.extend_from_slice(&source.0);
        }
    }
}

impl<T> Deref for List<T> {
    type Target = Vec<T>;
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which the derive does
/// not. Leaving a field out is a compile error.
#[doc(hidden)]
#[macro_export]
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }
            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
