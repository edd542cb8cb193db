//! The items that one pawn or object holds.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_combat::WeaponId;
use sinew_core::{Key, List, Tag};

use crate::{Content, InventoryDef, ItemId};

/// Some of one item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemStack {
    /// The item's definition.
    pub item: ItemId,
    /// How many there are.
    pub count: u16,
    /// A key that no other stack of this holder has.
    pub key: Key,
    /// The slot that the stack is equipped in.
    pub slot: Option<Tag>,
    values: ArrayVec<(Tag, f32), { ItemStack::MAX_VALUES }>,
}

impl ItemStack {
    /// The most values that are rolled for one item.
    pub const MAX_VALUES: usize = 4;

    /// The numbers that were rolled for the item, by tag.
    pub fn values(&self) -> &[(Tag, f32)] {
        &self.values
    }

    /// This stack, with no more than `count` in it if that is given.
    pub(crate) fn at_most(self, count: Option<u16>) -> Self {
        Self { count: self.count.min(count.unwrap_or(u16::MAX)), ..self }
    }

    /// The stacks that `count` new items make, each with its values rolled from `key`.
    pub(crate) fn create(
        content: &Content,
        item: ItemId,
        count: u16,
        key: Key,
    ) -> impl Iterator<Item = Self> {
        let def = &content.items()[item];
        let firsts = (0..count).step_by(def.stack.max(1).into());

        firsts.map(move |first| {
            let key = key.child(first.into());
            let mut rng = key.rng();
            let values = def.values.iter().map(|(&tag, between)| (tag, between.draw(&mut rng)));
            Self {
                item,
                count: def.stack.min(count - first),
                key,
                slot: None,
                values: values.take(Self::MAX_VALUES).collect(),
            }
        })
    }
}

/// What an equipped stack has given its pawn, so that exactly that is taken back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Granted {
    pub stack: Key,
    /// The item, unless the pack has lost it since a save.
    pub item: Option<ItemId>,
    /// How many effects were applied. Each one's handle is the stack's key, with its index as a child.
    pub effects: u8,
    pub weapon: Option<WeaponId>,
}

/// The items of one pawn or object.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    stacks: List<ItemStack>,
    pub(crate) granted: List<Granted>,
}

sinew_core::clone_in_place!(Inventory { stacks, granted });

impl Inventory {
    /// Every stack, the oldest first.
    pub fn stacks(&self) -> &[ItemStack] {
        &self.stacks
    }

    /// How many of an item there are, over all stacks.
    pub fn count(&self, item: ItemId) -> u32 {
        self.stacks
            .iter()
            .filter(|stack| stack.item == item)
            .map(|stack| u32::from(stack.count))
            .sum()
    }

    /// The stack that is equipped in a slot with this tag, or one under it.
    pub fn in_slot(&self, slot: Tag) -> Option<&ItemStack> {
        self.stacks.iter().find(|stack| stack.slot.is_some_and(|own| own.matches(slot)))
    }

    /// The stack of an item that has this key. With no key, it is the newest that is not equipped, or else the newest.
    pub(crate) fn find(&self, item: ItemId, key: Option<Key>) -> Option<&ItemStack> {
        let alike = self
            .stacks
            .iter()
            .filter(|stack| stack.item == item && key.is_none_or(|key| stack.key == key));
        alike.max_by_key(|stack| stack.slot.is_none())
    }

    /// Moves as many of `stack` in as there is room for, filling the stacks that are there first. Returns how many.
    pub(crate) fn add(&mut self, content: &Content, capacity: u16, stack: &ItemStack) -> u16 {
        let most = content.items()[stack.item].stack;
        let mut left = stack.count;

        for own in self
            .stacks
            .iter_mut()
            .filter(|own| own.item == stack.item && own.values == stack.values)
        {
            let added = left.min(most.saturating_sub(own.count));
            own.count += added;
            left -= added;
        }

        if left > 0 && self.stacks.len() < capacity.into() {
            let key = self.free_key(stack.key);
            self.stacks.push(ItemStack { count: left, key, slot: None, ..stack.clone() });
            left = 0;
        }
        stack.count - left
    }

    /// `key`, or one that derives from it if a stack has that.
    fn free_key(&self, mut key: Key) -> Key {
        while self.stacks.iter().any(|stack| stack.key == key)
            || self.granted.iter().any(|granted| granted.stack == key)
        {
            key = key.child(u64::MAX);
        }
        key
    }

    /// Takes up to `count` from the stack with this key. A stack that is emptied goes.
    pub(crate) fn remove_from(&mut self, key: Key, count: u16) {
        for stack in self.stacks.iter_mut().filter(|stack| stack.key == key) {
            stack.count = stack.count.saturating_sub(count);
        }
        self.stacks.retain(|stack| stack.count > 0);
    }

    /// Takes up to `count` of an item, from equipped stacks last. Returns how many it took.
    pub(crate) fn remove(&mut self, item: ItemId, count: u16) -> u16 {
        let mut left = count;
        while let Some(stack) = self.find(item, None).filter(|_| left > 0) {
            let taken = left.min(stack.count);
            self.remove_from(stack.key, taken);
            left -= taken;
        }
        count - left
    }

    /// Equips the stack with this key in a slot, in place of what was there. With no slot, it unequips the stack.
    pub(crate) fn set_slot(&mut self, key: Key, slot: Option<Tag>) {
        for stack in self.stacks.iter_mut() {
            if stack.key == key {
                stack.slot = slot;
            } else if stack.slot == slot {
                stack.slot = None;
            }
        }
    }

    /// The first of `slots` that an item fits and that is empty.
    pub(crate) fn free_slot(&self, content: &Content, slots: &[Tag], item: ItemId) -> Option<Tag> {
        slots_for(content, slots, item)
            .find(|&slot| self.stacks.iter().all(|stack| stack.slot != Some(slot)))
    }

    /// Unequips each stack whose slot is not among `slots`, or no longer suits it.
    pub(crate) fn fit_slots(&mut self, content: &Content, slots: &[Tag]) {
        for stack in self.stacks.iter_mut() {
            stack.slot = stack
                .slot
                .filter(|own| slots_for(content, slots, stack.item).any(|slot| slot == *own));
        }
    }

    /// Whether ticks can reach this state. State from a file or a socket must pass this.
    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |stack: &ItemStack| {
            stack.count > 0 && stack.values.iter().all(|(_, value)| value.is_finite())
        };
        self.stacks.len().max(self.granted.len()) <= InventoryDef::MAX_CAPACITY.into()
            && self.stacks.iter().all(is_sound)
    }
}

/// Those of `slots` that an item can be equipped in.
pub(crate) fn slots_for(
    content: &Content,
    slots: &[Tag],
    item: ItemId,
) -> impl Iterator<Item = Tag> {
    let wanted = content.items()[item].slot;
    slots.iter().copied().filter(move |slot| wanted.is_some_and(|wanted| slot.matches(wanted)))
}
