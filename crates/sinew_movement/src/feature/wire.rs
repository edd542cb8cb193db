//! What features send, and what a connection must know of them.

use std::fmt;

use serde::{Deserialize, Serialize};
use sinew_core::collision::Body;
use sinew_core::data::StateBytes;
use sinew_core::{FeatureCommand, List, Vec3};

use super::{Feature, FeatureSlot};
use crate::{Features, Ground, Mover};

/// Where a feature's start data goes in a command.
pub(super) fn start_slot(feature: u8) -> u8 {
    feature * 2
}

/// Where a feature's hint goes in a command.
pub(super) fn hint_slot(feature: u8) -> u8 {
    feature * 2 + 1
}

/// The part of a pawn's features' state that other players see.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct VisibleFeatureStates {
    states: List<StateBytes>,
}

impl VisibleFeatureStates {
    /// The states that differ from `known`, each with its feature's index. Only these need sending.
    pub fn changes_since<'a>(
        &'a self,
        known: &'a Self,
    ) -> impl Iterator<Item = (u8, &'a StateBytes)> {
        let differs = |(place, state): &(u8, &StateBytes)| {
            known.states.get(usize::from(*place)).unwrap_or(&StateBytes::default()) != *state
        };
        (0..).zip(&self.states).filter(differs)
    }

    /// Takes one change from `changes_since`. An index that no list has is ignored.
    pub fn apply(&mut self, place: u8, state: StateBytes) {
        if let place @ ..Features::MAX = usize::from(place) {
            let length = self.states.len().max(place + 1);
            self.states.resize(length, StateBytes::default());
            self.states[place] = state;
        }
    }

    /// What can be seen of one feature of `features`.
    pub fn get<F: Feature>(&self, features: &Features) -> Option<F::State> {
        let place = usize::from(features.find(F::NAME)?.allocation.index);
        Some(self.states.get(place).map(StateBytes::get).unwrap_or_default())
    }
}

/// Two lists of features that cannot play together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FeatureMismatch {
    /// The list on this machine.
    pub ours: Vec<String>,
    /// The list on the other.
    pub theirs: Vec<String>,
}

impl fmt::Display for FeatureMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ours = self.ours.join(", ");
        let theirs = self.theirs.join(", ");
        write!(f, "the movement features differ: [{ours}] here, and [{theirs}] on the other side")
    }
}

impl std::error::Error for FeatureMismatch {}

impl Features {
    /// Gives a feature data to start from, in a command. Returns false if it is not in the list, or the command is full.
    pub fn set_start_data<T: Serialize>(
        &self,
        command: &mut FeatureCommand,
        feature: &str,
        data: &T,
    ) -> bool {
        self.find(feature)
            .is_some_and(|entry| command.set(start_slot(entry.allocation.index), data))
    }

    /// Whether a command may share bytes with an equal neighbour, or wait for the next packet.
    pub fn may_combine(&self, mover: &Mover, command: &FeatureCommand) -> bool {
        let counting = |entry| {
            self.slot(entry, mover)
                .is_some_and(|slot| slot.mode.is_some() || entry.feature.is_counting(&slot.state))
        };
        command.is_empty() && !self.entries.iter().any(counting)
    }

    /// Takes the server's mover, features' state and all, and then tells each feature. Replay the moves after this.
    pub fn correct(&self, mover: &mut Mover, corrected: &Mover) {
        mover.clone_from(corrected);
        for entry in &self.entries {
            if let Some(slot) = self.slot(entry, mover) {
                entry.feature.corrected(&slot.state, mover);
            }
        }
    }

    /// Makes `shown` what other players may see of a mover's features. It reuses its memory.
    #[doc(hidden)]
    pub fn show(&self, mover: &Mover, shown: &mut VisibleFeatureStates) {
        shown.states.clear();
        shown.states.extend(self.entries.iter().map(|entry| {
            self.slot(entry, mover).map(|slot| entry.feature.shown(&slot.state)).unwrap_or_default()
        }));
    }

    /// Gives `shown`, which began as [`Mover::at`], how a mover holds itself: its mode, stance, size and gravity,
    /// what it stands on, and what its features show. Its place and speed are left as they are.
    #[doc(hidden)]
    pub fn show_mover(&self, mover: &Mover, shown: &mut Mover) {
        shown.mode = mover.mode;
        shown.stance = mover.stance;
        shown.sprinting = mover.sprinting;
        shown.size = mover.size;
        shown.up = mover.up;
        shown.frame = mover.frame;
        shown.facing = mover.facing;

        shown.ground = mover.ground.map(|ground| Ground {
            point: Vec3::ZERO,
            normal: mover.up,
            surface: None,
            body: if let Body::Pawn(_) = ground.body { Body::Fixed } else { ground.body },
        });

        shown.features.clear();
        shown.features.extend(self.entries.iter().map(|entry| {
            let slot = self.slot(entry, mover);
            let state = slot.map(|slot| entry.feature.shown(&slot.state)).unwrap_or_default();
            FeatureSlot { state, mode: slot.and_then(|slot| slot.mode) }
        }));
    }

    /// Checks that another machine has the same features in the same order.
    ///
    /// # Errors
    /// Both lists, if it has not.
    pub fn compare(&self, theirs: &[impl AsRef<str>]) -> Result<(), FeatureMismatch> {
        let theirs = theirs.iter().map(AsRef::as_ref);
        if self.names().eq(theirs.clone()) {
            return Ok(());
        }

        Err(FeatureMismatch {
            ours: self.names().map(Into::into).collect(),
            theirs: theirs.map(Into::into).collect(),
        })
    }
}
