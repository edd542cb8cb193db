//! One pawn's features in order, with the modes and input bits that each is given.

use std::sync::Arc;

use sinew_core::collision::{Body, Collision};
use sinew_core::data::StateKind;
use sinew_core::{Names, Tag, Time, Vec3};

use super::erased::{AnyFeature, Hook, Registered};
use super::{Feature, Mode};
use crate::feature::allocation::{FeatureAllocation, FeatureSlot};
use crate::{MoveContext, MoveInput, MoveMode, Moved, Mover, MoverDef};

/// A feature with its settings, ready for a list.
#[derive(Clone)]
pub(crate) struct FeatureEntry {
    pub(super) feature: Arc<dyn AnyFeature>,
    pub(super) kind: StateKind,
    pub(super) inputs: Vec<Option<Tag>>,
    pub(super) allocation: FeatureAllocation,
    acts_after_movement: bool,
    changes_speed: bool,
}

impl FeatureEntry {
    pub(super) fn new<F: Feature>(feature: F, names: &mut Names) -> Result<Self, String> {
        feature.check()?;
        let kind = names.declare_state::<F::State>(&format!("{} feature", F::NAME));
        let inputs = feature.inputs();
        let allocation =
            FeatureAllocation { name: F::NAME, modes: F::MODES, ..FeatureAllocation::default() };
        Ok(Self {
            feature: Arc::new(Registered::new(feature, kind)),
            kind,
            inputs,
            allocation,
            acts_after_movement: F::ACTS_AFTER_MOVEMENT,
            changes_speed: F::CHANGES_SPEED,
        })
    }

    #[inline]
    fn has(&self, hook: Hook) -> bool {
        match hook {
            Hook::After => self.acts_after_movement,
            Hook::MaxSpeed => self.changes_speed,
            _ => true,
        }
    }
}

