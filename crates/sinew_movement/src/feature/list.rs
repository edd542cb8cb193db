//! One pawn's features in order, with the modes and input bits that each is given.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_core::collision::{Body, Collision};
use sinew_core::data::{StateBytes, StateKind};
use sinew_core::{Names, Tag, Time, Vec3};

use super::erased::{AnyFeature, Hook};
use super::{Feature, Mode};
use crate::{MoveContext, MoveInput, MoveMode, Moved, Mover, MoverDef};

/// One feature's part of a mover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub state: StateBytes,
    /// Which of its own modes the pawn is in. Unlike the mode's number, this outlasts a change of the list.
    pub mode: Option<u8>,
}

/// What one feature of a list has been given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grant {
    pub name: &'static str,
    pub modes: &'static [Mode],
    pub index: u8,
    pub first_mode: u8,
    pub first_bit: u8,
    pub bits: u8,
}

impl Grant {
    pub(crate) fn own(&self, mode: MoveMode) -> Option<u8> {
        let MoveMode::Custom(number) = mode else { return None };
        number.checked_sub(self.first_mode).filter(|own| usize::from(*own) < self.modes.len())
    }
}

/// A feature with its settings, ready for a list.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(super) feature: Arc<dyn AnyFeature>,
    pub(super) kind: StateKind,
    pub(super) inputs: Vec<Option<Tag>>,
    pub(super) grant: Grant,
}

impl Entry {
    pub(super) fn new<F: Feature>(feature: F, names: &mut Names) -> Result<Self, String> {
        feature.check()?;
        let kind = names.declare_state::<F::State>(&format!("{} feature", F::NAME));
        let inputs = feature.inputs();
        let grant = Grant { name: F::NAME, modes: F::MODES, ..Grant::default() };
        Ok(Self { feature: Arc::new((feature, kind)), kind, inputs, grant })
    }
}

/// An ordered list of features. Earlier ones are asked first. Any number of pawns can share it.
#[derive(Clone)]
pub struct Features {
    pub(super) entries: Vec<Entry>,
    next_mode: u16,
    /// Where a list that is built in Rust keeps its states' kinds.
    names: Option<Box<Names>>,
}

impl Default for Features {
    fn default() -> Self {
        Self::from_mode(Self::FIRST_MODE)
    }
}

impl Features {
    /// The first mode that is handed out, unless a game says otherwise. Lower ones are the game's.
    pub const FIRST_MODE: u8 = 10;
    /// The most features in a list.
    pub const MAX: usize = 32;

    /// An empty list, which will hand out modes from `first_mode`.
    pub fn from_mode(first_mode: u8) -> Self {
        Self { entries: Vec::new(), next_mode: first_mode.into(), names: None }
    }

    /// This list with one more feature at its end.
    ///
    /// # Errors
    /// If its settings are wrong, the list has it already, or there are no modes or input bits left for it.
    pub fn with<F: Feature>(mut self, feature: F) -> Result<Self, String> {
        let entry = Entry::new(feature, self.names.get_or_insert_default())?;
        self.push(entry).map(|()| self)
    }

    pub(super) fn push(&mut self, mut entry: Entry) -> Result<(), String> {
        let name = entry.grant.name;
        let first_bit = self.inputs().count();
        let bits = first_bit + entry.inputs.len();
        let modes = usize::from(self.next_mode) + entry.grant.modes.len();

        if self.names().any(|other| other == name) {
            return Err(format!("`{name}` is in this list already"));
        } else if self.entries.len() == Self::MAX {
            return Err(format!("a pawn has at most {} features", Self::MAX));
        } else if bits > 32 {
            return Err(format!(
                "with `{name}`, these features ask for {bits} input bits, and there are 32"
            ));
        } else if modes > 256 {
            return Err(format!(
                "with `{name}`, these features need modes up to {}, and the last is 255",
                modes - 1
            ));
        }

        entry.grant.index = self.entries.len() as u8;
        entry.grant.first_mode = self.next_mode as u8;
        (entry.grant.first_bit, entry.grant.bits) = (first_bit as u8, entry.inputs.len() as u8);
        self.next_mode = modes as u16;
        self.entries.push(entry);
        Ok(())
    }

