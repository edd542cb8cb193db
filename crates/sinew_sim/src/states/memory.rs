//! The places and targets that a holder remembers.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_ability::Target;
use sinew_core::Tag;

/// What the step `remember` has kept on a holder, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    entries: ArrayVec<(Tag, Target), { Memory::CAPACITY }>,
}

impl Memory {
    /// The most that one holder remembers.
    pub const CAPACITY: usize = 16;

    /// What is remembered under a name: a holder and where it was, or a point alone.
    pub fn get(&self, name: Tag) -> Option<Target> {
        self.entries.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Remembers a target under a name in place of what was there, or with `None` forgets that. Returns false if there is
    /// no room.
    #[must_use]
    pub fn set(&mut self, name: Tag, target: Option<Target>) -> bool {
        self.entries.retain(|entry| entry.0 != name);
        target.is_none_or(|target| self.entries.try_push((name, target)).is_ok())
    }
}