/// An ordered list of features. Earlier ones are asked first. Any number of pawns can share it.
#[derive(Clone)]
pub struct Features {
    pub(super) entries: Vec<FeatureEntry>,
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
        let entry = FeatureEntry::new(feature, self.names.get_or_insert_default())?;
        self.push(entry)?;
        Ok(self)
    }

    pub(super) fn push(&mut self, mut entry: FeatureEntry) -> Result<(), String> {
        let name = entry.allocation.name;
        let first_bit = self.inputs().count();
        let bits = first_bit + entry.inputs.len();
        let modes = usize::from(self.next_mode) + entry.allocation.modes.len();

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

        entry.allocation.index = self.entries.len() as u8;
        entry.allocation.first_mode = self.next_mode as u8;
        entry.allocation.first_bit = first_bit as u8;
        entry.allocation.bits = entry.inputs.len() as u8;
        self.next_mode = modes as u16;
        self.entries.push(entry);
        Ok(())
    }

    /// The features' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.entries.iter().map(|entry| entry.allocation.name)
    }

    /// For each input bit, from the lowest, the tag of the action that holds it.
    pub fn inputs(&self) -> impl Iterator<Item = Option<Tag>> {
        self.entries.iter().flat_map(|entry| entry.inputs.iter().copied())
    }

    pub(super) fn find(&self, feature: &str) -> Option<&FeatureEntry> {
        self.entries.iter().find(|entry| entry.allocation.name == feature)
    }

    /// The mask of a feature's `index`th input, for [`FeatureCommand::bits`](sinew_core::FeatureCommand::bits).
    pub fn bit(&self, feature: &str, index: u8) -> Option<u32> {
        let allocation = self.find(feature)?.allocation;
        (index < allocation.bits).then(|| 1 << (allocation.first_bit + index))
    }

    /// Every mode that a pawn with this list can be in, but the game's own, with its name.
    pub fn modes(&self) -> impl Iterator<Item = (MoveMode, &'static str)> {
        let of_features = self.entries.iter().flat_map(|FeatureEntry { allocation, .. }| {
            allocation.modes.iter().enumerate().map(|(index, mode)| {
                (MoveMode::Custom(allocation.first_mode + index as u8), mode.name)
            })
        });

        [
            (MoveMode::Walking, "walking"),
            (MoveMode::Falling, "falling"),
            (MoveMode::Flying, "flying"),
        ]
        .into_iter()
        .chain(of_features)
    }

    /// A mode's name. Those of the game are `custom`.
    pub fn mode_name(&self, mode: MoveMode) -> &'static str {
        self.modes().find(|&(other, _)| other == mode).map_or("custom", |(_, name)| name)
    }

    /// The feature that `mode` belongs to, and which of its modes that is.
    fn owner(&self, mode: MoveMode) -> Option<(&FeatureEntry, u8)> {
        self.entries.iter().find_map(|entry| Some((entry, entry.allocation.own(mode)?)))
    }

    fn mode(&self, mode: MoveMode) -> Option<Mode> {
        self.owner(mode).map(|(entry, own)| entry.allocation.modes[usize::from(own)])
    }

    /// A feature's state in a mover.
    pub fn state<F: Feature>(&self, mover: &Mover) -> Option<F::State> {
        Some(self.slot(self.find(F::NAME)?, mover)?.state.get())
    }

    #[inline]
    pub(super) fn slot<'m>(
        &self,
        entry: &FeatureEntry,
        mover: &'m Mover,
    ) -> Option<&'m FeatureSlot> {
        mover
            .features
            .get(usize::from(entry.allocation.index))
            .filter(|slot| slot.state.kind() == Some(entry.kind))
    }

    /// Tells the features that the pawn is leaving the world.
    pub fn end(&self, mover: &mut Mover, def: &MoverDef, level: &dyn Collision) -> Moved {
        let input = MoveInput::toward(Vec3::ZERO);
        let mut pawn = MoveContext::new(mover, def, &input, level, Time::ZERO);
        self.sync_slots(&mut pawn);
        self.any(&mut pawn, Hook::End);
        pawn.moved
    }

    /// Makes sure that the mover's slots are those of this list, and that the features know its mode.
    #[inline]
    pub(crate) fn sync_slots(&self, pawn: &mut MoveContext<'_>) {
        let mover = &*pawn.mover;
        let mode = pawn.mover.announced;

        let fits = |entry: &FeatureEntry| {
            self.slot(entry, mover).is_some_and(|slot| slot.mode == entry.allocation.own(mode))
        };
        let unknown =
            matches!(mode, MoveMode::Custom(number) if u16::from(number) >= self.next_mode);

        if unknown || mover.features.len() != self.entries.len() || !self.entries.iter().all(fits) {
            self.rebuild_slots(pawn);
        }

        self.announce(pawn);
    }

    /// Gives the mover this list's slots. The state and the mode of each feature that it had are kept.
    #[cold]
    fn rebuild_slots(&self, pawn: &mut MoveContext<'_>) {
        let mover = &mut *pawn.mover;
        let first = self.first_mode();

        let old = std::mem::take(&mut *mover.features);
        let kept =
            |entry: &FeatureEntry| old.iter().find(|slot| slot.state.kind() == Some(entry.kind));
        let state = |entry: &FeatureEntry| {
            kept(entry).map_or_else(|| entry.feature.initialise(), |slot| slot.state.clone())
        };
        mover.features.extend(
            self.entries.iter().map(|entry| FeatureSlot { state: state(entry), mode: None }),
        );

        let renumbered = self.entries.iter().find_map(|entry| {
            let own =
                kept(entry)?.mode.filter(|own| usize::from(*own) < entry.allocation.modes.len())?;
            Some(MoveMode::Custom(entry.allocation.first_mode + own))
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
        self.entries.first().map_or(self.next_mode as u8, |entry| entry.allocation.first_mode)
    }

    /// Notes in each slot which of its feature's modes the pawn is in.
    fn mark(&self, mover: &mut Mover) {
        for (slot, entry) in mover.features.iter_mut().zip(&self.entries) {
            slot.mode = entry.allocation.own(mover.announced);
        }
    }

    #[inline]
    fn call(&self, entry: &FeatureEntry, pawn: &mut MoveContext<'_>, hook: Hook) -> bool {
        pawn.allocation = entry.allocation;
        pawn.open = !matches!(pawn.mover.mode, MoveMode::Custom(_))
            || self.mode(pawn.mover.mode).is_some_and(|mode| mode.yields);
        usize::from(entry.allocation.index) < pawn.mover.features.len()
            && entry.feature.call(hook, pawn)
    }

    /// Calls each feature in order, until one answers true.
    #[inline]
    pub(crate) fn any(&self, pawn: &mut MoveContext<'_>, hook: Hook) -> bool {
        self.entries.iter().filter(|entry| entry.has(hook)).any(|entry| {
            let answer = self.call(entry, pawn, hook);
            self.announce(pawn);
            answer
        })
    }

    /// Tells every feature of a change of mode. A feature may change the mode again, up to four times in all.
    #[inline]
    pub(crate) fn announce(&self, pawn: &mut MoveContext<'_>) {
        if pawn.mover.announced != pawn.mover.mode {
            self.announce_change(pawn);
        }
    }

    fn announce_change(&self, pawn: &mut MoveContext<'_>) {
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

    /// Lets the feature that owns the pawn's mode move it.
    pub(crate) fn run_mode(&self, pawn: &mut MoveContext<'_>) {
        if let Some((entry, own)) = self.owner(pawn.mover.mode) {
            self.call(entry, pawn, Hook::Step(own));
        }
    }
}
