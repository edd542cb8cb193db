//! Dense ids, and the tables of definitions that they index.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// The dense number of a named definition. Declare one with [`define_id!`](crate::define_id).
pub trait Id: Copy {
    /// What the id names, as messages say it, such as `effect`.
    const KIND: &'static str;
    /// The pack section that declares it, such as `effects`.
    const SECTION: &'static str;
    /// The id's index in its table.
    fn index(self) -> usize;
    /// The id at `index` in its table.
    fn from_index(index: usize) -> Self;
}

/// Declares an [`Id`] that files write as a name and snapshots as a number.
///
/// The serde name, `"$id:KIND"`, is how the reader in [`data`](crate::data) knows to look it up.
#[doc(hidden)]
#[macro_export]
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident, $serde:literal, $section:literal) => {
        $crate::define_id!(
            $(#[$doc])* $name, $serde, $section, concat!("A name from `[", $section, "]`.")
        );
    };
    ($(#[$doc:meta])* $name:ident, $serde:literal, $section:literal, $description:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::serde::Serialize, ::serde::Deserialize)]
        #[serde(rename = $serde)]
        pub struct $name(u16);

        impl $crate::Id for $name {
            const KIND: &'static str = $serde.split_at(4).1;
            const SECTION: &'static str = $section;
            #[inline]
            fn index(self) -> usize {
                usize::from(self.0)
            }
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u16)
            }
        }

        $crate::schema_as_text!($name, $description);
    };
}

/// Gives a type the JSON Schema of a string.
#[doc(hidden)]
#[macro_export]
macro_rules! schema_as_text {
    ($name:ident, $description:expr) => {
        impl $crate::schemars::JsonSchema for $name {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }
            fn json_schema(_: &mut $crate::schemars::SchemaGenerator) -> $crate::schemars::Schema {
                $crate::schemars::json_schema!({ "type": "string", "description": $description })
            }
        }
    };
}

define_id!(
    /// The id of a cell: a rule set that a pawn is mounted in.
    CellId, "$id:cell", "cells"
);
define_id!(
    /// The id of a motion command, such as a quarter circle.
    MotionId, "$id:motion", "motions"
);

/// The id of a pawn. A world never gives the same id twice.
///
/// The other holders of attributes and abilities, such as teams and objects, have ids of this type too.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename = "$id:pawn")]
pub struct PawnId(pub u32);

schema_as_text!(PawnId, "A pawn of the scenario, or another holder.");

impl fmt::Display for PawnId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pawn {}", self.0)
    }
}

/// Definitions by id. Indexing with an id from other content may panic; [`Table::get`] does not.
#[derive(Clone, Debug)]
pub struct Table<I, T> {
    rows: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> Table<I, T> {
    /// The definition of `id`, or `None` if the id is from other content.
    pub fn get(&self, id: I) -> Option<&T> {
        self.rows.get(id.index())
    }

    /// How many definitions there are.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether the table has no definitions.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Every definition with its id, in id order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.rows.iter().enumerate().map(|(index, row)| (I::from_index(index), row))
    }

    /// Makes a table with the same ids, and rows that `convert` gives.
    pub fn map<U>(&self, mut convert: impl FnMut(I, &T) -> U) -> Table<I, U> {
        self.iter().map(|(id, row)| convert(id, row)).collect()
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { rows: Vec::new(), id: PhantomData }
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<R: IntoIterator<Item = T>>(rows: R) -> Self {
        Self { rows: rows.into_iter().collect(), id: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;
    #[inline]
    fn index(&self, id: I) -> &T {
        &self.rows[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.rows[id.index()]
    }
}