    /// The features' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.entries.iter().map(|entry| entry.grant.name)
    }

    /// For each input bit, from the lowest, the tag of the action that holds it.
    pub fn inputs(&self) -> impl Iterator<Item = Option<Tag>> {
        self.entries.iter().flat_map(|entry| entry.inputs.iter().copied())
    }

    pub(super) fn find(&self, feature: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.grant.name == feature)
    }

    /// The mask of a feature's `index`th input, for [`FeatureCommand::bits`](sinew_core::FeatureCommand::bits).
    pub fn bit(&self, feature: &str, index: u8) -> Option<u32> {
        let grant = self.find(feature)?.grant;
        (index < grant.bits).then(|| 1 << (grant.first_bit + index))
    }

    /// Every mode that a pawn with this list can be in, but the game's own, with its name.
    pub fn modes(&self) -> impl Iterator<Item = (MoveMode, &'static str)> {
        let own = self.entries.iter().flat_map(|Entry { grant, .. }| {
            grant
                .modes
                .iter()
                .enumerate()
                .map(|(own, mode)| (MoveMode::Custom(grant.first_mode + own as u8), mode.name))
        });

        [
            (MoveMode::Walking, "walking"),
            (MoveMode::Falling, "falling"),
            (MoveMode::Flying, "flying"),
        ]
        .into_iter()
        .chain(own)
    }

    /// A mode's name. Those of the game are `custom`.
    pub fn mode_name(&self, mode: MoveMode) -> &'static str {
        self.modes().find(|entry| entry.0 == mode).map_or("custom", |entry| entry.1)
    }

    fn owner(&self, mode: MoveMode) -> Option<(&Entry, u8)> {
        self.entries.iter().find_map(|entry| Some((entry, entry.grant.own(mode)?)))
    }

    fn mode(&self, mode: MoveMode) -> Option<Mode> {
        self.owner(mode).map(|(entry, own)| entry.grant.modes[usize::from(own)])
    }

    /// A feature's state in a mover.
    pub fn state<F: Feature>(&self, mover: &Mover) -> Option<F::State> {
        Some(self.slot(self.find(F::NAME)?, mover)?.state.get())
    }

    pub(super) fn slot<'m>(&self, entry: &Entry, mover: &'m Mover) -> Option<&'m Slot> {
        mover
            .features
            .get(usize::from(entry.grant.index))
            .filter(|slot| slot.state.kind() == Some(entry.kind))
    }

    /// Tells the features that the pawn is leaving the world.
    pub fn end(&self, mover: &mut Mover, def: &MoverDef, level: &dyn Collision) -> Moved {
        let input = MoveInput::toward(Vec3::ZERO);
        let mut pawn = MoveContext::new(mover, def, &input, level, Time::ZERO);
        self.attend(&mut pawn);
        self.any(&mut pawn, Hook::End);
        pawn.moved
    }

    /// Makes sure that the mover's slots are those of this list, and that the features know its mode.
    pub(crate) fn attend(&self, pawn: &mut MoveContext<'_>) {
        let mover = &*pawn.mover;
        let mode = pawn.mover.announced;
        let fits = |entry: &Entry| {
            self.slot(entry, mover).is_some_and(|slot| slot.mode == entry.grant.own(mode))
        };
        let unknown =
            matches!(mode, MoveMode::Custom(number) if u16::from(number) >= self.next_mode);
        if unknown || mover.features.len() != self.entries.len() || !self.entries.iter().all(fits) {
            self.refit(pawn);
        }

        self.announce(pawn);
    }

    /// Gives the mover this list's slots. It keeps the state and the mode of each feature that it had.
    #[cold]
    fn refit(&self, pawn: &mut MoveContext<'_>) {
        let mover = &mut *pawn.mover;
        let first = self.first_mode();
        let old = std::mem::take(&mut *mover.features);
        let kept = |entry: &Entry| old.iter().find(|slot| slot.state.kind() == Some(entry.kind));
        let state = |entry: &Entry| {
            kept(entry).map_or_else(|| entry.feature.initialise(), |slot| slot.state.clone())
        };
        mover
            .features
            .extend(self.entries.iter().map(|entry| Slot { state: state(entry), mode: None }));

        let renumbered = self.entries.iter().find_map(|entry| {
            let own =
                kept(entry)?.mode.filter(|own| usize::from(*own) < entry.grant.modes.len())?;
            Some(MoveMode::Custom(entry.grant.first_mode + own))
        });

        if renumbered.is_some()
            || matches!(mover.announced, MoveMode::Custom(number) if number >= first)
        {
            if mover.mode == mover.announced {
                mover.mode = renumbered.unwrap_or(MoveMode::Falling);
            }
            mover.announced = renumbered.unwrap_or(mover.announced);
        }

        self.mark(mover);
        for entry in self.entries.iter().filter(|entry| kept(entry).is_none()) {
            self.call(entry, pawn, Hook::Begin);
        }
    }

    fn first_mode(&self) -> u8 {
        self.entries.first().map_or(self.next_mode as u8, |entry| entry.grant.first_mode)
    }

    fn mark(&self, mover: &mut Mover) {
        for (slot, entry) in mover.features.iter_mut().zip(&self.entries) {
            slot.mode = entry.grant.own(mover.announced);
        }
    }

    fn call(&self, entry: &Entry, pawn: &mut MoveContext<'_>, hook: Hook) -> bool {
        pawn.grant = entry.grant;
        pawn.open = !matches!(pawn.mover.mode, MoveMode::Custom(_))
            || self.mode(pawn.mover.mode).is_some_and(|mode| mode.yields);
        usize::from(entry.grant.index) < pawn.mover.features.len() && entry.feature.call(hook, pawn)
    }

    /// Calls each feature in order, until one answers true.
    #[inline]
    pub(crate) fn any(&self, pawn: &mut MoveContext<'_>, hook: Hook) -> bool {
        self.entries.iter().any(|entry| {
            let answer = self.call(entry, pawn, hook);
            self.announce(pawn);
            answer
        })
    }

    /// Tells every feature of a change of mode, and of a few more that being told causes.
    #[inline]
    pub(crate) fn announce(&self, pawn: &mut MoveContext<'_>) {
        for _ in 0..4 {
            let from = pawn.mover.announced;
            let mover = &mut *pawn.mover;
            if from == mover.mode {
                return;
            } else if !matches!(mover.mode, MoveMode::Custom(_)) {
                mover.facing = None;
                mover.rail = None;
                mover.size = None;
                mover.held = Body::Fixed;
            } else {
                mover.jump.waiting = None;
                pawn.jump_pressed = false;
            }

            pawn.mover.announced = pawn.mover.mode;
            self.mark(pawn.mover);
            for entry in &self.entries {
                self.call(entry, pawn, Hook::ModeChanged(from));
            }
        }
    }

    /// Ends a mode that does not endure what has happened to the pawn.
    pub(crate) fn interrupt(&self, pawn: &mut MoveContext<'_>) {
        if matches!(pawn.mover.mode, MoveMode::Custom(_))
            && pawn.is_disturbed()
            && self.mode(pawn.mover.mode).is_some_and(|mode| !mode.endures)
        {
            // The speed of a climb is the pawn's own effort, and must not throw it upward.
            if !pawn.mover.shoved {
                pawn.mover.velocity -= pawn.mover.up
                    * sinew_core::math::at_least(pawn.mover.velocity.dot(pawn.mover.up), 0.0);
            }
            pawn.leave();
        }

        self.announce(pawn);
    }

    pub(crate) fn run_mode(&self, pawn: &mut MoveContext<'_>) {
        if let Some((entry, own)) = self.owner(pawn.mover.mode) {
            self.call(entry, pawn, Hook::Step(own));
        }
    }
}
