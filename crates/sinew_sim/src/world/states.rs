//! The state that a game's Rust code keeps on one holder.

use serde::{Deserialize, Serialize};
use sinew_core::List;
use sinew_core::data::{RollbackState, StateBytes, StateKind};

use crate::Content;

/// A holder's states, each in its serialised form. So a snapshot copies bytes, whatever their types are.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct States {
    all: List<StateBytes>,
}

sinew_core::clone_in_place!(States { all });

impl States {
    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The kinds of the states that have been set.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = StateKind> {
        self.all.iter().filter_map(StateBytes::kind)
    }

    /// The state of type `S`, if it has been set.
    pub(crate) fn get<S: RollbackState>(&self, content: &Content) -> Option<S> {
        let kind = content.extensions.state_kind(std::any::TypeId::of::<S>())?;
        self.all.iter().find(|state| state.kind() == Some(kind)).map(StateBytes::get)
    }

    /// Sets one state, in place of any of its kind.
    pub(crate) fn set(&mut self, state: StateBytes) {
        match self.all.iter_mut().find(|known| known.kind() == state.kind()) {
            Some(known) => *known = state,
            None => self.all.push(state),
        }
    }

    /// Sets one state from postcard's bytes, reusing its memory. Returns false if it is over the limit.
    pub(crate) fn set_encoded(&mut self, kind: StateKind, encoded: &[u8]) -> bool {
        if let Some(known) = self.all.iter_mut().find(|known| known.kind() == Some(kind)) {
            return known.assign(kind, encoded);
        }

        let mut state = StateBytes::default();
        let fits = state.assign(kind, encoded);
        if fits {
            self.all.push(state);
        }
        fits
    }

    /// Drops the states whose kind is not to be kept.
    pub(crate) fn retain(&mut self, keep: impl Fn(StateKind) -> bool) {
        self.all.retain(|state| state.kind().is_some_and(&keep));
    }
}
