//! Every object of a world, and which of them a tick has work for.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sinew_core::List;

use crate::world::slots::Slots;
use crate::{HolderId, Object};

/// The objects, in order of id.
#[derive(Debug, Default)]
pub(crate) struct Objects {
    slots: Slots<Object>,
    /// The ids of every object that [is active](Object::is_active) or has just been changed, in order. A tick looks at
    /// no others, so idle objects cost nothing. The list is no part of the state, since it only saves work.
    awake: List<HolderId>,
}

sinew_core::clone_in_place!(Objects { slots, awake });

impl Objects {
    /// The most objects in a world.
    pub(crate) const MAX: usize = 1 << 17;

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    /// Reserves room for `total` objects in all.
    pub(crate) fn make_room(&mut self, total: usize) {
        self.slots.make_room(total.next_power_of_two());
        self.awake.make_room(total.next_power_of_two());
    }

    pub(crate) fn get(&self, id: HolderId) -> Option<&Object> {
        self.slots.get(id)
    }

    /// An object to change, which this wakes.
    pub(crate) fn get_mut(&mut self, id: HolderId) -> Option<&mut Object> {
        let slot = self.slots.slot_of(id)?;
        self.wake(id);
        Some(self.slots.in_slot_mut(slot))
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Object> + Clone {
        self.slots.iter()
    }

    /// The ids of the objects that are awake, in order.
    pub(crate) fn awake(&self) -> &[HolderId] {
        &self.awake
    }

    /// Adds an object in place of any with its id.
    pub(crate) fn insert(&mut self, object: Object) {
        let id = object.id;
        *self.claim(id) = object;
    }

    /// Adds a copy of an object, reusing the memory of one that has gone.
    pub(crate) fn insert_copy(&mut self, object: &Object) -> &mut Object {
        let copy = self.claim(object.id);
        copy.clone_from(object);
        copy
    }

    fn claim(&mut self, id: HolderId) -> &mut Object {
        self.wake(id);
        let slot = self.slots.claim(id, Object::blank);
        self.slots.in_slot_mut(slot)
    }

    pub(crate) fn remove(&mut self, id: HolderId) {
        self.slots.remove(id);
        if let Ok(index) = self.awake.binary_search(&id) {
            self.awake.remove(index);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        self.awake.clear();
    }

    fn wake(&mut self, id: HolderId) {
        if let Err(index) = self.awake.binary_search(&id) {
            self.awake.insert(index, id);
        }
    }

    /// Has each object that the game is moving repeat its latest move on the coming tick.
    pub(crate) fn keep_driven_moving(&mut self) {
        for &id in self.awake.iter() {
            let Some(slot) = self.slots.slot_of(id) else { continue };
            if let Some(driven) = &mut self.slots.in_slot_mut(slot).driven {
                driven.keep_moving();
            }
        }
    }

    /// Stops looking at the objects that are not active.
    pub(crate) fn let_idle_sleep(&mut self) {
        self.awake.retain(|&id| self.slots.get(id).is_some_and(Object::is_active));
    }
}

impl PartialEq for Objects {
    fn eq(&self, other: &Self) -> bool {
        self.slots == other.slots
    }
}

impl Serialize for Objects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Objects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut listed = Vec::<Object>::deserialize(deserializer)?;
        listed.sort_by_key(Object::id);

        let mut objects = Self::default();
        for object in listed {
            objects.insert(object);
        }
        Ok(objects)
    }
}
