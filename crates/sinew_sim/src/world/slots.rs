//! Values by id, which stay in their places as others come and go.

use sinew_core::List;

use crate::HolderId;

#[expect(clippy::disallowed_types, reason = "it is never iterated")]
type SlotsById = std::collections::HashMap<HolderId, u32, rustc_hash::FxBuildHasher>;

/// Adding or removing a value moves only a list of small indices, and a snapshot can reuse each value's memory.
#[derive(Debug)]
pub(crate) struct Slots<T> {
    /// The values. A free slot keeps its last one.
    values: List<T>,
    /// Each id with its slot, in order of id.
    order: List<(HolderId, u32)>,
    /// The same pairs, to look one up.
    by_id: SlotsById,
    free: List<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self {
            values: List::default(),
            order: List::default(),
            by_id: SlotsById::default(),
            free: List::default(),
        }
    }
}

impl<T: Clone> Clone for Slots<T> {
    fn clone(&self) -> Self {
        Self {
            values: self.values.clone(),
            order: self.order.clone(),
            by_id: self.by_id.clone(),
            free: self.free.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.order.clone_from(&source.order);
        self.by_id.clone_from(&source.by_id);
        self.free.clone_from(&source.free);
    }
}

impl<T: PartialEq> PartialEq for Slots<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T> Slots<T> {
    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    /// Reserves room for `total` values in all.
    pub(crate) fn make_room(&mut self, total: usize) {
        self.values.make_room(total);
        self.order.make_room(total);
        // A table that is at most half full clears out its removed entries in place.
        self.by_id.reserve((2 * total).saturating_sub(self.by_id.len()));
        self.free.make_room(total);
    }

    pub(crate) fn slot_of(&self, id: HolderId) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    /// The id that is `rank`th in order.
    pub(crate) fn id_at(&self, rank: usize) -> Option<HolderId> {
        self.order.get(rank).map(|&(id, _)| id)
    }

    pub(crate) fn in_slot(&self, slot: u32) -> &T {
        &self.values[slot as usize]
    }

    pub(crate) fn in_slot_mut(&mut self, slot: u32) -> &mut T {
        &mut self.values[slot as usize]
    }

    pub(crate) fn get(&self, id: HolderId) -> Option<&T> {
        self.slot_of(id).map(|slot| self.in_slot(slot))
    }

    /// Every value, in order of id.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.order.iter().map(|&(_, slot)| self.in_slot(slot))
    }

    /// The slot of `id`. A new id gets a free slot with whatever that last held, or else one with `blank`.
    pub(crate) fn claim(&mut self, id: HolderId, blank: impl FnOnce() -> T) -> u32 {
        if let Some(slot) = self.slot_of(id) {
            return slot;
        }

        let slot = self.free.pop().unwrap_or_else(|| {
            self.values.make_room_for_one();
            self.values.push(blank());
            self.values.len() as u32 - 1
        });
        let rank = self.order.partition_point(|&(other, _)| other < id);
        self.order.insert(rank, (id, slot));
        self.by_id.insert(id, slot);
        slot
    }

    /// Frees the slot of `id`, and returns it.
    pub(crate) fn remove(&mut self, id: HolderId) -> Option<u32> {
        let slot = self.by_id.remove(&id)?;
        let rank = self.order.partition_point(|&(other, _)| other < id);
        self.order.remove(rank);
        self.free.push(slot);
        Some(slot)
    }

    /// Frees every slot. They are then claimed from the first on.
    pub(crate) fn clear(&mut self) {
        self.order.clear();
        self.by_id.clear();
        self.free.clear();
        self.free.extend((0..self.values.len() as u32).rev());
    }
}
