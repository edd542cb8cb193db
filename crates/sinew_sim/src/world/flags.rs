//! Narrative flags: the story's facts, in a namespace for each cell.

use serde::{Deserialize, Serialize};
use sinew_core::{CellId, List, Tag};

/// One narrative flag. Its name is a tag, so it is declared, checked and redirected as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flag {
    /// The cell whose namespace the flag is in.
    pub cell: CellId,
    /// The flag's name.
    pub tag: Tag,
    /// The flag's value, or `None` once it has been cleared.
    pub value: Option<i32>,
    /// How many times the flag has been set or cleared.
    pub revision: u32,
    /// When the flag was last set or cleared, in the Unix time that the caller gave.
    pub unix_time: i64,
}

/// Every narrative flag of a world.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Flags {
    /// The flags in the order that they were first set, with those since cleared.
    all: List<Flag>,
}

sinew_core::clone_in_place!(Flags { all });

impl Flags {
    /// The flag of this name in a cell's namespace, if it is set.
    pub fn get(&self, cell: CellId, tag: Tag) -> Option<Flag> {
        self.iter().find(|flag| (flag.cell, flag.tag) == (cell, tag))
    }

    /// Sets a flag.
    pub fn set(&mut self, cell: CellId, tag: Tag, value: i32, unix_time: i64) {
        self.write(cell, tag, Some(value), unix_time);
    }

    /// Clears a flag. Its revision goes on from there if it is set again.
    pub fn clear(&mut self, cell: CellId, tag: Tag, unix_time: i64) {
        self.write(cell, tag, None, unix_time);
    }

    /// Every flag that is set.
    pub fn iter(&self) -> impl Iterator<Item = Flag> {
        self.all.iter().copied().filter(|flag| flag.value.is_some())
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&Flag) -> bool) {
        self.all.retain(keep);
    }

    /// Sets or clears a flag. Returns false, and does nothing, if it would clear a flag that is not set.
    pub(crate) fn write(
        &mut self,
        cell: CellId,
        tag: Tag,
        value: Option<i32>,
        unix_time: i64,
    ) -> bool {
        let known = self.all.iter_mut().find(|flag| flag.cell == cell && flag.tag == tag);
        let is_set = known.as_ref().is_some_and(|flag| flag.value.is_some());
        if value.is_none() && !is_set {
            return false;
        }

        match known {
            Some(flag) => {
                flag.value = value;
                flag.revision = flag.revision.saturating_add(1);
                flag.unix_time = unix_time;
            }
            None => self.all.push(Flag { cell, tag, value, revision: 1, unix_time }),
        }
        true
    }
}
