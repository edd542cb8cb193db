//! A part of a pawn that takes no memory until it is first changed.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A type whose default is kept once, for every pawn that lacks the part.
pub(crate) trait Blank: Clone + Default + PartialEq + 'static {
    fn blank() -> &'static Self;
}

/// Reads, compares and is written as a `T`, which is the default until it is changed.
#[derive(Debug, Default)]
pub(crate) struct OptionalPart<T>(Option<Box<T>>);

impl<T: Blank> Deref for OptionalPart<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or_else(|| T::blank())
    }
}

impl<T: Blank> DerefMut for OptionalPart<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

impl<T: Blank> Clone for OptionalPart<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// A part that has memory keeps it.
    fn clone_from(&mut self, source: &Self) {
        match &mut self.0 {
            Some(own) => T::clone_from(own, source),
            None => *self = source.clone(),
        }
    }
}

impl<T: Blank> PartialEq for OptionalPart<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Blank + Serialize> Serialize for OptionalPart<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Blank + Deserialize<'de>> Deserialize<'de> for OptionalPart<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let part = T::deserialize(deserializer)?;
        Ok(Self((part != *T::blank()).then(|| Box::new(part))))
    }
}
